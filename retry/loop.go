package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// loop is the state of one call across its tries.
type loop struct {
	ctx         context.Context
	engine      *Engine
	call        Call
	op          *operation // outside Begin, nil until the call has a step
	step        *step      // nil until the first failure, unless the call has evidence
	recoverable bool
	began       time.Time

	attempts       int
	transportTries int
	tryBegan       time.Time
	stop           Stop

	// The last failure, and the request that met it.
	err      error
	failure  Failure
	failing  request
	failedAt time.Time

	// The rule and budget in force.
	rule       *compiledRule
	budget     time.Duration
	since, end time.Time
	callEnd    time.Time       // of Call.Budget
	met        []*compiledRule // outside the transport families

	unsure  bool  // some try may have taken effect
	findErr error // why recovery could not tell

	refusedUnder *compiledRule // the last rule outside the transport families
	firstRefusal time.Time
	finding      Finding

	waitingSince time.Time // zero until the first pause
	place        *waiter   // in a shared queue
}

// needStep gives the call its step, and outside [Begin] an operation of its own.
// That is put off until now so that a plain success allocates nothing.
func (l *loop) needStep() {
	if l.step != nil {
		return
	}
	outer := l.op
	if outer == nil {
		outer = &operation{memory: newMemory()}
	}
	l.step = &step{outer: outer.step}
	l.op = &operation{phase: outer.phase, step: l.step, memory: outer.memory}
	l.ctx = context.WithValue(l.ctx, operationKey{}, l.op)
}

func (l *loop) succeeded() {
	l.attempts++
	if l.op != nil {
		l.op.noteEffect(l.call.Effect, true)
		l.stopClocks(later(l.tryBegan, l.failedAt)) // the try that got through was work, not waiting
		l.answered(request{cmp.Or(l.call.Service, l.failure.Service), l.call.Operation}, nil)
	}
	if l.place != nil {
		l.place.gotThrough()
	}
	if !l.waitingSince.IsZero() {
		l.notify(EventSucceeded)
	}
}

// failed classifies a failure and decides whether it ends the loop.
func (l *loop) failed(err error) {
	l.attempts++
	l.needStep()

	var failing request
	if inner := innerError(err); inner != nil {
		l.unsure = l.unsure || inner.MayHaveSucceeded
		switch {
		case !isPermanent(err) && l.canTakeOver(inner):
			err, failing = inner.Err, request{inner.Failure.Service, inner.Failure.Operation}
		case l.ctx.Err() != nil && l.err != nil && inner.Rule.Name == "":
			l.stop = stopOf(l.ctx) // the inner error is only the interruption: keep the service's
			return
		default:
			l.err, l.stop = err, inner.Stop
			return
		}
	}

	failure, rule := l.classify(err)
	cutShort := endedBy(l.ctx, err)
	unknown := l.call.Effect != ReadOnly && (failure.mayHaveTakenEffect(rule) || cutShort && failure.Outcome != NotSent)
	if unknown {
		l.unsure = true
		l.op.noteEffect(l.call.Effect, false)
	}
	if cutShort {
		if l.stop = stopOf(l.ctx); l.err == nil {
			l.err, l.failure = err, failure
		}
		return
	}

	l.err, l.failure, l.failedAt = err, failure, time.Now()
	l.failing = cmp.Or(failing, request{failure.Service, failure.Operation})
	l.noteRefusal(rule)
	l.stop = l.applyRule(rule, unknown)
}

// endedBy reports whether err is only the end of ctx. Package net/http reports
// that by the context's cause.
func endedBy(ctx context.Context, err error) bool {
	return ctx.Err() != nil &&
		(errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Cause(ctx)))
}

// noteRefusal ends the outages that the last failure shows to be over.
// Throttling shows that the service is up, and any other refusal also that it
// has room for calls again.
func (l *loop) noteRefusal(rule *compiledRule) {
	switch {
	case l.failure.unanswered():
	case rule == nil || !rule.Family.transport():
		if l.place != nil && l.place.queue.throttled() {
			l.place.gotThrough()
		}
		l.answered(l.failing, nil)
	case rule.Family == FamilyThrottling:
		l.answered(l.failing, rule)
	}
}

