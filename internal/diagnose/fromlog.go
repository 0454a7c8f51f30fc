package diagnose

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// unnamedRead stands in a suggested record for a read that the text does not name.
const unnamedRead = "Get"

// suggestedRecord returns the record and the state that an error's text suggests.
func suggestedRecord(t *Try, f *fault) (record Record, hasState bool) {
	words := providersWords(f.text)
	reading, waiting := leadingRead().MatchString(words), f.waitedForStatus()
	failed := Call{Operation: cmp.Or(f.Failure.Operation, "the call"), Status: cmp.Or(f.Failure.Status, http.StatusBadRequest), Code: f.Failure.Code}
	switch {
	case f.Failure.Operation == "" && (reading || waiting || t.Phase == retry.Read):
		failed.Operation = unnamedRead
	case f.Failure.Outcome == retry.Unknown && f.Failure.Status < http.StatusInternalServerError:
		failed.Status = 0
	}
	creating := t.Phase == retry.Create
	later := creating && !leadingMaker().MatchString(words) && f.Failure.Operation != "" && !makes(f.Failure.Operation, t.Type)
	if t.Phase == retry.Read || !waiting && (!reading || t.Phase == retry.Delete) && !later {
		return Record{failed}, false
	}
	if strings.HasPrefix(t.Type, "settle_") && !reading {
		return Record{failed}, false // this provider repeats single calls, whatever came before
	}
	return Record{{Operation: "an earlier call", Status: http.StatusOK}, failed}, creating
}

var bracketed = lazy(`\(([^()\s]+)\)`)

// namesIn returns the names that a provider puts in brackets before its first
// colon. They are all that a log has of the resource's values.
func namesIn(text string) (fields ledger.Fields) {
	lead, _, _ := strings.Cut(text, ": ")
	for _, m := range bracketed().FindAllStringSubmatch(lead, 8) {
		fields = append(fields, ledger.Field{Path: "id", Text: m[1]})
	}
	return fields
}

// Vanished reports whether an error is the CLI's own about a create or an update
// that the provider called a success while it returned no object.
func Vanished(text string) bool {
	return strings.Contains(strings.Join(strings.Fields(text), " "), "was present, but now absent")
}
