//go:build linux || darwin

package relay_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"
)

func TestDirectories(t *testing.T) {
	p := newProject(t, framework5)
	p.write("code.txt", "from the wrong directory")
	p.write("stack/code.txt", "from the stack")
	p.write("stack/main.tf", requiring("1.0.0")+function("it", `file = "code.txt"`))
	p.write("../cache/keep", "")
	p.env = append(p.env, "TF_DATA_DIR=data", "TF_PLUGIN_CACHE_DIR="+filepath.Join(p.home, "cache"))
	p.direct("-chdir=stack", "init").succeeds()
	links, _ := filepath.Glob(filepath.Join(p.dir, "stack/data/providers/*/hashicorp/aws/1.0.0", platform))
	if _, err := os.Readlink(links[0]); err != nil {
		t.Fatalf("the plugin cache made no link: %v", err)
	}

	p.script(map[string][]step{"it": {{op: "Create", err: roleLag("CreateFunction")}}})
	// This name is too long for a socket.
	p.write(strings.Repeat("long", 30)+"/keep", "")
	p.wrapped("-chdir=stack", "apply", "-auto-approve").with("TMPDIR=" + filepath.Join(p.dir, strings.Repeat("long", 30))).succeeds()
	holds(t, "the file that was deployed", p.object("it")["content"], "from the stack")
}

func TestSameOutputAndState(t *testing.T) {
	p := newProject(t, sdk5)
	p.write("large.txt", "")
	p.setUp(function("it", `role = "r"`, `password = sensitive(file("large.txt"))`))
	answer := func(run *process, word string) *process {
		run.cmd.Stdin = strings.NewReader(word + "\n")
		return run
	}
	timeless := func(run *process) string {
		text := regexp.MustCompile(`(?m)^.*Still creating.*\n`).ReplaceAllString(run.stdout.String(), "")
		return regexp.MustCompile(`after \w+s`).ReplaceAllString(text, "")
	}

	answer(p.wrapped("apply"), "no").exits(1).says("Apply cancelled")
	p.wrote("it", "")

	// The value is beyond gRPC's default limit of 4 MB, in both directions.
	p.write("large.txt", strings.Repeat("x", 5<<20))
	direct := answer(p.direct("apply"), "yes").succeeds()
	want := fmt.Sprint(p.state())
	must(t, os.Remove(filepath.Join(p.dir, "terraform.tfstate")))
	wrapped := answer(p.wrapped("apply"), "yes").succeeds()
	holds(t, "stdout", timeless(wrapped), timeless(direct))
	holds(t, "stderr", wrapped.stderr.String(), direct.stderr.String())
	holds(t, "the state is the same", fmt.Sprint(p.state()) == want, true)
	holds(t, "the size of the value", len(p.object("it")["password"]), 5<<20)
	holds(t, "lines in the report", len(p.report()), 0)
}

// A configuration can name a file, such as a kubeconfig, that the apply itself rewrites.
func TestTheApplyConfiguresAfresh(t *testing.T) {
	p := newProject(t, sdk5)
	p.write("account", "old")
	p.setUp(`resource "terraform_data" "login" {
  input = "account"
  provisioner "local-exec" { command = "printf new > account" }
}`, `provider "aws" { region = "file:${terraform_data.login.input}" }`, function("it"))
	p.apply().succeeds()
	holds(t, "the account that got the object", p.object("it")["region"], "new")
}

func TestExistingReattachment(t *testing.T) {
	p := newProject(t, framework6)
	p.write("other.tf", "terraform {\n  required_providers {\n    other = { source = \"example/other\" }\n  }\n}\n")
	p.write("versions.tf", "")
	p.setUp(function("relayed"), `resource "other_iam_role" "it" { name = "debugged" }`)

	debugged := p.command(p.self, "provider", string(framework6), "other", "debug-build").with(
		"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2", "TMPDIR="+p.scratch())
	debugged.cmd.Stdout = nil
	stdout, err := debugged.cmd.StdoutPipe()
	must(t, err)
	debugged.start()
	defer func() { debugged.killGroup(); _ = debugged.cmd.Wait() }()
	handshake, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	entry := fmt.Sprintf(`TF_REATTACH_PROVIDERS={"example/other":{"Protocol":"grpc","ProtocolVersion":6,"Pid":%d,"Test":true,`+
		`"Addr":{"Network":"unix","String":%q}}}`, debugged.cmd.Process.Pid, strings.Split(handshake, "|")[3])

	p.script(map[string][]step{"relayed": {{op: "Create", err: roleLag("CreateFunction")}}})
	p.command(p.self, "exec", "--provider", "example/other", "--rules", "../fast.hcl", "--", p.cli, "apply", "-auto-approve").
		with(entry).succeeds().says("TF_REATTACH_PROVIDERS already names provider")
	p.wrote("relayed", "Create Create")
	holds(t, "the build that served the user's entry", p.object("debugged")["version"], "debug-build")
}

// Package proxy tests streams without a CLI.
func TestActionStream(t *testing.T) {
	p := newProject(t, framework6)
	about := p.direct("version", "-json").with("TF_CLI_ARGS=").succeeds()
	var cli struct {
		Version string `json:"terraform_version"`
	}
	must(t, json.Unmarshal([]byte(about.stdout.String()), &cli))
	if version.Must(version.NewVersion(cli.Version)).LessThan(version.Must(version.NewVersion("1.14"))) {
		t.Skipf("actions need Terraform 1.14, and the CLI is %s", cli.Version)
	}
	p.setUp(`action "aws_count" "it" {}`)
	p.wrapped("apply", "-auto-approve", "-invoke=action.aws_count.it").succeeds().says("counted one", "counted two", "counted three")
}
