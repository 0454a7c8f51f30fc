package retry

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Begin returns a context for one operation: one create, read, update or
// delete of one resource. Its calls are classified in that phase, and share one
// budget for each rule. Without it, each call is an operation of its own.
//
// Inside an operation, Begin changes the phase and keeps the budgets. Use the
// phase [Read] for a lookup that must not wait on not-found.
func Begin(ctx context.Context, phase Phase) context.Context {
	op := operation{memory: newMemory()}
	if outer := operationOf(ctx); outer != nil {
		op = *outer
	}
	op.phase = phase
	return context.WithValue(ctx, operationKey{}, &op)
}

// EffectSoFar says what it would do to repeat the calls of ctx's operation that
// succeeded or had an unknown outcome. It is [ReadOnly] until one of them is not.
// Outside an operation nothing is known, so it is [Write].
func EffectSoFar(ctx context.Context) Effect {
	op := operationOf(ctx)
	if op == nil {
		return Write
	}
	op.mu.Lock()
	defer op.mu.Unlock()
	return op.effect
}

type operationKey struct{}

// operation is what a context tells the calls made under it.
type operation struct {
	phase Phase
	step  *step // the innermost call around them that has failed or has evidence
	*memory
}

// step is the part of a call that the calls inside its tries can reach. The
// lock of the operation's memory guards it.
type step struct {
	outer    *step
	spans    []*span
	evidence Evidence // of the latest call inside it that had any
}

func operationOf(ctx context.Context) *operation {
	op, _ := ctx.Value(operationKey{}).(*operation)
	return op
}

// memory is what the calls of one operation remember between them.
type memory struct {
	mu       sync.Mutex
	spans    []*span  // in order of their start
	answered []string // the services that have replied
	effect   Effect   // see EffectSoFar
	written  bool     // a call that changes something has succeeded
	watched  bool     // middleware reports each request, so no write goes unseen
	lent     []lentEvidence
}

type lentEvidence struct {
	subject  string
	evidence Evidence
}

func newMemory() *memory { return &memory{effect: ReadOnly} }

func (m *memory) noteAnswer(service string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !slices.Contains(m.answered, service) {
		m.answered = append(m.answered, service)
	}
}

// noteEffect records a call that took effect, or only may have.
func (m *memory) noteEffect(effect Effect, certain bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.effect = min(m.effect, effect)
	m.written = m.written || certain && effect != ReadOnly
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

// lendEvidence offers a call's evidence to the steps around it, and to any call
// that fails over the same subject.
func (op *operation) lendEvidence(call *Call) {
	op.mu.Lock()
	defer op.mu.Unlock()
	for around := op.step; around != nil; around = around.outer {
		around.evidence = call.Evidence
	}
	for subject := range strings.SplitSeq(call.Subject, ",") {
		if subject = strings.TrimSpace(subject); subject != "" {
			op.lent = slices.DeleteFunc(op.lent, func(l lentEvidence) bool { return l.subject == subject })
			op.lent = append(op.lent, lentEvidence{subject, call.Evidence})
		}
	}
}

// borrowEvidence returns evidence that bears on a failure, or nil. A first try
// runs before its call has a step, so it can be known only by its subject.
func (op *operation) borrowEvidence(subject, message string) Evidence {
	op.mu.Lock()
	defer op.mu.Unlock()
	if op.step.evidence != nil {
		return op.step.evidence
	}
	for _, l := range slices.Backward(op.lent) {
		if l.subject == subject || mentions(message, l.subject) {
			return l.evidence
		}
	}
	return nil
}

// mentions reports whether text has the name, and not just as part of a longer one.
func mentions(text, name string) bool {
	found, _ := regexp.MatchString(`(^|[^\w/-])`+regexp.QuoteMeta(name)+`\.?($|[^\w./-])`, text) // a name that is not UTF-8 is not found
	return found
}
