//go:build linux || darwin

package relay_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func forEachKind(t *testing.T, test func(*testing.T, *project, kind)) {
	t.Parallel()
	for _, k := range []kind{sdk5, framework6} {
		t.Run(string(k), func(t *testing.T) { test(t, newProject(t, k), k) })
	}
}

func TestCreate(t *testing.T) {
	forEachKind(t, func(t *testing.T, p *project, k kind) {
		const absent, tainted, ready = "absent", "tainted", ""
		refused := step{op: "Create", err: roleLag("CreateFunction")}
		roleRefused := step{op: "role", err: policyLag}
		notVisible := "operation error IAM: GetRole, https response error StatusCode: 404, RequestID: 1, NoSuchEntity: The role with name x cannot be found."
		cases := map[string]struct {
			config string
			script []step
			writes string
			status string
		}{
			"untroubled": {"", nil, "Create", ready},
			"refused":    {`password = "hunter2"`, twice(refused), "Create Create Create password", ready},
			"throttled":  {"", []step{{op: "Create", err: awsError("CreateFunction", 503, "ThrottlingException", "Rate exceeded")}}, "Create Create", ready},
			"denied":     {"", []step{{op: "Create", err: denied("CreateFunction")}}, "Create", absent},
			"unmatched":  {"", []step{{op: "Create", err: "no rule knows this"}}, "Create", absent},
			"mixed":      {"", []step{{op: "Create", err: roleLag("CreateFunction") + " && " + denied("CreateFunction")}}, "Create", absent},
			"both_match": {"", []step{{op: "Create", err: roleLag("CreateFunction") + " && " + roleLag("CreateFunction") + " Twice."}}, "Create Create", ready},
			"then_final": {"", []step{refused, {op: "Create", err: denied("CreateFunction")}}, "Create Create", absent},

			// The object was made, though the provider returns no state.
			"server_error": {"", []step{{op: "Create", took: true, err: awsError("CreateFunction", 500, "InternalFailure", "Oops")}}, "Create", absent},
			"later_read":   {"", []step{{op: "Create", took: true, err: notVisible}}, "Create", absent},
			"later_write":  {"", []step{{op: "Create", took: true, err: roleLag("PutFunctionConcurrency")}}, "Create", absent},

			"partial": {
				"note = \"n\"\nrole = \"r\"\nzone = \"a\"\nrule { port = 80 }", twice(roleRefused),
				"Create note role role role", ready,
			},
			"partial_read": {`note = "n"`, []step{{op: "Get", err: "reading the secret (x): couldn't find resource"}}, "Create note", ready},
			"unreviewed":   {`role = "r"`, []step{{op: "role", err: roleLag("UpdateFunctionConfiguration")}}, "Create role", tainted},
			"partial_then_final": {
				"role = \"r\"\npassword = \"p\"",
				[]step{roleRefused, {op: "role", err: denied("PutResourcePolicy")}},
				"Create role role", tainted,
			},
			"partial_vanishes": {
				"role = \"r\"\ntimeouts { create = \"1s\" }",
				[]step{{op: "role", err: roleRefused.err, then: func(o fields) { o["deleted"] = "yes" }}},
				"Create role", tainted,
			},
			"partial_moves":        {`role = "r"`, []step{{op: "role", err: policyLag, then: func(o fields) { o["zone"] = "b" }}}, "Create role", tainted},
			"partial_failed_later": {`role = "r"`, []step{{op: "role", err: "waiting for function: " + roleLag("CreateFunction")}}, "Create role", tainted},
			"partial_step_unseen":  {`note = "n"`, []step{{op: "Get", err: roleLag("PublishVersion")}}, "Create note", tainted},
		}
		var config []string
		scripts := map[string][]step{
			"budget":  {{op: "Create", err: "this never clears", always: true}},
			"timeout": {{op: "Create", err: refused.err, always: true}},
			// The provider's own retries use up the budget.
			"slow": {{op: "Create", err: "this never clears", always: true, during: func() { time.Sleep(600 * time.Millisecond) }}},
		}
		for name, c := range cases {
			block := function
			if strings.HasPrefix(name, "partial") {
				block = secret
			}
			config, scripts[name] = append(config, block(name, c.config)), c.script
		}
		p.setUp(append(config, function("budget"), function("slow"), function("timeout", `timeouts { create = "300ms" }`))...)
		p.script(scripts)

		run := p.apply().exits(1).says(
			`under rule "brief": the budget of 500ms ran out`, "the resource's create timeout passed",
			`would replace the object because of "zone"`,
			"so the object may exist", "Done: CreateFunction. Not done: UpdateFunctionConfiguration, and any step after it.", "cannot be assumed by Lambda",
		).omits("hunter2", "inconsistent", "invalid", "panic")

		state := p.state()
		for name, c := range cases {
			p.wrote(name, c.writes)
			if got, ok := state[name]; ok != (c.status != absent) || ok && got.Status != c.status {
				t.Errorf("%s in state: %v, %+v; want %q\n%s", name, ok, got, c.status, run.stderr.String())
			}
		}
		p.wrote("slow", "Create")
		holds(t, "the secret from the first try", state["partial"].Attributes["secret"], "secret for n")
		holds(t, "the state of a create that was given up", state["partial_then_final"].Attributes["password"], "p")
		if k != sdk5 {
			p.wrote("identity of partial", "Seen Seen")
		}
	})
}

