// Command schemajson prints the provider's schemas for tfplugindocs.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/release"
)

func main() {
	schema, err := release.Schema(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	// The schemas follow hashicorp/aws in calling id optional, though a value for it is refused.
	for _, resource := range schema.ResourceSchemas {
		resource.Block.Attributes["id"].Optional = false
	}
	all := tfjson.ProviderSchemas{FormatVersion: "1.0", Schemas: map[string]*tfjson.ProviderSchema{"settle": schema}}
	if err := json.NewEncoder(os.Stdout).Encode(all); err != nil {
		log.Fatal(err)
	}
}
