package retry

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// compiledRule is a private copy of a rule, with its patterns ready.
type compiledRule struct {
	Rule
	message, except pattern
}

func newCompiledRule(r Rule) *compiledRule {
	r.Services = slices.Clone(r.Services)
	r.Operations = slices.Clone(r.Operations)
	r.Codes = slices.Clone(r.Codes)
	r.Statuses = slices.Clone(r.Statuses)
	return &compiledRule{Rule: r}
}

// classifier holds the enabled rules. It never changes once built.
type classifier struct {
	inOrder []*compiledRule
	byName  map[string]*compiledRule
}

func newClassifier(rules []Rule) (classifier, error) {
	c := classifier{byName: map[string]*compiledRule{}}
	named := map[string]bool{}
	for _, r := range rules {
		rule, err := compile(r)
		if err != nil {
			return classifier{}, err
		}
		if named[r.Name] {
			return classifier{}, fmt.Errorf("rule %q: another rule has that name", r.Name)
		}
		named[r.Name] = true
		if !r.Disabled {
			c.inOrder, c.byName[r.Name] = append(c.inOrder, rule), rule
		}
	}
	return c, nil
}

// situation is what rules may ask about the call, beside its failure.
type situation struct {
	err       error
	phase     Phase
	unwritten bool // nothing has been changed yet in this operation
	verbatim  bool // another try would send the same request
}

func (s situation) admits(rule *compiledRule) bool {
	excluded := rule.Hold || rule.AfterWrite && s.unwritten || rule.Rebuild && s.verbatim
	return !excluded && rule.Phases.orAll()&s.phase.orAll() != 0
}

// match returns the first rule that f matches, or nil.
func (c *classifier) match(f *Failure, s situation) *compiledRule {
	whole := normalise(f.Message)
	words := sync.OnceValue(func() string { return joinNames(whole) })
	for _, rule := range c.inOrder {
		if !s.admits(rule) || !rule.covers(f) {
			continue
		}
		text := whole
		if rule.WholeWords {
			text = words()
		}
		if (rule.message == nil || rule.message.match(text)) && (rule.except == nil || !rule.except.match(text)) &&
			(rule.If == nil || rule.If(s.err)) {
			return rule
		}
	}
	return nil
}

// covers checks every condition but those on the message.
func (c *compiledRule) covers(f *Failure) bool {
	distinctive := len(c.Codes) > 0 && c.message != nil
	code := f.Code
	if code == "" && f.Service != "" && f.Message != "" && f.Outcome != Unknown {
		code = CodeNone
	}
	return listed(c.Codes, code, strings.EqualFold) &&
		(c.Recently == 0 || c.Recently&f.Recently != 0) &&
		(len(c.Statuses) == 0 || slices.Contains(c.Statuses, f.Status)) &&
		(f.Service == "" && distinctive || listed(c.Services, f.Service, sameService)) &&
		(f.Operation == "" && distinctive && !c.NeedsOperation || listed(c.Operations, f.Operation, sameOperation))
}

func listed(entries []string, name string, same func(entry, name string) bool) bool {
	return len(entries) == 0 || slices.ContainsFunc(entries, func(entry string) bool { return same(entry, name) })
}

var separators = strings.NewReplacer(" ", "", "-", "", "_", "", ".", "")

// sameService compares two names without regard to case, spaces or punctuation.
func sameService(a, b string) bool {
	return strings.EqualFold(separators.Replace(a), separators.Replace(b))
}

func sameOperation(entry, name string) bool {
	entry, anyStart := strings.CutPrefix(strings.ToLower(entry), "*")
	entry, anyEnd := strings.CutSuffix(entry, "*")
	name = strings.ToLower(name)
	switch {
	case anyStart && anyEnd:
		return strings.Contains(name, entry)
	case anyStart:
		return strings.HasSuffix(name, entry)
	case anyEnd:
		return strings.HasPrefix(name, entry)
	}
	return name == entry
}
