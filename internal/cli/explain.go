package cli

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/explain"
)

// explainMemory makes the collector keep up while the longest line allowed is
// in memory. By default the heap may grow to twice what is in use.
const explainMemory = 44 << 20

func explainCommand() command {
	return command{
		name: "explain", synopsis: "[--json] [--rules FILE] [--enable NAMES] [--disable NAMES] [FILE]",
		summary: "Say whether waiting would have cured the errors of a failed apply",
		details: `
It reads the output of Terraform or OpenTofu from FILE, or from standard input
if FILE is - or left out. Colours, CI timestamps and -json are all fine. For an
error that has no rule, it prints a rule to start from.

  terraform apply -auto-approve 2>&1 | ` + program + ` explain

It exits with 0 whatever the verdicts, and with 1 if it cannot read its input.`,
		setup: func(flags *flag.FlagSet) action {
			asJSON := flags.Bool("json", false, "print an array with one object for each error")
			rules := rulesFlag(flags)
			return func(_ context.Context, env Env, args []string) error {
				name, err := optional(args)
				if err != nil {
					return err
				}
				return runExplain(env, name, *rules, *asJSON)
			}
		},
	}
}

func runExplain(env Env, name string, rules ruleFlags, asJSON bool) error {
	settings, err := rules.load()
	if err != nil {
		return err
	}
	explainer, err := explain.New(settings)
	if err != nil {
		return err
	}

	log := env.Stdin
	if name != "" && name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return fmt.Errorf("reading the log: %w", err)
		}
		defer func() { _ = file.Close() }()
		log = file
	} else if file, ok := log.(*os.File); ok && isTerminal(file) {
		env.complain("Paste the output of the failed apply, then press Ctrl-D (on Windows, Ctrl-Z and Enter).\n")
	}

	defer debug.SetMemoryLimit(debug.SetMemoryLimit(explainMemory))
	if asJSON {
		return explain.WriteJSON(env.Stdout, explainer.Findings(log))
	}
	return explain.WriteText(env.Stdout, explainer.Findings(log), env.style(env.Stdout))
}
