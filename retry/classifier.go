package retry

import (
	"fmt"
	"slices"
	"strings"
)

// compiledRule is a private copy of a rule, with its patterns ready.
type compiledRule struct {
	Rule
	message, except *pattern
}

func newCompiledRule(r Rule) *compiledRule {
	r.Services = slices.Clone(r.Services)
	r.Operations = slices.Clone(r.Operations)
	r.Codes = slices.Clone(r.Codes)
	r.Statuses = slices.Clone(r.Statuses)
	return &compiledRule{Rule: r}
}

// classifier finds the first rule that matches a failure. It never changes once built.
type classifier struct {
	byName map[string]*compiledRule

	// byCode lists, in rule order, the rules that a lower-cased code can match.
	// Other codes can match only those in anyCode.
	byCode  map[string][]*compiledRule
	anyCode []*compiledRule
}

func newClassifier(rules []Rule) (classifier, error) {
	c := classifier{byName: map[string]*compiledRule{}, byCode: map[string][]*compiledRule{}}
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
			c.add(rule)
		}
	}
	return c, nil
}

func (c *classifier) add(rule *compiledRule) {
	c.byName[rule.Name] = rule
	if rule.Hold {
		return
	}
	if len(rule.Codes) == 0 {
		c.anyCode = append(c.anyCode, rule)
		for code, rules := range c.byCode {
			c.byCode[code] = append(rules, rule)
		}
	}
	for _, code := range rule.Codes {
		code = strings.ToLower(code)
		if c.byCode[code] == nil {
			c.byCode[code] = slices.Clone(c.anyCode)
		}
		c.byCode[code] = append(c.byCode[code], rule)
	}
}

// situation is what rules may ask about the call, beside its failure. The zero
// value admits every rule.
type situation struct {
	phase     Phase
	unwritten bool // nothing has been changed yet in this operation
	verbatim  bool // another try would send the same request
}

func (s situation) admits(rule *compiledRule) bool {
	excluded := rule.AfterWrite && s.unwritten || rule.Rebuild && s.verbatim
	return !excluded && rule.Phases.orAll()&s.phase.orAll() != 0
}

// match returns the first rule that f matches, or nil.
func (c *classifier) match(f *Failure, s situation) *compiledRule {
	candidates, ok := c.byCode[strings.ToLower(f.Code)]
	if !ok {
		candidates = c.anyCode
	}
	var text *searchable
	for _, rule := range candidates {
		if !s.admits(rule) || !rule.covers(f) {
			continue
		}
		if text == nil && (rule.message != nil || rule.except != nil) {
			text = newSearchable(f.Message)
		}
		if (rule.message == nil || rule.message.match(text)) && (rule.except == nil || !rule.except.match(text)) {
			return rule
		}
	}
	return nil
}

// covers checks the conditions on service, operation, status and the run.
func (c *compiledRule) covers(f *Failure) bool {
	distinctive := len(c.Codes) > 0 && c.message != nil
	return (c.Recently == 0 || c.Recently&f.Recently != 0) &&
		(len(c.Statuses) == 0 || slices.Contains(c.Statuses, f.Status)) &&
		(f.Service == "" && distinctive || listed(c.Services, f.Service, sameService)) &&
		(f.Operation == "" && distinctive || listed(c.Operations, f.Operation, sameOperation))
}

func listed(entries []string, name string, same func(entry, name string) bool) bool {
	for _, entry := range entries {
		if same(entry, name) {
			return true
		}
	}
	return len(entries) == 0
}

// sameService compares two names without regard to case, spaces or punctuation.
func sameService(a, b string) bool {
	for {
		for a != "" && separator(a[0]) {
			a = a[1:]
		}
		for b != "" && separator(b[0]) {
			b = b[1:]
		}
		if a == "" || b == "" {
			return a == b
		}
		if lowerASCII(a[0]) != lowerASCII(b[0]) {
			return false
		}
		a, b = a[1:], b[1:]
	}
}

func separator(b byte) bool { return b == ' ' || b == '-' || b == '_' || b == '.' }

func sameOperation(entry, name string) bool {
	entry, anyStart := strings.CutPrefix(entry, "*")
	entry, anyEnd := strings.CutSuffix(entry, "*")
	for start := 0; start+len(entry) <= len(name); start++ {
		end := start + len(entry)
		if (anyEnd || end == len(name)) && strings.EqualFold(name[start:end], entry) {
			return true
		}
		if !anyStart {
			break
		}
	}
	return false
}
