// Command gen writes the manual's rule reference to the file that its argument names.
package main

import (
	"log"
	"os"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/rulelist"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: gen FILE")
	}
	if err := os.WriteFile(os.Args[1], []byte(rulelist.Reference(ruleconfig.Default().Rules)), 0o644); err != nil { //nolint:gosec // a page of the manual
		log.Fatal(err)
	}
}
