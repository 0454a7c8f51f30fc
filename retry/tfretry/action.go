package tfretry

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// WrapActions is [Wrap] for actions. Invoke is a [retry.Update]. It is never run
// again, since an action has no state to show what it has done.
func WrapActions(options Options, actions ...func() action.Action) []func() action.Action {
	options.Rerun = 0
	return wrapEach(actions, func(inner action.Action) action.Action {
		return &actionWrapper{Action: inner, runner: runner{options: options}}
	})
}

type actionWrapper struct {
	action.Action
	runner
}

func (w *actionWrapper) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	w.run(ctx, w.options, &operation{
		phase: retry.Update, name: "invoke", input: tfsdk.State(req.Config), diagnostics: &resp.Diagnostics,
		method: func(ctx context.Context) { w.Action.Invoke(ctx, req, resp) },
	})
}

func (w *actionWrapper) ModifyPlan(ctx context.Context, req action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	if inner, ok := w.Action.(action.ActionWithModifyPlan); ok {
		inner.ModifyPlan(beginLogged(ctx, retry.Read), req, resp)
	}
}

func (w *actionWrapper) Configure(ctx context.Context, req action.ConfigureRequest, resp *action.ConfigureResponse) {
	if inner, ok := w.Action.(action.ActionWithConfigure); ok {
		inner.Configure(ctx, req, resp)
	}
}

func (w *actionWrapper) ConfigValidators(ctx context.Context) []action.ConfigValidator {
	if inner, ok := w.Action.(action.ActionWithConfigValidators); ok {
		return inner.ConfigValidators(ctx)
	}
	return nil
}

func (w *actionWrapper) ValidateConfig(ctx context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse) {
	if inner, ok := w.Action.(action.ActionWithValidateConfig); ok {
		inner.ValidateConfig(ctx, req, resp)
	}
}
