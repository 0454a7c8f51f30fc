package diagnose

import (
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// awscc is the dialect of hashicorp/awscc. It hands each change to Cloud Control
// in one call, and polls until a handler has succeeded or failed.
var awscc = &Dialect{
	Provider: "hashicorp/awscc", Logs: true, prefixes: []string{"awscc_"},
	telltale: func(text string) bool { return strings.Contains(text, "Cloud Control API service") },
	rules:    awsretry.Rules, split: splitCalls, parse: parseAWS, decide: decideCloudControl,
}

// A handler that fails with one of these codes may have lost the reply to its own create.
var handlerUnsure = lazy(`ErrorCode: (?:NotStabilized|InternalFailure|ServiceInternalError|ServiceTimeout|NetworkFailure)|Status Code: 5\d\d`)

// decideCloudControl goes by the record, but for a request that its handler failed.
// Cloud Control rolls nothing back. It reports no identifier if the handler made
// nothing, and a fixed name keeps a second create from making a second object.
func decideCloudControl(t *Try, f *fault) Decision {
	text := strings.Join(strings.Fields(f.text), " ")
	if !strings.Contains(text, "waiter state transitioned to FAILED") || !t.FromLog && len(t.Record.unsure()) > 0 {
		return decideByRecord(t, f)
	}
	named := slices.ContainsFunc(t.Fields, func(field ledger.Field) bool {
		kind, isName := strings.CutSuffix("_"+field.Path, "_name")
		return isName && field.Text != "" && strings.HasSuffix(t.Type, kind)
	})
	switch {
	case t.Phase == retry.Delete:
		return Decision{Action: Resend, MustVanish: true}
	case handlerUnsure().MatchString(text):
		return unknownOutcome(t, "a call of Cloud Control's handler")
	case t.Phase&retry.Create != 0 && (t.FromLog || !t.HasState && named):
		return Decision{Action: Resend}
	}
	return stop(StopIncomplete, "Cloud Control failed after it had begun, and does not undo what it did, so the object may exist or may have changed")
}
