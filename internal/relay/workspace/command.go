// Package workspace works out what a CLI command will do and where: its
// directories, the provider versions that its configuration allows, and the
// settings that rule the relay out.
package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Command is a Terraform or OpenTofu command line.
type Command struct {
	// Name is the subcommand. It is empty if there is none, or if help is asked for.
	Name string

	// Dir is the working directory after -chdir, and DataDir the .terraform in it. Both are absolute.
	Dir, DataDir string

	Env Env

	program string
	args    []string // after the subcommand
}

// Parse reads a command line, program first, that this process is about to run.
func Parse(words []string) (Command, error) {
	here, err := os.Getwd()
	if err != nil {
		return Command{}, fmt.Errorf("finding the working directory: %w", err)
	}
	c, chdir := split(words)
	return c.in(here, chdir, os.Environ()), nil
}

// Running reads the command line of a CLI that has already changed to its working directory.
func Running(words []string, dir string, env Env) Command {
	c, _ := split(words)
	return c.in(dir, ".", env)
}

func split(words []string) (c Command, chdir string) {
	c.program, chdir = words[0], "."
	for i, word := range words[1:] {
		if dir, ok := cutChdir(word); ok {
			chdir = dir
		} else if !strings.HasPrefix(word, "-") {
			c.Name, c.args = word, words[i+2:]
			break
		}
	}
	if slices.ContainsFunc(words[1:], func(word string) bool { return among(word, "-h -help --help -v -version --version") }) {
		c.Name = ""
	}
	return c, chdir
}

func (c Command) in(start, chdir string, env Env) Command {
	c.Dir, c.Env = resolve(start, chdir), env
	c.DataDir = resolve(c.Dir, cmp.Or(env.Get("TF_DATA_DIR"), ".terraform"))
	return c
}

func cutChdir(word string) (string, bool) {
	if strings.HasPrefix(word, "--") {
		word = word[1:]
	}
	return strings.CutPrefix(word, "-chdir=")
}

// resolve follows a path as the system does, for which ".." after a link leads
// to the parent of the link's target.
func resolve(base, path string) string {
	if !filepath.IsAbs(path) {
		path = base + string(filepath.Separator) + path
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// Changes reports whether the command creates, updates or deletes objects.
func (c Command) Changes() bool { return among(c.Name, "apply destroy test") }

// cliName also fits the names that version managers give, such as terraform_1.9.8.
var cliName = regexp.MustCompile(`^(terraform|tofu|opentofu)([-_.]?v?\d[\w.-]*|-bin)?(\.exe)?$`)

// NamesCLI reports whether the program has the name of Terraform or OpenTofu.
func (c Command) NamesCLI() bool { return cliName.MatchString(filepath.Base(c.program)) }

// LooksLikeCLI reports whether the program may be the CLI under another name, or a
// script that passes its arguments on. It is not so for make apply or go test.
func (c Command) LooksLikeCLI() bool {
	return !among(filepath.Base(c.program), "bazel cargo gmake go just make npm pnpm task terragrunt yarn") &&
		(c.Relayed() || among(c.Name, "console env fmt force-unlock get graph init login logout "+
			"metadata modules output providers query rpcapi show stacks state taint untaint validate version workspace"))
}

// Purpose is the same for two commands that do the same thing to the same state.
func (c Command) Purpose() string {
	return strings.Join([]string{c.Name, c.Dir, c.DataDir, c.Env.Get("TF_WORKSPACE")}, "\x00")
}

// Relayed reports whether the command has providers read or change objects.
func (c Command) Relayed() bool { return c.Changes() || among(c.Name, "plan refresh import") }

// SavedPlan returns the path of the plan file that the command applies, or "".
func (c Command) SavedPlan() string {
	last := len(c.args) - 1
	if c.Name != "apply" || last < 0 || strings.HasPrefix(c.args[last], "-") {
		return ""
	}
	// The file's content is no guide, since OpenTofu can encrypt it.
	if last > 0 && strings.HasPrefix(c.args[last-1], "-") && among(strings.TrimLeft(c.args[last-1], "-"), valueFlags) {
		return ""
	}
	path := resolve(c.Dir, c.args[last])
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}

// valueFlags are the flags of apply whose value can be the next word.
const valueFlags = "backup deprecation exclude exclude-file invoke json-into lock-timeout parallelism replace state state-out target target-file var var-file"
