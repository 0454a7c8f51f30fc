package settletest

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

type diagnostic interface {
	tfprotov5.Diagnostic | tfprotov6.Diagnostic
}

// inspect returns a diagnostic's summary and detail with a blank line between
// them, and where its detail is kept.
func inspect[D diagnostic](d *D) (text string, detail *string, isError bool) {
	if d == nil {
		return "", nil, false
	}
	switch d := any(d).(type) {
	case *tfprotov5.Diagnostic:
		text, detail, isError = d.Summary, &d.Detail, d.Severity == tfprotov5.DiagnosticSeverityError
	case *tfprotov6.Diagnostic:
		text, detail, isError = d.Summary, &d.Detail, d.Severity == tfprotov6.DiagnosticSeverityError
	}
	return strings.TrimSpace(text + "\n\n" + *detail), detail, isError
}

func errorsIn[D diagnostic](diagnostics []*D) (texts []string) {
	for _, d := range diagnostics {
		if text, _, isError := inspect(d); isError {
			texts = append(texts, text)
		}
	}
	return texts
}

// withWarnings adds the warnings of an earlier try that the next did not repeat.
func withWarnings[D diagnostic](next, earlier []*D) []*D {
	all := slices.Clone(next)
	for _, d := range earlier {
		text, _, isError := inspect(d)
		if !isError && !slices.ContainsFunc(next, func(other *D) bool {
			otherText, _, _ := inspect(other)
			return otherText == text
		}) {
			all = append(all, d)
		}
	}
	return all
}

// withNote adds a paragraph to a copy of the first error, as the provider may use the original again.
func withNote[D diagnostic](diagnostics []*D, note string) []*D {
	for i, d := range diagnostics {
		if _, _, isError := inspect(d); isError {
			noted := *d
			_, detail, _ := inspect(&noted)
			*detail = strings.TrimLeft(*detail+"\n\n"+note, "\n")
			return slices.Replace(slices.Clone(diagnostics), i, i+1, &noted)
		}
	}
	return diagnostics
}