// canTakeOver reports whether this call can do what the inner one could not:
// repeat safely after an unknown outcome, or repeat with a rebuilt request.
func (l *loop) canTakeOver(inner *Error) bool {
	safe := l.recoverable || l.call.Effect != Write
	if inner.Stop == StopFinal && (safe || !inner.MayHaveSucceeded) {
		_, rule := l.classify(inner.Err)
		return rule != nil && rule.Rebuild && !rule.Final
	}
	return inner.Stop == StopUnknownOutcome && safe
}

// classify describes err, and returns the rule that it matches, if any.
func (l *loop) classify(err error) (Failure, *compiledRule) {
	f := l.engine.Describe(err)
	f.Service = cmp.Or(f.Service, l.call.Service)
	f.Operation = cmp.Or(f.Operation, l.call.Operation)
	answered, unwritten := l.op.history(f.Service, &l.call)
	if answered && (f.Code == CodeConnectionRefused || f.Code == CodeUnknownHost) {
		f.Code = CodeConnectionLost
	}
	if isPermanent(err) {
		return f, nil
	}
	return f, l.engine.rules.match(&f, situation{err: err, phase: cmp.Or(l.op.phase, l.call.Phase), verbatim: l.call.Verbatim, unwritten: unwritten})
}

// applyRule puts the rule in force, and returns a reason to stop if there is one.
func (l *loop) applyRule(rule *compiledRule, unknown bool) Stop {
	unsafe := unknown && l.call.Effect == Write && !l.recoverable
	if rule == nil || rule.Final {
		l.rule, l.finding = cmp.Or(rule, l.rule), Finding{}
		if unsafe {
			return StopUnknownOutcome
		}
		return StopFinal
	}

	if rule != l.rule {
		l.finding = Finding{}
	}
	l.rule = rule
	l.chargeFailure(rule)
	if rule.Family.transport() {
		l.transportTries++
	} else {
		l.refusedUnder = rule
		if l.firstRefusal.IsZero() {
			l.firstRefusal = l.failedAt
		}
	}

	switch limit := l.engine.options.MaxTries; {
	case unsafe:
		return StopUnknownOutcome
	case rule.Family.transport() && limit > 0 && l.transportTries >= limit,
		l.call.MaxTries > 0 && l.attempts >= l.call.MaxTries:
		return StopMaxTries
	}
	return 0
}

// release gives up what the call shares with others.
func (l *loop) release() {
	l.leaveQueue()
	if l.step != nil {
		l.stopClocks(time.Now())
	}
}

func (l *loop) subject() string {
	return cmp.Or(l.finding.Subject, l.failure.Subject, l.call.Subject)
}

func (l *loop) notify(kind EventKind) {
	if l.waitingSince.IsZero() {
		l.waitingSince = time.Now()
	}
	if observe := observerOf(l.ctx); observe != nil {
		observe(Event{
			Kind: kind, Rule: l.rule.Rule, Failure: l.failure, Subject: l.subject(), Cause: l.finding.Cause,
			Attempts: l.attempts, Elapsed: time.Since(l.waitingSince), Remaining: max(time.Until(l.end), 0),
		})
	}
}

// finish builds the error that the call returns.
func (l *loop) finish() error {
	if !l.waitingSince.IsZero() {
		l.notify(EventStopped)
	}
	if l.err == nil {
		l.err = context.Cause(l.ctx)
	}
	if inner := innerError(l.err); inner != nil {
		if l.unsure && !inner.MayHaveSucceeded {
			return markUnsure(l.err, inner)
		}
		return l.err
	}
	if l.rule == nil && !l.unsure && (l.stop == StopFinal || l.attempts == 0) {
		return l.err
	}

	err := &Error{
		Err: l.err, Failure: l.failure, Attempts: l.attempts, Elapsed: time.Since(l.began), Stop: l.stop,
		Cause: l.finding.Cause, Subject: l.subject(), Advice: l.finding.Advice, MayHaveSucceeded: l.unsure,
	}
	if l.rule != nil {
		if err.Rule = l.rule.Rule; l.stop == StopBudget {
			err.Rule.Budget = l.budget
		}
		if err.Cause == "" && (l.stop != StopFinal || l.rule.Final) {
			err.Advice = strings.TrimSpace(l.rule.Advice + " " + err.Advice)
		}
	}
	if l.findErr != nil {
		reason, _, _ := strings.Cut(l.findErr.Error(), "\n")
		err.Advice = strings.TrimSpace(fmt.Sprintf("Looking for its result failed too (%s). %s", reason, err.Advice))
	}
	return l.engine.advised(err)
}
