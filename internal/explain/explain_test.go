package explain

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/redact"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/style"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func sdkError(doing, operation, code, message string) string {
	return "Error: " + doing + ": operation error Widgets: " + operation + ", https response error StatusCode: 400, RequestID: 1f, api error " +
		code + ": " + message + "\n"
}

func explainer(t testing.TB, settings ruleconfig.Settings) *Explainer {
	t.Helper()
	x, err := New(settings)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func findings(t testing.TB, x *Explainer, log string) []Finding {
	t.Helper()
	var all []Finding
	for f, err := range x.Findings(strings.NewReader(log)) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, f)
	}
	return all
}

func only(t testing.TB, x *Explainer, log string) Finding {
	t.Helper()
	all := findings(t, x, log)
	if len(all) != 1 {
		t.Fatalf("%s\ngives %+v", log, all)
	}
	return all[0]
}

func widgets() ruleconfig.Settings {
	settings, err := ruleconfig.Parse("widgets.hcl", strings.NewReader(`retry {
  disable = ["early-opt-in", "late-opt-in"]`+rule("early-opt-in", `codes = ["Denied"]`)+`
  rule {
    name  = "denied"
    codes = ["Denied", "Banned"]
    final = true
  }
  rule {
    name   = "role"
    codes  = ["Role"]
    except = "stopped"
    phases = ["create", "update"]
    budget = "90s"
    reason = "Not yet."
  }`+rule("late-opt-in", `codes = ["Banned"]`)+
		rule("not-visible", `codes = ["Missing"]`, `phases = ["create"]`, "after_write = true")+
		rule("in-use", `codes = ["InUse"]`, `phases = ["delete"]`)+
		rule("lambda", `codes = ["BusyException"]`, `services = ["Lambda"]`)+
		rule("broken", "statuses = [500]")+"\n}"))
	if err != nil {
		panic(err)
	}
	return settings
}

func rule(name string, lines ...string) string {
	return "\nrule {\nname = \"" + name + "\"\nbudget = \"1m\"\n" + strings.Join(lines, "\n") + "\n}"
}

func TestVerdicts(t *testing.T) {
	x := explainer(t, widgets())
	waited := "Error: Not yet\n\nCreating it: " + strings.TrimPrefix(sdkError("x", "CreateWidget", "Role", "no"), "Error: x: ")
	for _, c := range []struct {
		log, rule string
		retry     bool
		says      string
	}{
		{sdkError("creating Widget (delete)", "CreateWidget", "Role", "no"), "role", true, ""},
		{sdkError("attaching Widget (to delete it)", "AttachWidget", "Role", "no"), "role", true, ""},
		{sdkError("deleting Widget (w)", "UpdateWidget", "Role", "no"), "", false, `["delete"]`},
		{sdkError("deleting Widget (w)", "DeleteWidget", "InUse", "no"), "in-use", true, ""},
		{sdkError("Widget (w)", "DetachWidget", "InUse", "no"), "in-use", true, ""},
		{sdkError("creating Widget (w)", "CreateWidget", "InUse", "no"), "", false, `["create", "update"]`},
		{sdkError("reading Widget (w)", "GetWidget", "Missing", "no"), "not-visible", true, "On a refresh"},
		{sdkError("waiting for Widget (w) create", "GetWidget", "Missing", "no"), "not-visible", false, "waiting for a status"},
		{sdkError("waiting for Widget (w) delete", "GetWidget", "Missing", "no"), "", false, "No rule would make exec try again"},
		{sdkError("reading Widget (w)", "GetWidget", "Missing", "no") + "\n  with module.m[\"a.b\"].data.aws_widget.w,\n", "", false, `["read"]`},
		{sdkError("creating Widget (w)", "CreateWidget", "Denied", "no"), "denied", false, `enable = ["early-opt-in"]`},
		{sdkError("creating Widget (w)", "CreateWidget", "Banned", "no"), "denied", false, ""},
		{strings.Replace(sdkError("creating Widget (w)", "CreateWidget", "Oops", "no"), "400", "500", 1), "broken", false, "may have taken effect"},
		{"Error: BusyException: no\n\tstatus code: 409, request id: 1\n\n  with aws_lambda_function.f[0],\n", "lambda", true, ""},
		{"│ " + strings.ReplaceAll(waited+"\nStopped after 9 attempts in 90s: the budget of 1m30s ran out.", "\n", "\n│ "), "role", true, `"3m"`},
		{waited + "\nIt expired. Stopped\nafter 1 attempt in 1s: more waiting cannot help.\n\nRenew it.", "role", false, "It expired."},
	} {
		f := only(t, x, c.log)
		says := f.Unsafe + f.Note + f.Suggestion
		if f.Rule.Name != c.rule || f.Retry() != c.retry || !strings.Contains(says, c.says) || (says == "") != (c.says == "") {
			t.Errorf("%s\ngot %s %s\nwant rule %q, retry %t and %q", c.log, f.Rule.Name, says, c.rule, c.retry, c.says)
		}
	}
	if got := findings(t, x, "Initializing the backend...\nNo changes.\n"); len(got) != 0 {
		t.Errorf("found %+v in output without errors", got)
	}
}

