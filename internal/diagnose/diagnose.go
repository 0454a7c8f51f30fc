// Package diagnose turns a provider's errors into a verdict: which rule applies,
// how far the failed try had got, and what may safely be done about it. It is the
// one place that knows how providers word things, and exec and explain both ask it.
//
// A [Dialect] holds what is known of one provider. The verdict follows this table:
//
//	the failed try had done               action
//	nothing                               [Resend]
//	everything but the closing read       [Reread]
//	a part                                [Resend] or [Finish] with proof, else [Stop]
//	something unknown, or a status wait   [Stop]
package diagnose

import (
	"cmp"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Try is a create, update, delete or read that failed.
type Try struct {
	Dialect *Dialect
	Type    string

	// Version is the provider's major version, or zero if that is not known.
	Version int

	// Phase is [retry.Read] for a data source, a refresh, an import and a plan.
	Phase      retry.Phase
	DataSource bool

	// Errors has each error diagnostic: its summary, a blank line and its detail.
	Errors []string

	// HasState is set for a create that returned state. Finishing is set if the
	// try was itself the update of a [Finish].
	HasState, Finishing bool

	Record Record

	// FromLog is set if only the text is known. The record and the state are then
	// taken to be what the text suggests.
	FromLog bool

	Fields ledger.Fields
	Ledger *ledger.Ledger
	Began  time.Time
}

// Action is what to do about a failed try.
type Action uint8

// The actions.
const (
	Stop   Action = iota
	Resend        // send the same request again
	Reread        // read the object; it is a success only if a new plan is empty
	Finish        // read the object, plan the rest of the change, and apply that
)

// The words in the report for a verdict of [Stop].
const (
	StopFinal          = "final"
	StopUnknownOutcome = "unknown-outcome"
	StopUnknownStep    = "unknown-step"
	StopStatusWait     = "status-wait"
	StopIncomplete     = "incomplete"
)

// Verdict says what to do about a failed try.
type Verdict struct {
	// Failure is the error that allows the least waiting, and Rule the rule that it
	// matches, if any. Dormant is a rule that would bring another try, but is switched off.
	Failure retry.Failure
	Rule    retry.Rule
	Dormant retry.Rule

	// Because is the change of this run that the failure is about, or nil.
	Because *ledger.Entry

	Decision
}

// Decision is the part of a verdict that follows from how far the try had got.
type Decision struct {
	Action Action

	// Otherwise is the action if [Reread] does not show that the change was complete.
	Otherwise Action

	// Stop is a word for the report and Why a clause for people, with [Stop].
	Stop, Why string

	// Owed names a call that must be seen to succeed before the change counts as made.
	Owed string

	// MustVanish makes a delete count only once a read finds nothing.
	MustVanish bool

	// Vouched is set if only the user's own rule says that the try changed nothing.
	Vouched bool

	// Unsure is set if the try may have taken effect, and is safe to repeat even so.
	Unsure bool

	// NewProcess is set if the provider has cached what makes it fail.
	NewProcess bool
}

func stop(word, why string) Decision { return Decision{Stop: word, Why: why} }

// and adds the conditions of another decision for the same action.
func (d Decision) and(other Decision) Decision {
	d.MustVanish, d.NewProcess = d.MustVanish || other.MustVanish, d.NewProcess || other.NewProcess
	d.Unsure, d.Vouched = d.Unsure || other.Unsure, d.Vouched || other.Vouched
	return d
}

// Curable reports whether a rule says that waiting helps. It may still not be safe to try again.
func (v Verdict) Curable() bool { return v.Rule.Name != "" && !v.Rule.Final }

// IsMiss reports whether the failure says that something was not found.
func (v Verdict) IsMiss() bool {
	return isMiss(ledger.Words(v.Failure.Code) + ": " + v.Failure.Message)
}

// IsOutage reports whether the rule is for throttling, a server error or a network fault.
func (v Verdict) IsOutage() bool { return isTransport(v.Rule) }

// NotFound stands for the error of a read that found nothing and gave none.
const NotFound = "reading the object: couldn't find resource"

// fault is one error of a try, with what the rules say of it.
type fault struct {
	Verdict
	text  string
	isOwn bool // the rule is the user's
}

// Verdict judges a failed try. Waiting helps only if it helps with every error.
func (j *Judge) Verdict(t Try) Verdict {
	var worst Verdict
	for i, text := range t.Dialect.split(t.Errors) {
		f := j.judge(t, text)
		if !f.Curable() {
			return f
		}
		switch {
		case i == 0:
			worst = f
		case worst.Action == Stop:
		case f.Action == Stop:
			worst = f
		case f.Action != worst.Action || f.Otherwise != worst.Otherwise || f.Owed != worst.Owed:
			worst.Decision = stop(StopUnknownStep, "its errors come from different steps")
		default:
			both := worst.and(f.Decision)
			if f.Rule.Budget < worst.Rule.Budget {
				worst = f
			}
			worst.Decision = both
		}
	}
	if worst.Action == Stop {
		worst.Stop = cmp.Or(worst.Stop, StopFinal)
	}
	return worst
}

func (j *Judge) judge(t Try, text string) Verdict {
	f := fault{text: text, Verdict: Verdict{Failure: t.Dialect.parse(text, t.Type)}}
	if t.FromLog {
		t.Fields = namesIn(text)
		if t.Dialect.Logs {
			t.Record, t.HasState = suggestedRecord(&t, &f)
		}
	}
	if j.classify(&t, &f); f.Curable() {
		f.Decision = t.Dialect.decide(&t, &f)
	} else {
		f.Decision = stop(StopFinal, "the last error is not one that waiting cures")
	}
	if switchedOn := f; f.Dormant.Name != "" {
		switchedOn.Rule, switchedOn.isOwn = f.Dormant, j.isOwn(f.Dormant)
		if t.Dialect.decide(&t, &switchedOn).Action == Stop {
			f.Dormant = retry.Rule{} // switching it on would not help
		}
	}
	if f.Failure.Operation == unnamedRead {
		f.Failure.Operation = ""
	}
	return f.Verdict
}
