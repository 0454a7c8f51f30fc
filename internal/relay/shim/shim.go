// Package shim makes every terraform or tofu that a command starts run this program first.
//
// A shim is a link to this program, so no shell reads the arguments or rewrites
// the environment. The shims of one command are laid out as:
//
//	settle-shims.json  what they stand for, and the settings to run with
//	bin/terraform      a link for each CLI on PATH, at whose front this directory goes
//	TG_TF_PATH/tofu    a link for each variable that names a CLI by another way
//	used               made by the first call
package shim

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/workspace"
)

const (
	manifestName = "settle-shims.json"
	binName      = "bin"
	usedName     = "used"

	// rootVariable names the innermost shims' directory.
	rootVariable = "SETTLE_EXEC_SHIMS"
)

var (
	cliNames     = []string{"terraform", "tofu"}
	cliVariables = []string{"TG_TF_PATH", "TERRAGRUNT_TFPATH", "TF_ACC_TERRAFORM_PATH"}
)

// manifest is in a file, because a rules file can be too large for the environment, and a script can clear that.
type manifest struct {
	Path     string            // PATH, before the shims
	Programs map[string]string // by variable
	Settings []byte
}

// Dir is a directory of shims.
type Dir string

// Install fills a private directory with shims, and returns the environment that leads to them.
func (d Dir) Install(env workspace.Env, settings []byte) (workspace.Env, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return nil, err
	}
	var problems []error
	link := func(dir, name string) string {
		path := filepath.Join(string(d), dir, name)
		problems = append(problems, os.MkdirAll(filepath.Dir(path), 0o700), os.Symlink(self, path))
		return path
	}

	m := manifest{Path: env.Get("PATH"), Programs: map[string]string{}, Settings: settings}
	env = env.With(rootVariable, string(d))
	for _, name := range cliNames {
		// A shim for a CLI that is not there would change which one Terragrunt picks.
		if len(search(filepath.SplitList(m.Path), name)) > 0 {
			env = env.With("PATH", filepath.Dir(link(binName, name))+string(filepath.ListSeparator)+m.Path)
		}
	}
	for _, variable := range cliVariables {
		if word := env.Get(variable); word != "" && !slices.Contains(cliNames, word) && len(programs(word)) > 0 {
			m.Programs[variable] = word
			env = env.With(variable, link(variable, filepath.Base(word)))
		}
	}
	text, err := json.Marshal(m)
	return env, errors.Join(append(problems, err, os.WriteFile(filepath.Join(string(d), manifestName), text, 0o600))...)
}

// Enclosing returns the shims of the command that this process is part of.
func Enclosing() (Dir, bool) {
	d := Dir(os.Getenv(rootVariable))
	return d, d != "" && d.has(manifestName)
}

// Settings returns what was given to [Dir.Install].
func (d Dir) Settings() ([]byte, error) {
	m, err := d.manifest()
	return m.Settings, err
}

// Use notes that a CLI was started under exec.
func (d Dir) Use() { _ = os.WriteFile(filepath.Join(string(d), usedName), nil, 0o600) } // at worst, a needless notice

// Used reports whether [Dir.Use] has been called, by any process.
func (d Dir) Used() bool { return d.has(usedName) }

func (d Dir) has(name string) bool {
	_, err := os.Stat(filepath.Join(string(d), name))
	return err == nil
}

func (d Dir) manifest() (m manifest, err error) {
	text, err := os.ReadFile(filepath.Join(string(d), manifestName))
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	return m, err
}

// Link is the path of one shim.
type Link string

// Dir returns the directory of shims that it belongs to.
func (l Link) Dir() Dir { return Dir(filepath.Dir(filepath.Dir(string(l)))) }

// Called returns the shim that this process was started through, given its zeroth argument.
func Called(word string) (Link, bool) {
	if isPath(word) {
		return linkAt(word)
	}
	// The caller may have searched another PATH than the one that it passed on.
	dirs := filepath.SplitList(os.Getenv("PATH"))
	if d, ok := Enclosing(); ok {
		dirs = append(dirs, filepath.Join(string(d), binName))
	}
	for _, dir := range dirs {
		if link, ok := linkAt(filepath.Join(dir, word)); ok {
			return link, true
		}
	}
	return "", false
}

// linkAt returns the shim that a path is, or leads to.
func linkAt(path string) (Link, bool) {
	for range 40 { // the most that Linux follows
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if link := Link(path); link.Dir().has(manifestName) {
			return link, true
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return "", false
}

func isPath(word string) bool { return strings.ContainsAny(word, "/"+string(filepath.Separator)) }
