// Package progress tells the user what is waiting and why, and keeps the report
// and the job summary. It gives no error message, and of a resource's values only
// those that identify it, since the relay cannot know which ones the configuration
// marks as sensitive.
package progress

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/redact"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/style"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Log collects the waits of one run. Once its fields are set, it is safe for concurrent use.
type Log struct {
	// Address, if set, returns a change's address, or "". It may be slow: no change waits for it.
	Address func(resourceType string, phase retry.Phase, fields ledger.Fields) string

	// JobSummary, if set, is a Markdown file that [Log.Summarise] appends to.
	JobSummary string

	messages, report io.Writer
	dir              string
	began            time.Time
	lookups          sync.WaitGroup

	mu      sync.Mutex
	open    []*Wait
	ended   []*Wait
	queue   queue
	advised map[string]bool // by the advice

	// waited is the time during which any wait was open, up to openSince.
	waited    time.Duration
	openSince time.Time
}

// New returns a log that prints to messages. If report is not nil, it also
// writes a line of JSON there for each wait, naming dir as its workspace.
func New(messages, report io.Writer, dir string) *Log {
	return &Log{messages: messages, report: report, dir: dir, began: time.Now(), advised: map[string]bool{}}
}

// Say prints a message at once.
func (l *Log) Say(format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.print(redact.Text(fmt.Sprintf(format, args...)))
}

// print writes a message in one piece. Only a line that is indented, to be
// pasted, goes without the prefix that keeps it from being a workflow command.
func (l *Log) print(message string) {
	var out strings.Builder
	for line := range strings.SplitSeq(strings.TrimSpace(message), "\n") {
		if line == "" {
			continue
		}
		if !strings.HasPrefix(line, indent) || strings.HasPrefix(strings.TrimSpace(line), "::") {
			out.WriteString("settle: ")
		}
		out.WriteString(style.Plain(strings.ReplaceAll(line, "\t", " ")) + "\n")
	}
	_, _ = io.WriteString(l.messages, out.String())
}

// shown makes a value, or a user's words, fit to go into a message.
func shown(text string) string { return style.Plain(redact.Text(text)) }

// Holding names an object that exists, and that the CLI will not hear of until its create ends.
func (l *Log) Holding(change Change, id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.print(fmt.Sprintf("%s has made [id=%s], which is not in the state yet. If this run is killed, import or delete it.", identify(change), shown(id)))
}

// SwitchedOff says, once for each rule, that a change failed on an error that the rule would have waited on.
func (l *Log) SwitchedOff(change Change, rule retry.Rule) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if advice := "To switch it on, add --enable " + rule.Name + "."; l.firstTime(advice) {
		l.print(fmt.Sprintf("the %s failed on an error that rule %s waits on, but that rule is switched off. %s", identify(change), rule.Name, advice))
	}
}

func (l *Log) firstTime(advice string) bool {
	given := l.advised[advice]
	l.advised[advice] = true
	return !given
}

// indent also keeps the CLI from wrapping a line of an error.
const indent = "  "

// WaitLonger says what to change when a rule's budget has run out, or "" if it cannot be longer.
func WaitLonger(rule retry.Rule) string {
	block := ruleconfig.Lengthen(rule)
	if block == "" {
		return ""
	}
	var advice strings.Builder
	advice.WriteString("To wait longer, set the rule as follows in a file given with --rules:\n")
	for line := range strings.SplitSeq(block, "\n") {
		advice.WriteString("\n" + indent + shown(line))
	}
	return advice.String()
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
