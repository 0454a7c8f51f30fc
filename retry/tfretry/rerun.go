package tfretry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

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
	failure, rule := r.strictest(ctx, failures)
	if rule.Final || repeatable(r.op.phase, retry.EffectSoFar(ctx)) {
		return failure
	}
	if rule.Budget > 0 {
		failure.Outcome = retry.Unknown // so that the diagnostic says why the rule was not followed
	}
	return retry.Permanent(failure)
}

// repeatable reports whether a method may run again after calls with such an
// effect. In a create even an idempotent call rules that out, since the next run
// may give it a new token or name.
func repeatable(phase retry.Phase, soFar retry.Effect) bool {
	switch phase {
	case retry.Create:
		return soFar == retry.ReadOnly
	case retry.Update:
		return soFar != retry.Write
	default:
		return true
	}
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
