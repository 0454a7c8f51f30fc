// Command terraform-provider-settle is the Settle provider when Terraform or
// OpenTofu starts it, and a set of commands when it is run by hand.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli"
	"github.com/terraformprovidersettle/terraform-provider-settle/provider"
)

const address = "registry.terraform.io/terraformprovidersettle/settle"

// version is set for a release with -ldflags "-X main.version=1.2.3".
var version string

func main() {
	ctx, args := context.Background(), os.Args[1:]
	env := cli.Env{Version: cli.Version(version), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}
	if code, shimmed := cli.RunShim(env, os.Args); shimmed {
		os.Exit(code)
	}

	// Terraform passes a plugin no arguments, and this variable.
	plugin := len(args) == 0 && os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != ""
	debug := len(args) == 1 && (args[0] == "-debug" || args[0] == "--debug")
	if !plugin && !debug {
		os.Exit(cli.Run(ctx, env, args))
	}

	options := providerserver.ServeOpts{Address: address, ProtocolVersion: 6, Debug: debug}
	if err := providerserver.Serve(ctx, provider.New(env.Version), options); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}
