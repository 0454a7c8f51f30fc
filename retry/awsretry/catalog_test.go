package awsretry_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// catalogWith returns an engine for the catalog, with one opt-in rule enabled.
func catalogWith(tb testing.TB, optIn string) *retry.Engine {
	tb.Helper()
	rules := awsretry.Rules()
	for i := range rules {
		rules[i].Disabled = rules[i].Disabled && rules[i].Name != optIn
	}
	return engineFor(tb, rules...)
}

func engineFor(tb testing.TB, rules ...retry.Rule) *retry.Engine {
	tb.Helper()
	engine, err := retry.New(rules, retry.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return engine
}

func retried(engine *retry.Engine, f retry.Failure, phase retry.Phase) (rule string, ok bool) {
	r, ok := engine.Classify(f, phase)
	return r.Name, ok && !r.Final
}

func TestCatalogExamples(t *testing.T) {
	shipped := catalogWith(t, "")
	rules := map[string]retry.Rule{}
	for _, r := range awsretry.Rules() {
		rules[r.Name] = r
	}
	shown := map[string]bool{}
	for _, e := range loadRuleExamples(t) {
		rule, ok := rules[e.rule]
		if !ok {
			t.Fatalf("%s: there is no rule %q", e.place, e.rule)
		}
		shown[e.rule] = shown[e.rule] || e.matches
		engine := shipped
		if rule.Disabled {
			engine = catalogWith(t, e.rule)
		}

		typed := awsretry.Describe(e.err())
		text := "Error: changing Thing (name): " + e.err().Error()
		for form, f := range map[string]retry.Failure{
			"typed":   typed,
			"text":    awsretry.Parse(text),
			"wrapped": awsretry.Parse(strings.Join(strings.Fields(text), "\n  ") + "\n\n  with aws_thing.name,\n"),
		} {
			got, _ := engine.Classify(f, e.phase())
			if e.matches && got.Name != e.rule {
				t.Errorf("%s, %s: matched %q, want %q", e.place, form, got.Name, e.rule)
			}
			if name, ok := retried(engine, f, e.phase()); ok && !e.matches {
				t.Errorf("%s, %s: the look-alike is retried under %q", e.place, form, name)
			}
		}

		if name, ok := retried(shipped, typed, e.phase()); ok && rule.Disabled {
			t.Errorf("%s: retried under %q without opting in", e.place, name)
		}
		if name, ok := retried(engine, typed, retry.Read); ok && rule.Family == awsretry.FamilyReadAfterWrite {
			t.Errorf("%s: a refresh waits on not-found under %q", e.place, name)
		}
	}

	for name, r := range rules {
		if !shown[name] && !r.Hold && r.Family != retry.FamilyNetwork {
			t.Errorf("rule %q has no example", name)
		}
	}
}

// The CLI names no service. That must not cost a rule its examples, nor let
// another service's rule claim a look-alike.
func TestCatalogExamplesWithoutAService(t *testing.T) {
	engine := catalogWith(t, "")
	rules := map[string]retry.Rule{}
	for _, r := range awsretry.Rules() {
		rules[r.Name] = r
	}
	for _, e := range loadRuleExamples(t) {
		rule := rules[e.rule]
		needsMore := len(rule.Services) > 0 && rule.Message == "" || len(rule.Statuses) > 0
		if rule.Disabled || e.matches && needsMore {
			continue
		}
		f := awsretry.Parse(fmt.Sprintf("An error occurred (%s) when calling the %s operation: %s", e.code, e.operation, e.message))
		if name, got := retried(engine, f, e.phase()); got != (e.matches && !rule.Final) {
			t.Errorf("%s: retried is %t (rule %q)", e.place, got, name)
		}
	}
}

// A look-alike counts only if the rule's words are all that keeps it out.
func TestEveryMessageHasALookAlike(t *testing.T) {
	examples := loadRuleExamples(t)
	for _, r := range awsretry.Rules() {
		if r.Message == "" {
			continue
		}
		r.Disabled = false
		wordless := r
		wordless.Message, wordless.Except = "", ""
		whole, loose := engineFor(t, r), engineFor(t, wordless)
		if !slices.ContainsFunc(examples, func(e ruleExample) bool {
			f := awsretry.Describe(e.err())
			_, matched := whole.Classify(f, e.phase())
			_, covered := loose.Classify(f, e.phase())
			return e.rule == r.Name && !e.matches && covered && !matched
		}) {
			t.Errorf("rule %q has no look-alike with its service, operation and code", r.Name)
		}
	}
}

// Old text names no call. A rule for other calls must not then give its own reason.
func TestNoRuleBlamesAnotherCall(t *testing.T) {
	engine := catalogWith(t, "")
	for _, e := range loadRuleExamples(t) {
		f := awsretry.Describe(e.err())
		right, _ := engine.Classify(f, e.phase())
		f.Operation = ""
		got, _ := engine.Classify(f, e.phase())
		sameReason := got.Reason == right.Reason || got.Name == "kms-key-not-visible" // that holds for any call
		if e.matches && len(got.Operations) > 0 && got.Family == right.Family && !got.AfterWrite && !sameReason {
			t.Errorf("%s: without its operation, it is blamed on %q", e.place, got.Name)
		}
	}
}

func TestCatalogRulesAreComplete(t *testing.T) {
	services := map[string]bool{}
	for _, r := range awsretry.Rules() {
		for _, sentence := range []string{r.Reason, r.Advice} {
			if !strings.HasSuffix(sentence, ".") {
				t.Errorf("rule %q: %q is not a sentence", r.Name, sentence)
			}
		}
		if r.Family == "" || !strings.HasPrefix(r.Source, "https://") {
			t.Errorf("rule %q: family %q, source %q", r.Name, r.Family, r.Source)
		}
		if r.Budget > 20*time.Minute {
			t.Errorf("rule %q holds one of Terraform's parallel slots for %s", r.Name, r.Budget)
		}
		for _, service := range r.Services {
			services[service] = true
			if got := awsretry.Parse("creating " + service + " Thing (name): SomeCode: text").Service; got != service {
				t.Errorf("rule %q: Parse takes a provider's mention of %q for %q", r.Name, service, got)
			}
		}
	}
	if len(services) < 40 {
		t.Errorf("the catalog names %d services", len(services))
	}
}

func TestRulesReturnsACopy(t *testing.T) {
	want := fmt.Sprint(awsretry.Rules())
	for _, r := range awsretry.Rules() {
		clear(r.Services)
		clear(r.Operations)
		clear(r.Codes)
		clear(r.Statuses)
	}
	if got := fmt.Sprint(awsretry.Rules()); got != want {
		t.Error("a change to one copy of the catalog shows in the next")
	}
}

// BenchmarkClassifyExamples reports the mean over all examples, and the slowest
// kind: a long message under a code that many rules share, which none matches.
func BenchmarkClassifyExamples(b *testing.B) {
	engine := catalogWith(b, "")
	b.Run("mean", func(b *testing.B) {
		var failures []retry.Failure
		for _, e := range loadRuleExamples(b) {
			failures = append(failures, awsretry.Describe(e.err()))
		}
		for i := 0; b.Loop(); i++ {
			engine.Classify(failures[i%len(failures)], 0)
		}
	})
	b.Run("no-match", func(b *testing.B) {
		f := retry.Failure{Service: "SageMaker", Operation: "CreateModel", Status: 400, Code: "ValidationException", Message: "1 validation error " +
			"detected: Value 'a name' at 'modelName' failed to satisfy constraint: Member must satisfy regular expression pattern: [a-zA-Z0-9]+"}
		for b.Loop() {
			engine.Classify(f, 0)
		}
	})
}

// BenchmarkFirstFailure includes compiling the patterns that one error reaches.
func BenchmarkFirstFailure(b *testing.B) {
	for b.Loop() {
		catalogWith(b, "").Classify(retry.Failure{Code: "ValidationException", Message: "unable to assume role"}, 0)
	}
}

func BenchmarkLoadCatalog(b *testing.B) {
	for b.Loop() {
		catalogWith(b, "")
	}
}
