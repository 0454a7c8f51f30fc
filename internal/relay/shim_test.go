//go:build linux || darwin

package relay_test

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const unused = "started no terraform or tofu"

// lagging makes the first create of each object fail on a built-in rule.
func lagging(names ...string) map[string][]step {
	scripts := map[string][]step{}
	for _, name := range names {
		scripts[name] = []step{{op: "Create", err: roleLag("CreateFunction")}}
	}
	return scripts
}

// onPath makes ../bin the front of PATH, with the CLI as terraform, and leaves out every other CLI.
func (p *project) onPath() {
	p.t.Helper()
	bin := filepath.Join(p.home, "bin")
	p.write("../bin/terraform-provider-settle", "#!/bin/sh\nexec '"+p.self+"' \"$@\"\n")
	must(p.t, os.Symlink(p.cli, filepath.Join(bin, "terraform")))
	for _, tool := range []string{"sh", "cat", "env", "sleep", "uname", "getent", "make", "terragrunt"} {
		if path, err := exec.LookPath(tool); err == nil {
			must(p.t, os.Symlink(path, filepath.Join(bin, tool)))
		}
	}
	p.env = append(p.env, "PATH="+bin, "TMPDIR="+p.scratch())
}

// under runs any command under exec, with relative paths in the flags.
func (p *project) under(words ...string) *process {
	return p.command(append([]string{p.self, "exec", "--rules", "../fast.hcl", "--report", "../report.jsonl", "--"}, words...)...)
}

func TestAScriptsRunsAreEachCovered(t *testing.T) {
	p := newProject(t, sdk5)
	p.onPath()
	p.write("a b/main.tf", requiring("1.0.0")+function("a"))
	p.write("b/main.tf", requiring("2.0.0")+function("b"))
	p.write("deploy.sh", `#!/bin/sh -e
(cd "a b" && terraform init >&2 && terraform apply -auto-approve >&2)
terraform -chdir=b init >&2
PATH=/nowhere:$PATH env -u SETTLE_EXEC_SHIMS terraform -chdir=b apply -auto-approve >&2
command -v tofu || echo no tofu
exit 7
`)
	scripts := lagging("a")
	scripts["b"] = []step{{op: "Create", err: "googleapi: Error 400: Service account a@b does not exist., badRequest"}}
	p.script(scripts)
	// The rules come through a pipe, and the second create needs one of them.
	run := p.command("sh", "-c", "cat ../fast.hcl | terraform-provider-settle exec --rules /dev/stdin --report ../report.jsonl -- ./deploy.sh apply")
	run.exits(7).omits(unused, "nothing will be retried")
	holds(t, "stdout", run.stdout.String(), "no tofu\n")
	holds(t, "the versions", p.object("a")["version"]+" "+p.object("b")["version"], "1.0.0 2.0.0")
	var dirs []string
	for _, line := range p.report() {
		dirs = append(dirs, filepath.Base(line["directory"].(string)))
	}
	holds(t, "the report's directories", strings.Join(dirs, ", "), "a b, b")
	p.noProviderLeft()
	p.noSocketLeft()
}

func TestWaysToTheCLI(t *testing.T) {
	p := newProject(t, sdk5)
	p.onPath()
	p.setUp()
	// This version manager runs the first terraform on PATH that is not itself.
	p.write("../manager/terraform", `#!/bin/sh
echo "the manager ran" >&2
IFS=:
for dir in $PATH; do [ -x "$dir/terraform" ] && [ "$dir/terraform" != "$0" ] && exec "$dir/terraform" "$@"; done
`)
	managed := "PATH=" + p.home + "/manager:" + p.home + "/bin"
	p.write("settle-terraform", "#!/bin/sh\nexec terraform-provider-settle exec -- terraform \"$@\"\n")
	p.write("tf", "#!/bin/sh\nexec '"+p.cli+"' \"$@\"\n")
	const apply = " apply -auto-approve"
	for i, c := range []struct{ env, script string }{
		{managed, "terraform" + apply},
		{"TG_TF_PATH=" + p.cli, `"$TG_TF_PATH"` + apply},
		{"TG_TF_PATH=./settle-terraform", `"$TG_TF_PATH"` + apply},
		{"TERRAGRUNT_TFPATH=terraform", `"$TERRAGRUNT_TFPATH"` + apply},
		{"TF_ACC_TERRAFORM_PATH=./tf", `"$TF_ACC_TERRAFORM_PATH"` + apply},
		{"A=b", `cli=$(command -v terraform); PATH=/nowhere; "$cli"` + apply},
		{"A=b", "./settle-terraform" + apply},
	} {
		name := fmt.Sprint("way", i)
		p.write(name+".tf", function(name))
		p.script(lagging(name))
		run := p.under("sh", "-c", c.script).with(c.env).succeeds().omits(unused)
		holds(t, "lines in the report after "+c.script, len(p.report()), i+1)
		holds(t, "runs of the manager", strings.Count(run.output(), "the manager ran"), strings.Count(c.env, "manager"))
	}

	for i, run := range []*process{p.under("terraform", "apply", "-auto-approve").with(managed), p.under("./tf", "apply", "-auto-approve")} {
		name := fmt.Sprint("direct", i)
		p.write(name+".tf", function(name))
		p.script(lagging(name))
		run.succeeds().omits(unused)
	}

	must(t, os.Remove(filepath.Join(p.home, "bin/terraform")))
	p.under("sh", "-c", "terraform version").with(managed).exits(1).says("levels deep")
	p.noSocketLeft()
}

