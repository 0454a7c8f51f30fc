// Package rulelist presents rules: as a table, as JSON, and as the rule
// reference of the manual.
package rulelist

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/nearest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Filter returns the rule that has the given name, or else those with that
// text in their name, family, services, operations or codes. If there are none,
// the error suggests another filter.
func Filter(rules []retry.Rule, filter string) ([]retry.Rule, error) {
	isFamily := slices.ContainsFunc(rules, func(rule retry.Rule) bool { return string(rule.Family) == filter })
	wanted := squeeze(filter)
	var found []retry.Rule
	var all []string
	for _, rule := range rules {
		if rule.Name == filter && !isFamily {
			return []retry.Rule{rule}, nil
		}
		terms := slices.Concat([]string{rule.Name, string(rule.Family)}, rule.Services, rule.Operations, rule.Codes)
		if slices.ContainsFunc(terms, func(term string) bool { return strings.Contains(squeeze(term), wanted) }) {
			found = append(found, rule)
		}
		all = append(all, terms...)
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no rule matches %q. Did you mean %q?", filter, nearest.Name(filter, all))
	}
	return found, nil
}

// squeeze lets "route53" find "Route 53".
func squeeze(text string) string {
	return strings.ToLower(strings.ReplaceAll(text, " ", ""))
}

// budget says in a word or two what a match leads to.
func budget(rule retry.Rule) string {
	text := ruleconfig.Duration(rule.Budget)
	if rule.Final {
		text = "final"
	}
	if rule.Disabled {
		text += " (off)"
	}
	return text
}

// fact is one thing to say about a rule: either prose, or values to be quoted.
type fact struct {
	label  string
	prose  string
	values []string
}

// facts returns all that is set in a rule, but for its name, family and reason.
func facts(rule retry.Rule) []fact {
	statuses := make([]string, len(rule.Statuses))
	for i, status := range rule.Statuses {
		statuses[i] = strconv.Itoa(status)
	}
	list := []fact{
		{label: "Services", prose: strings.Join(rule.Services, ", ")},
		{label: "Operations", values: rule.Operations},
		{label: "Codes", values: rule.Codes},
		{label: "Statuses", prose: strings.Join(statuses, ", ")},
		{label: "Message", values: []string{rule.Message}},
		{label: "Except", values: []string{rule.Except}},
		{label: "Phases", prose: rule.Phases.String()},
		{label: "Applies", prose: applies(rule)},
		{label: "Budget", prose: waiting(rule)},
		{label: "Advice", prose: rule.Advice},
	}
	return slices.DeleteFunc(list, func(f fact) bool { return f.prose == "" && (len(f.values) == 0 || f.values[0] == "") })
}

func applies(rule retry.Rule) string {
	var limits []string
	if rule.Disabled {
		limits = append(limits, "only if it is enabled")
	}
	if rule.Hold {
		limits = append(limits, "to a call that the provider holds back, not to an error")
	}
	if rule.AfterWrite {
		limits = append(limits, "only after the operation has changed something")
	}
	if rule.Recently != 0 {
		limits = append(limits, "only under exec and explain, to what the run has just "+strings.Join(ruleconfig.RecentNames(rule.Recently), " or "))
	}
	if rule.NeedsOperation {
		limits = append(limits, "only to an error that names its operation")
	}
	if rule.Rebuild {
		limits = append(limits, "only where the request is built anew for each try")
	}
	return strings.Join(limits, "; ")
}

func waiting(rule retry.Rule) string {
	if rule.Final {
		return "none, as the error is final"
	}
	pace := rule.Pace.WithDefaults()
	pauses := ruleconfig.Duration(pace.Min)
	if pace.Max != pace.Min {
		pauses += " to " + ruleconfig.Duration(pace.Max)
	}
	return ruleconfig.Duration(rule.Budget) + ", with pauses of " + pauses
}
