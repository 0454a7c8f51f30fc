package retrytest

import (
	"net/http"
	"sync"
	"time"
)

// Rule makes some calls meet a fault. With neither Times nor For it does so for
// good, and with both until either runs out.
type Rule struct {
	// On chooses the calls. Nil means all.
	On Matcher

	// Fault is what they meet. It must be set.
	Fault Fault

	// After, if set, keeps the rule idle until the backend has accepted such a
	// call, with a status below 400. Each such call starts the rule afresh, as
	// each new object has a lag of its own.
	After Matcher

	// Skip lets so many calls through first. Use it to make a lag come back.
	Skip int

	// Times is how many calls meet the fault.
	Times int

	// For is how long the fault lasts: from After, or else from the first call
	// that meets it.
	For time.Duration
}

// progress is a rule and how far it has got.
type progress struct {
	Rule
	since time.Time // zero until it starts
	seen  int
}

// applies counts a call that the rule is on, and reports whether it meets the fault.
func (p *progress) applies(now time.Time) bool {
	if p.After != nil && p.since.IsZero() {
		return false
	}
	if p.seen++; p.seen <= p.Skip {
		return false
	}
	if p.since.IsZero() {
		p.since = now
	}
	return (p.Times == 0 || p.seen-p.Skip <= p.Times) && (p.For == 0 || now.Sub(p.since) < p.For)
}

// Injector applies rules to calls, and counts the calls. A call meets the fault
// of the first rule that is in force for it, and later rules do not see it. The
// zero value has no rules. It is safe for concurrent use.
type Injector struct {
	mu    sync.Mutex
	rules []*progress
	calls history
}

// New returns an injector with the rules. See [Injector.Add].
func New(rules ...Rule) *Injector {
	in := &Injector{}
	in.Add(rules...)
	return in
}

// Add puts rules after those already there. It panics if one has no fault or a
// negative field, since a test that injects nothing would pass in silence.
func (in *Injector) Add(rules ...Rule) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, rule := range rules {
		if rule.Fault == nil {
			panic("retrytest: a rule has no Fault")
		}
		if rule.Skip < 0 || rule.Times < 0 || rule.For < 0 {
			panic("retrytest: a rule has a negative Skip, Times or For")
		}
		in.rules = append(in.rules, &progress{Rule: rule})
	}
}

// Clear removes the rules and forgets the calls, as between the steps of a test.
func (in *Injector) Clear() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.rules, in.calls = nil, history{}
}

// Calls returns how many calls have matched, whether or not they met a fault.
// A nil matcher counts all.
//
// The matcher sees no header or query parameter that is named like a credential.
// Before the latest 1,000 calls, or 1 MB of bodies, it sees only what [Route] and
// [AWS] need, and reading such a call's body panics.
func (in *Injector) Calls(match Matcher) int {
	in.mu.Lock()
	calls := in.calls.clone()
	in.mu.Unlock()
	return calls.count(match)
}

// matching returns the rules for which match holds. Matchers run outside the
// lock, so that they may use the injector.
func (in *Injector) matching(match func(Rule) bool) (matched []*progress) {
	in.mu.Lock()
	rules := in.rules // only ever appended to
	in.mu.Unlock()
	for _, rule := range rules {
		if match(rule.Rule) {
			matched = append(matched, rule)
		}
	}
	return matched
}

// arrive records a call and returns the fault that it meets, or nil.
func (in *Injector) arrive(c *call) Fault {
	rules := in.matching(func(r Rule) bool { return c.is(r.On) })
	in.mu.Lock()
	defer in.mu.Unlock()
	in.calls.add(c)
	now := time.Now()
	for _, rule := range rules {
		if rule.applies(now) {
			return rule.Fault
		}
	}
	return nil
}

// accepted starts the rules that were waiting for such a call.
func (in *Injector) accepted(c *call) {
	rules := in.matching(func(r Rule) bool { return r.After != nil && c.is(r.After) })
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, rule := range rules {
		rule.since, rule.seen = time.Now(), 0
	}
}

func (in *Injector) roundTrip(req *http.Request, backend http.RoundTripper) (*http.Response, error) {
	c, err := record(req)
	if err != nil {
		return nil, err
	}
	send := func() (*http.Response, error) {
		resp, err := backend.RoundTrip(c.request())
		if err == nil && resp.StatusCode < http.StatusBadRequest {
			in.accepted(c)
		}
		return resp, err
	}
	if fault := in.arrive(c); fault != nil {
		return fault.strike(c.request(), send)
	}
	return send()
}
