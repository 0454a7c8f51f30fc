package retry

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Begin returns a context for one operation: one create, read, update or
// delete of one resource. Its calls are classified in that phase, and share one
// budget for each rule. Without it, each call is an operation of its own.
//
// Inside an operation, Begin changes the phase and keeps the budgets. Use the
// phase [Read] for a lookup that must not wait on not-found.
func Begin(ctx context.Context, phase Phase) context.Context {
	if op := operationOf(ctx); op != nil {
		return context.WithValue(ctx, operationKey{}, &operation{phase: phase, memory: op.memory})
	}
	return context.WithValue(ctx, operationKey{}, &operation{phase: phase, memory: &memory{}})
}

type operationKey struct{}

type operation struct {
	phase Phase
	*memory
}

func operationOf(ctx context.Context) *operation {
	op, _ := ctx.Value(operationKey{}).(*operation)
	return op
}

// memory is what the calls of one operation remember between them.
type memory struct {
	mu       sync.Mutex
	clocks   []clock
	answered []string // the services that have replied
	written  bool
	watched  bool     // middleware reports each request, so no write goes unseen
	evidence Evidence // of the latest call that had any
}

// clock measures the use of one rule's budget. It never goes back, but the
// clock of a transport rule stops when the call that was failing is answered.
type clock struct {
	rule  string
	used  time.Duration // before since
	since time.Time     // zero while stopped

	// failing is the request that last met a transport rule. The step that sends
	// it again is another call than the one that started the clock.
	failing request
}

type request struct{ service, operation string }

// answer is a reply in which the service dealt with a call, whether it accepted
// or refused it.
type answer struct {
	request
	wrote    bool
	throttle string   // the rule that goes on, if the reply was throttling
	outages  []string // the transport rules that the call had met
}

func (a *answer) ends(c *clock) bool {
	return c.rule != a.throttle && (slices.Contains(a.outages, c.rule) || a.operation != "" && a.request == c.failing)
}

// charge starts the rule's clock at from, unless it is running, and returns
// when it was last started and when the budget ends.
func (m *memory) charge(rule *compiledRule, from time.Time, f *Failure) (since, end time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.IndexFunc(m.clocks, func(c clock) bool { return c.rule == rule.Name })
	if i < 0 {
		i, m.clocks = len(m.clocks), append(m.clocks, clock{rule: rule.Name})
	}
	c := &m.clocks[i]
	if c.since.IsZero() {
		c.since = from
	}
	if rule.Family.transport() && f.Operation != "" {
		c.failing = request{f.Service, f.Operation}
	}
	return c.since, c.since.Add(rule.Budget - c.used)
}

// noteAnswer records an answer, and stops the clocks of the outages that it ends.
func (m *memory) noteAnswer(a *answer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.written = m.written || a.wrote
	if !slices.Contains(m.answered, a.service) {
		m.answered = append(m.answered, a.service)
	}
	for i := range m.clocks {
		if c := &m.clocks[i]; !c.since.IsZero() && a.ends(c) {
			c.used, c.since = c.used+time.Since(c.since), time.Time{}
		}
	}
}

// history tells a call that has failed whether its service has answered before,
// and whether the operation is known to have changed nothing yet. Without
// middleware, a try that spans several requests may have written unseen.
func (m *memory) history(service string, call *Call) (answered, unwritten bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.watched = m.watched || call.Verbatim
	return slices.Contains(m.answered, service), !m.written && (m.watched || call.Effect == ReadOnly)
}

func (m *memory) lendEvidence(evidence Evidence) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.evidence = evidence
}

func (m *memory) borrowEvidence() Evidence {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.evidence
}