func TestALogsOwnProgressDecides(t *testing.T) {
	x := explainer(t, ruleconfig.Default())
	const (
		bus       = "aws_cloudwatch_event_bus.it: Creation complete after 0s [id=shop-bus]\n"
		creating  = "aws_cloudwatch_event_rule.it: Creating...\n"
		refresh   = "aws_cloudwatch_event_rule.it: Refreshing state... [id=orders]\n"
		with      = "\n  with aws_cloudwatch_event_rule.it,\n"
		unread    = "Error: reading Rule (orders): couldn't find resource\n"
		otherWith = "\n  with google_pubsub_topic.it,\n"
	)
	noBus := sdkError("creating Rule (orders)", "PutRule", "OddException", "Event bus shop-bus does not exist.") + with
	for _, c := range []struct {
		log, rule string
		retry     bool
		says      string
	}{
		{bus + creating + noBus, "new-object-not-visible", true, "shop-bus was created in this run"},
		{creating + noBus, "", false, "start from"},
		{bus + "Apply complete! Resources: 1 added, 0 changed, 0 destroyed.\nPlan: 1 to add, 0 to change, 0 to destroy.\n" + creating + noBus, "", false, "start from"},
		{bus + creating + strings.Replace(noBus, "Event bus shop-bus", "The specified event bus", 1), "new-object-not-visible", true, "shop-bus"},
		{creating + unread + with, "written-object-not-readable", true, "new plan is empty"},
		{creating + sdkError("deleting Subnet (s)", "DeleteSubnet", "OddException", "It is held.") + with, "", false, `["delete"]`},
		{refresh + unread + with, "", false, ""},
		{creating + "Error: reading Rule (orders): it is late\n" + with, "", false, `["create", "update"]`},
		{creating + "aws_cloudwatch_event_rule.it: Still creating... [5m10s elapsed]\n" + noBus, "", false, `"7m"`},
		{creating + "Error: Provider produced inconsistent result after apply\n\nRoot object was present, but now absent.\n", "", false, "second one"},
		{"google_pubsub_topic.it: Creating...\nError: Error creating Topic: googleapi: Error 429: Slow down\n" + otherWith, "too-many-requests", false, "--provider"},
		{"Error: Error reading Topic: googleapi: Error 429: Slow down\n" + otherWith, "too-many-requests", true, ""},
	} {
		f := only(t, x, c.log)
		if says := f.Unsafe + f.Note + f.Suggestion; f.Rule.Name != c.rule || f.Retry() != c.retry || !strings.Contains(says, c.says) {
			t.Errorf("%s\ngot %q, %t: %s", c.log, f.Rule.Name, f.Retry(), says)
		}
	}
}

// adopt returns an explainer with the suggested block as its rules file.
func adopt(t testing.TB, f Finding) *Explainer {
	t.Helper()
	settings, err := ruleconfig.Parse("suggested.hcl", strings.NewReader(f.Suggestion))
	if err != nil || f.Suggestion == "" {
		t.Fatalf("%s\n%v", f.Suggestion, err)
	}
	return explainer(t, settings)
}