func TestUpdateAndDelete(t *testing.T) {
	forEachKind(t, func(t *testing.T, p *project, k kind) {
		lag := roleLag("UpdateFunctionConfiguration")
		const oldRole, newRole = `role = "old"`, `role = "new"`
		extras := "\nrule { port = 80 }\nrule { port = 443 }"
		if k == framework6 {
			extras += "\nnested = { a = { port = 1 } }"
		}
		cases := map[string]struct {
			before, after string
			script        []step
			writes        string
		}{
			"listener": {
				"listener = \"old\"\n" + oldRole + extras, "listener = \"new\"\n" + newRole + extras,
				slices.Concat(twice(step{op: "listener", err: awsError("PutFunctionConcurrency", 429, "TooManyRequestsException", "Rate exceeded")}), twice(step{op: "role", err: lag})),
				"DeleteListener listener DeleteListener listener DeleteListener listener role DeleteListener listener role DeleteListener listener role",
			},
			"password": {oldRole + "\npassword = \"old\"", newRole + "\npassword = \"new\"", []step{{op: "role", err: lag}}, "role role password"},
			"secret":   {oldRole + "\nnote = \"old\"", newRole + "\nnote = \"new\"", []step{{op: "role", err: lag}}, "note role note role"},
			"ignored": {
				oldRole + "\nnote = \"old\"", newRole + "\nnote = \"new\"\nlifecycle { ignore_changes = [note] }",
				[]step{{op: "role", err: lag}},
				"role role",
			},
			"lost_reply":   {oldRole, newRole, []step{{op: "role", took: true, err: awsError("UpdateFunctionConfiguration", 500, "InternalFailure", "Oops")}}, "role"},
			"warned":       {oldRole, newRole, []step{{op: "role", err: map[bool]string{false: "warning: mind the gap && "}[k == sdk5] + lag}}, "role role"},
			"unrepeatable": {`password = "old"`, `password = "new"`, []step{{op: "Get"}, {op: "Get", err: "reading the function (x): couldn't find resource"}}, "password"},
			"final":        {oldRole, newRole, []step{{op: "role", err: lag}, {op: "role", err: denied("UpdateFunctionConfiguration")}}, "role role"},
			"at_once":      {oldRole, newRole, []step{{op: "role", err: denied("UpdateFunctionConfiguration")}}, "role"},
		}
		var before, after []string
		scripts := map[string][]step{
			"deleted": twice(step{op: "Delete", err: awsError("DeleteFunction", 429, "TooManyRequestsException", "Rate exceeded")}),
			"stuck":   {{op: "Delete", err: "this never clears", always: true}},
		}
		for name, c := range cases {
			before, after, scripts[name] = append(before, function(name, c.before)), append(after, function(name, c.after)), c.script
		}
		p.setUp(append(before, function("deleted"), function("stuck"))...)
		p.direct("apply", "-auto-approve").succeeds()
		p.write("main.tf", strings.Join(after, "\n"))
		p.script(scripts)

		run := p.apply().exits(1).says(
			`a new plan would still change "password"`, "UpdateFunctionConfiguration may have taken effect",
		).omits("inconsistent", "invalid", "was lost", "panic")

		state := p.state()
		for name, c := range cases {
			p.wrote(name, c.writes)
			holds(t, name+" in state", state[name].Attributes["id"], name)
		}
		holds(t, "the listener", p.object("listener")["listener"], "new")
		holds(t, "the password, which no read returns", p.object("password")["password"], "new")
		holds(t, "the secret from the first try", state["secret"].Attributes["secret"], "secret for new")
		if k != sdk5 {
			run.says("Warning: mind the gap")
		}

		unwrapped := state["at_once"]
		for _, name := range []string{"lost_reply", "final"} {
			got := maps.Clone(state[name].Attributes)
			got["id"], got["name"] = "at_once", "at_once"
			if !reflect.DeepEqual(got, unwrapped.Attributes) || string(state[name].Private) != string(unwrapped.Private) {
				t.Errorf("after giving up on %s the state is %+v; with no retry it is %+v", name, state[name], unwrapped)
			}
		}

		p.wrote("deleted", "Delete Delete Delete")
		holds(t, "the deleted object in state", state["deleted"].Attributes["id"], nil)
		holds(t, "the undeleted object in state", state["stuck"].Attributes["id"], "stuck")

		outcomes := map[any]any{}
		for _, line := range p.report() {
			outcomes[line["id"]] = line["stop"]
		}
		want := map[any]any{
			"listener": nil, "password": nil, "secret": nil, "ignored": nil, "warned": nil, "deleted": nil,
			"lost_reply": "unknown-outcome", "unrepeatable": "incomplete", "final": "final", "stuck": "budget",
		}
		if !maps.Equal(outcomes, want) {
			t.Errorf("stops in the report: got %v, want %v", outcomes, want)
		}
		run.says("saved 6 changes and gave up on 4")
	})
}

