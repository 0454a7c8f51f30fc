package tfretry

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// WrapEphemeralResources is [Wrap] for ephemeral resources. Open is a
// [retry.Read], since it runs in a plan, Renew a [retry.Update] and Close a
// [retry.Delete]. None is run again: Open may have taken out a lease.
func WrapEphemeralResources(options Options, resources ...func() ephemeral.EphemeralResource) []func() ephemeral.EphemeralResource {
	options.Rerun = 0
	return wrapEach(resources, func(inner ephemeral.EphemeralResource) ephemeral.EphemeralResource {
		return &ephemeralWrapper{EphemeralResource: inner, runner: runner{options: options}}
	})
}

type ephemeralWrapper struct {
	ephemeral.EphemeralResource
	runner
}

func (w *ephemeralWrapper) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	w.run(ctx, w.options, &operation{
		phase: retry.Read, name: "open", input: tfsdk.State(req.Config), diagnostics: &resp.Diagnostics,
		method: func(ctx context.Context) { w.EphemeralResource.Open(ctx, req, resp) },
	})
}

func (w *ephemeralWrapper) Renew(ctx context.Context, req ephemeral.RenewRequest, resp *ephemeral.RenewResponse) {
	inner, ok := w.EphemeralResource.(ephemeral.EphemeralResourceWithRenew)
	if !ok {
		// The framework's summary, which providers' tests may expect.
		resp.Diagnostics.AddError("Ephemeral Resource Renew Not Implemented", "This ephemeral resource cannot be renewed.")
		return
	}
	w.run(ctx, w.options, &operation{
		phase: retry.Update, name: "renew", diagnostics: &resp.Diagnostics,
		method: func(ctx context.Context) { inner.Renew(ctx, req, resp) },
	})
}

func (w *ephemeralWrapper) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	if inner, ok := w.EphemeralResource.(ephemeral.EphemeralResourceWithClose); ok {
		w.run(ctx, w.options, &operation{
			phase: retry.Delete, name: "close", diagnostics: &resp.Diagnostics,
			method: func(ctx context.Context) { inner.Close(ctx, req, resp) },
		})
	}
}

func (w *ephemeralWrapper) Configure(ctx context.Context, req ephemeral.ConfigureRequest, resp *ephemeral.ConfigureResponse) {
	if inner, ok := w.EphemeralResource.(ephemeral.EphemeralResourceWithConfigure); ok {
		inner.Configure(ctx, req, resp)
	}
}

func (w *ephemeralWrapper) ConfigValidators(ctx context.Context) []ephemeral.ConfigValidator {
	if inner, ok := w.EphemeralResource.(ephemeral.EphemeralResourceWithConfigValidators); ok {
		return inner.ConfigValidators(ctx)
	}
	return nil
}

func (w *ephemeralWrapper) ValidateConfig(ctx context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse) {
	if inner, ok := w.EphemeralResource.(ephemeral.EphemeralResourceWithValidateConfig); ok {
		inner.ValidateConfig(ctx, req, resp)
	}
}
