//go:build linux || darwin

package cluster

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/tfcli"
)

// workspace is a copy of one configuration in testdata, with a proxy of its own.
type workspace struct {
	*proxy
	dir, cli string
	env      []string
}

func newWorkspace(t *testing.T, s *server, name string) *workspace {
	cli, err := tfcli.Find(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	w := &workspace{proxy: newProxy(s), dir: filepath.Join(root, name), cli: cli.Path}
	write(t, filepath.Join(w.dir, "providers.tf"), string(must(os.ReadFile("testdata/providers.tf"))))
	write(t, filepath.Join(root, "cli.tfrc"), fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", s.mirror))

	// Nothing is inherited, so that no kubeconfig can lead to another cluster.
	w.env = []string{
		"HOME=" + root, "PATH=" + os.Getenv("PATH"), "TF_CLI_CONFIG_FILE=" + filepath.Join(root, "cli.tfrc"), "CHECKPOINT_DISABLE=1", "TF_INPUT=0",
		"TF_VAR_host=" + s.serve(t, w.proxy), "TF_VAR_ca=" + s.ca, "TF_VAR_admin_token=" + s.adminToken, "TF_VAR_guest_token=" + s.guestToken,
	}
	w.succeed(t, "init")
	return w
}

func (w *workspace) command(t *testing.T, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = w.dir, w.env, &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// succeed runs the CLI without exec.
func (w *workspace) succeed(t *testing.T, args ...string) {
	t.Helper()
	if output, err := w.command(t, w.cli, append(args, "-no-color")...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", args[0], err, output)
	}
}

// outcome is what an apply under exec came to.
type outcome struct {
	errors map[string]string // by address, each on one line
	waits  []string          // "TYPE PHASE RULE OUTCOME", sorted
	said   string
}

// apply runs an apply under exec. A cure in onRule runs when exec first names its rule,
// which is for a refusal that the proxy cannot see.
func (w *workspace) apply(t *testing.T, onRule map[string]func()) outcome {
	t.Helper()
	report := filepath.Join(t.TempDir(), "report.jsonl")
	cmd := w.command(t, must(os.Executable()), "exec", "--rules", "../rules.hcl", "--report", report, "--",
		w.cli, "apply", "-auto-approve", "-json", "-parallelism=30")
	var events, said bytes.Buffer
	cmd.Stdout = &events
	lines := bufio.NewScanner(must(cmd.StderrPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for lines.Scan() {
		fmt.Fprintln(&said, lines.Text())
		for rule, cure := range onRule {
			if strings.Contains(lines.Text(), rule) {
				delete(onRule, rule)
				cure()
			}
		}
	}
	err := cmd.Wait()

	got := outcome{errors: map[string]string{}, said: said.String()}
	for _, event := range decodeAll[struct {
		Diagnostic struct{ Severity, Address, Summary, Detail string }
	}](t, events.Bytes()) {
		if d := event.Diagnostic; d.Severity == "error" {
			got.errors[d.Address] += strings.Join(strings.Fields(d.Summary+" "+d.Detail), " ") + " "
		}
	}
	if (err == nil) != (len(got.errors) == 0) {
		t.Fatalf("exec ended with %v, and the errors %v\n%s", err, got.errors, got.said)
	}
	for _, wait := range decodeAll[struct {
		Type                 string `json:"resource_type"`
		Phase, Rule, Outcome string
	}](t, must(os.ReadFile(report))) {
		got.waits = append(got.waits, strings.Join([]string{wait.Type, wait.Phase, wait.Rule, wait.Outcome}, " "))
	}
	slices.Sort(got.waits)
	return got
}

func decodeAll[T any](t *testing.T, lines []byte) (values []T) {
	t.Helper()
	for line := range bytes.Lines(lines) {
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		values = append(values, value)
	}
	return values
}
