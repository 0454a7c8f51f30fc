package rulelist

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// WriteTable prints a line for each rule.
func WriteTable(w io.Writer, rules []retry.Rule) error {
	var rows strings.Builder
	rows.WriteString("RULE\tFAMILY\tBUDGET\tREASON\n")
	for _, rule := range rules {
		fmt.Fprintf(&rows, "%s\t%s\t%s\t%s\n", rule.Name, rule.Family, budget(rule), strings.Join(strings.Fields(rule.Reason), " "))
	}
	return writeColumns(w, rows.String())
}

// WriteRule prints all of one rule.
func WriteRule(w io.Writer, rule retry.Rule) error {
	var rows strings.Builder
	fmt.Fprintf(&rows, "Rule\t%s\nFamily\t%s\nReason\t%s\n", rule.Name, rule.Family, rule.Reason)
	for _, f := range facts(rule) {
		fmt.Fprintf(&rows, "%s\t%s%s\n", f.label, f.prose, strings.Join(f.values, ", "))
	}
	if rule.Source != "" {
		fmt.Fprintf(&rows, "Source\t%s\n", rule.Source)
	}
	return writeColumns(w, rows.String())
}

func writeColumns(w io.Writer, rows string) error {
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(columns, rows); err != nil {
		return err
	}
	return columns.Flush()
}

// jsonRule is a rule as --json prints it. Fields may be added, but not changed.
type jsonRule struct {
	Name           string   `json:"name"`
	Family         string   `json:"family"`
	Enabled        bool     `json:"enabled"`
	Final          bool     `json:"final"`
	Services       []string `json:"services,omitempty"`
	Operations     []string `json:"operations,omitempty"`
	Codes          []string `json:"codes,omitempty"`
	Statuses       []int    `json:"statuses,omitempty"`
	Message        string   `json:"message,omitempty"`
	Except         string   `json:"except,omitempty"`
	WholeWords     bool     `json:"whole_words,omitempty"`
	NeedsOperation bool     `json:"needs_operation,omitempty"`
	Phases         []string `json:"phases"`
	AfterWrite     bool     `json:"after_write,omitempty"`
	Recently       []string `json:"recently,omitempty"`
	Rebuild        bool     `json:"rebuild,omitempty"`
	Hold           bool     `json:"hold,omitempty"`
	BudgetSeconds  float64  `json:"budget_seconds,omitempty"`
	MinWaitSeconds float64  `json:"min_wait_seconds,omitempty"`
	MaxWaitSeconds float64  `json:"max_wait_seconds,omitempty"`
	Reason         string   `json:"reason"`
	Advice         string   `json:"advice,omitempty"`
	Source         string   `json:"source,omitempty"`
}

// WriteJSON prints an array with an object for each rule.
func WriteJSON(w io.Writer, rules []retry.Rule) error {
	list := make([]jsonRule, len(rules))
	for i, rule := range rules {
		list[i] = jsonRule{
			Name: rule.Name, Family: string(rule.Family), Enabled: !rule.Disabled, Final: rule.Final,
			Services: rule.Services, Operations: rule.Operations, Codes: rule.Codes, Statuses: rule.Statuses,
			Message: rule.Message, Except: rule.Except, Phases: ruleconfig.PhaseNames(rule.Phases),
			AfterWrite: rule.AfterWrite, Recently: ruleconfig.RecentNames(rule.Recently), Rebuild: rule.Rebuild, Hold: rule.Hold,
			WholeWords: rule.WholeWords, NeedsOperation: rule.NeedsOperation,
			Reason: rule.Reason, Advice: rule.Advice, Source: rule.Source,
		}
		if pace := rule.Pace.WithDefaults(); !rule.Final {
			list[i].BudgetSeconds, list[i].MinWaitSeconds, list[i].MaxWaitSeconds = rule.Budget.Seconds(), pace.Min.Seconds(), pace.Max.Seconds()
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(list)
}
