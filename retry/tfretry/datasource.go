package tfretry

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// WrapDataSources is [Wrap] for data sources. Their Read is a [retry.Read].
func WrapDataSources(options Options, sources ...func() datasource.DataSource) []func() datasource.DataSource {
	return wrapEach(sources, func(inner datasource.DataSource) datasource.DataSource {
		return &dataSourceWrapper{DataSource: inner, runner: runner{options: options}}
	})
}

type dataSourceWrapper struct {
	datasource.DataSource
	runner
}

func (w *dataSourceWrapper) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	deferred := resp.Deferred
	w.run(ctx, w.options, &operation{
		phase: retry.Read, name: "read", input: tfsdk.State(req.Config),
		state: &resp.State, identity: new(*tfsdk.ResourceIdentity), diagnostics: &resp.Diagnostics,
		method: func(ctx context.Context) {
			resp.Deferred = deferred
			w.DataSource.Read(ctx, req, resp)
		},
	})
}

func (w *dataSourceWrapper) Configure(ctx context.Context, req datasource.ConfigureRequest, resp *datasource.ConfigureResponse) {
	w.providerData = req.ProviderData
	if inner, ok := w.DataSource.(datasource.DataSourceWithConfigure); ok {
		inner.Configure(ctx, req, resp)
	}
}

func (w *dataSourceWrapper) ConfigValidators(ctx context.Context) []datasource.ConfigValidator {
	if inner, ok := w.DataSource.(datasource.DataSourceWithConfigValidators); ok {
		return inner.ConfigValidators(ctx)
	}
	return nil
}

func (w *dataSourceWrapper) ValidateConfig(ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	if inner, ok := w.DataSource.(datasource.DataSourceWithValidateConfig); ok {
		inner.ValidateConfig(ctx, req, resp)
	}
}
