package retry

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// Stop says why the tries ended.
type Stop uint8

// The reasons to stop.
const (
	StopFinal          Stop = iota + 1 // the last failure is one that waiting cannot cure
	StopBudget                         // the rule's budget ran out
	StopMaxTries                       // [Options.MaxTries] or [Call.MaxTries] was reached
	StopDeadline                       // the context's deadline passed
	StopCanceled                       // the context was canceled
	StopEvidence                       // [Evidence] showed that the call cannot succeed
	StopUnknownOutcome                 // the call may have taken effect, and is not safe to repeat
)

// String returns one word for logs and reports, such as "budget".
func (s Stop) String() string {
	names := [...]string{"none", "final", "budget", "max-tries", "deadline", "canceled", "evidence", "unknown-outcome"}
	if int(s) >= len(names) {
		return fmt.Sprintf("Stop(%d)", uint8(s))
	}
	return names[s]
}

// Error reports how a wait ended. It wraps the service's last error, and also
// the context's error if that is what ended the wait. It is final to every
// loop around the one that returned it, unless that loop can do what the inner
// one could not: recover from an unknown outcome, or apply a [Rule.Rebuild] rule.
type Error struct {
	// Err is the service's last error, and Failure its description. If the call
	// was never sent, Err is the context's error.
	Err     error
	Failure Failure

	// Rule is the last rule that applied. It is zero if none did. If
	// [Call.Budget] ran out first, its Budget is that one.
	Rule Rule

	Attempts int
	Elapsed  time.Duration
	Stop     Stop

	// Cause is what [Evidence] last found, and Subject what the call waited for.
	// Either may be empty.
	Cause   string
	Subject string

	// Advice says what to change.
	Advice string

	// MayHaveSucceeded is set if a call that changes something had an unknown
	// outcome that was never cleared up.
	MayHaveSucceeded bool
}

// Error returns the last error, the [Error.Summary], the [Error.Account] and the advice.
func (e *Error) Error() string {
	text := e.Account()
	if summary := e.Summary(); summary != "" {
		text = summary + " " + text
	}
	return strings.TrimSpace(fmt.Sprintf("%v\n\n%s %s", e.Err, text, e.Advice))
}

// Summary returns the best known cause in a sentence, or "" if Err says it all.
func (e *Error) Summary() string {
	if e.Cause != "" {
		return e.Cause
	}
	if e.Stop == StopFinal && !e.Rule.Final {
		return "" // the rule explains an earlier failure, not the last
	}
	return e.Rule.Reason
}

// Account says how many tries were made, under which rule, and why they ended.
func (e *Error) Account() string {
	text := fmt.Sprintf("Stopped after %d attempts in %s", e.Attempts, rounded(e.Elapsed))
	if e.Attempts == 1 {
		text = "Stopped after 1 attempt in " + rounded(e.Elapsed)
	}
	if e.Rule.Name != "" {
		text += fmt.Sprintf(" under rule %q", e.Rule.Name)
	}
	text += ": " + e.why() + "."
	if e.MayHaveSucceeded {
		text += " The call may have taken effect, so the object may exist or may have changed."
	}
	return text
}

func (e *Error) why() string {
	switch e.Stop {
	case StopBudget:
		if e.Failure.RetryAfter > 0 {
			return fmt.Sprintf("the budget of %s leaves no room for the pause of %s that the service asked for",
				rounded(e.Rule.Budget), rounded(e.Failure.RetryAfter))
		}
		return fmt.Sprintf("the budget of %s ran out", rounded(e.Rule.Budget))
	case StopMaxTries:
		return "the limit on tries was reached"
	case StopDeadline:
		return "the operation's timeout passed"
	case StopCanceled:
		return "the operation was interrupted"
	case StopEvidence:
		return "more waiting cannot help"
	case StopUnknownOutcome:
		return "the call is not safe to repeat"
	default:
		return "the last error is not one that waiting cures"
	}
}

// Unwrap returns e.Err.
func (e *Error) Unwrap() error { return e.Err }

// Is matches the context's error if that ended the wait.
func (e *Error) Is(target error) bool {
	return e.Stop == StopCanceled && target == context.Canceled ||
		e.Stop == StopDeadline && target == context.DeadlineExceeded
}

// unsureError adds to an inner call's error that an earlier try of the step
// around it may have taken effect.
type unsureError struct {
	text  string
	final *Error // a copy of the one that err wraps, with MayHaveSucceeded set
	err   error
}

func markUnsure(err error, inner *Error) error {
	final := *inner
	final.MayHaveSucceeded = true
	before, after, found := strings.Cut(err.Error(), inner.Error())
	if !found {
		before += ": "
	}
	return &unsureError{text: before + final.Error() + after, final: &final, err: err}
}

func (u *unsureError) Error() string   { return u.text }
func (u *unsureError) Unwrap() []error { return []error{u.final, u.err} }

// stopOf says how a context ended.
func stopOf(ctx context.Context) Stop {
	if ctx.Err() == context.DeadlineExceeded {
		return StopDeadline
	}
	return StopCanceled
}

// rounded prints a duration for people: "5m", "1m30s", "2.4s".
func rounded(d time.Duration) string {
	switch {
	case d >= 10*time.Second:
		d = d.Round(time.Second)
	case d >= time.Second:
		d = d.Round(100 * time.Millisecond)
	default:
		d = d.Round(time.Millisecond)
	}
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
