package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// loop is the state of one call across its tries.
type loop struct {
	ctx         context.Context
	engine      *Engine
	call        Call
	op          *operation // outside Begin, nil until the first failure or hold
	recoverable bool
	began       time.Time

	attempts       int
	transportTries int
	outages        []string // the transport rules whose clocks this call keeps running
	stop           Stop

	// The last failure, and the rule and budget in force.
	err        error
	failure    Failure
	failedAt   time.Time
	rule       *compiledRule
	since, end time.Time

	unsure  bool  // some try may have taken effect
	findErr error // why recovery could not tell

	refusedUnder *compiledRule // the last rule outside the transport families
	firstRefusal time.Time
	finding      Finding

	waitingSince time.Time // zero until the first pause
	place        *waiter   // in a shared queue
}

// needOperation makes a call outside [Begin] an operation of its own. That is
// put off until now so that a plain success allocates nothing.
func (l *loop) needOperation() {
	if l.op == nil {
		l.op = &operation{memory: &memory{}}
		l.ctx = context.WithValue(l.ctx, operationKey{}, l.op)
	}
}

func (l *loop) succeeded() {
	l.attempts++
	if l.op != nil {
		l.op.noteAnswer(&answer{
			request: request{cmp.Or(l.call.Service, l.failure.Service), l.call.Operation},
			wrote:   l.call.Effect != ReadOnly, outages: l.outages,
		})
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
	l.needOperation()

	if inner := innerError(err); inner != nil {
		l.unsure = l.unsure || inner.MayHaveSucceeded
		switch {
		case !isPermanent(err) && l.canTakeOver(inner):
			err = inner.Err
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
	l.unsure = l.unsure || unknown
	if cutShort {
		if l.stop = stopOf(l.ctx); l.err == nil {
			l.err, l.failure = err, failure
		}
		return
	}

	l.err, l.failure, l.failedAt = err, failure, time.Now()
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
	a := answer{request: request{l.failure.Service, l.failure.Operation}, outages: l.outages}
	switch {
	case l.failure.unanswered():
		return
	case rule == nil || !rule.Family.transport():
		if l.place != nil && l.place.queue.throttled() {
			l.place.gotThrough()
		}
	case rule.Family == FamilyThrottling:
		a.throttle = rule.Name
	default:
		return
	}
	l.op.noteAnswer(&a)
	l.outages = nil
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
	return f, l.engine.rules.match(&f, situation{phase: cmp.Or(l.op.phase, l.call.Phase), verbatim: l.call.Verbatim, unwritten: unwritten})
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
	from := l.failedAt
	if !rule.Family.transport() {
		from = cmp.Or(l.failure.Since, l.call.Since, from)
	}
	l.since, l.end = l.op.charge(rule, from, &l.failure)
	if rule.Family.transport() {
		if l.transportTries++; !slices.Contains(l.outages, rule.Name) {
			l.outages = append(l.outages, rule.Name)
		}
	} else {
		l.refusedUnder = rule
		if l.firstRefusal.IsZero() {
			l.firstRefusal = l.failedAt
		}
	}

	switch limit := l.engine.options.MaxTries; {
	case unsafe:
		return StopUnknownOutcome
	case rule.Family.transport() && limit > 0 && l.transportTries >= limit:
		return StopMaxTries
	}
	return 0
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
		err.Rule = l.rule.Rule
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
