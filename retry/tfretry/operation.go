package tfretry

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// operation is one run of a method, in the terms that all methods share.
type operation struct {
	phase retry.Phase
	name  string // in timeouts and in messages

	// input is the plan or the configuration, or else the prior state.
	input     tfsdk.State
	fromState bool

	// The parts of the response. Only a method that may be run again needs the first two.
	state       *tfsdk.State
	identity    **tfsdk.ResourceIdentity
	diagnostics *diag.Diagnostics

	method func(context.Context)
}

// runner is the part that every kind of wrapper has.
type runner struct {
	options      Options
	providerData any
}

// run runs a method under the given timeouts and reruns.
func (r *runner) run(ctx context.Context, options Options, op *operation) {
	limit, diagnostics := timeoutOf(op, options.Timeouts)
	engine, problem := r.rerunEngine(ctx, options.Rerun, op.phase)
	diagnostics.Append(problem)
	if diagnostics.HasError() {
		op.diagnostics.Append(diagnostics...)
		return
	}

	if limit.duration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit.duration)
		defer cancel()
	}
	var waited waits
	ctx = retry.WithObserver(beginLogged(ctx, op.phase), waited.observe)
	if engine == nil {
		op.method(ctx)
	} else {
		rerun(ctx, engine, op)
	}

	for i, d := range *op.diagnostics {
		if d.Severity() == diag.SeverityError {
			(*op.diagnostics)[i] = limit.explain(ctx, place(ctx, d, op.input))
		}
	}
	if !op.diagnostics.HasError() {
		diagnostics.Append(waited.warning(op.name))
	}
	op.diagnostics.Append(diagnostics...)
}
