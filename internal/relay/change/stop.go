package change

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/style"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/progress"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// The words in the report for stops that only a read or a plan can show.
const (
	stopReplacement = "replacement"
	stopWiderPlan   = "wider-plan"
	stopGone        = "gone"
	stopError       = "error"
)

// haltError is a reason to stop that lies in the change and not in a rule.
type haltError struct {
	stop, why string
	detail    string // the provider's words, which only the CLI may print
}

func (h *haltError) Error() string { return h.why }

func halt(stop, why string) error { return retry.Permanent(&haltError{stop: stop, why: why}) }

func broken(err error) error {
	return retry.Permanent(&haltError{stop: stopError, why: "it cannot be tried again", detail: err.Error()})
}

// explain says why the tries ended: for the log, and in a note for the CLI's error.
func (t *task) explain(err error) (progress.Ending, string) {
	ending := progress.Ending{Attempts: t.attempts, Stop: retry.StopCanceled.String(), Why: "the run was interrupted", BeganBefore: t.try.BeganBefore(t.verdict)}
	rule := t.wait.Rule()
	var more []string
	halted, isHalt := errors.AsType[*haltError](err)
	ended, isEnded := errors.AsType[*retry.Error](err)
	switch {
	case isHalt:
		ending.Stop, ending.Why, more = halted.stop, halted.why, []string{halted.detail}
	case errors.Is(err, context.DeadlineExceeded):
		ending.Stop, ending.Why = retry.StopDeadline.String(), "the resource's "+t.try.Phase.String()+" timeout passed"
	case isEnded && ended.Stop == retry.StopEvidence:
		ending.Stop, ending.Why, more = ended.Stop.String(), "more waiting cannot help", []string{ended.Cause, ended.Advice}
	case isEnded && ended.Stop == retry.StopBudget:
		ending.Stop, ending.Why = ended.Stop.String(), fmt.Sprintf("the budget of %s ran out", rule.Budget)
		more = []string{rule.Reason, rule.Advice}
	}
	if t.try.Phase != retry.Read {
		more = append(more, t.try.Record.Summary())
	}
	if t.unsure {
		more = append(more, "An earlier try may have taken effect, so the object may exist or may have changed.")
	}
	note := fmt.Sprintf("Settle stopped after attempt %d, %s into the %s, under rule %q: %s. %s",
		t.attempts, time.Since(t.try.Began).Round(100*time.Millisecond), t.try.Phase, rule.Name, ending.Why, strings.Join(more, " "))
	if !t.verdict.Curable() {
		note += " The first try failed with: " + t.first
	}
	note = style.Plain(strings.Join(strings.Fields(note), " "))
	if ending.Stop == retry.StopBudget.String() {
		note = strings.TrimSpace(note + " " + progress.WaitLonger(rule))
	}
	return ending, note
}
