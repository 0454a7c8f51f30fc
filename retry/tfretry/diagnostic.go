package tfretry

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Diagnostic returns an error diagnostic that carries err, or nil if err is
// nil; [diag.Diagnostics.Append] skips nil. The summary says what was being
// done, as in "Creating user". If err wraps a [*retry.Error] with a known
// cause, the cause becomes the summary and the given one opens the detail.
//
// The result has an Unwrap method that returns err. The wrapper looks for that
// method on any diagnostic, so a type of your own can carry an error too.
func Diagnostic(summary string, err error) diag.Diagnostic {
	return AttributeDiagnostic(path.Empty(), summary, err)
}

// AttributeDiagnostic is [Diagnostic] for an error that belongs to an
// attribute. Use it instead of [diag.WithPath], which hides the error.
//
// Terraform prints the attribute's source line, so the wrapper drops the path
// if the attribute is sensitive or write-only.
func AttributeDiagnostic(at path.Path, summary string, err error) diag.Diagnostic {
	if err == nil {
		return nil
	}
	r := report{summary: summary, detail: err.Error(), err: err, at: at}
	if final, ok := errors.AsType[*retry.Error](err); ok {
		r.explainStop(final)
	} else if failure, ok := errors.AsType[*retry.Failure](err); ok {
		r.detail += reference(r.detail, *failure)
	}
	return r.diagnostic()
}

// report is an error diagnostic that may carry a Go error.
type report struct {
	summary, detail string
	err             error
	at              path.Path
}

// placedReport is a report on an attribute. The framework tells the two apart
// by the Path method.
type placedReport struct{ report }

func (r placedReport) Path() path.Path { return r.at }

func (report) Severity() diag.Severity { return diag.SeverityError }
func (r report) Summary() string       { return r.summary }
func (r report) Detail() string        { return r.detail }
func (r report) Unwrap() error         { return r.err }

func (r report) Equal(other diag.Diagnostic) bool {
	if other == nil || other.Severity() != diag.SeverityError {
		return false
	}
	o := reportOf(other)
	return r.summary == o.summary && r.detail == o.detail && r.at.Equal(o.at)
}

func (r report) diagnostic() diag.Diagnostic {
	if len(r.at.Steps()) > 0 {
		return placedReport{r}
	}
	return r
}

// reportOf returns a copy of any error diagnostic, to amend.
func reportOf(d diag.Diagnostic) report {
	r := report{summary: d.Summary(), detail: d.Detail(), err: carried(d), at: path.Empty()}
	if placed, ok := d.(diag.DiagnosticWithPath); ok {
		r.at = placed.Path()
	}
	return r
}

func carried(d diag.Diagnostic) error {
	if carrier, ok := d.(interface{ Unwrap() error }); ok {
		return carrier.Unwrap()
	}
	return nil
}

func textOf(d diag.Diagnostic) string { return joined(": ", d.Summary(), d.Detail()) }

// explainStop rewrites the report of an error that ended a wait: the cause, then the
// service's words, then why the tries ended, then what to change.
func (r *report) explainStop(final *retry.Error) {
	var last string
	if final.Err != nil {
		last = final.Err.Error()
	}
	// Callers' context surrounds the final error's own text.
	before, after, found := strings.Cut(r.detail, final.Error())
	if !found {
		before += ": "
	}
	last = before + last

	cause := final.Summary()
	if short := headline(cause); short != "" {
		last, r.summary = joined(": ", r.summary, last), short
		if short == strings.TrimSuffix(cause, ".") {
			cause = ""
		}
	}
	r.summary = cmp.Or(r.summary, "The operation did not finish")
	last += reference(last, final.Failure)
	r.detail = paragraphs(last, joined(" ", cause, final.Account()), final.Advice, strings.TrimLeft(after, " \n,;:"))
}

// reference returns what the service's support would ask for and text lacks.
func reference(text string, f retry.Failure) string {
	var missing []string
	if !strings.Contains(text, f.Operation) {
		missing = append(missing, "operation "+joined(" ", f.Service, f.Operation))
	}
	if !strings.Contains(text, f.RequestID) {
		missing = append(missing, "request id "+f.RequestID)
	}
	if len(missing) == 0 {
		return ""
	}
	return " (" + strings.Join(missing, ", ") + ")"
}

// maxHeadline leaves room for a sentence that names an ARN.
const maxHeadline = 160

// headline returns the first sentence of a cause, cut at a word if it is long.
func headline(cause string) string {
	cause, _, _ = strings.Cut(cause, "\n")
	cause, _, _ = strings.Cut(cause, ". ")
	cause = strings.TrimRight(cause, ".: ")
	if len(cause) <= maxHeadline {
		return cause
	}
	cause = strings.ToValidUTF8(cause[:maxHeadline], "")
	if end := strings.LastIndexByte(cause, ' '); end > 0 {
		cause = cause[:end]
	}
	return strings.TrimRight(cause, ",;:") + "..."
}

func paragraphs(parts ...string) string { return joined("\n\n", parts...) }

// joined is [strings.Join] without the empty parts.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
