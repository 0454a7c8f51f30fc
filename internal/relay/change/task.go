package change

import (
	"context"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lookup"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/progress"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// task is what a change and a query share: the tries, the waits between them, and how they end.
type task struct {
	session *Session

	// rpcContext is the CLI's. An interrupt ends waits, but never a call in flight.
	rpcContext context.Context

	// response is at every moment fit to hand to the CLI, and record is that of its try.
	response []byte
	record   func() diagnose.Record

	try      diagnose.Try     // the last that failed
	verdict  diagnose.Verdict // on it
	attempts int
	wait     *progress.Wait

	// first is the error that the waiting began with, and unsure is set once a try may have taken effect.
	first  string
	unsure bool
}

// judge gives the verdict on the last try.
func (t *task) judge(diagnostics wire.Diagnostics) {
	t.try.Errors, t.try.Record = diagnostics.Errors(), t.record()
	t.verdict = t.session.Judge.Verdict(t.try)
	t.unsure = t.unsure || t.verdict.Unsure
}

// outcome turns the verdict into a failure to wait on, or a reason to stop.
func (t *task) outcome() error {
	if t.verdict.Curable() {
		t.wait.Judged(t.verdict)
	}
	if t.verdict.Action == diagnose.Stop {
		return halt(t.verdict.Stop, t.verdict.Why)
	}
	return t.verdict.Err()
}

// limits are what a resource's own values add to the rules.
type limits struct {
	region  string
	timeout time.Duration
}

// repeat waits and calls again until that succeeds or must stop. It returns a
// note for the CLI's error, or "" if there is nothing to add.
func (t *task) repeat(label progress.Change, l limits, again func(context.Context) error) (note string) {
	defer func() {
		if t.verdict.Dormant.Name != "" { // of the last try, which may not be the first
			t.session.Log.SwitchedOff(label, t.verdict.Dormant)
		}
	}()
	if !t.verdict.Curable() {
		return ""
	}
	t.wait, t.first = t.session.Log.Begin(label), t.try.Errors[0]

	ctx, cancel := context.WithCancel(t.session.Interrupted)
	defer cancel()
	defer context.AfterFunc(t.rpcContext, cancel)()
	if l.timeout > 0 {
		ctx, cancel = context.WithDeadline(ctx, t.try.Began.Add(l.timeout))
		defer cancel()
	}
	ctx = retry.WithObserver(retry.Begin(ctx, t.try.Phase), t.wait.Observe)

	// The verdict says whether another try is safe, so the engine only keeps the time.
	call := retry.Call{Effect: retry.Idempotent, Scope: t.session.Scope + " " + l.region, Evidence: t.evidence}
	made := true // the first try came before the engine was needed
	_, err := retry.Do(ctx, t.session.Judge.Engine(), call, func(ctx context.Context) (struct{}, error) {
		if made {
			made = false
			return struct{}{}, t.outcome()
		}
		t.attempts++
		return struct{}{}, again(ctx)
	})
	if err == nil {
		t.wait.End(progress.Ending{Attempts: t.attempts, BeganBefore: t.try.BeganBefore(t.verdict)})
		return ""
	}
	ending, note := t.explain(err)
	t.wait.End(ending)
	return note
}

func (t *task) evidence(ctx context.Context, q retry.Question) retry.Finding {
	if q.FirstRefusal.IsZero() || t.try.Dialect != diagnose.AWS {
		return retry.Finding{}
	}
	s := t.session
	return lookup.Asker{Provider: s.Provider, Cache: &s.lookups, Planned: s.Planned}.Ask(ctx, t.try, t.verdict, q.FirstRefusal)
}

// call makes an RPC, unless the run has been interrupted or the time is up.
func (t *task) call(ctx context.Context, rpc wire.RPC, request []byte) ([]byte, func() diagnose.Record, error) {
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	if t.verdict.NewProcess {
		if err := t.session.Provider.Renew(t.rpcContext); err != nil {
			return nil, nil, broken(err)
		}
	}
	response, record, err := t.session.Provider.Call(t.rpcContext, rpc, request)
	switch {
	case err == nil:
		return response, record, nil
	case rpc == wire.Apply:
		return nil, nil, retry.Permanent(&haltError{
			stop: diagnose.StopUnknownOutcome, why: "the provider did not answer the last try, which may have taken effect", detail: err.Error(),
		})
	}
	return nil, nil, broken(err)
}
