package tfretry_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/tfretry"
)

func spent(change func(*retry.Error)) *retry.Error {
	err := &retry.Error{
		Err: errors.New("no such role"), Failure: retry.Failure{Message: "no such role"},
		Rule:     retry.Rule{Name: "lag", Budget: time.Minute, Reason: "The role is not visible yet."},
		Attempts: 9, Elapsed: time.Minute, Stop: retry.StopBudget, Subject: "role-1", Advice: "Check the role.",
	}
	if change != nil {
		change(err)
	}
	return err
}

type opaque struct{ error }

func (opaque) Error() string   { return "attaching failed" }
func (o opaque) Unwrap() error { return o.error }

func TestDiagnosticText(t *testing.T) {
	const (
		cause   = "The role is not visible yet"
		stopped = `Stopped after 9 attempts in 1m under rule "lag": the budget of 1m ran out.`
		rest    = "\n\n" + stopped + "\n\nCheck the role."
	)
	long := strings.Repeat("word ", 50) + "end."
	for name, test := range map[string]struct {
		err             error
		summary, detail string
	}{
		"plain":   {errors.New("denied"), "Creating", "denied"},
		"failure": {&retry.Failure{Message: "denied", RequestID: "r-1"}, "Creating", "denied (request id r-1)"},
		"wait":    {spent(nil), cause, "Creating: no such role" + rest},
		"context": {fmt.Errorf("step 2: %w; 1 is left over", spent(nil)), cause, "Creating: step 2: no such role" + rest + "\n\n1 is left over"},
		"joined":  {errors.Join(spent(nil), errors.New("undoing failed")), cause, "Creating: no such role" + rest + "\n\nundoing failed"},
		"opaque":  {opaque{spent(nil)}, cause, "Creating: attaching failed: no such role" + rest},
		"reference": {
			spent(func(e *retry.Error) { e.Failure = retry.Failure{Service: "IAM", Operation: "Attach", RequestID: "r-1"} }),
			cause, "Creating: no such role (operation IAM Attach, request id r-1)" + rest,
		},
		"reference given once": {
			fmt.Errorf("Attach r-1: %w", spent(func(e *retry.Error) { e.Failure = retry.Failure{Operation: "Attach", RequestID: "r-1"} })),
			cause, "Creating: Attach r-1: no such role" + rest,
		},
		"no cause": {spent(func(e *retry.Error) { e.Rule.Reason = "" }), "Creating", "no such role" + rest},
		"two sentences": {
			spent(func(e *retry.Error) { e.Cause = "It lacks a.example.com. It has b." }),
			"It lacks a.example.com", "Creating: no such role\n\nIt lacks a.example.com. It has b. " + rest[2:],
		},
		"long cause": {
			spent(func(e *retry.Error) { e.Cause = long }),
			strings.Repeat("word ", 31) + "word...", "Creating: no such role\n\n" + long + " " + rest[2:],
		},
	} {
		d := tfretry.AttributeDiagnostic(path.Root("name"), "Creating", test.err)
		if d.Summary() != test.summary || d.Detail() != test.detail {
			t.Errorf("%s: got\n%s\n%s\nwant\n%s\n%s", name, d.Summary(), d.Detail(), test.summary, test.detail)
		}
		if !errors.Is(d.(interface{ Unwrap() error }).Unwrap(), test.err) || pathOf(d) != "name" {
			t.Errorf("%s: the error or the path is lost", name)
		}
	}
}

func TestAppendSkipsNilAndRepeats(t *testing.T) {
	var all diag.Diagnostics
	for range 2 {
		err := errors.New("denied")
		all.Append(tfretry.Diagnostic("A", nil), tfretry.Diagnostic("A", err), tfretry.AttributeDiagnostic(path.Root("name"), "A", err))
	}
	if len(all) != 2 {
		t.Errorf("got %v", all)
	}
}

