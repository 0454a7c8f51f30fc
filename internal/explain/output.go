package explain

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/style"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
)

// WriteText prints findings for a person, as they come.
func WriteText(w io.Writer, findings iter.Seq2[Finding, error], s style.Style) error {
	total, curable := 0, 0
	for f, err := range findings {
		if err != nil {
			return err
		}
		if total++; f.Retry() {
			curable++
		}
		if _, err := io.WriteString(w, f.text(total, s)); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintln(w, summary(total, curable))
	return err
}

func (f Finding) text(number int, s style.Style) string {
	var out strings.Builder
	heading := fmt.Sprintf("Error %d, line %d", number, f.Line)
	if f.Address != "" {
		heading += ": " + f.Address
	}
	fmt.Fprintf(&out, "%s\n  %s\n\n", s.Bold(heading), f.Text)
	switch {
	case f.Retry():
		fmt.Fprintf(&out, "  %s Rule %q keeps trying for up to %s.\n", s.Good("Waiting would help."), f.Rule.Name, ruleconfig.Duration(f.Rule.Budget))
	case f.Rule.Final:
		fmt.Fprintf(&out, "  %s Rule %q says that this error is final.\n", s.Bad("Waiting would not help."), f.Rule.Name)
	case f.Hopeless:
		fmt.Fprintf(&out, "  %s Rule %q matches, but the cause is known.\n", s.Bad("Waiting would not help."), f.Rule.Name)
	case f.Unsafe != "":
		fmt.Fprintf(&out, "  %s Rule %q matches, but %s.\n", s.Bad("exec would not try again."), f.Rule.Name, f.Unsafe)
	default:
		fmt.Fprintf(&out, "  %s Settle fails at once on this error.\n", s.Unsure("No rule says that waiting would help."))
	}
	sentences := []string{f.Rule.Reason, f.Rule.Advice, f.Note}
	if f.Hopeless || f.Unsafe != "" {
		sentences = []string{f.Note}
	}
	for _, sentence := range sentences {
		if sentence != "" {
			fmt.Fprintf(&out, "  %s\n", sentence)
		}
	}
	if f.Suggestion != "" {
		fmt.Fprintf(&out, "\n    %s\n", strings.ReplaceAll(f.Suggestion, "\n", "\n    "))
	}
	return out.String() + "\n"
}

func summary(total, curable int) string {
	switch {
	case total == 0:
		return "No errors found. Terraform writes them to standard error: capture it with 2>&1."
	case total == 1 && curable == 1:
		return "1 error, and waiting would help."
	case total == 1:
		return "1 error, and Settle would not wait on it."
	}
	return fmt.Sprintf("%d errors, and waiting would help with %d.", total, curable)
}

// jsonFinding is a finding as --json prints it. Fields may be added, but not changed.
type jsonFinding struct {
	Line          int     `json:"line"`
	Address       string  `json:"address,omitempty"`
	Error         string  `json:"error"`
	Service       string  `json:"service,omitempty"`
	Operation     string  `json:"operation,omitempty"`
	Code          string  `json:"code,omitempty"`
	Status        int     `json:"status,omitempty"`
	Retry         bool    `json:"retry"`
	Rule          *string `json:"rule"`
	Family        string  `json:"family,omitempty"`
	BudgetSeconds float64 `json:"budget_seconds,omitempty"`
	Reason        string  `json:"reason,omitempty"`
	Advice        string  `json:"advice,omitempty"`
	Unsafe        string  `json:"unsafe,omitempty"`
	Note          string  `json:"note,omitempty"`
	Suggestion    string  `json:"suggestion,omitempty"`
}

func (f Finding) json() jsonFinding {
	out := jsonFinding{
		Line: f.Line, Address: f.Address, Error: f.Text,
		Service: f.Service, Operation: f.Operation, Code: f.Code, Status: f.Status,
		Retry: f.Retry(), Family: string(f.Rule.Family), BudgetSeconds: f.Rule.Budget.Seconds(),
		Reason: f.Rule.Reason, Advice: f.Rule.Advice, Unsafe: f.Unsafe, Note: f.Note, Suggestion: f.Suggestion,
	}
	if f.Rule.Name != "" {
		out.Rule = &f.Rule.Name
	}
	return out
}

// WriteJSON prints findings as an array, one to a line, as they come. If
// reading fails, what was printed is either nothing or a whole array.
func WriteJSON(w io.Writer, findings iter.Seq2[Finding, error]) error {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	before, end := "[\n", "[]\n"
	for f, err := range findings {
		if err != nil {
			if buffer.Len() > 0 {
				_, _ = io.WriteString(w, end) // the failure to read is the one to report
			}
			return err
		}
		buffer.Reset()
		buffer.WriteString(before)
		if err := encoder.Encode(f.json()); err != nil {
			return err
		}
		if _, err := w.Write(bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))); err != nil {
			return err
		}
		before, end = ",\n", "\n]\n"
	}
	_, err := io.WriteString(w, end)
	return err
}
