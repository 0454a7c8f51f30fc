package retry

import (
	"cmp"
	"time"
)

// holdFirstTry holds the call back for as long as evidence says "not yet".
func (l *loop) holdFirstTry() {
	if l.call.Evidence != nil && l.ctx.Err() == nil {
		l.needStep()
		l.op.lendEvidence(&l.call)
		l.askEvidence()
		l.hold()
	}
	if l.ctx.Err() != nil {
		l.stop = stopOf(l.ctx)
	}
}

// wait blocks until the next try is due, or returns the reason not to make one.
func (l *loop) wait() Stop {
	if l.stop != 0 {
		return l.stop
	}
	if stop, done := l.followEvidence(); done {
		return stop
	}
	notBefore := l.failedAt.Add(l.failure.RetryAfter)
	switch {
	case l.ctx.Err() != nil:
		return stopOf(l.ctx)
	case !l.failedAt.Before(l.end) || notBefore.After(l.end):
		return StopBudget
	}
	l.notify(EventWaiting)
	l.takePlace(notBefore)

	for {
		until := l.end
		if l.finding.Recheck > 0 {
			until = earlier(until, time.Now().Add(l.finding.Recheck))
		}
		due := l.place.await(l.ctx, until)
		switch {
		case l.ctx.Err() != nil:
			return stopOf(l.ctx)
		case due || until.Equal(l.end):
			return 0
		}
		if stop, done := l.followEvidence(); done {
			return stop
		}
	}
}

// followEvidence asks the evidence, once the service has refused the call. It
// reports done if the pause is over: there is a reason to stop, or the call has
// been held until its next try.
func (l *loop) followEvidence() (stop Stop, done bool) {
	if l.refusedUnder == nil || l.ctx.Err() != nil {
		return 0, false
	}
	l.askEvidence()
	held, spent := l.hold()
	switch {
	case l.finding.Verdict == Never:
		return StopEvidence, true
	case spent:
		return StopBudget, true
	case !held:
		return 0, false
	}
	// However short the hold was, keep to the pace of the rule that the refusal matched.
	if !sleep(l.ctx, l.failedAt.Add(max(l.refusedUnder.Pace.pause(0, l.engine.jitter), l.failure.RetryAfter))) {
		return stopOf(l.ctx), true
	}
	return 0, true
}

// askEvidence puts the current question to the evidence, if there is any.
func (l *loop) askEvidence() {
	evidence := l.call.Evidence
	if evidence == nil && l.call.Effect != ReadOnly && !l.call.Verbatim {
		evidence = l.op.borrowEvidence(cmp.Or(l.failure.Subject, l.call.Subject), l.failure.Message)
	}
	if evidence == nil {
		return
	}
	question := Question{FirstRefusal: l.firstRefusal}
	if l.refusedUnder != nil {
		question.Rule = l.refusedUnder.Rule
	}
	finding := evidence(l.ctx, question)
	if l.ctx.Err() != nil {
		return // a lookup that was cut short knows less than the one before it
	}
	switch {
	case finding.Verdict == Never && l.refusedUnder == nil:
		finding = Finding{} // only a refusal lets evidence end a wait
	case finding.Verdict != Never && l.rule != nil && !l.rule.Hold && l.rule.Family.transport():
		finding = Finding{Recheck: finding.Recheck} // it does not explain the outage
	}
	l.finding = finding
}

// hold keeps the call back while evidence says "not yet". It reports whether
// it did, and whether it could not because the hold's budget was already spent.
func (l *loop) hold() (held, spent bool) {
	defer func() { l.op.closeSpans(l.step, time.Now(), func(s *span) bool { return s.rule.Hold }) }()
	for l.finding.Verdict == NotYet {
		rule := l.engine.rules.byName[l.finding.Rule]
		if rule == nil || !rule.Hold {
			break
		}
		now := time.Now()
		l.rule = rule
		if l.charge(rule, now, now); !now.Before(l.end) {
			return held, !held
		}
		held = true
		l.leaveQueue()
		l.notify(EventWaiting)
		if !sleep(l.ctx, earlier(now.Add(rule.Pace.pause(now.Sub(l.since), l.engine.jitter)), l.end)) {
			break
		}
		l.askEvidence()
	}
	return held, false
}

// takePlace lines the call up for its next try: behind the calls that wait for
// the same thing, or in a queue of its own if that is not known.
func (l *loop) takePlace(notBefore time.Time) {
	key := queueKey{rule: l.rule, service: l.failure.Service, scope: l.call.Scope}
	switch {
	case l.rule.Family == FamilyThrottling:
		key.subject = l.failure.Operation
	case !l.rule.Family.transport():
		key.subject = l.subject()
	}
	if l.place != nil && l.place.queue.key != key && !l.place.queue.paces(l.rule, &l.failure) {
		l.leaveQueue()
	}
	if l.place == nil {
		l.place = l.engine.queues.join(key, l.since, l.engine.jitter)
	}
	l.place.refused(notBefore)
}

func (l *loop) leaveQueue() {
	if l.place != nil {
		l.place.leave(l.rule.Family == FamilyThrottling)
		l.place = nil
	}
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
