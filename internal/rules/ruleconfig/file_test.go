package ruleconfig

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	_ "github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/seeded" // fixes the seed
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func parse(t *testing.T, text string) Settings {
	t.Helper()
	settings, err := Parse("rules.hcl", strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return settings
}

func named(s Settings, name string) retry.Rule {
	return s.Rules[slices.IndexFunc(s.Rules, func(rule retry.Rule) bool { return rule.Name == name })]
}

// block writes a nested block with an argument to a line.
func block(kind string, args ...string) string {
	return kind + " {\n" + strings.Join(args, "\n") + "\n}\n"
}

func TestRuleWinsOverFamilyWinsOverBlock(t *testing.T) {
	s := parse(t, `max_wait = "20ms"`+"\n"+
		block("rule", `name = "connection-lost"`, `budget = "7s"`, `min_wait = "3s"`)+
		block("family", `name = "network"`, `budget = "9s"`, `max_wait = "1s"`))
	if _, err := s.Engine(retry.Options{}); err != nil {
		t.Fatalf("the engine refuses what validation let through: %v", err)
	}
	for _, want := range []struct {
		name             string
		budget, min, max time.Duration
	}{
		{"connection-lost", 7 * time.Second, 3 * time.Second, 3 * time.Second},
		{"endpoint-silent", 9 * time.Second, 20 * time.Millisecond, time.Second},
		{"server-error", time.Minute, 20 * time.Millisecond, 20 * time.Millisecond},
		{"tls-untrusted", 0, 0, 0},
	} {
		if got := named(s, want.name); got.Budget != want.budget || got.Pace.Min != want.min || got.Pace.Max != want.max {
			t.Errorf("got %s and %+v, want %+v", got.Budget, got.Pace, want)
		}
	}
	if got := s.PollPace.WithDefaults(); got.Max != 20*time.Millisecond {
		t.Errorf("polls: %+v", got)
	}
	if got := parse(t, "max_wait = \"20ms\"\npoll_interval = \"2s\"").PollPace; got != (retry.Pace{Min: 2 * time.Second, Max: 2 * time.Second}) {
		t.Errorf("poll_interval gives %+v", got)
	}
}

func TestSetBoundsHoldForEveryRule(t *testing.T) {
	for _, rule := range parse(t, `min_wait = "10m"`).Rules {
		if got := rule.Pace.WithDefaults().Min; !rule.Final && got != 10*time.Minute {
			t.Errorf("%s pauses for %s", rule.Name, got)
		}
	}
	for _, rule := range parse(t, `max_wait = "1ms"`).Rules {
		if got := rule.Pace.WithDefaults(); !rule.Final && max(got.Min, got.Max, got.Spacing) != time.Millisecond {
			t.Errorf("%s has the pace %+v", rule.Name, got)
		}
	}
}

func TestSwitches(t *testing.T) {
	s := parse(t, `disable = ["network", "too-many-requests", "mine"]`+"\n"+`enable = ["connection-lost", "throttling"]`+"\n"+
		block("rule", `name = "mine"`, `codes = ["X"]`, `budget = "1s"`))
	for name, off := range map[string]bool{
		"endpoint-silent": true, "too-many-requests": true, "mine": true,
		"connection-lost": false, "tls-untrusted": false, "server-error": false,
	} {
		if named(s, name).Disabled != off {
			t.Errorf("%s: disabled is %t", name, !off)
		}
	}
	for _, rule := range Default().Rules {
		if rule.Disabled && named(parse(t, Enable(rule.Name)), rule.Name).Disabled {
			t.Errorf("%s cannot be enabled", rule.Name)
		}
	}
}

const ownRule = `# Ours.
retry {
  rule {
    name       = "mine"
    services   = ["Widgets"]
    operations = ["Create*"]
    codes      = ["Busy"]
    statuses   = [503]
    message    = <<-EOT
      isn’t ready \(yet\)
    EOT
    except     = "never"
    phases     = ["create", "delete"]
    after_write = true
    recently   = ["created", "granted"]
    advice     = "Ask for faster widgets."
    budget     = "90s"
    min_wait   = "2s"
    reason     = "Widgets are slow."
  }
}
`

func TestOwnRuleComesFirstHoweverTheFileWasSaved(t *testing.T) {
	want := append([]retry.Rule{{
		Name: "mine", Family: Custom, Services: []string{"Widgets"}, Operations: []string{"Create*"}, Codes: []string{"Busy"},
		Statuses: []int{503}, Message: `isn’t ready \(yet\)`, Except: "never", Phases: retry.Create | retry.Delete,
		AfterWrite: true, Recently: retry.Created | retry.Granted, Advice: "Ask for faster widgets.",
		Budget: 90 * time.Second, Pace: retry.Pace{Min: 2 * time.Second}, Reason: "Widgets are slow.",
	}}, Default().Rules...)
	crlf := strings.ReplaceAll(ownRule, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	for form, text := range map[string]string{
		"plain": ownRule, "CRLF": crlf, "mark": "\uFEFF" + ownRule, "UTF-16": utf16,
		"CR":            strings.ReplaceAll(ownRule, "\n", "\r"),
		"contents only": strings.TrimSuffix(strings.Replace(ownRule, "retry {", "", 1), "}\n"),
	} {
		if got := parse(t, text).Rules; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the first rule is %+v", form, got[0])
		}
	}
	if !reflect.DeepEqual(parse(t, ""), Default()) {
		t.Error("an empty file changes something")
	}
}

func TestMistakes(t *testing.T) {
	own := func(args ...string) string { return block("rule", append([]string{`name = "mine"`}, args...)...) }
	bounded := func(arg string) string { return own(arg, `codes = ["X"]`, `budget = "1m"`) }
	for _, c := range []struct{ text, at, want string }{
		{`disable = ["network", "throtling"]`, "1:23", `Did you mean "throttling"?`},
		{`enable = [null]`, "1:11", "Null list element"},
		{"disable = [\"network\"]\nenable = [\"network\"]", "2:11", "both enable and disable"},
		{`max_wait = 5`, "1:12", `"5" is not a duration`},
		{`poll_interval = "0s"`, "1:17", "too short"},
		{"min_wait = \"2s\"\nmax_wait = \"1s\"", "1:12", "longer than max_wait"},
		{`max_wiat = "1s"`, "1:1", `Did you mean "max_wait"?`},
		{`max_wait = var.x`, "1:12", "Variables not allowed"},
		{"retry {\n}\nretry {\n}", "3:1", "Duplicate retry block"},
		{"retry {\n}\nmax_wait = \"1s\"", "3:1", "Unsupported argument"},
		{"retry {", "1:7", "Unclosed"},
		{block("family", `name = "netwrk"`), "2:8", `Did you mean "network"?`},
		{block("family", `name = "connection-lost"`), "2:8", `Its family is "network"`},
		{block("family", `name = null`), "2:8", "cannot be null"},
		{block("family", `name = "network"`) + block("family", `name = "network"`), "5:8", "Duplicate family"},
		{block("rule", `name = "conection-lost"`, `budget = "1m"`), "2:8", `Did you mean "connection-lost"?`},
		{block("rule", `name = "conection-lost"`, `budget = "1m"`, `phases = ["read"]`), "2:8", `the nearest is "connection-lost"`},
		{block("rule", `name = "network"`, `budget = "1m"`), "2:8", "is a family"},
		{block("rule", `name = "connection-lost"`, `advice = "Wait."`), "3:10", "can only be tuned"},
		{block("rule", `name = "connection-lost"`, `codes = ["X"]`), "1:1", "has no bound"},
		{bounded(`recently = ["grant"]`), "3:13", `Did you mean "granted"?`},
		{bounded(`recently = []`), "3:12", "Empty condition"},
		{block("rule", `name = "tls-untrusted"`, `budget = "1m"`), "2:8", "Final rule cannot wait"},
		{block("rule", `name = "My Rule"`, `codes = ["X"]`, `budget = "1m"`), "2:8", "Invalid rule name"},
		{bounded("") + bounded(""), "8:8", "Duplicate rule"},
		{own(`codes = ["X"]`), "1:1", "has no bound"},
		{own(`budget = "9999h"`, `codes = ["X"]`), "3:10", "too long"},
		{own(`budget = "-1s"`, `codes = ["X"]`), "3:10", "too short"},
		{own(`services = ["S3"]`, `budget = "1m"`), "2:8", "matches everything"},
		{own(`message = ".*"`, `budget = "1m"`), "3:11", "matches everything"},
		{own(`message = "busy|"`, `budget = "1m"`), "3:11", "matches everything"},
		{bounded(`message = "(oops"`), "3:11", "missing closing )"},
		{bounded(`message = ""`), "3:11", "Empty regular expression"},
		{bounded(`except = ".*"`), "3:10", "matches nothing"},
		{bounded(`final = true`), "3:9", "Final rule cannot wait"},
		{bounded(`services = []`), "3:12", "Empty condition"},
		{bounded(`services = [" "]`), "3:13", "Empty list element"},
		{bounded(`services = ["*"]`), "3:13", "Only operations"},
		{bounded(`operations = ["Put*Policy"]`), "3:15", "start or end"},
		{bounded(`statuses = [4000]`), "3:13", "not an HTTP status"},
		{bounded(`statuses = [400.5]`), "3:12", "whole numbers"},
		{bounded(`phases = ["craete"]`), "3:11", `Did you mean "create"?`},
		{bounded(`family = "throtling"`), "3:10", `Did you mean "throttling"?`},
	} {
		_, err := Parse("f.hcl", strings.NewReader(c.text))
		if err == nil || !strings.HasPrefix(err.Error(), "f.hcl:"+c.at+": ") || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s\ngot:  %v\nwant: one error at %s with %q", c.text, err, c.at, c.want)
		}
	}
}

