// Package progress tells the user what is waiting and why, and keeps the report.
// It prints no attribute but a resource's id and no error message, since the
// relay cannot know which values the configuration marks as sensitive.
package progress

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// reminderInterval is how often a wait is mentioned again: as often as the CLI says "Still creating".
const reminderInterval = 10 * time.Second

// Log collects the waits of one run. It is safe for concurrent use.
type Log struct {
	mu       sync.Mutex
	messages io.Writer
	report   io.Writer
	dir      string

	saved, lost int
	waited      time.Duration
}

// New returns a log that prints to messages. If report is not nil, it also
// writes a line of JSON there for each wait, naming dir as its workspace.
func New(messages, report io.Writer, dir string) *Log {
	return &Log{messages: messages, report: report, dir: dir}
}

// Say prints a line.
func (l *Log) Say(format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = fmt.Fprintf(l.messages, "settle: %s\n", strings.TrimSpace(fmt.Sprintf(format, args...)))
}

// Summarise prints what the waits came to, if there were any.
func (l *Log) Summarise() {
	l.mu.Lock()
	saved, lost, waited := l.saved, l.lost, l.waited
	l.mu.Unlock()
	switch {
	case lost > 0:
		l.Say("saved %s and gave up on %d, after %s of waiting in all.", count(saved, "change"), lost, rounded(waited))
	case saved > 0:
		l.Say("saved %s that would have failed, after %s of waiting in all.", count(saved, "change"), rounded(waited))
	}
}

// Change names a resource change. The protocol does not carry the resource's address.
type Change struct {
	Provider string
	Type     string
	ID       string // empty until the object exists
	Phase    retry.Phase

	DataSource bool
	Fields     ledger.Fields // the values that its schema does not call sensitive
}

func (c Change) String() string {
	if c.ID == "" {
		return fmt.Sprintf("%s of %s", c.Phase, c.Type)
	}
	return fmt.Sprintf("%s of %s [id=%s]", c.Phase, c.Type, c.ID)
}

// Wait follows one change from its first failure. It belongs to one goroutine.
type Wait struct {
	log     *Log
	change  Change
	began   time.Time
	rule    retry.Rule
	failure retry.Failure
	because *ledger.Entry
	vouched bool
	shown   time.Time
}

// SwitchedOff says that a change failed on an error that a rule would have waited on.
func (l *Log) SwitchedOff(change Change, rule retry.Rule) {
	l.Say("the %s failed on an error that rule %s waits on, but that rule is switched off. To switch it on, add --enable %s.", change, rule.Name, rule.Name)
}

// Holding names an object that exists, and that the CLI will not hear of until its create ends.
func (l *Log) Holding(change Change, id string) {
	l.Say("%s has made [id=%s], which is not in the state yet. If this run is killed, import or delete it.", change, id)
}

// Begin starts to follow a change whose failure matched a rule.
func (l *Log) Begin(change Change) *Wait {
	return &Wait{log: l, change: change, began: time.Now()}
}

// Judged takes the verdict on each failure that a rule waits on.
func (w *Wait) Judged(v diagnose.Verdict) {
	if v.Rule.Name != w.rule.Name {
		w.shown = time.Time{}
	}
	w.rule, w.failure, w.because, w.vouched = v.Rule, v.Failure, v.Because, v.Vouched
}

// Rule returns the rule of the last wait.
func (w *Wait) Rule() retry.Rule { return w.rule }

// Observe takes the engine's events. See [retry.WithObserver].
func (w *Wait) Observe(e retry.Event) {
	if e.Kind != retry.EventWaiting {
		return
	}
	switch {
	case w.shown.IsZero():
		subject, reason := "", e.Rule.Reason
		if w.because != nil {
			reason += fmt.Sprintf(" %s.", w.because)
		}
		if w.vouched {
			reason += " That nothing was made rests on this rule: there is no record of the provider's calls."
		}
		if e.Subject != "" {
			subject = " for " + e.Subject
		}
		w.log.Say("%s is waiting%s (rule %s, %s of budget left). %s", w.change, subject, e.Rule.Name, rounded(e.Remaining), reason)
	case time.Since(w.shown) >= reminderInterval:
		w.log.Say("%s is still waiting after %s (rule %s, %s of budget left).", w.change, count(e.Attempts, "attempt"), e.Rule.Name, rounded(e.Remaining))
	default:
		return
	}
	w.shown = time.Now()
}

// Ending says how a wait ended.
type Ending struct {
	Attempts int
	Stop     string // one word for the report; empty if the change went through
	Why      string // a clause for people
}

// End prints and reports the outcome.
func (w *Wait) End(e Ending) {
	waited := time.Since(w.began)
	err := w.log.record(w, e, waited)
	if e.Stop == "" {
		w.log.Say("%s went through after %s in %s.", w.change, count(e.Attempts, "attempt"), rounded(waited))
	} else {
		w.log.Say("gave up on the %s after %s in %s: %s.", w.change, count(e.Attempts, "attempt"), rounded(waited), e.Why)
	}
	if err != nil {
		w.log.Say("the report is incomplete: %v", err)
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func rounded(d time.Duration) time.Duration {
	if d < 10*time.Second {
		return d.Round(100 * time.Millisecond)
	}
	return d.Round(time.Second)
}
