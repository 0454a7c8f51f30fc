package cli

import (
	"context"
	"flag"
	"fmt"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lockfile"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/supervise"
)

func execCommand() command {
	return command{
		name:     "exec",
		synopsis: "[--provider ADDR]... [--rules FILE] [--enable NAMES] [--disable NAMES] [--report FILE] -- terraform apply",
		summary:  "Run Terraform or OpenTofu, and retry an unmodified provider's transient errors",
		details: `
During apply, destroy and test, a change whose errors all match rules is tried
again within the rule's budget. hashicorp/aws is always covered. Other commands
run as they are. Progress goes to standard error, and the exit code is the CLI's.`,
		wraps: true,
		setup: func(flags *flag.FlagSet) action {
			var named []string
			flags.Func("provider", "also cover the provider at `ADDR`, such as hashicorp/google; may be repeated", func(address string) error {
				named = append(named, address)
				return nil
			})
			rules := rulesFlag(flags)
			report := flags.String("report", "", "append a line of JSON to `FILE` for each change that waited")
			return func(_ context.Context, env Env, args []string) error {
				if supervise.RunWatchdog() {
					return nil
				}
				return runExec(relay.Options{Command: args, Report: *report, Messages: env.Stderr, WatchdogArgs: []string{"exec"}}, named, *rules)
			}
		},
	}
}

func runExec(options relay.Options, providers []string, rules ruleFlags) error {
	if len(options.Command) == 0 {
		return usageError("exec needs a command to run, as in: exec -- terraform apply")
	}
	for _, text := range providers {
		address, err := lockfile.ParseAddress(text)
		if err != nil {
			return usageError(fmt.Sprintf("--provider: %v.", err))
		}
		options.Providers = append(options.Providers, address)
	}
	settings, err := rules.load()
	if err != nil {
		return err
	}
	if options.Judge, err = settings.Judge(); err != nil {
		return err
	}
	code, err := relay.Run(options)
	if err == nil && code != 0 {
		return exitCode(code)
	}
	return err
}
