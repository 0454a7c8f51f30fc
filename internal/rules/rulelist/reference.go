package rulelist

import (
	"cmp"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

//go:generate go run ./gen ../../../docs/guides/rules.md

const referenceIntro = `---
page_title: "Rule reference"
description: |-
  Every built-in retry rule: what it matches, and for how long it waits.
---

<!-- Generated from the catalog by "go generate ./internal/rules/rulelist". Do not edit. -->

# Rule reference

An error is retried only if a rule matches it. It must meet every condition that the rule lists, and any one value of a list will do. Message and Except list regular expressions, and letter case never matters. They match whole words, with or without a last "s". An ARN, a path, a hyphenated word and a name in quotes or brackets are one word each, so an object's name decides nothing. The code ` + "`(none)`" + ` stands for text that has lost its code. The first rule that matches applies: ` + "`terraform-provider-settle rules`" + ` lists them in that order.

A final rule makes an error fail at once, although it looks like one that waiting cures. An opt-in rule applies only if you enable it. To tune, disable or add rules, see [Writing a rule](writing-a-rule.md).

| Family | Rules | Of which final | Of which opt-in | Budgets |
| --- | --- | --- | --- | --- |
`

// Reference returns the manual's page on the rules, in Markdown.
func Reference(rules []retry.Rule) string {
	var names []retry.Family
	families := map[retry.Family][]retry.Rule{}
	for _, rule := range rules {
		if families[rule.Family] == nil {
			names = append(names, rule.Family)
		}
		families[rule.Family] = append(families[rule.Family], rule)
	}
	slices.Sort(names)

	var page strings.Builder
	page.WriteString(referenceIntro)
	for _, name := range names {
		page.WriteString(familyRow(name, families[name]))
	}
	for _, name := range names {
		fmt.Fprintf(&page, "\n## Family %s\n", name)
		for _, rule := range families[name] {
			page.WriteString(ruleSection(rule))
		}
	}
	return page.String()
}

func familyRow(name retry.Family, rules []retry.Rule) string {
	final, optIn := 0, 0
	var budgets []string
	for _, rule := range slices.SortedFunc(slices.Values(rules), func(a, b retry.Rule) int { return cmp.Compare(a.Budget, b.Budget) }) {
		if rule.Disabled {
			optIn++
		}
		if rule.Final {
			final++
		} else {
			budgets = append(budgets, ruleconfig.Duration(rule.Budget))
		}
	}
	return fmt.Sprintf("| [%s](#family-%[1]s) | %d | %d | %d | %s |\n", name, len(rules), final, optIn,
		cmp.Or(strings.Join(slices.Compact(budgets), ", "), "none"))
}

var markup = strings.NewReplacer("*", `\*`, "<", `\<`, "[", `\[`)

func ruleSection(rule retry.Rule) string {
	var section strings.Builder
	fmt.Fprintf(&section, "\n### %s\n\n%s\n\n", rule.Name, markup.Replace(rule.Reason))
	for _, f := range facts(rule) {
		if f.label == "Message" || f.label == "Except" {
			f.values = phrases(f.values[0])
		}
		values := make([]string, len(f.values))
		for i, value := range f.values {
			values[i] = code(value)
		}
		fmt.Fprintf(&section, "- %s: %s%s\n", f.label, markup.Replace(f.prose), strings.Join(values, ", "))
	}
	if rule.Source != "" {
		fmt.Fprintf(&section, "- Source: <%s>\n", rule.Source)
	}
	return section.String()
}

// phrases splits a regular expression into its outermost alternatives.
func phrases(expr string) []string {
	var list []string
	start := 0
	for i := range len(expr) {
		if expr[i] != '|' {
			continue
		}
		if _, err := syntax.Parse(expr[start:i], syntax.Perl); err == nil {
			list, start = append(list, expr[start:i]), i+1
		}
	}
	return append(list, expr[start:])
}

func code(text string) string {
	if strings.Contains(text, "`") {
		return "`` " + text + " ``"
	}
	return "`" + text + "`"
}
