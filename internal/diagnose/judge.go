package diagnose

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Judge gives verdicts by one set of rules. It is safe for concurrent use.
type Judge struct {
	own, builtIn []retry.Rule
	waits        *retry.Engine

	mu          sync.Mutex
	classifiers map[scope]*retry.Engine
}

// scope selects the rules for one kind of try. Its engine is made at the first
// failure, so a run without any compiles no pattern.
type scope struct {
	dialect *Dialect
	wrote   bool // rules that apply only after a write are in
	dormant bool // so are those that are switched off
}

// New returns a judge for a user's own rules and the built-in ones, which are [Rules] as the user has tuned them.
func New(own, builtIn []retry.Rule) (*Judge, error) {
	var timings []retry.Rule
	for _, r := range slices.Concat(own, builtIn) {
		if !r.Final && !r.Hold && !r.Disabled {
			timings = append(timings, retry.Rule{
				Name: r.Name, Family: r.Family, Codes: []string{r.Name}, Budget: r.Budget, Pace: r.Pace, Reason: r.Reason, Advice: r.Advice,
			})
		}
	}
	waits, err := retry.New(timings, retry.Options{})
	return &Judge{own: own, builtIn: builtIn, waits: waits, classifiers: map[scope]*retry.Engine{}}, err
}

// Engine returns an engine that waits on [Verdict.Err] with the budget and pace
// of the verdict's rule, and on nothing else.
func (j *Judge) Engine() *retry.Engine { return j.waits }

// Err returns the error that makes [Judge.Engine] wait under the verdict's rule.
func (v Verdict) Err() error {
	f := v.Failure
	return &retry.Failure{
		Code: v.Rule.Name, Service: f.Service, Operation: f.Operation, Subject: f.Subject, Since: f.Since, Outcome: retry.Refused,
	}
}

func (j *Judge) match(s scope, f retry.Failure, phase retry.Phase) retry.Rule {
	j.mu.Lock()
	engine := j.classifiers[s]
	if engine == nil {
		engine = j.compile(s)
		j.classifiers[s] = engine
	}
	j.mu.Unlock()

	rule, _ := engine.Classify(f, phase)
	if f.Recently != 0 && f.Code != "" && (rule.Name == "" || rule.Final) {
		// Often only the code says "not found", and the rules about the run go by words.
		f.Message = ledger.Words(f.Code) + ": " + f.Message
		if worded, _ := engine.Classify(f, phase); worded.Recently != 0 && (rule.Name == "" || !j.isOwn(rule)) {
			return worded
		}
	}
	return rule
}

func (j *Judge) compile(s scope) *retry.Engine {
	theirs := slices.Concat(s.dialect.rules(), runRules())
	rules := slices.Concat(j.own, slices.DeleteFunc(slices.Clone(j.builtIn), func(r retry.Rule) bool { return !hasRule(theirs, r.Name) }))
	for i := range rules {
		r := &rules[i]
		r.Disabled = r.Disabled && (!s.dormant || r.Final) || r.AfterWrite && !s.wrote
	}
	engine, err := retry.New(rules, retry.Options{})
	if err != nil {
		panic(err) // each rule was validated when it was read
	}
	return engine
}

func hasRule(rules []retry.Rule, name string) bool {
	return slices.ContainsFunc(rules, func(r retry.Rule) bool { return r.Name == name })
}

func (j *Judge) isOwn(rule retry.Rule) bool { return hasRule(j.own, rule.Name) }

// classify finds the rule for a fault, with the help of the record and the ledger.
func (j *Judge) classify(t *Try, f *fault) {
	if last, ok := t.Record.last(); ok && last.reads() && f.Failure.Operation == "" && isMiss(f.text) {
		// The provider put words of its own in place of the service's answer.
		f.Failure.Service, f.Failure.Operation = cmp.Or(f.Failure.Service, last.Service), last.Operation
		f.Failure.Code = cmp.Or(f.Failure.Code, last.Code)
	}
	s := scope{dialect: t.Dialect, wrote: t.HasState || len(t.Record.Done()) > 0}
	refresh := t.Phase == retry.Read && !t.DataSource
	var recent recent
	if !refresh {
		recent = recentFor(t, f)
		f.Failure.Recently = recent.set()
	}
	if s.wrote && reads(f.Failure.Operation) {
		f.Failure.Recently |= retry.Created // by this very change
	}

	f.Rule = j.match(s, f.Failure, t.Phase)
	if refresh && f.Curable() && f.IsMiss() && !isTransport(f.Rule) {
		f.Rule = retry.Rule{} // a refresh never waits on not-found
		return
	}
	if !f.Curable() {
		s.dormant = true
		if off := j.match(s, f.Failure, t.Phase); off.Name != f.Rule.Name && !off.Final {
			f.Dormant = off
		}
		return
	}
	f.isOwn, f.Because = j.isOwn(f.Rule), recent.behind(f.Rule)
	if f.Because == nil && !f.Rule.AfterWrite {
		f.Failure.Since = waitingSince(t)
	}
}

// waitingSince returns when the provider began to wait on the failure by itself.
// That time counts towards the budget, unless this run gives a reason for the lag.
func waitingSince(t *Try) time.Time {
	switch {
	case t.Record != nil:
		return t.Record.failingSince()
	case t.Dialect.neverWaits:
		return time.Time{}
	}
	return t.Began
}

func isTransport(rule retry.Rule) bool {
	return rule.Family == retry.FamilyThrottling || rule.Family == retry.FamilyServerError || rule.Family == retry.FamilyNetwork
}
