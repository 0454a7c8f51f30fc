//go:build linux || darwin

package relay_test

import (
	"encoding/json"
	"strings"
	"testing"
)

// The same words are a lag when they name what the run has just made, and a mistake when they do not.
func TestANewObjectIsNotVisibleYet(t *testing.T) {
	p := newProject(t, sdk5)
	p.write("versions.tf", requiringBoth)
	p.setUp(
		`resource "other_widget" "orders" { name = "orders-7" }`,
		function("follower", "zone = other_widget.orders.id"),
		function("mistaken", `zone = "orders-70"`, "depends_on = [other_widget.orders]"),
		`resource "aws_iam_role" "role" { name = "deploy-role-7" }`,
		`data "aws_iam_role" "made" { name = aws_iam_role.role.id }`,
		`data "aws_iam_role" "mistyped" { name = "${aws_iam_role.role.id}0" }`,
	)
	missing := func(name string) []step {
		return twice(step{op: "Create", err: awsError("CreateFunction", 400, "InvalidParameterValueException", "The widget "+name+" does not exist.")})
	}
	p.script(map[string][]step{
		"follower": missing("orders-7"), "mistaken": missing("orders-70"),
		"deploy-role-7": {{op: "Get"}, {op: "Get", err: "reading IAM Role (deploy-role-7): couldn't find resource"}},
	})
	p.wrappingBoth("apply", "-auto-approve").exits(1).says(
		"[name=follower] is waiting (rule new-object-not-visible", "[name=deploy-role-7] went through after 2 attempts")
	p.wrote("follower", "Create Create Create")
	p.wrote("mistaken", "Create")
	holds(t, "what the data source found", p.state()["made"].Attributes["id"], "deploy-role-7")
	holds(t, "reads of a role that the run did not make", len(p.callsOn("deploy-role-70")), 1)
}

func TestAPlanOutlastsThrottling(t *testing.T) {
	p := newProject(t, framework5)
	p.setUp(function("busy"), function("gone"))
	p.direct("apply", "-auto-approve").succeeds()
	p.script(map[string][]step{
		"busy": twice(step{op: "Get", err: awsError("GetFunction", 429, "TooManyRequestsException", "Rate exceeded")}),
	})
	p.handle(call{Op: "Delete", Name: "gone"})
	p.wrapped("plan").succeeds().says("went through after 3 attempts", "aws_lambda_function.gone will be created", "1 to add, 0 to change, 0 to destroy")
	holds(t, "calls on the object that is gone, with its delete", len(p.callsOn("gone")), 2)
}

func TestASuggestedRuleRescuesTheSameFault(t *testing.T) {
	p := newProject(t, sdk5)
	p.setUp(function("refused"), function("unread"))
	faults := map[string][]step{
		"refused": {{op: "Create", err: "creating Lambda Function (refused): " + awsError("CreateFunction", 400, "WarmingUpException", "The fleet is warming up.")}},
		"unread":  {{op: "Get", err: "reading Lambda Function (unread): " + awsError("GetFunction", 400, "ReplicaBehindException", "The replica is catching up.")}},
	}
	p.script(faults)
	p.write("apply.log", p.direct("apply", "-auto-approve").exits(1).output())

	explain := p.command(p.self, "explain", "--json", "apply.log").start()
	_ = explain.cmd.Wait() // its exit code says whether exec would retry
	var findings []struct{ Suggestion string }
	if err := json.Unmarshal([]byte(explain.stdout.String()), &findings); err != nil || len(findings) != 2 {
		t.Fatalf("%v:\n%s", err, explain.output())
	}

	// Each run has one suggestion, so that neither rests on the other's.
	p.direct("destroy", "-auto-approve").succeeds()
	for _, finding := range findings {
		name := "unread"
		if strings.Contains(finding.Suggestion, "WarmingUp") {
			name = "refused"
		}
		p.write("../fast.hcl", finding.Suggestion)
		p.script(faults)
		p.wrapped("apply", "-auto-approve", "-target=aws_lambda_function."+name).succeeds().says("saved 1 change")
		p.wrote(name, map[string]string{"refused": "Create Create", "unread": "Create"}[name])
	}
}
