package diagnose

import (
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Dialect is what is known of one provider.
type Dialect struct {
	// Provider is the provider's address without a host. It is "" for [Generic].
	Provider string

	// Logs is set if the provider logs its calls, so that there is a [Record].
	Logs bool

	// prefixes start the names of its resource types, and telltale finds its
	// errors in a log that gives no address.
	prefixes []string
	telltale func(text string) bool

	// rules returns the built-in rules that apply beside those about the run.
	rules func() []retry.Rule

	// split returns the errors in a response's diagnostics, and parse describes one.
	split func(diagnostics []string) []string
	parse func(text, resourceType string) retry.Failure

	// decide says what may be done about an error that waiting cures.
	decide func(*Try, *fault) Decision

	// recent, if set, corrects what the ledger found for a message.
	recent func(view ledger.View, message string, found *recent)

	// neverWaits is set if the provider does not retry by itself.
	neverWaits bool
}

// Dialects lists the providers that exec covers without being asked.
func Dialects() []*Dialect { return []*Dialect{AWS, awscc, kubernetes, helm} }

// ForProvider returns the dialect of the provider with a source address.
func ForProvider(address string) *Dialect {
	for _, d := range Dialects() {
		if address == d.Provider || strings.HasSuffix(address, "/"+d.Provider) {
			return d
		}
	}
	return Generic
}

// ForError returns the dialect of an error in a log. The type may be "".
func ForError(resourceType, text string) *Dialect {
	for _, d := range Dialects() {
		if slices.ContainsFunc(d.prefixes, func(prefix string) bool { return strings.HasPrefix(resourceType, prefix) }) {
			return d
		}
	}
	if resourceType != "" {
		return Generic
	}
	for _, d := range []*Dialect{awscc, helm, kubernetes, Generic} {
		if d.telltale(text) {
			return d
		}
	}
	return AWS
}

// IsError reports whether a diagnostic is an error of its own, and not a heading for another.
func (d *Dialect) IsError(text string) bool { return len(d.split([]string{text})) > 0 }