func TestStarterRuleMatchesTheErrorAgainWithOtherIDs(t *testing.T) {
	for _, c := range []struct{ first, again string }{
		{"Gadget gd-0a1b2c3d in arn:aws:widgets:us-east-1:111122223333:w/one is not ready.", "Gadget gd-99ff in arn:aws:widgets:eu-west-1:444455556666:w/two is not ready."},
		{`The name "my first thing" isn’t free (3 left); try S3 later`, `The name "other" isn't free (12 left); try S3 later`},
		{`Policy ${aws:username} and %{if} or $${x} \d [a+b]* {"a":"b"} is a|b?`, ""},
		{"password=hunter2 was not accepted yet", "password=other was not accepted yet"},
		{strings.Repeat("many words ", 5000), ""},
	} {
		first := sdkError("creating Widget (w)", "CreateWidget", "Odd.Code", c.first)
		f := only(t, explainer(t, widgets()), first)
		x := adopt(t, f)
		if !only(t, x, first).Retry() || c.again != "" && !only(t, x, sdkError("updating Widget (v)", "CreateWidget", "Odd.Code", c.again)).Retry() {
			t.Errorf("%.200s\nis not matched by\n%s", c.first, f.Suggestion)
		}
		if only(t, x, sdkError("creating Widget (w)", "CreateWidget", "Odd.Code", "Something else.")).Retry() {
			t.Errorf("another message is matched by\n%s", f.Suggestion)
		}
	}

	twoParts := adopt(t, only(t, explainer(t, widgets()), "Error: Cannot make it\n\nThe gadget is late.\n"))
	if !only(t, twoParts, "Error: Cannot make it: The gadget is late.\n").Retry() {
		t.Error("the rule depends on how summary and detail are joined")
	}

	const otherCloud = "Error: Error creating Topic: googleapi: Error 400: Service account a@b.example does not exist., badRequest\n"
	if !only(t, adopt(t, only(t, explainer(t, widgets()), otherCloud)), strings.Replace(otherCloud, "a@b", "c@d", 1)).Retry() {
		t.Error("an error that is not AWS's gets no working rule")
	}
}

func TestStarterRulesCanBeMerged(t *testing.T) {
	one, other := sdkError("creating", "CreateWidget", "Odd", "one"), sdkError("creating", "CreateWidget", "Odd", "other")
	all := findings(t, explainer(t, widgets()), one+other+one)
	if all[0].Suggestion != all[2].Suggestion || !strings.Contains(all[0].Suggestion, `"my-widgets-create-widget"`) ||
		!strings.Contains(all[1].Suggestion, `"my-widgets-create-widget-2"`) {
		t.Errorf("got %+v", all)
	}
}

func FuzzStarterRule(f *testing.F) {
	f.Add(`Role 'a b' of "x" ${y} (z) is 10% “late”`)
	f.Fuzz(func(t *testing.T, message string) {
		log := sdkError("creating Widget (w)", "CreateWidget", "Odd", message)
		all := findings(t, explainer(t, ruleconfig.Settings{}), log)
		if len(all) == 1 && all[0].Suggestion != "" && !only(t, adopt(t, all[0]), log).Retry() {
			t.Errorf("not matched by\n%s", all[0].Suggestion)
		}
	})
}

func TestSecretsAreNotEchoed(t *testing.T) {
	for text, secret := range map[string]string{
		"key AKIAIOSFODNN7EXAMPLE is odd":                                           "IOSFODNN7",
		"with wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY inside":                      "K7MDENG",
		"bad -----BEGIN RSA PRIVATE KEY-----\nshort\n-----END RSA PRIVATE KEY-----": "short",
		"at postgres://admin:swordfish@db.example/x":                                "swordfish",
		"got https://b.example/o?X-Amz-Signature=abcdef&x=y":                        "abcdef",
		`in {"DB_PASSWORD":"sword fish","a":"b"}`:                                   "fish",
		`in "{\"apiKey\": \"swordfish\"}"`:                                          "swordfish",
		"Value 'swordfish' at 'masterUserPassword' failed":                          "swordfish",
		"sent Authorization: Bearer swordfishes":                                    "swordfish",
		"with password: swordfish":                                                  "swordfish",
		"with client_secret: swordfish2 today":                                      "swordfish",
		"no. Encoded authorization failure message: swordfish":                      "swordfish",
	} {
		var out strings.Builder
		log := sdkError("creating", "CreateWidget", "Odd", text)
		x := explainer(t, widgets())
		err := errors.Join(WriteText(&out, x.Findings(strings.NewReader(log)), style.Style{}), WriteJSON(&out, x.Findings(strings.NewReader(log))))
		if err != nil || strings.Contains(out.String(), secret) || !strings.Contains(out.String(), redact.Mark) {
			t.Errorf("%v\n%s", err, out.String())
		}
	}
	for _, text := range []string{
		"api error ExpiredToken: The security token included in the request is expired",
		"failed to refresh cached credentials: no EC2 IMDS role found",
		"InvalidCloudWatchLogsRoleArnExceptionForTheTrail: arn:aws:secretsmanager:us-east-1:111122223333:secret:db-AbCdEf",
		"arn:aws:iam::111122223333:role/aws-service-role/AWSServiceRoleForElasticLoadBalancing",
	} {
		if got := redact.Text(text); got != text {
			t.Errorf("hides too much: %s", got)
		}
	}
}