// A new role cannot be assumed yet. This takes no flag and no rule but the catalog's.
func TestNewRole(t *testing.T) {
	p := newProject(t, sdk5)
	p.setUp(`resource "aws_iam_role" "role" { name = "role" }`,
		function("refused", `zone = aws_iam_role.role.id`),
		secret("partial", `role = aws_iam_role.role.id`))
	race := map[string][]step{
		"refused": {{op: "Create", err: roleLag("CreateFunction")}},
		"partial": {{op: "role", err: policyLag}},
	}

	p.script(race)
	p.direct("apply", "-auto-approve").exits(1).says("cannot be assumed by Lambda")
	holds(t, "the partial create without the wrapper", p.state()["partial"].Status, "tainted")
	p.script(map[string][]step{"partial": {{op: "Delete", err: awsError("DeleteSecret", 429, "TooManyRequestsException", "Rate exceeded")}}})
	p.wrapped("destroy", "-auto-approve").succeeds().says("delete of aws_secretsmanager_secret [id=partial] went through")

	p.script(race)
	run := p.command(p.self, "exec", "--report", "../report.jsonl", "--", p.cli, "apply", "-auto-approve").succeeds().says(
		" is waiting (rule lambda-role-not-assumable, ", "of budget left). Lambda cannot assume the role yet.",
		"went through after 2 attempts", "saved 2 changes that would have failed")
	named, waited := strings.Index(run.stderr.String(), "has made [id=partial]"), strings.Index(run.stderr.String(), "is waiting (rule secretsmanager-principal")
	holds(t, "the part-made object is named before the wait", named >= 0 && named < waited, true)
	holds(t, "progress on stdout", strings.Contains(run.stdout.String(), "settle:"), false)
	p.wrote("refused", "Create Create")
	p.wrote("partial", "Create role role")
	p.direct("plan", "-detailed-exitcode").succeeds()

	lines := p.report()
	holds(t, "report lines, with that of the earlier run", len(lines), 3)
	line := lines[slices.IndexFunc(lines, func(line map[string]any) bool { return line["resource_type"] == "aws_lambda_function" })]
	for key, want := range map[string]any{
		"directory": p.dir, "resource_type": "aws_lambda_function", "phase": "create", "rule": "lambda-role-not-assumable",
		"family": "iam", "service": "Lambda", "code": "InvalidParameterValueException", "attempts": 2.0,
		"budget_seconds": 120.0, "outcome": "succeeded",
	} {
		holds(t, key, line[key], want)
	}
	holds(t, "waited_seconds is positive", line["waited_seconds"].(float64) > 0, true)
}

func TestAnotherCloud(t *testing.T) {
	p := newProject(t, framework6)
	p.write("versions.tf", `terraform {
  required_providers {
    other = { source = "example/other" }
  }
}`)
	p.setUp(`resource "other_iam_role" "it" { name = "it" }`)
	lag := map[string][]step{"it": {{op: "Create", err: "googleapi: Error 400: Service account a@b does not exist., badRequest"}}}

	p.script(lag)
	p.apply().exits(1).says("nothing will be retried", "add --provider")
	p.script(lag)
	p.command(p.self, "exec", "--provider", "example/other", "--provider", "example/unused", "--rules", "../fast.hcl", "--", p.cli, "apply", "-auto-approve").
		succeeds().says("rule other-cloud", "provider example/unused is not in the lock file").omits("hashicorp/aws")
	p.wrote("it", "Create Create")
}

func TestPanicInTheRelayLosesNothing(t *testing.T) {
	p := newProject(t, sdk5)
	p.setUp(function("done"), secret("partial", `role = "r"`), function("bystander"))

	p.script(map[string][]step{"done": {{op: "Create", err: roleLag("CreateFunction")}}})
	p.wrapped("apply", "-auto-approve", "-target=aws_lambda_function.done").with("TEST_PANIC_ON=went through").succeeds().says("panic: trapped")
	holds(t, "the completed create in state", p.state()["done"].Attributes["id"], "done")

	p.script(map[string][]step{"partial": {{op: "role", err: policyLag}}})
	p.apply().with("TEST_PANIC_ON=has made").exits(1).says("panic: trapped", "unsupported principal")
	holds(t, "the partial create in state", p.state()["partial"].Status, "tainted")
	holds(t, "the other create in state", p.state()["bystander"].Attributes["id"], "bystander")
}