func pathOf(d diag.Diagnostic) string {
	if placed, ok := d.(diag.DiagnosticWithPath); ok {
		return placed.Path().String()
	}
	return "none"
}

func placed(t *testing.T, json string, d diag.Diagnostic) diag.Diagnostic {
	t.Helper()
	r := wrapped(tfretry.Options{}, thing(func(_ context.Context, r response) { r.Append(d) }))
	return (*apply(t.Context(), r, retry.Create, valueOf(t, thingSchema, json)).Diagnostics)[0]
}

func TestTheAttributeAtFault(t *testing.T) {
	for json, want := range map[string]string{
		`{"name": "role-1", "list": ["?"]}`:                      "name",
		`{"name": "role-0, role-1"}`:                             "name",
		`{"name": "role-10"}`:                                    "none",
		`{"id": "role-1"}`:                                       "none",
		`{"id": "role-1", "name": "role-1"}`:                     "name",
		`{"list": ["a", null, "role-1"]}`:                        "list[2]",
		`{"set": ["a", "role-1"]}`:                               "set",
		`{"map": {"k": "role-1"}}`:                               `map["k"]`,
		`{"plain": {"value": "role-1"}}`:                         "plain.value",
		`{"viewer": [{}, {"value": "role-1", "password": "x"}]}`: "viewer[1].value",
		`{"setting": [{"value": "role-1", "password": "x"}]}`:    "setting",

		// Terraform would print a secret with these.
		`{"password": "role-1"}`:                             "none",
		`{"key": "role-1"}`:                                  "none",
		`{"viewer": [{"password": "role-1"}]}`:               "none",
		`{"login": {"value": "role-1", "password": "x"}}`:    "none",
		`{"logins": [{"value": "role-1", "password": "x"}]}`: "none",
	} {
		d := placed(t, json, tfretry.Diagnostic("Creating", spent(nil)))
		if got := pathOf(d); got != want {
			t.Errorf("%s: on %s, want %s", json, got, want)
		}
		if named := strings.HasSuffix(d.Detail(), "is in setting[*].value."); named != (want == "setting") {
			t.Errorf("%s: detail is %s", json, d.Detail())
		}
	}
}

func TestTheSubjectIsBlamedOnlyForItsOwnWait(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*retry.Error)
		want   string
	}{
		"evidence":      {func(e *retry.Error) { e.Stop, e.Cause = retry.StopEvidence, "It is gone." }, "name"},
		"final rule":    {func(e *retry.Error) { e.Stop, e.Rule.Final, e.Failure.Subject = retry.StopFinal, true, e.Subject }, "name"},
		"a denial":      {func(e *retry.Error) { e.Stop, e.Rule.Final, e.Failure.Subject = retry.StopFinal, true, "" }, "none"},
		"another error": {func(e *retry.Error) { e.Stop = retry.StopFinal }, "none"},
		"throttled":     {func(e *retry.Error) { e.Rule.Family = retry.FamilyThrottling }, "none"},
		"outage":        {func(e *retry.Error) { e.Rule.Family = retry.FamilyNetwork }, "none"},
		"interrupted":   {func(e *retry.Error) { e.Stop, e.Rule = retry.StopCanceled, retry.Rule{} }, "none"},
	} {
		if got := pathOf(placed(t, `{"name": "role-1"}`, tfretry.Diagnostic("Creating", spent(test.change)))); got != test.want {
			t.Errorf("%s: on %s, want %s", name, got, test.want)
		}
	}
}

func TestAGivenPathStandsUnlessItIsSecret(t *testing.T) {
	for name, want := range map[string]string{"list": "list", "password": "none", "key": "none"} {
		if got := pathOf(placed(t, `{"name": "role-1"}`, tfretry.AttributeDiagnostic(path.Root(name), "Creating", spent(nil)))); got != want {
			t.Errorf("%s: on %s, want %s", name, got, want)
		}
	}
}
