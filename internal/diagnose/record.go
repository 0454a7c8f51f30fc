package diagnose

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
)

// Record lists the API calls of one try, oldest first, as the provider logged
// them. It is nil if the log is missing or in doubt.
type Record []Call

// Call is an HTTP attempt, or a run of attempts with the same answer.
type Call struct {
	Service, Operation string
	Status             int    // zero if no reply came
	Code               string // of an error
	At                 time.Time
}

func (c Call) succeeded() bool {
	return c.Status >= http.StatusOK && c.Status < http.StatusMultipleChoices
}

// refused reports whether the service answered and changed nothing. Some throttle with a 503.
func (c Call) refused() bool {
	if c.Status >= http.StatusInternalServerError {
		return among(c.Code, "RequestLimitExceeded SlowDown") || strings.Contains(c.Code, "Throttl")
	}
	return c.Status >= http.StatusMultipleChoices && c.Status != http.StatusRequestTimeout
}

func (c Call) reads() bool { return reads(c.Operation) }

func reads(operation string) bool {
	return hasVerb(operation, "Describe Get List Head BatchGet BatchDescribe AdminGet AdminList Filter Lookup Search Query Scan AssumeRole Validate Simulate")
}

// hasVerb reports whether an operation starts with one of the words.
func hasVerb(operation, verbs string) bool {
	return slices.ContainsFunc(strings.Fields(verbs), func(verb string) bool {
		rest, ok := strings.CutPrefix(operation, verb)
		return ok && (rest == "" || rest[0] < 'a')
	})
}

func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func (r Record) operations(wanted func(Call) bool) []string {
	var names []string
	for _, c := range r {
		if wanted(c) && !slices.Contains(names, c.Operation) {
			names = append(names, c.Operation)
		}
	}
	return names
}

// Done names the calls that changed something.
func (r Record) Done() []string {
	return r.operations(func(c Call) bool { return c.succeeded() && !c.reads() })
}

// unsure names the calls that may have changed something.
func (r Record) unsure() []string {
	return r.operations(func(c Call) bool { return !c.succeeded() && !c.refused() && !c.reads() })
}

func (r Record) has(operation string) bool {
	return slices.ContainsFunc(r, func(c Call) bool { return c.Operation == operation })
}

func (r Record) last() (Call, bool) {
	if len(r) == 0 {
		return Call{}, false
	}
	return r[len(r)-1], true
}

// FoundNothing reports whether the service answered the last call with "no such entity".
func (r Record) FoundNothing() bool {
	last, _ := r.last()
	return last.refused() && isMiss(ledger.Words(last.Code))
}

// failingSince returns when the last call first got the answer that it failed with.
func (r Record) failingSince() time.Time {
	last, ok := r.last()
	if !ok || last.succeeded() {
		return time.Time{}
	}
	since := last.At
	for _, c := range slices.Backward(r) {
		switch {
		case c.Operation == last.Operation && c.Code == last.Code:
			since = c.At
		case c.succeeded() && (c.Operation == last.Operation || !c.reads()):
			return since
		}
	}
	return since
}

// EndsIn reports whether r ends with the first calls of a read. A provider ends a
// change with the code that serves a refresh, so other calls came from another step.
func (r Record) EndsIn(read Record) bool {
	sequence := func(r Record) []string {
		names := make([]string, len(r))
		for i, c := range r {
			names[i] = c.Operation
		}
		return slices.Compact(slices.DeleteFunc(names, func(name string) bool { return hasVerb(name, "AssumeRole") }))
	}
	change, again := sequence(r), sequence(read)
	for n := 1; n <= min(len(change), len(again)); n++ {
		if slices.Equal(change[len(change)-n:], again[:n]) {
			return true
		}
	}
	return false
}

// Summary says what was done and what was not, or "" without a record.
func (r Record) Summary() string {
	last, ok := r.last()
	if !ok {
		return ""
	}
	text := fmt.Sprintf("Done: %s.", cmp.Or(strings.Join(r.Done(), ", "), "nothing"))
	if unsure := r.unsure(); len(unsure) > 0 {
		text += fmt.Sprintf(" Perhaps done: %s.", strings.Join(unsure, ", "))
	}
	if last.refused() && !last.reads() && !slices.Contains(r.unsure(), last.Operation) {
		return text + fmt.Sprintf(" Not done: %s, and any step after it.", last.Operation)
	}
	return text + fmt.Sprintf(" Not done: any step after %s.", last.Operation)
}
