package shim

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/workspace"
)

const (
	// trailVariable lists the CLIs that this process's ancestors have started, and what for.
	trailVariable = "SETTLE_EXEC_TRAIL"

	// longestTrail ends a loop in which no program is the real CLI.
	longestTrail = 12
)

// Program is the real program behind a word of a command line.
type Program struct {
	Path string

	// Again is set if an ancestor has already set out to run this very command.
	Again bool

	trail string
}

// Find returns the program that a word names, passing over shims.
//
// What it finds may be a version manager's stand-in, which searches PATH again
// and so comes back here. So it also passes over what an ancestor has started
// for the same purpose. A nested run has another purpose, and starts afresh.
func Find(word, purpose string) (Program, error) {
	found := programs(word)
	if len(found) == 0 {
		if link, ok := linkAt(word); ok {
			word = filepath.Base(string(link))
		} else if _, err := exec.LookPath(word); err != nil && isPath(word) {
			return Program{}, err
		}
		return Program{}, &exec.Error{Name: word, Err: exec.ErrNotFound}
	}
	trail, prefix := strings.Fields(os.Getenv(trailVariable)), digest(purpose)+":"
	if len(trail) >= longestTrail {
		return Program{}, fmt.Errorf("%s has been started %d levels deep; check that PATH leads to a real terraform or tofu", found[0], len(trail))
	}
	fresh := slices.IndexFunc(found, func(path string) bool { return !slices.Contains(trail, prefix+digest(path)) })
	path := found[max(fresh, 0)]
	return Program{
		Path:  path,
		Again: slices.ContainsFunc(trail, func(step string) bool { return strings.HasPrefix(step, prefix) }),
		trail: strings.Join(append(trail, prefix+digest(path)), " "),
	}, nil
}

// Mark returns the environment to start a CLI with, so that [Find] does not go in circles.
func (p Program) Mark(env workspace.Env) workspace.Env { return env.With(trailVariable, p.trail) }

func digest(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }

// programs lists what a word can stand for, in the order of PATH.
func programs(word string) []string {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	if !isPath(word) {
		return search(dirs, word)
	}
	link, ok := linkAt(word)
	if !ok {
		if path, err := exec.LookPath(word); err == nil {
			return []string{path}
		}
		return nil
	}
	m, err := link.Dir().manifest()
	if err != nil {
		return nil
	}
	dir, name := filepath.Dir(string(link)), filepath.Base(string(link))
	if named, ok := m.Programs[filepath.Base(dir)]; ok {
		return programs(named)
	}
	// The caller has passed over the directories before the shim's.
	if i := slices.Index(dirs, dir); i >= 0 {
		return search(dirs[i+1:], name)
	}
	return search(filepath.SplitList(m.Path), name)
}

func search(dirs []string, name string) (paths []string) {
	for _, dir := range dirs {
		path, err := exec.LookPath(cmp.Or(dir, ".") + string(filepath.Separator) + name)
		if _, isShim := linkAt(path); err == nil && !isShim {
			paths = append(paths, path)
		}
	}
	return paths
}
