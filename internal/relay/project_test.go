//go:build linux || darwin

package relay_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/tfcli"
)

const platform = runtime.GOOS + "_" + runtime.GOARCH

// reviewed is a version of hashicorp/aws whose part-done changes can be finished.
const reviewed = "6.0.0"

var findCLI = sync.OnceValues(func() (tfcli.CLI, error) { return tfcli.Find(context.Background()) })

// project is a configuration with a cloud and a provider mirror of its own. The
// mirror has hashicorp/aws and example/other, each in versions 1.0.0, 2.0.0 and [reviewed].
type project struct {
	*cloud
	t         *testing.T
	home, dir string
	tmp       string
	cli, self string
	env       []string
}

func newProject(t *testing.T, k kind) *project {
	t.Helper()
	t.Parallel()
	cli, err := findCLI()
	must(t, err)
	self, err := os.Executable()
	must(t, err)
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	p := &project{cloud: newCloud(t), t: t, home: home, dir: filepath.Join(home, "work"), cli: cli.Path, self: self}
	p.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TF_CLI_CONFIG_FILE=" + filepath.Join(home, "cli.tfrc"),
		"CHECKPOINT_DISABLE=1", "TF_CLI_ARGS=-no-color", "TEST_CLOUD=" + p.url, "GORACE=atexit_sleep_ms=0 halt_on_error=1",
	}
	if dir := os.Getenv("GOCOVERDIR"); dir != "" {
		p.env = append(p.env, "GOCOVERDIR="+dir)
	}
	for _, host := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		for _, source := range []string{"hashicorp/aws", "example/other"} {
			for _, version := range []string{"1.0.0", "2.0.0", reviewed} {
				// A script keeps the package small, and so its checksum quick.
				name := filepath.Base(source)
				p.write(filepath.Join("../mirror", host, source, version, platform, "terraform-provider-"+name+"_v"+version),
					fmt.Sprintf("#!/bin/sh\nexec '%s' provider %s %s %s\n", self, k, name, version))
			}
		}
	}
	p.write("../cli.tfrc", fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", filepath.Join(home, "mirror")))
	p.write("../fast.hcl", `retry {
  min_wait = "20ms"
  max_wait = "50ms"
  rule {
    name    = "brief"
    message = "never clears"
    budget  = "500ms"
  }
  rule {
    name    = "other-cloud"
    message = "service account \\S+ does not exist"
    budget  = "1m"
  }
}`)
	p.write("versions.tf", requiring(reviewed))
	return p
}

func requiring(constraint string) string {
	return fmt.Sprintf("terraform {\n  required_providers {\n    aws = { source = \"hashicorp/aws\", version = %q }\n  }\n}\n", constraint)
}

var requiringBoth = strings.Replace(requiring(reviewed), "    aws =", "    other = { source = \"example/other\" }\n    aws =", 1)

// function returns a resource that is named alike in the configuration and in the cloud.
func function(name string, lines ...string) string {
	return declare("aws_lambda_function", name, lines...)
}

// secret is like function, but of a type whose create can be finished from a refused role.
func secret(name string, lines ...string) string {
	return declare("aws_secretsmanager_secret", name, lines...)
}

func declare(resourceType, name string, lines ...string) string {
	return fmt.Sprintf("resource %q %q {\n  name = %q\n  %s\n}\n", resourceType, name, name, strings.Join(lines, "\n  "))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p *project) write(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.dir, name)
	must(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
	// A child forked while the file is open would keep a script from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	must(p.t, os.WriteFile(path, []byte(content), 0o755))
}

func (p *project) read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(filepath.Join(p.dir, name))
	must(p.t, err)
	return string(content)
}

// setUp writes main.tf and runs init.
func (p *project) setUp(config ...string) {
	p.t.Helper()
	p.write("main.tf", strings.Join(config, "\n"))
	p.direct("init").succeeds()
}

// process is a command that has been set up, in a process group of its own.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr transcript
}

type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (tr *transcript) Write(text []byte) (int, error) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.text.Write(text)
}

func (tr *transcript) String() string {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.text.String()
}

func (p *project) command(words ...string) *process {
	r := &process{t: p.t, cmd: exec.Command(words[0], words[1:]...)}
	r.cmd.Dir, r.cmd.Env, r.cmd.Stdout, r.cmd.Stderr = p.dir, slices.Clone(p.env), &r.stdout, &r.stderr
	r.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return r
}

