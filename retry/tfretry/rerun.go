package tfretry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// rerunEngine returns the engine to run the phase's method under, or nil to run it once.
func (w *wrapper) rerunEngine(ctx context.Context, phase retry.Phase) (*retry.Engine, diag.Diagnostic) {
	phases := w.options.Rerun
	if inner, ok := w.inner.(ResourceWithRerun); ok {
		phases = inner.RerunPhases(ctx)
	}
	switch {
	case phases&phase == 0:
		return nil, nil
	case w.options.Engine != nil:
		return w.options.Engine, nil
	case w.source != nil:
		return w.source.RetryEngine(), nil
	case w.configured:
		return nil, diag.NewErrorDiagnostic("Provider has no retry engine", fmt.Sprintf(
			"This resource's %s is set to be run again, but tfretry.Options.Engine is nil and the provider's resource "+
				"data has no RetryEngine method. This is a bug in the provider.", phase))
	}
	// Terraform can read a resource while the provider's settings are unknown.
	tflog.Warn(ctx, "Running the method once only: there is no provider data to take a retry engine from")
	return nil, nil
}

// rerunner runs one method until it succeeds or waiting cannot help.
type rerunner struct {
	engine *retry.Engine
	op     *operation

	start   snapshot
	earlier diag.Diagnostics // in the response before the first try
	tries   int

	// progress is the latest result of a try that changed anything.
	progress snapshot

	mu      sync.Mutex
	stopped []retry.Failure // on which the calls inside this try gave up
}

func rerun(ctx context.Context, engine *retry.Engine, op *operation) {
	r := &rerunner{engine: engine, op: op, start: op.snapshot(), earlier: *op.diagnostics}
	r.progress = r.start
	_, err := retry.Do(ctx, engine, retry.Call{Effect: effectOf(op.phase)}, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, r.try(ctx)
	})
	if err == nil {
		return
	}
	if r.tries == 0 {
		op.diagnostics.Append(Diagnostic(fmt.Sprintf("The %s was not started", op.phase), err))
		return
	}
	if op.phase == retry.Update {
		op.restore(r.progress) // the last try may not have got as far as one before it
	}
	if final, ok := errors.AsType[*retry.Error](err); ok {
		if last, ok := errors.AsType[*diagnosticError](final.Err); ok {
			r.explainStop(final, last)
		}
	}
}

func effectOf(phase retry.Phase) retry.Effect {
	switch phase {
	case retry.Read:
		return retry.ReadOnly
	case retry.Delete:
		return retry.Idempotent
	default:
		return retry.Write
	}
}

// try runs the method from a clean response, and returns the error that the
// engine is to classify.
func (r *rerunner) try(ctx context.Context) error {
	if r.tries++; r.tries > 1 {
		r.op.restore(r.start)
	}
	*r.op.diagnostics = slices.Clone(r.earlier)
	r.takeStopped()
	r.op.method(retry.WithObserver(ctx, r.observe))

	now := r.op.snapshot()
	changed := !now.equal(r.start)
	if changed {
		r.progress = now
	}
	failures := r.op.diagnostics.Errors()
	if len(failures) == 0 {
		return nil
	}

	stopped := r.takeStopped()
	if r.op.phase == retry.Create && changed || slices.ContainsFunc(failures, func(d diag.Diagnostic) bool { return alreadyRetried(d, stopped) }) {
		return retry.Permanent(errors.New("the method's own diagnostics stand"))
	}
	return r.strictest(ctx, failures)
}

func (r *rerunner) observe(e retry.Event) {
	if e.Kind == retry.EventStopped {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.stopped = append(r.stopped, e.Failure)
	}
}

func (r *rerunner) takeStopped() (stopped []retry.Failure) {
	r.mu.Lock()
	defer r.mu.Unlock()
	stopped, r.stopped = r.stopped, nil
	return stopped
}

// explainStop adds why the tries ended to the diagnostic that ended them.
func (r *rerunner) explainStop(final *retry.Error, last *diagnosticError) {
	shown := *final
	if shown.Err = carried(last.source); shown.Err == nil {
		shown.Err = errors.New(cmp.Or(last.source.Detail(), last.source.Summary()))
	}
	d := AttributeDiagnostic(reportOf(last.source).at, last.source.Summary(), &shown)

	if i := slices.IndexFunc(*r.op.diagnostics, last.source.Equal); i >= 0 && last.try == r.tries {
		(*r.op.diagnostics)[i] = d
	} else {
		// The last try was cut short. The service's error is from the one before.
		*r.op.diagnostics = slices.Insert(*r.op.diagnostics, 0, d)
	}
}
