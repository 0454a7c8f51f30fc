package retry_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func matches(t interface{ Fatal(...any) }, rule retry.Rule, f retry.Failure) bool {
	rule.Name, rule.Budget = "it", time.Minute
	e, err := retry.New([]retry.Rule{rule}, retry.Options{})
	if err != nil {
		t.Fatal(err)
	}
	_, ok := e.Classify(f, retry.Create)
	return ok
}

func TestConditions(t *testing.T) {
	type rule = retry.Rule
	code := []string{"badrequest"}
	f := retry.Failure{
		Service: "API Gateway", Operation: "CreateDomainName", Code: "BadRequest", Status: 400,
		Message: " The certificate\r\n  doesn’t exist — “yet”. ",
	}
	for want, rules := range map[bool][]rule{
		true: {
			{Codes: code},
			{Statuses: []int{409, 400}},
			{Codes: code, Services: []string{"S3", "apigateway"}},
			{Codes: code, Operations: []string{"create*"}},
			{Codes: code, Operations: []string{"*Name"}},
			{Codes: code, Operations: []string{"*Domain*"}},
			{Codes: code, Except: "revoked"},
			{Message: `^the certificate doesn't exist - "yet"\.$`},
			{Message: `CERTIFICATE  doesn’t`},
			{Message: `[A-Z]{3} cert\S+`},
		},
		false: {
			{Codes: []string{"BadRequestException"}},
			{Codes: code, Statuses: []int{409}},
			{Codes: code, Services: []string{"ApiGatewayV2"}},
			{Codes: code, Operations: []string{"Create", "Domain*", "*Domain"}},
			{Codes: code, Except: "exist"},
			{Codes: code, Phases: retry.Delete},
			{Codes: code, Disabled: true},
			{Message: "exist.*certificate"},
			{Hold: true},
		},
	} {
		for _, r := range rules {
			if matches(t, r, f) != want {
				t.Errorf("%+v: want a match: %v", r, want)
			}
		}
	}
}

func TestAFailureWithNoServiceNeedsADistinctiveRule(t *testing.T) {
	f := retry.Failure{Code: "InUse", Message: "the certificate is in use"}
	rule := retry.Rule{Services: []string{"ACM"}, Operations: []string{"Delete*"}, Codes: []string{"InUse"}}
	equal(t, "by code alone", matches(t, rule, f), false)
	rule.Message = "certificate"
	equal(t, "by code and message", matches(t, rule, f), true)
	rule.NeedsOperation = true
	equal(t, "if the call matters", matches(t, rule, f), false)
}

func TestCodeNoneNeedsAServiceAndNoDoubt(t *testing.T) {
	for f, want := range map[retry.Failure]bool{
		{Service: "ACM", Message: "in use"}:                         true,
		{Message: "in use"}:                                         false,
		{Service: "ACM", Message: "in use", Code: "Denied"}:         false,
		{Service: "ACM", Message: "in use", Outcome: retry.Unknown}: false,
	} {
		if matches(t, retry.Rule{Codes: []string{retry.CodeNone}, Message: "in use"}, f) != want {
			t.Errorf("%#v: want a match: %v", f, want)
		}
	}
}

func TestTheFirstMatchWins(t *testing.T) {
	e, err := retry.New([]retry.Rule{
		{Name: "a", Message: "alpha", Final: true},
		{Name: "b", Codes: []string{"X"}, Message: "alpha|beta", Final: true},
		{Name: "c", Message: "beta|gamma", Final: true},
	}, retry.Options{})
	succeeds(t, err)
	for message, want := range map[string]string{"alpha": "a", "beta": "b", "gamma": "c", "delta": ""} {
		rule, _ := e.Classify(retry.Failure{Code: "X", Message: message}, 0)
		equal(t, message, rule.Name, want)
	}
}

func TestBadRulesAreRefused(t *testing.T) {
	code := []string{"X"}
	for want, rules := range map[string][]retry.Rule{
		"a name needs":        {{Codes: code, Final: true}, {Name: "Has Space", Codes: code, Final: true}},
		"no bound":            {{Name: "a", Codes: code}, {Name: "a", Codes: code, Budget: -1}},
		"missing closing )":   {{Name: "a", Message: "("}, {Name: "a", Codes: code, Except: "("}},
		"is empty":            {{Name: "a", Codes: []string{""}, Final: true}},
		"longer than its":     {{Name: "a", Codes: code, Budget: 1, Pace: retry.Pace{Min: 2, Max: 1}}},
		"negative":            {{Name: "a", Codes: code, Budget: 1, Pace: retry.Pace{Growth: -1}}},
		"matches no failure":  {{Name: "a", Codes: code, Budget: 1, Hold: true}},
		"is not a set of":     {{Name: "a", Codes: code, Budget: 1, Phases: 64}},
		"would match every e": {{Name: "a", Services: code}, {Name: "a", Message: ".*"}, {Name: "a", Message: `\w`}, {Name: "a", Message: "x|"}, {Name: "a", Message: " "}},
	} {
		for _, rule := range rules {
			if err := rule.Validate(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%+v: got %v, want %q", rule, err, want)
			}
		}
	}
	twice := retry.Rule{Name: "a", Codes: code, Final: true}
	if _, err := retry.New([]retry.Rule{twice, twice}, retry.Options{}); err == nil {
		t.Error("two rules with one name were accepted")
	}
}

func TestPatternsAgreeWithPackageRegexp(t *testing.T) {
	var expression func(depth int) *rapid.Generator[string]
	expression = func(depth int) *rapid.Generator[string] {
		return rapid.Custom(func(t *rapid.T) string {
			if depth == 0 {
				return rapid.SampledFrom([]string{"a", "B", "ab", "bC", "ca", ".", "[ab]", `\S`, "[^b]", "^", "$", `\b`}).Draw(t, "atom")
			}
			x, y := expression(depth-1).Draw(t, "x"), expression(rapid.IntRange(0, depth-1).Draw(t, "depth")).Draw(t, "y")
			return rapid.SampledFrom([]string{x + y, x + y, "(" + x + "|" + y + ")", "(" + x + ")?" + y, "(" + x + ")+", "(" + x + ")*" + y}).Draw(t, "form")
		})
	}
	rapid.Check(t, func(t *rapid.T) {
		expr := expression(3).Draw(t, "expression")
		for _, text := range rapid.SliceOfN(rapid.StringMatching("[abcAB]{0,8}"), 20, 20).Draw(t, "texts") {
			got := matches(t, retry.Rule{Codes: []string{"X"}, Message: expr}, retry.Failure{Code: "X", Message: text})
			if want := regexp.MustCompile("(?i)" + expr).MatchString(text); got != want {
				t.Fatalf("%q in %q: got %v", expr, text, got)
			}
		}
	})
}
