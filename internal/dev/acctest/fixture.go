package acctest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

// Compatible returns a step that checks that a state file written by an earlier
// release, such as "testdata/listener.tfstate", still loads and plans no change.
// The step before it must apply the same config, so that the objects exist.
//
// With SETTLE_RECORD=1, a missing file is recorded. None is ever overwritten.
func (h *Harness) Compatible(fixture, config string) resource.TestStep {
	return resource.TestStep{
		Config: config,
		PreConfig: func() {
			if missing(fixture) && os.Getenv("SETTLE_RECORD") == "1" {
				h.record(fixture, h.ReadState())
			}
			h.load(fixture)
		},
		ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectEmptyPlan()}},
	}
}

// Moved returns a step that hands a state file written by hashicorp/aws over to
// this provider with moved blocks. It checks that AWS sees no write, and that
// the next plan is empty. The step before it must apply the same config, so that
// the objects exist. The official provider is not needed.
//
// A missing file is recorded if SETTLE_RECORD_AWS names the directory that
// holds the official provider's executable.
func (h *Harness) Moved(fixture, config string) resource.TestStep {
	h.t.Helper()
	h.moves = true
	if official := os.Getenv("SETTLE_RECORD_AWS"); missing(fixture) && official != "" {
		h.record(fixture, h.applyOfficial(official, config))
	}
	for _, r := range h.readFixture(fixture).resources {
		config += fmt.Sprintf("\nmoved {\n  from = %s.%s\n  to   = %s\n}\n", r["type"], r["name"], r.ours())
	}
	return resource.TestStep{
		Config: config,
		PreConfig: func() {
			h.load(fixture)
			h.Sim.ResetCalls()
		},
		Check: Check(func() error {
			if writes := h.Sim.Writes(); len(writes) > 0 {
				return fmt.Errorf("moving made %d writes, the first being %s", len(writes), writes[0].Operation)
			}
			return nil
		}),
	}
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func (h *Harness) readFixture(path string) stateFile {
	h.t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		h.t.Fatalf("%v (to record it, see acctest.Compatible and acctest.Moved)", err)
	}
	return h.parseState(content)
}

// load makes the fixture the state, pointed at the objects that exist now.
func (h *Harness) load(path string) {
	h.t.Helper()
	fixture, current := h.readFixture(path), h.parseState(h.ReadState())
	for _, r := range fixture.resources {
		twin := current.find(r.ours())
		if twin == nil {
			h.t.Fatalf("%s holds %s, which the step before did not create", path, r.ours())
		}
		r["instances"] = repoint("", r["instances"], twin["instances"])
		// The provider's address under test depends on the CLI.
		name, _, _ := strings.Cut(fmt.Sprint(r["type"]), "_")
		r["provider"] = strings.Replace(fmt.Sprint(twin["provider"]), "/settle", "/"+name, 1)
	}
	h.WriteState(h.encodeState(fixture))
}

const elidedPEM = "-----BEGIN ELIDED-----"

var (
	word = regexp.MustCompile(`[0-9A-Za-z]+`)
	pem  = regexp.MustCompile(`(?s)-----BEGIN [^"]*-----END [A-Z ]+-----`)
)

// repoint copies into a recorded JSON value the ids, ARNs and PEM blocks, which
// differ from run to run. An id of another shape is left as recorded, so that a
// change of format still fails.
func repoint(key string, recorded, current any) any {
	switch recorded := recorded.(type) {
	case map[string]any:
		twin, _ := current.(map[string]any)
		for key := range recorded {
			recorded[key] = repoint(key, recorded[key], twin[key])
		}
	case []any:
		twin, _ := current.([]any)
		for i := range min(len(recorded), len(twin)) {
			recorded[i] = repoint(key, recorded[i], twin[i])
		}
	case string:
		twin, _ := current.(string)
		if strings.Contains(recorded, elidedPEM) {
			return strings.Replace(recorded, elidedPEM, strings.TrimSpace(twin), 1)
		}
		generated := key == "id" || strings.HasSuffix(key, "_id") || strings.HasPrefix(recorded, "arn:")
		if generated && word.ReplaceAllString(recorded, "x") == word.ReplaceAllString(twin, "x") {
			return twin
		}
	}
	return recorded
}

func (h *Harness) record(path string, state []byte) {
	h.t.Helper()
	h.must(os.MkdirAll(filepath.Dir(path), 0o750))
	h.must(os.WriteFile(path, pem.ReplaceAll(state, []byte(elidedPEM)), 0o600))
}

// applyOfficial returns the state that hashicorp/aws writes for config, and
// removes what that made from the simulator.
func (h *Harness) applyOfficial(pluginDir, config string) []byte {
	h.t.Helper()
	dir := h.t.TempDir()
	h.must(os.WriteFile(filepath.Join(dir, "cli.tfrc"),
		fmt.Appendf(nil, "provider_installation {\n  dev_overrides { \"hashicorp/aws\" = %q }\n}\n", pluginDir), 0o600))
	h.must(os.WriteFile(filepath.Join(dir, "main.tf"), []byte(strings.ReplaceAll(config, "settle_", "aws_")), 0o600))

	cmd := exec.CommandContext(h.t.Context(), h.cli.Path, "apply", "-auto-approve", "-no-color")
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "TF_CLI_CONFIG_FILE=cli.tfrc", "AWS_ENDPOINT_URL="+h.Sim.URL(),
		"AWS_REGION="+simulator.DefaultRegion, "AWS_ACCESS_KEY_ID="+accessKey, "AWS_SECRET_ACCESS_KEY="+secretKey)
	if out, err := cmd.CombinedOutput(); err != nil {
		h.t.Fatalf("applying with hashicorp/aws: %v\n%s", err, out)
	}
	for _, object := range h.Sim.Census() {
		if !object.Seeded {
			h.Sim.Remove(object.Kind, object.ID)
		}
	}
	state, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	h.must(err)
	return state
}