func TestOutput(t *testing.T) {
	log := sdkError("creating", "CreateWidget", "Role", "a<b") + "\n  with aws_widget.w,\n\nError: 7\n"
	x := explainer(t, widgets())
	var text, asJSON strings.Builder
	if err := errors.Join(WriteText(&text, x.Findings(strings.NewReader(log)), style.Style{}), WriteJSON(&asJSON, x.Findings(strings.NewReader(log)))); err != nil {
		t.Fatal(err)
	}
	const shown = "creating: operation error Widgets: CreateWidget, https response error StatusCode: 400, RequestID: 1f, api error Role: a<b"
	if want := "Error 1, line 1: aws_widget.w\n  " + shown + `

  Waiting would help. Rule "role" keeps trying for up to 1m30s.
  Not yet.

Error 2, line 5
  7

  No rule says that waiting would help. Settle fails at once on this error.

2 errors, and waiting would help with 1.
`; text.String() != want {
		t.Errorf("got\n%s", text.String())
	}
	if want := `[
{"line":1,"address":"aws_widget.w","error":"` + shown + `","service":"Widgets","operation":"CreateWidget","code":"Role","status":400,` +
		`"retry":true,"rule":"role","family":"custom","budget_seconds":90,"reason":"Not yet."},
{"line":5,"error":"7","retry":false,"rule":null}
]
`; asJSON.String() != want {
		t.Errorf("got\n%s", asJSON.String())
	}
}

func TestJSONStaysValidWhenReadingFails(t *testing.T) {
	var out strings.Builder
	log := io.MultiReader(strings.NewReader("Error: first\n"), iotest.ErrReader(io.ErrClosedPipe))
	err := WriteJSON(&out, explainer(t, widgets()).Findings(log))
	if !errors.Is(err, io.ErrClosedPipe) || !json.Valid([]byte(out.String())) {
		t.Errorf("%v\n%s", err, out.String())
	}
}

// explain reads Settle's own errors by their wording, which must not drift from this.
func TestRecognisesTheEnginesAccount(t *testing.T) {
	x := explainer(t, widgets())
	cause := errors.New(strings.TrimSpace(sdkError("creating", "CreateWidget", "Role", "no")))
	after := func(stop retry.Stop) Finding {
		return only(t, x, (&retry.Error{Err: cause, Attempts: 3, Stop: stop}).Error())
	}
	if f := after(retry.StopBudget); !f.Retry() || !strings.Contains(f.Suggestion, `"3m"`) {
		t.Errorf("budget: %+v", f)
	}
	if f := after(retry.StopEvidence); f.Retry() {
		t.Errorf("evidence: %+v", f)
	}
}

func TestRecognisesExecsAccount(t *testing.T) {
	x := explainer(t, widgets())
	log := "Error: creating: operation error Widgets: CreateWidget, https response error StatusCode: 400, RequestID: 1f, api error Role: no\n\n" +
		"  with widget.it,\n  on main.tf line 1, in resource \"widget\" \"it\":\n   1: resource \"widget\" \"it\" {\n\n" +
		"Settle stopped after attempt 9, 1m30s into the change, under rule \"role\": the\nbudget of 1m30s ran out. Not yet.\n"
	boxed := "╷\n│ " + strings.ReplaceAll(strings.TrimSpace(log), "\n", "\n│ ") + "\n╵\n"
	for _, log := range []string{log, boxed} {
		if f := only(t, x, log); !f.Retry() || !strings.Contains(f.Suggestion, `"3m"`) || strings.Contains(f.Text, "Settle") {
			t.Errorf("%s\ngives %+v", log, f)
		}
	}
}
