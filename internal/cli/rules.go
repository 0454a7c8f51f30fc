package cli

import (
	"context"
	"flag"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/rulelist"
)

// ruleFlags are the flags that choose the rules.
type ruleFlags struct {
	file            string
	enable, disable []string
}

func rulesFlag(flags *flag.FlagSet) *ruleFlags {
	var f ruleFlags
	flags.StringVar(&f.file, "rules", "", "apply the retry block in `FILE` to the built-in rules")
	flags.Func("enable", "switch on the rules or families in `NAMES`, separated by commas; may be repeated", appendNames(&f.enable))
	flags.Func("disable", "switch off the rules or families in `NAMES`, separated by commas; may be repeated", appendNames(&f.disable))
	return &f
}

func appendNames(names *[]string) func(string) error {
	return func(list string) error {
		*names = append(*names, strings.Fields(strings.ReplaceAll(list, ",", " "))...)
		return nil
	}
}

func (f ruleFlags) load() (ruleconfig.Settings, error) {
	settings, err := ruleconfig.Load(f.file)
	if err != nil {
		return settings, err
	}
	if settings, err = settings.Switch(f.enable, f.disable); err != nil {
		return settings, usageError(err.Error())
	}
	return settings, nil
}

func rulesCommand() command {
	return command{
		name: "rules", synopsis: "[--json] [--rules FILE] [--enable NAMES] [--disable NAMES] [FILTER]",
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

func runRules(env Env, filter string, chosen ruleFlags, asJSON bool) error {
	settings, err := chosen.load()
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