func TestDepthIsLimited(t *testing.T) {
	for _, piece := range []string{"[", "(", "{a=", "!", "-", `"${`, "1+", "true?1:", "[1][*]", "f(", "<<E\n${", "1\nb{\nc="} {
		_, err := Parse("f.hcl", strings.NewReader("disable = "+strings.Repeat(piece, 2*maxDepth)))
		if err == nil || !strings.Contains(err.Error(), "up to 100 deep") {
			t.Errorf("%q: %.200v", piece, err)
		}
	}
	if _, err := Parse("f.hcl", strings.NewReader(`max_wait = "`+strings.Repeat("%{if true}", 2*maxDepth))); err == nil || !strings.Contains(err.Error(), "100 deep") {
		t.Errorf("directives: %.200v", err)
	}
	wide := "disable = [" + strings.Repeat(`("network"), `, 2*maxDepth) + "]\n"
	for i := range 2 * maxDepth {
		wide += block("rule", fmt.Sprintf(`name = "r%d"`, i), `codes = ["[[[("]`, `final = !false`)
	}
	parse(t, wide)
}

func TestLengthenDoublesTheBudgetAndNothingElse(t *testing.T) {
	for name, file := range map[string]string{
		"mine": ownRule, "connection-lost": ownRule, "endpoint-silent": strings.Replace(ownRule, "mine", "endpoint-silent", 1),
	} {
		want := named(parse(t, file), name)
		longer := Lengthen(want)
		if want.Budget *= 2; !reflect.DeepEqual(named(parse(t, longer), name), want) {
			t.Errorf("%s is lengthened by\n%s", name, longer)
		}
	}
	if got := Lengthen(retry.Rule{Budget: time.Minute}); got != "" {
		t.Errorf("a wait with no rule: %s", got)
	}
	if got := Lengthen(named(Default(), "tls-untrusted")); got != "" {
		t.Errorf("a final rule is lengthened by\n%s", got)
	}
}

func TestRenderedTextIsReadBackAsItWas(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"$", "%", "{", "}", "${", "%{", "~", `"`, `\`, "\n", "\t", "a", "é", " "})
	rapid.Check(t, func(t *rapid.T) {
		reason := "<" + strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "") + ">"
		text := Render(retry.Rule{Name: "mine", Codes: []string{"X"}, Final: true, Reason: reason})
		settings, err := Parse("f.hcl", strings.NewReader(text))
		if err != nil || settings.Rules[0].Reason != reason {
			t.Fatalf("%q became\n%s\n%v", reason, text, err)
		}
	})
}
