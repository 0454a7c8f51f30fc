// Command toy is the demo's stand-in for somebody else's provider. It imports
// nothing of Settle and never retries. Its cloud is a folder of files, in which
// a new role stays hidden for a few seconds.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

func main() {
	options := providerserver.ServeOpts{Address: "example.com/demo/toy"}
	if err := providerserver.Serve(context.Background(), func() provider.Provider { return toy{} }, options); err != nil {
		log.Fatal(err)
	}
}

type toy struct{}

func (toy) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "toy"
}

func (toy) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (toy) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}

func (toy) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (toy) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return object{kind: "role"} },
		func() resource.Resource { return object{kind: "permission", needsRole: true} },
	}
}
