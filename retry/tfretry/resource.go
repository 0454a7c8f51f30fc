package tfretry

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// wrapper has every optional interface but identity. Where the inner resource
// lacks one, it does what the framework would have done.
type wrapper struct {
	inner resource.Resource
	runner
}

// identityWrapper is a type apart because the framework demands an identity
// from every operation of a resource that has the method.
type identityWrapper struct {
	wrapper
	identified resource.ResourceWithIdentity
}

func (w *identityWrapper) IdentitySchema(ctx context.Context, req resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	w.identified.IdentitySchema(ctx, req, resp)
}

// ownOptions returns the options, with what the resource says in their place.
func (w *wrapper) ownOptions(ctx context.Context) Options {
	options := w.options
	if inner, ok := w.inner.(ResourceWithRerun); ok {
		options.Rerun = inner.RerunPhases(ctx)
	}
	if inner, ok := w.inner.(ResourceWithTimeouts); ok {
		own, all := inner.DefaultTimeouts(ctx), options.Timeouts
		options.Timeouts = Timeouts{
			Create: cmp.Or(own.Create, all.Create), Read: cmp.Or(own.Read, all.Read),
			Update: cmp.Or(own.Update, all.Update), Delete: cmp.Or(own.Delete, all.Delete),
		}
	}
	return options
}

func (w *wrapper) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	w.run(ctx, w.ownOptions(ctx), &operation{
		phase: retry.Create, name: "create", input: tfsdk.State(req.Plan),
		state: &resp.State, identity: &resp.Identity, diagnostics: &resp.Diagnostics,
		method: func(ctx context.Context) { w.inner.Create(ctx, req, resp) },
	})
}

func (w *wrapper) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	deferred := resp.Deferred
	w.run(ctx, w.ownOptions(ctx), &operation{
		phase: retry.Read, name: "read", input: req.State, fromState: true,
		state: &resp.State, identity: &resp.Identity, diagnostics: &resp.Diagnostics,
		method: func(ctx context.Context) {
			resp.Deferred = deferred
			w.inner.Read(ctx, req, resp)
		},
	})
}

func (w *wrapper) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	w.run(ctx, w.ownOptions(ctx), &operation{
		phase: retry.Update, name: "update", input: tfsdk.State(req.Plan),
		state: &resp.State, identity: &resp.Identity, diagnostics: &resp.Diagnostics,
		method: func(ctx context.Context) { w.inner.Update(ctx, req, resp) },
	})
}

func (w *wrapper) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	w.run(ctx, w.ownOptions(ctx), &operation{
		phase: retry.Delete, name: "delete", input: req.State, fromState: true,
		state: &resp.State, identity: &resp.Identity, diagnostics: &resp.Diagnostics,
		method: func(ctx context.Context) { w.inner.Delete(ctx, req, resp) },
	})
}

func (w *wrapper) Metadata(ctx context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	w.inner.Metadata(ctx, req, resp)
}

func (w *wrapper) Schema(ctx context.Context, req resource.SchemaRequest, resp *resource.SchemaResponse) {
	w.inner.Schema(ctx, req, resp)
}

func (w *wrapper) Configure(ctx context.Context, req resource.ConfigureRequest, resp *resource.ConfigureResponse) {
	w.providerData = req.ProviderData
	if inner, ok := w.inner.(resource.ResourceWithConfigure); ok {
		inner.Configure(ctx, req, resp)
	}
}

func (w *wrapper) ConfigValidators(ctx context.Context) []resource.ConfigValidator {
	if inner, ok := w.inner.(resource.ResourceWithConfigValidators); ok {
		return inner.ConfigValidators(ctx)
	}
	return nil
}

func (w *wrapper) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if inner, ok := w.inner.(resource.ResourceWithValidateConfig); ok {
		inner.ValidateConfig(ctx, req, resp)
	}
}

func (w *wrapper) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if inner, ok := w.inner.(resource.ResourceWithModifyPlan); ok {
		inner.ModifyPlan(beginLogged(ctx, retry.Read), req, resp)
	}
}

func (w *wrapper) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	inner, ok := w.inner.(resource.ResourceWithImportState)
	if !ok {
		// The framework's summary, which providers' tests may expect.
		resp.Diagnostics.AddError("Resource Import Not Implemented", "This resource does not support import.")
		return
	}
	inner.ImportState(beginLogged(ctx, retry.Read), req, resp)
}

func (w *wrapper) MoveState(ctx context.Context) []resource.StateMover {
	if inner, ok := w.inner.(resource.ResourceWithMoveState); ok {
		return inner.MoveState(ctx)
	}
	return nil
}

func (w *wrapper) UpgradeState(ctx context.Context) map[int64]resource.StateUpgrader {
	if inner, ok := w.inner.(resource.ResourceWithUpgradeState); ok {
		return inner.UpgradeState(ctx)
	}
	return nil
}

func (w *wrapper) UpgradeIdentity(ctx context.Context) map[int64]resource.IdentityUpgrader {
	if inner, ok := w.inner.(resource.ResourceWithUpgradeIdentity); ok {
		return inner.UpgradeIdentity(ctx)
	}
	return nil
}
