package cli

import (
	"context"
	"flag"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/rulelist"
)

func rulesFlag(flags *flag.FlagSet) *string {
	return flags.String("rules", "", "apply the retry block in `FILE` to the built-in rules")
}

func rulesCommand() command {
	return command{
		name: "rules", synopsis: "[--json] [--rules FILE] [FILTER]",
		summary: "List the retry rules",
		details: `
Rules are listed in the order in which they are tried. FILTER keeps those with
that text in their name, family, services, operations or codes, in any letter
case. A rule's full name shows all of that rule.`,
		setup: func(flags *flag.FlagSet) action {
			asJSON := flags.Bool("json", false, "print an array with one object for each rule")
			rules := rulesFlag(flags)
			return func(_ context.Context, env Env, args []string) error {
				filter, err := optional(args)
				if err != nil {
					return err
				}
				return runRules(env, filter, *rules, *asJSON)
			}
		},
	}
}

func runRules(env Env, filter, file string, asJSON bool) error {
	settings, err := ruleconfig.Load(file)
	if err != nil {
		return err
	}
	rules, err := rulelist.Filter(settings.Rules, filter)
	switch {
	case asJSON: // for a script, no match is an answer
		return rulelist.WriteJSON(env.Stdout, rules)
	case err != nil:
		return err
	case len(rules) == 1:
		return rulelist.WriteRule(env.Stdout, rules[0])
	}
	return rulelist.WriteTable(env.Stdout, rules)
}
