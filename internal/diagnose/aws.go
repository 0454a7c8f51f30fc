package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// AWS is the dialect of hashicorp/aws. In a log it also reads this provider's own errors.
var AWS = &Dialect{
	Provider: "hashicorp/aws", Logs: true, prefixes: []string{"aws_", "settle_"},
	rules: awsretry.Rules, split: splitCalls, parse: parseAWS, decide: decideByRecord,
}

func parseAWS(text, resourceType string) retry.Failure {
	if resourceType == "" {
		return awsretry.Parse(text)
	}
	// The CLI prints such a line, and the parser infers the service from it.
	return awsretry.Parse(text + "\n\n  with " + resourceType + ".name,\n")
}

func decideByRecord(t *Try, f *fault) Decision {
	record, failed := t.Record, f.Failure.Operation
	if len(record) == 0 || failed != "" && !record.has(failed) {
		return decideByText(t, f) // calls are missing from the log
	}
	if unsure := record.unsure(); len(unsure) > 0 {
		return unknownOutcome(t, unsure[0])
	}
	done := record.Done()
	switch {
	case len(done) == 0 && t.Finishing:
		return Decision{Action: Finish}
	case len(done) == 0 && !t.HasState:
		return Decision{Action: Resend}
	case len(done) == 0:
		return stop(StopIncomplete, "the create has taken over an object that was there before")
	case t.Phase == retry.Read:
		return stop(StopIncomplete, fmt.Sprintf("reading again would repeat %s", done[0]))
	case t.Phase == retry.Create && !t.HasState:
		return stop(StopIncomplete, fmt.Sprintf("the create returned no state after %s succeeded, so the object may exist", done[0]))
	}

	last, _ := record.last()
	failed = cmp.Or(failed, last.Operation)
	part := decidePart(t, f, failed)
	if f.fromClosingRead() && t.Phase != retry.Delete && !adopts(t) && last.reads() && failed == last.Operation {
		part.Action, part.Otherwise = Reread, part.Action
	}
	return part
}

// adopts reports whether a create takes over an object that AWS made. It reads the
// object between steps as a refresh would, and then strips rules that no plan shows.
func adopts(t *Try) bool {
	return t.Phase == retry.Create && strings.HasPrefix(t.Type, "aws_default_")
}

// fromClosingRead reports whether the error is worded as those of a resource's Read are.
func (f *fault) fromClosingRead() bool {
	return leadingRead().MatchString(providersWords(f.text)) && !f.waitedForStatus()
}

// decidePart decides about a try that had changed something when a call failed.
func decidePart(t *Try, f *fault, failed string) Decision {
	last, _ := t.Record.last()
	review, owed := reviewOf(t), failed
	if reads(failed) {
		owed = ""
	}
	switch {
	case failed == last.Operation && slices.Contains(review.finishable(t.Phase), failed):
		return Decision{Action: Finish, Owed: owed}
	case f.waitedForStatus() && (owed == "" || f.Failure.Outcome != retry.Refused):
		return statusWait()
	case t.Phase == retry.Update && !slices.ContainsFunc(t.Record.Done(), func(done string) bool { return !slices.Contains(review.Repeatable, done) }):
		return Decision{Action: Resend, Owed: owed}
	case t.Phase == retry.Delete && owed != "" && !slices.ContainsFunc(t.Record.Done(), isNoRemoval):
		return Decision{Action: Resend, MustVanish: true}
	}
	return stop(StopIncomplete, "a part of the change was done, and nothing proves that the rest can be done without skipping or repeating a step")
}

// isNoRemoval finds the calls of a delete that must not be repeated, such as one that takes a last snapshot.
func isNoRemoval(operation string) bool {
	return !hasVerb(operation, "Delete Detach Disassociate Deregister Remove Revoke Disable Stop Update Modify")
}
