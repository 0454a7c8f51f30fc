package retry

import (
	"context"
	"time"
)

// Evidence asks the source of truth about what a call depends on, to tell "not
// yet" from "never". It is asked before the first try, after each refusal that
// matches a rule, and while the call is held. If an outage follows a refusal it
// is still asked, but only [Never] counts. It must return promptly, and
// returns the zero [Finding] if it cannot tell.
type Evidence func(context.Context, Question) Finding

// Question is what [Evidence] is asked.
type Question struct {
	// Rule is the rule that the last refusal matched. It is zero before any.
	Rule Rule

	// FirstRefusal is when the service first refused the call, and zero until it
	// has. A verdict of [Never] counts only after that, and must rest on a lookup
	// that began after it.
	FirstRefusal time.Time
}

// Verdict is the gist of a [Finding].
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota // the plain bounded retry goes on
	NotYet                   // hold the call; it is still sent once when the budget ends
	Never                    // stop waiting
)

// Finding is an answer from [Evidence].
type Finding struct {
	Verdict Verdict

	// Cause says in a sentence what was found, and Advice what to do about it.
	// Subject names the thing that it was found about.
	Cause, Advice, Subject string

	// Rule names the [Rule.Hold] rule that bounds and paces a verdict of
	// [NotYet]. If the engine has no such rule enabled, the call is not held.
	Rule string

	// Recheck, with [Undecided], asks to be asked again after so long if the
	// call is still waiting for its next try.
	Recheck time.Duration
}
