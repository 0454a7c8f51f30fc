package retry

import (
	"cmp"
	"slices"
	"time"
)

// span is a stretch of time for which a rule held up one call. A rule's budget
// is charged with its spans in the operation, and time that they share counts once.
type span struct {
	rule     *compiledRule
	from, to time.Time // to is zero while the span is open
	failing  request   // that last met the rule
}

type request struct{ service, operation string }

// charge keeps a span open for the rule, and returns when that began and when
// the budget ends. A new span begins at from.
func (op *operation) charge(rule *compiledRule, from time.Time, failing request) (since, end time.Time) {
	op.mu.Lock()
	defer op.mu.Unlock()
	own := &op.step.spans
	i := slices.IndexFunc(*own, func(s *span) bool { return s.rule == rule && s.to.IsZero() })
	if i < 0 {
		i, *own = len(*own), append(*own, &span{rule: rule, from: from})
		op.spans = append(op.spans, (*own)[i])
		slices.SortFunc(op.spans, func(a, b *span) int { return a.from.Compare(b.from) })
	}
	(*own)[i].failing = failing

	now, left := time.Now(), rule.Budget
	var counted time.Time
	for _, s := range op.spans {
		to := s.to
		if to.IsZero() {
			to = now
		}
		if s.rule == rule && to.After(counted) {
			left, counted = left-to.Sub(later(s.from, counted)), to
		}
	}
	return (*own)[i].from, now.Add(left)
}

// closeSpans ends, as of a time, the open spans of a step that match.
func (m *memory) closeSpans(of *step, at time.Time, match func(*span) bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range of.spans {
		if s.to.IsZero() && match(s) {
			s.to = later(at, s.from)
		}
	}
}

// chargeFailure charges the rule that the last failure matched. A try that ends
// under a rule which the call has met before counts as waiting. Any other try
// was work, unless the caller says that it waited.
func (l *loop) chargeFailure(rule *compiledRule) {
	from := l.failedAt
	switch {
	case rule.Family.transport():
	case slices.Contains(l.met, rule):
		from = later(l.tryBegan, l.failure.Since)
	default:
		from, l.met = cmp.Or(l.failure.Since, l.call.Since, from), append(l.met, rule)
	}
	l.charge(rule, earlier(from, l.failedAt), l.tryBegan)
}

// charge starts the rule's clock at from, unless it is running. An outage leaves
// the other clocks running. Any other rule takes the place of the one before it,
// whose clock stops at until.
func (l *loop) charge(rule *compiledRule, from, until time.Time) {
	if !rule.Family.transport() {
		l.op.closeSpans(l.step, until, func(s *span) bool { return s.rule != rule && !s.rule.Family.transport() })
	}
	l.since, l.end = l.op.charge(rule, from, l.failing)
	l.budget = rule.Budget
	if l.call.Budget > 0 {
		if l.callEnd.IsZero() {
			l.callEnd = later(from, l.failedAt).Add(l.call.Budget)
		}
		if l.callEnd.Before(l.end) {
			l.end, l.budget = l.callEnd, l.call.Budget
		}
	}
}

// stopClocks stops all of the call's clocks, as of a time.
func (l *loop) stopClocks(at time.Time) {
	if l.step != nil {
		l.op.closeSpans(l.step, at, func(*span) bool { return true })
	}
}

// answered notes that the service dealt with the last try, whether it accepted
// or refused it. That ends the call's outages, but for the rule that goes on,
// and those of a step around it that failed on the same request.
func (l *loop) answered(sent request, goesOn *compiledRule) {
	l.op.noteAnswer(sent.service)
	for around := l.op.step; around != nil; around = around.outer {
		own := around == l.step
		l.op.closeSpans(around, l.tryBegan, func(s *span) bool {
			return s.rule.Family.transport() && s.rule != goesOn && (own || sent.operation != "" && s.failing == sent)
		})
	}
}