func (p *project) direct(args ...string) *process {
	return p.command(append([]string{p.cli}, args...)...)
}

// wrapped runs the CLI under exec, with short pauses and a report.
func (p *project) wrapped(args ...string) *process {
	return p.command(append([]string{
		p.self, "exec", "--rules", filepath.Join(p.home, "fast.hcl"), "--report", filepath.Join(p.home, "report.jsonl"), "--", p.cli,
	}, args...)...)
}

// wrappingBoth is like wrapped, and relays example/other too.
func (p *project) wrappingBoth(args ...string) *process {
	r := p.wrapped(args...)
	r.cmd.Args = slices.Insert(r.cmd.Args, 2, "--provider", "example/other")
	return r
}

func (p *project) apply() *process { return p.wrapped("apply", "-auto-approve", "-parallelism=30") }

func (r *process) with(env ...string) *process {
	r.cmd.Env = append(r.cmd.Env, env...)
	return r
}

func (r *process) start() *process {
	r.t.Helper()
	must(r.t, r.cmd.Start())
	r.t.Cleanup(func() {
		if r.cmd.ProcessState == nil {
			r.killGroup()
		}
	})
	return r
}

func (r *process) killGroup() { _ = syscall.Kill(-r.cmd.Process.Pid, syscall.SIGKILL) }

// exits waits for the command and for all that hold its output open, and checks its exit code.
func (r *process) exits(code int) *process {
	r.t.Helper()
	if r.cmd.Process == nil {
		r.start()
	}
	hung := time.AfterFunc(3*time.Minute, r.killGroup)
	_ = r.cmd.Wait()
	if !hung.Stop() {
		r.t.Fatalf("%v hung\n%s", r.cmd.Args[1:], r.output())
	}
	if got := r.cmd.ProcessState.ExitCode(); got != code {
		r.t.Fatalf("%v exited with %d, want %d\n%s", r.cmd.Args[1:], got, code, r.output())
	}
	return r
}

func (r *process) succeeds() *process {
	r.t.Helper()
	return r.exits(0)
}

func (r *process) output() string { return r.stdout.String() + r.stderr.String() }

// said disregards how the CLI wraps its lines.
func (r *process) said(phrase string) bool {
	return strings.Contains(strings.Join(strings.Fields(r.output()), " "), phrase)
}

func (r *process) says(phrases ...string) *process {
	r.t.Helper()
	for _, phrase := range phrases {
		if !r.said(phrase) {
			r.t.Errorf("the output lacks %q:\n%s", phrase, r.output())
		}
	}
	return r
}

func (r *process) omits(phrases ...string) *process {
	r.t.Helper()
	for _, phrase := range phrases {
		if r.said(phrase) {
			r.t.Errorf("the output holds %q:\n%s", phrase, r.output())
		}
	}
	return r
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never true: %s", what)
		}
	}
}

func (p *project) noProviderLeft() {
	p.t.Helper()
	eventually(p.t, "all providers have exited", func() bool {
		_, running := p.processes()
		return running == 0
	})
}

type instance struct {
	Status     string
	Attributes map[string]any
	Private    []byte
}

// state returns the instances in the state by resource name.
func (p *project) state() map[string]instance {
	p.t.Helper()
	var state struct {
		Resources []struct {
			Name      string
			Instances []instance
		}
	}
	must(p.t, json.Unmarshal([]byte(p.read("terraform.tfstate")), &state))
	instances := map[string]instance{}
	for _, resource := range state.Resources {
		for _, i := range resource.Instances {
			instances[resource.Name] = i
		}
	}
	return instances
}

func (p *project) report() (lines []map[string]any) {
	p.t.Helper()
	for text := range strings.Lines(p.read("../report.jsonl")) {
		var line map[string]any
		must(p.t, json.Unmarshal([]byte(text), &line))
		lines = append(lines, line)
	}
	return lines
}

func (p *project) wrote(name, want string) {
	p.t.Helper()
	if got := strings.Join(p.writes(name), " "); got != want {
		p.t.Errorf("calls for %s: got %q, want %q", name, got, want)
	}
}

func holds(t *testing.T, what string, got, want any) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
