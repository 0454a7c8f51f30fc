package awsretry_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

var (
	exampleName = regexp.MustCompile(`\b(worker|shop|orders|ops|web|edge|nightly|checkout|sales|lamp)\b`)
	patternWord = regexp.MustCompile(`[A-Za-z]{4,}`)
)

// Each example keeps its verdict when its objects are renamed, and when it also
// names an object after the words of its rule or of the rule's other examples.
func TestNamesDecideNoRule(t *testing.T) {
	rules := map[string]retry.Rule{}
	for _, r := range awsretry.Rules() {
		rules[r.Name] = r
	}
	examples, shipped := loadRuleExamples(t), catalogWith(t, "")
	messages := map[string][]string{}
	for _, e := range examples {
		messages[e.rule] = append(messages[e.rule], e.message)
	}
	for _, e := range examples {
		engine, f := shipped, awsretry.Describe(e.err())
		if e.message == "" {
			continue
		} else if rules[e.rule].Disabled {
			engine = catalogWith(t, e.rule)
		}
		want, _ := engine.Classify(f, e.phase())
		variants := map[string]bool{}
		for _, name := range []string{
			"in-progress", "cross-account-worker", "rate-limiter", "multi-region", "default-web", "failed_jobs", "pending.example.com",
			"passrole-admin", "update_in_progress", "lambda-role", "nat-gateway", "try-again-later", "throttled-api", "admin",
		} {
			variants[exampleName.ReplaceAllString(e.message, name)] = true
		}
		for _, word := range patternWord.FindAllString(rules[e.rule].Message+" "+rules[e.rule].Except, -1) {
			variants[e.message+strings.ReplaceAll(` See 'W', "W", [W], (W), a/W, a:W, W-a, a_W and W.a too.`, "W", word)] = true
		}
		for _, message := range messages[e.rule] {
			words := patternWord.FindAllString(message, -1)
			variants[e.message+` See "`+strings.Join(words, " ")+`" and a-`+strings.Join(words, "-")+` too.`] = true
		}
		for f.Message = range variants {
			if got, _ := engine.Classify(f, e.phase()); got.Name != want.Name {
				t.Errorf("%s: %q matches %q, not %q", e.place, f.Message, got.Name, want.Name)
			}
		}
	}
}
