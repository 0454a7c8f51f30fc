package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"         // adopt
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/tfretry" // adopt
)

type teamsProvider struct{}

func (teamsProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "teams"
}

func (teamsProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{"endpoint": schema.StringAttribute{Required: true}}
}

func (teamsProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var endpoint string
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("endpoint"), &endpoint)...)
	api, err := newClient(endpoint)
	if !failed(&resp.Diagnostics, "Configuring the client", err) {
		resp.ResourceData = api
	}
}

func (teamsProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

// Terraform calls Resources before Configure, so the engine has to be fetched later.
var engineOf = tfretry.ProviderData(func(c *client) *retry.Engine { return c.engine }) // adopt

func (teamsProvider) Resources(context.Context) []func() resource.Resource {
	return tfretry.Wrap(tfretry.Options{Rerun: retry.Create | retry.Read | retry.Delete, EngineFrom: engineOf}, newTeam, newMember) // adopt
}

// failed reports err, if there is one.
func failed(diagnostics *diag.Diagnostics, doing string, err error) bool {
	diagnostics.Append(tfretry.Diagnostic(doing, err)) // adopt
	return diagnostics.HasError()
}
