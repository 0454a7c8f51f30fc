package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/redact"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/style"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
)

// WriteJSON writes an array with an object for each race.
func (s *Sum) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(s.Races())
}

// WriteText writes a table of the races, and what to do about them.
func (s *Sum) WriteText(w io.Writer) error {
	races := s.Races()
	if len(races) == 0 {
		_, err := io.WriteString(w, "Nothing waited.\n")
		return err
	}
	var out, spent, unordered strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "WAITS\tRUNS\tFAILED\tMEDIAN\tLONGEST\tBUDGET\tRULE\tCHANGE")
	for _, r := range races {
		longest := duration(r.LongestSeconds)
		if r.BudgetSeconds > 0 {
			longest += fmt.Sprintf(" (%.0f%%)", 100*r.LongestSeconds/r.BudgetSeconds)
		}
		change := shown(strings.TrimSpace(r.Phase + " " + r.ResourceType))
		fmt.Fprintf(table, "%d\t%d/%d\t%d\t%s\t%s\t%s\t%s\t%s\n",
			r.Waits, r.Runs, len(s.runs), r.Failed, duration(r.MedianSeconds), longest, duration(r.BudgetSeconds), shown(r.Rule), change)
		if r.OutOfBudget > 0 {
			fmt.Fprintf(&spent, "- %s, %s: %d of %d\n", shown(r.Rule), change, r.OutOfBudget, r.Waits)
		}
		for _, d := range r.MissingDependencies {
			fmt.Fprintf(&unordered, "- %s began before %s: %d of %d, in %s\n", shown(d.Object), shown(d.BeganBefore), d.Waits, r.Waits, shown(d.Directory))
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if spent.Len() > 0 {
		out.WriteString("\nWaits that ran out of budget:\n" + spent.String())
	}
	if unordered.Len() > 0 {
		out.WriteString("\nWaits that look like a missing depends_on:\n" + unordered.String())
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func shown(text string) string { return style.Plain(redact.Text(text)) }

func duration(seconds float64) string {
	unit := time.Second
	if seconds < 10 {
		unit = 100 * time.Millisecond
	}
	return ruleconfig.Duration(time.Duration(seconds * float64(time.Second)).Round(unit))
}
