// Package cli holds the commands that the binary offers when it is run by hand
// instead of by Terraform.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/nearest"
)

const program = "terraform-provider-settle"

// The exit codes, beside 0 for success.
const (
	exitFailure = 1
	exitUsage   = 2
)

// Env is what a command has of the process that it runs in.
type Env struct {
	Version        string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
}

// action runs a command on the arguments that follow its flags. A [usageError]
// exits with 2, an [exitCode] silently with that code, and any other error with 1.
type action func(ctx context.Context, env Env, args []string) error

type command struct {
	name     string
	synopsis string // the arguments, as in "[--json] [FILE]"
	summary  string // one line for the list of commands
	details  string // paragraphs for the command's own help

	// setup declares the flags. A word in back quotes in a flag's usage names its value.
	setup func(*flag.FlagSet) action

	// wraps makes the first argument that is not a flag end the flags, since
	// the rest is another program's command line.
	wraps bool
}

func commands() []command {
	return []command{
		execCommand(),
		explainCommand(),
		reportCommand(),
		rulesCommand(),
		versionCommand(),
		helpCommand(),
	}
}

// usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

// exitCode ends the process with a code and no message.
type exitCode int

func (e exitCode) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Run runs the command that args names, and returns the process's exit code.
func Run(ctx context.Context, env Env, args []string) int {
	if len(args) == 0 {
		env.complain("%s is a provider that Terraform or OpenTofu starts by itself. Run by hand, it needs a command.\n\n%s", program, overview())
		return exitUsage
	}
	cmd, err := find(args[0])
	if err == nil {
		err = cmd.run(ctx, env, args[1:])
	}
	return cmd.exit(env, err)
}

// exit prints the error that a command ended with, and returns the exit code.
func (c command) exit(env Env, err error) int {
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	env.complain("%s %v\n", env.style(env.Stderr).Bad("Error:"), err)
	if _, ok := errors.AsType[usageError](err); ok {
		env.complain("Run `%s` for usage.\n", strings.TrimSpace(program+" help "+c.name))
		return exitUsage
	}
	return exitFailure
}

// complain writes to standard error, whose own failure has nowhere to go.
func (e Env) complain(format string, args ...any) {
	_, _ = fmt.Fprintf(e.Stderr, format, args...)
}

func find(name string) (command, error) {
	switch name {
	case "-h", "-help", "--help":
		name = "help"
	case "-v", "-version", "--version":
		name = "version"
	}
	var names []string
	for _, cmd := range commands() {
		if cmd.name == name {
			return cmd, nil
		}
		names = append(names, cmd.name)
	}
	return command{}, usageError(fmt.Sprintf("unknown command %q. Did you mean %q?", name, nearest.Name(name, names)))
}

func (c command) flags() (*flag.FlagSet, action) {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags, c.setup(flags)
}

func (c command) run(ctx context.Context, env Env, args []string) error {
	flags, act := c.flags()
	var operands []string
	for len(args) > 0 {
		err := flags.Parse(args)
		if errors.Is(err, flag.ErrHelp) {
			_, err = io.WriteString(env.Stdout, c.help())
			return err
		}
		if err != nil {
			return flagError(flags, err)
		}
		rest := flags.Args()
		if c.wraps || len(rest) == 0 || slices.Contains(args[:len(args)-len(rest)], "--") {
			operands = append(operands, rest...)
			break
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
	return act(ctx, env, operands)
}

// flagError rewords an error of package flag, which has no types for them.
func flagError(flags *flag.FlagSet, err error) usageError {
	if name, ok := strings.CutPrefix(err.Error(), "flag needs an argument: -"); ok {
		return usageError(fmt.Sprintf("--%s needs a value.", name))
	}
	name, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !ok {
		return usageError(err.Error())
	}
	names := []string{"help"}
	flags.VisitAll(func(f *flag.Flag) { names = append(names, f.Name) })
	return usageError(fmt.Sprintf("unknown flag --%s. Did you mean --%s?", name, nearest.Name(name, names)))
}

// optional returns the one argument that a command may have, or "".
func optional(args []string) (string, error) {
	switch len(args) {
	case 0:
		return "", nil
	case 1:
		return args[0], nil
	}
	return "", usageError(fmt.Sprintf("unexpected argument %q: this command takes at most one.", args[1]))
}
