package progress

import (
	"slices"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/redact"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// reminderInterval is how often a wait is mentioned again: as often as the CLI says "Still creating".
const reminderInterval = 10 * time.Second

// Wait follows one change from its first failure. The log's lock guards its fields.
type Wait struct {
	log    *Log
	object object
	named  bool // the address is known, if it ever will be
	began  time.Time

	standing
	failure retry.Failure
	shown   time.Time // zero until the wait under this rule has been mentioned

	ending  Ending
	endedAt time.Time
}

// standing is how a wait stood at one time.
type standing struct {
	rule     retry.Rule
	subject  string
	because  string
	vouched  bool
	attempts int
	runsOut  time.Time
}

// Begin starts to follow a change whose failure matched a rule.
func (l *Log) Begin(change Change) *Wait {
	w := &Wait{log: l, object: identify(change), began: time.Now(), named: l.Address == nil || change.Phase == retry.Read}
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.open) == 0 {
		l.openSince = w.began
	}
	l.open = append(l.open, w)
	if !w.named {
		l.lookups.Go(w.lookUp)
	}
	return w
}

func (w *Wait) lookUp() {
	l, address := w.log, ""
	defer l.survive()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		w.object.address, w.named = redact.Text(address), true
		if !w.endedAt.IsZero() {
			l.record(w)
		}
		l.flushIfDue()
	}()
	address = l.Address(w.object.Type, w.object.Phase, w.object.Fields)
}

// Judged takes the verdict on each failure that a rule waits on.
func (w *Wait) Judged(v diagnose.Verdict) {
	w.log.mu.Lock()
	defer w.log.mu.Unlock()
	if v.Rule.Name != w.rule.Name {
		w.shown, w.because = time.Time{}, ""
	}
	if v.Vouched && !w.vouched {
		w.shown = time.Time{}
	}
	if v.Because != nil && w.because == "" {
		w.because = redact.Text(v.Because.String())
	}
	w.rule, w.failure, w.subject, w.vouched = v.Rule, v.Failure, redact.Text(v.Failure.Subject), v.Vouched
}

// Rule returns the rule of the last wait.
func (w *Wait) Rule() retry.Rule {
	w.log.mu.Lock()
	defer w.log.mu.Unlock()
	return w.rule
}

// Observe takes the engine's events. See [retry.WithObserver].
func (w *Wait) Observe(e retry.Event) {
	if e.Kind != retry.EventWaiting {
		return
	}
	l, now := w.log, time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	w.attempts, w.runsOut = e.Attempts, now.Add(e.Remaining)
	switch {
	case w.shown.IsZero():
		w.shown = now
		l.tell(lull, waiting, w)
	case now.Sub(w.shown) >= reminderInterval:
		// Those that wait their turn to probe have no events of their own.
		crowd := slices.DeleteFunc(l.crowdOf(w), func(other *Wait) bool { return other.shown.IsZero() })
		for _, other := range crowd {
			other.shown = now
		}
		l.tell(0, stillWaiting, crowd...)
	}
}

// Ending says how a wait ended.
type Ending struct {
	Attempts int
	Stop     string // one word for the report; empty if the change went through
	Why      string // a clause for people

	// BeganBefore is a change that this one needed, and that the CLI had not waited for.
	BeganBefore *ledger.Entry
}

// End prints and reports the outcome.
func (w *Wait) End(e Ending) {
	l := w.log
	l.mu.Lock()
	defer l.mu.Unlock()
	w.ending, w.endedAt, w.attempts = e, time.Now(), e.Attempts
	l.open, l.ended = slices.DeleteFunc(l.open, func(other *Wait) bool { return other == w }), append(l.ended, w)
	if len(l.open) == 0 {
		l.waited += w.endedAt.Sub(l.openSince)
	}
	if w.named {
		l.record(w)
	}

	event, patience := wentThrough, longestDelay
	if e.Stop != "" {
		event, patience = gaveUp, lull
	}
	if len(l.crowdOf(w)) == 0 {
		patience = 0 // nobody is left to share the line
	}
	l.tell(patience, event, w)
}

func (w *Wait) waited() time.Duration { return w.endedAt.Sub(w.began) }

// beganBefore names the change that a depends_on may be missing for, or is "".
func (w *Wait) beganBefore() string {
	switch e := w.ending.BeganBefore; {
	case e == nil:
		return ""
	case e.Name == "":
		return e.Type
	default:
		return e.Type + " " + redact.Text(e.Name)
	}
}
