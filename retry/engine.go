package retry

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Options adjusts an [Engine]. The zero value is ready to use.
type Options struct {
	// Describe turns an error into what rules see of it. The default is the
	// function [Describe]. An error that wraps a [*Failure] describes itself.
	// Where it gives no code or status, network errors are still recognised.
	Describe func(error) Failure

	// MaxTries caps how many tries of one call may end in throttling, a server
	// error or a network fault. Zero leaves that to the rules' budgets.
	MaxTries int

	// PollPace is the pace of a [Wait] that sets none. By default the pauses
	// grow from 1 s to 15 s, at a tenth of the time waited.
	PollPace Pace

	// Advise returns a sentence to add to the advice in an error, or "". It is
	// the place to name your own settings.
	Advise func(*Error) string
}

// Engine holds a set of rules, and the queues of the calls that wait under
// them. It is safe for concurrent use. Calls on different engines share nothing.
type Engine struct {
	options Options
	rules   classifier
	queues  queues
	jitter  *jitter
}

// New returns an engine for the rules, of which the first that matches a
// failure applies. It keeps its own copy of them.
func New(rules []Rule, options Options) (*Engine, error) {
	if options.MaxTries < 0 {
		return nil, fmt.Errorf("MaxTries is %d, and cannot be negative", options.MaxTries)
	}
	if err := options.PollPace.validate(); err != nil {
		return nil, fmt.Errorf("polling: %w", err)
	}
	classifier, err := newClassifier(rules)
	if err != nil {
		return nil, err
	}
	return &Engine{options: options, rules: classifier, jitter: newJitter()}, nil
}

// Classify returns the first enabled rule that f matches in one of the phases.
// Waiting can help if there is one and it is not [Rule.Final]. The rule's
// slices belong to the engine and must not be changed. A failure whose Err is
// [Permanent] matches none.
func (e *Engine) Classify(f Failure, phase Phase) (Rule, bool) {
	if rule := e.rules.match(&f, situation{err: &f, phase: phase}); rule != nil && !isPermanent(f.Err) {
		return rule.Rule, true
	}
	return Rule{}, false
}

// Describe returns what the engine's rules see of err.
func (e *Engine) Describe(err error) Failure {
	if e.options.Describe == nil || wraps[*Failure](err) {
		return Describe(err)
	}
	return completed(e.options.Describe(err), err)
}

func (e *Engine) pollPace(pace Pace) Pace {
	if pace == (Pace{}) {
		pace = e.options.PollPace
	}
	if pace == (Pace{}) {
		pace = Pace{Min: time.Second, Max: 15 * time.Second, Growth: 0.1}
	}
	return pace
}

// advised adds the sentence from [Options.Advise] to an error.
func (e *Engine) advised(err *Error) *Error {
	if e.options.Advise != nil {
		err.Advice = strings.TrimSpace(err.Advice + " " + e.options.Advise(err))
	}
	return err
}

// innerError returns the *Error that err wraps, if an inner loop has given up on it.
func innerError(err error) *Error {
	inner, _ := errors.AsType[*Error](err)
	return inner
}
