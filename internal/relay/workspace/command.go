// Package workspace works out what a CLI command will do and where: its
// directories, the provider versions that its configuration allows, and the
// settings that rule the relay out.
package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Command is a Terraform or OpenTofu command line.
type Command struct {
	// Name is the subcommand. It is empty if there is none, or if help is asked for.
	Name string

	// Dir is the working directory after -chdir, and DataDir the .terraform in it. Both are absolute.
	Dir, DataDir string

	program string
	args    []string // after the subcommand
}

// Parse reads a command line, program first.
func Parse(words []string) (Command, error) {
	c := Command{program: strings.TrimSuffix(filepath.Base(words[0]), ".exe")}
	chdir := "."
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

	here, err := os.Getwd()
	if err != nil {
		return Command{}, fmt.Errorf("finding the working directory: %w", err)
	}
	c.Dir = resolve(here, chdir)
	c.DataDir = resolve(c.Dir, cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"))
	return c, nil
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

// Unknown reports whether the subcommand is none of the CLI's, as when the program is a shell or a script.
func (c Command) Unknown() bool {
	if c.Name == "" {
		return !strings.Contains(c.program, "terraform") && !c.namedOpenTofu()
	}
	return !c.Changes() && !among(c.Name, "console env fmt force-unlock get graph import init login logout "+
		"metadata modules output plan providers query refresh rpcapi show stacks state taint untaint validate version workspace")
}

// Terragrunt reports whether the program is Terragrunt, which runs the CLI in directories of its own.
func (c Command) Terragrunt() bool { return c.program == "terragrunt" }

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