func TestACommandThatPassesTheShimsBy(t *testing.T) {
	p := newProject(t, sdk5)
	p.onPath()
	run := p.under("env", "TF_VAR_password=hunter2", p.cli, "version").succeeds().omits("hunter2")
	holds(t, "notices", strings.Count(run.stderr.String(), unused), 1)
}

func TestAShimPassesEverythingOn(t *testing.T) {
	p := newProject(t, sdk5)
	p.onPath()
	p.write("../bin/tofu", "#!/bin/sh\nprintf '[%s]' \"$@\"; cat; exit 3\n")
	for _, subcommand := range []string{"output", "plan"} {
		run := p.under("sh", "-c", `tofu --chdir=. `+subcommand+` '' '$(a) "b"'`)
		run.cmd.Stdin = strings.NewReader("input")
		holds(t, "all output", run.exits(3).output(), `[--chdir=.][`+subcommand+`][][$(a) "b"]input`)
	}
}

func TestCtrlCReachesAShimmedCLIOnce(t *testing.T) {
	p := newProject(t, sdk5)
	p.onPath()
	p.setUp(function("it"))
	p.write("../fast.hcl", "min_wait = \"1h\"\nmax_wait = \"1h\"\nfamily {\n name = \"iam\"\n budget = \"2h\"\n}\n")
	p.script(lagging("it"))
	run := p.under("sh", "-c", "trap : INT; terraform apply -auto-approve; exit $((40 + $?))").start()
	eventually(t, "the create waits", func() bool { return run.said("is waiting") })
	must(t, syscall.Kill(-run.cmd.Process.Pid, syscall.SIGINT))
	run.exits(41).says("Interrupt received", "the run was interrupted").omits("Two interrupts")
	p.noProviderLeft()
	p.noSocketLeft()
}

func TestACommandThatDiesOfCtrlCEndsExecAlike(t *testing.T) {
	if signal.Ignored(os.Interrupt) {
		t.Skip("SIGINT is ignored, as in a script's background job")
	}
	p := newProject(t, sdk5)
	p.onPath()
	run := p.under("sh", "-c", "kill -INT $$").exits(-1)
	holds(t, "the signal", run.cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(), syscall.SIGINT)
	p.noSocketLeft()
}

func TestTerragrunt(t *testing.T) {
	if _, err := exec.LookPath("terragrunt"); err != nil {
		t.Skip("terragrunt is not on PATH")
	}
	p := newProject(t, sdk5)
	p.onPath()
	p.write("module/main.tf", requiring("2.0.0")+function("b"))
	p.write("live/a/main.tf", requiring("1.0.0")+function("a"))
	p.write("live/a/terragrunt.hcl", "")
	p.write("live/b/terragrunt.hcl", "terraform {\n  source = \"../../module\"\n}\ndependencies {\n  paths = [\"../a\"]\n}\n")
	for _, named := range []string{"A=b", "TG_TF_PATH=" + p.cli} {
		terragrunt := func(args ...string) *process {
			return p.under(append([]string{"terragrunt", "--non-interactive", "--working-dir", "live", "run", "--all"}, args...)...).with(named)
		}
		p.script(lagging("a", "b"))
		terragrunt("apply").succeeds().omits(unused)
		p.wrote("a", "Create Create")
		p.wrote("b", "Create Create")
		holds(t, "the versions", p.object("a")["version"]+" "+p.object("b")["version"], "1.0.0 2.0.0")
		terragrunt("destroy").succeeds()
	}
	p.noSocketLeft()
}
