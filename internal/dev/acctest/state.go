package acctest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An Instance is a resource instance in the state file.
type Instance struct {
	// Status is "tainted" or empty.
	Status     string                     `json:"status"`
	Attributes map[string]json.RawMessage `json:"attributes"`
}

// Text returns a top-level string attribute, or "" if there is none.
func (i Instance) Text(name string) string {
	var s string
	_ = json.Unmarshal(i.Attributes[name], &s)
	return s
}

// Instances reads the instances of a resource, such as "settle_elb.test", from
// the state file. It runs no refresh, which would hide a state that is untrue.
// Call it only during [Harness.Run].
func (h *Harness) Instances(address string) []Instance {
	h.t.Helper()
	var state struct {
		Resources []struct {
			Type, Name string
			Instances  []Instance
		}
	}
	if content := h.ReadState(); len(content) > 0 {
		h.must(json.Unmarshal(content, &state))
	}
	for _, r := range state.Resources {
		if r.Type+"."+r.Name == address {
			return r.Instances
		}
	}
	return nil
}

// ReadState returns the state file, or nil if there is none yet.
func (h *Harness) ReadState() []byte {
	h.t.Helper()
	content, err := os.ReadFile(h.statePath())
	if !errors.Is(err, fs.ErrNotExist) {
		h.must(err)
	}
	return content
}

// WriteState replaces the state file. Call it from a step's PreConfig.
func (h *Harness) WriteState(content []byte) {
	h.t.Helper()
	h.must(os.WriteFile(h.statePath(), content, 0o600))
}

// workingDir is where the library makes its own directory. It deletes both
// when a run ends.
func (h *Harness) workingDir() string {
	h.must(os.MkdirAll(filepath.Join(h.dir, "run"), 0o750))
	return filepath.Join(h.dir, "run")
}

func (h *Harness) statePath() string {
	h.t.Helper()
	dirs, err := filepath.Glob(filepath.Join(h.workingDir(), "work*"))
	if err != nil || len(dirs) != 1 {
		h.t.Fatalf("the state exists only during Run: found %q, %v", dirs, err)
	}
	return filepath.Join(dirs[0], "terraform.tfstate")
}

// stateFile is a state that can be edited without knowing all of its format.
type stateFile struct {
	rest      map[string]any
	resources []stateResource
}

type stateResource map[string]any

// ours returns the resource's address under this provider.
func (r stateResource) ours() string {
	return strings.NewReplacer("aws_alb_", "settle_lb_", "aws_", "settle_").Replace(fmt.Sprint(r["type"])) + fmt.Sprint(".", r["name"])
}

func (f stateFile) find(address string) stateResource {
	for _, r := range f.resources {
		if r.ours() == address {
			return r
		}
	}
	return nil
}

func (h *Harness) parseState(content []byte) stateFile {
	h.t.Helper()
	var f stateFile
	var typed struct{ Resources []stateResource }
	h.must(errors.Join(json.Unmarshal(content, &f.rest), json.Unmarshal(content, &typed)))
	f.resources = typed.Resources
	return f
}

func (h *Harness) encodeState(f stateFile) []byte {
	f.rest["resources"] = f.resources
	content, err := json.Marshal(f.rest)
	h.must(err)
	return content
}

// without returns the state as if it had never held the resource.
func (h *Harness) without(state []byte, address string) []byte {
	f := h.parseState(state)
	f.resources = slices.DeleteFunc(f.resources, func(r stateResource) bool { return r.ours() == address })
	return h.encodeState(f)
}
