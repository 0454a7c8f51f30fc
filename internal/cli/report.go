package cli

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/report"
)

func reportCommand() command {
	return command{
		name: "report", synopsis: "[--json] [FILE]...",
		summary: "Sum up the waits in the files that exec --report wrote",
		details: `
It lists each race with how often it occurred and how long it lasted against its
budget, and the waits that look like a missing depends_on. It reads standard
input if FILE is - or left out.`,
		setup: func(flags *flag.FlagSet) action {
			asJSON := flags.Bool("json", false, "print an array with one object for each race")
			return func(_ context.Context, env Env, names []string) error { return runReport(env, names, *asJSON) }
		},
	}
}

func runReport(env Env, names []string, asJSON bool) error {
	if len(names) == 0 {
		if file, ok := env.Stdin.(*os.File); ok && isTerminal(file) {
			return usageError("report needs a file that exec --report wrote.")
		}
		names = []string{"-"}
	}
	var sum report.Sum
	for _, name := range names {
		if err := readReport(env, name, &sum); err != nil {
			return err
		}
	}
	if asJSON {
		return sum.WriteJSON(env.Stdout)
	}
	return sum.WriteText(env.Stdout)
}

func readReport(env Env, name string, sum *report.Sum) error {
	if name == "-" {
		return sum.Read("standard input", env.Stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return fmt.Errorf("reading the report: %w", err)
	}
	defer func() { _ = file.Close() }()
	return sum.Read(name, file)
}
