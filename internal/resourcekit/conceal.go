package resourcekit

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/aws/smithy-go"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Quote marks the service's own words, in an error that does not wrap the failure which they came with.
// [Definition.Secrets] are then hidden in them too.
type Quote string

func (q Quote) Error() string { return string(q) }

// concealedFailure is failure without the secrets that the values hold. A service that refuses a value may
// quote it, and Terraform prints and logs a diagnostic as it is. Only the finished text is changed, because
// rules must see the service's message whole.
func (r *managed[T]) concealedFailure(verb string, state shape.Value, err error, values ...shape.Value) diag.Diagnostic {
	var certain, likely []string
	for _, v := range values {
		certain = append(certain, sensitiveValues(r.fields.Object, v)...)
		if r.def.Secrets != nil {
			likely = append(likely, r.def.Secrets(&r.fields.Decode(v).object)...)
		}
	}
	d, inQuotes, anywhere := r.failure(verb, state, err), redactor(likely), redactor(certain)
	detail := d.Detail()
	for _, words := range longestFirst(quotes(err)) {
		detail = strings.ReplaceAll(detail, words, inQuotes.Replace(words))
	}
	if detail = anywhere.Replace(detail); detail == d.Detail() {
		return d
	}
	// The wrapper reads the error to find the argument at fault, and prints none of it.
	concealed := reworded{diag.NewErrorDiagnostic(anywhere.Replace(d.Summary()), detail), err}
	if placed, ok := d.(diag.DiagnosticWithPath); ok {
		return placedReworded{concealed, placed.Path()}
	}
	return concealed
}

// reworded is a diagnostic whose text is not that of its error.
type reworded struct {
	diag.Diagnostic
	err error
}

func (d reworded) Unwrap() error { return d.err }

// placedReworded stands in for diag.WithPath, which would hide Unwrap.
type placedReworded struct {
	reworded
	at path.Path
}

func (d placedReworded) Path() path.Path { return d.at }

// quotes returns what services said in err, or in any error that it wraps.
func quotes(err error) []string {
	var found []string
	switch e := err.(type) { //nolint:errorlint // it visits each error of the tree
	case Quote:
		found = append(found, string(e))
	case smithy.APIError:
		found = append(found, e.ErrorMessage())
	case *retry.Failure:
		found = append(found, e.Message)
	}
	switch e := err.(type) { //nolint:errorlint // as above
	case interface{ Unwrap() error }:
		found = append(found, quotes(e.Unwrap())...)
	case interface{ Unwrap() []error }:
		for _, inner := range e.Unwrap() {
			found = append(found, quotes(inner)...)
		}
	}
	return found
}

func redactor(secrets []string) *strings.Replacer {
	var pairs []string
	for _, secret := range longestFirst(secrets) {
		pairs = append(pairs, secret, "[redacted]")
	}
	return strings.NewReplacer(pairs...)
}

// longestFirst keeps a text from being half replaced by another that it contains. It drops empty ones.
func longestFirst(texts []string) []string {
	texts = slices.DeleteFunc(texts, func(s string) bool { return s == "" })
	slices.SortFunc(texts, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return texts
}

// sensitiveValues returns the forms in which a service might quote the Sensitive fields.
func sensitiveValues(object *shape.Object, v shape.Value) []string {
	// Anything shorter is more likely a word of the message than a part of a secret.
	const shortest = 8
	var found []string
	for _, s := range object.Fields {
		value := v.Get(s.Name)
		if s.Object != nil {
			for _, block := range value.Elems() {
				found = append(found, sensitiveValues(s.Object, block)...)
			}
		} else if secret := value.Text(); s.Sensitive {
			found = append(append(found, secret, base64.StdEncoding.EncodeToString([]byte(secret))), strings.Fields(secret)...)
		}
	}
	return slices.DeleteFunc(found, func(form string) bool { return len(form) < shortest })
}
