package diagnose

import (
	"strings"
	"unicode"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// PhasesOf guesses when a resource's error arose, for a log that does not say. It
// goes by what the provider says it was doing, and else by the call. A provider
// words the closing read of a create like a refresh, so [retry.Read] may be either.
func (d *Dialect) PhasesOf(text string) retry.Phase {
	const changing = retry.Create | retry.Update
	worded, operation := wordedPhase(text), d.parse(text, "").Operation
	switch {
	case worded == retry.Read, worded == 0 && reads(operation):
		return retry.Read
	case worded == retry.Delete:
		return retry.Delete
	case hasVerb(operation, "Delete Terminate Deregister Detach Disassociate Remove Revoke Release Disable Deprovision"):
		// An update detaches and deletes the parts that it no longer needs.
		return worded | retry.Update | retry.Delete
	case worded == 0 && operation == "":
		return changing | retry.Delete
	case worded == retry.Update && operation == "":
		return retry.Update
	}
	// A create sets things with the calls of an update, and an update creates parts.
	return changing
}

// wordedPhase looks for a verb in the provider's own words, which come before
// the SDK's. Names are in brackets there, and are passed over.
func wordedPhase(text string) retry.Phase {
	lead := text[:min(len(text), 600)]
	if before, _, ok := strings.Cut(lead, "operation error "); ok {
		lead = before
	} else {
		lead, _, _ = strings.Cut(lead, ": ")
	}
	depth := 0
	words := strings.FieldsFunc(strings.Map(func(r rune) rune {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth = max(depth-1, 0)
		case depth == 0:
			return unicode.ToLower(r)
		}
		return ' '
	}, lead), func(r rune) bool { return r == ' ' || r == ':' || r == ',' || r == '\n' })
	for _, word := range words {
		switch word {
		case "creating", "create", "creation", "created", "requesting", "importing", "uploading", "launching":
			return retry.Create
		case "updating", "update", "updated", "modifying", "modify", "modification":
			return retry.Update
		case "deleting", "delete", "deletion", "deleted", "destroying", "destroy", "terminating":
			return retry.Delete
		case "reading", "read", "describing", "listing", "getting", "retrieving", "refreshing", "finding":
			return retry.Read
		}
	}
	return 0
}
