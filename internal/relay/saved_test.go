//go:build linux || darwin

package relay_test

import (
	"regexp"
	"testing"
)

func TestAPlanIsTheSameUnderExec(t *testing.T) {
	p := newProject(t, sdk5)
	p.setUp(function("kept"), function("changed", `role = "a"`), function("dropped"))
	p.direct("apply", "-auto-approve").succeeds()
	p.write("main.tf", function("kept")+function("changed", `role = "b"`)+function("added", `password = "p"`))

	// Objects are refreshed in any order.
	varying := regexp.MustCompile(`(?m)^.*Refreshing state.*\n|"timestamp":"[^"]*"`)
	outcome := func(plan *process) string {
		plan.exits(2)
		shown := p.direct("show", "-json", "saved").succeeds()
		return varying.ReplaceAllString(plan.output()+shown.output(), "") + p.read(".terraform.lock.hcl")
	}
	args := []string{"plan", "-out=saved", "-detailed-exitcode"}
	holds(t, "the plan", outcome(p.wrapped(args...)), outcome(p.direct(args...)))
}

// The CLI that reads the plan starts a provider of its own, which shows whether it ran.
func TestASavedPlanIsReadOnlyWhenNeeded(t *testing.T) {
	p := newProject(t, sdk5)
	p.onPath()
	p.write("stack/main.tf", requiring(reviewed)+function("quick"))
	p.direct("-chdir=stack", "init").succeeds()
	apply := func(scripts map[string][]step) (run *process, started int) {
		p.direct("-chdir=stack", "plan", "-out=saved").succeeds()
		p.script(scripts)
		run = p.wrapped("-chdir=stack", "apply", "saved").with("TF_CLI_ARGS=-no-color -input=false").succeeds()
		started, _ = p.processes()
		return run, started
	}
	_, started := apply(nil)
	holds(t, "providers started with no lag", started, 1)

	p.write("stack/more.tf", "resource \"aws_lambda_function\" \"each\" {\n  for_each = toset([\"a\", \"b\"])\n  name = each.key\n}\n")
	run, _ := apply(lagging("b"))
	holds(t, "the address is in "+run.stderr.String(), regexp.MustCompile(`aws_lambda_function.each\["b"\]`).MatchString(run.stderr.String()), true)
	p.noProviderLeft()
	p.noSocketLeft()
}
