package wire

import (
	"slices"
	"strings"
)

// Diagnostic is an error or a warning from a provider.
type Diagnostic struct{ fields Message }

// NewError returns an error diagnostic.
func NewError(summary, detail string) Diagnostic {
	return Diagnostic{Message{}.WithUint(diagnosticSeverity, severityError).With(diagnosticSummary, []byte(summary)).With(diagnosticDetail, []byte(detail))}
}

// IsError tells an error from a warning.
func (d Diagnostic) IsError() bool { return d.fields.Uint(diagnosticSeverity) == severityError }

// Summary returns the diagnostic's heading.
func (d Diagnostic) Summary() string { return string(d.fields.Bytes(diagnosticSummary)) }

// Detail returns the text below the heading.
func (d Diagnostic) Detail() string { return string(d.fields.Bytes(diagnosticDetail)) }

// WithNote returns d with a paragraph added to its detail.
func (d Diagnostic) WithNote(note string) Diagnostic {
	detail := strings.TrimLeft(d.Detail()+"\n\n"+note, "\n")
	return Diagnostic{d.fields.With(diagnosticDetail, []byte(strings.ToValidUTF8(detail, "?")))}
}

// Equal reports whether two diagnostics say the same about the same attribute.
func (d Diagnostic) Equal(other Diagnostic) bool {
	return slices.Equal(d.fields.Encode(), other.fields.Encode())
}

// Diagnostics is what a response says beside its result.
type Diagnostics []Diagnostic

// Failed reports whether there is an error among ds.
func (ds Diagnostics) Failed() bool { return slices.ContainsFunc(ds, Diagnostic.IsError) }

// Errors returns each error's summary and detail, with a blank line between them.
func (ds Diagnostics) Errors() []string {
	var texts []string
	for _, d := range ds {
		if d.IsError() {
			texts = append(texts, strings.TrimSpace(d.Summary()+"\n\n"+d.Detail()))
		}
	}
	return texts
}

// Annotate adds a paragraph to the first error.
func (ds Diagnostics) Annotate(note string) {
	if i := slices.IndexFunc(ds, Diagnostic.IsError); i >= 0 {
		ds[i] = ds[i].WithNote(note)
	}
}

func parseDiagnostics(entries [][]byte) (Diagnostics, error) {
	var ds Diagnostics
	for _, entry := range entries {
		fields, err := Parse(entry)
		if err != nil {
			return nil, err
		}
		ds = append(ds, Diagnostic{fields})
	}
	return ds, nil
}

func (ds Diagnostics) encode() [][]byte {
	entries := make([][]byte, len(ds))
	for i, d := range ds {
		entries[i] = d.fields.Encode()
	}
	return entries
}
