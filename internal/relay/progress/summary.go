package progress

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/style"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Summarise prints what is still held back, and what the waits came to if there were any.
func (l *Log) Summarise() {
	l.lookups.Wait()
	defer l.survive()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.flush()
	if len(l.ended) == 0 {
		return
	}
	totals := l.totals()
	l.print(totals)
	if l.JobSummary == "" {
		return
	}
	if err := appendTo(l.JobSummary, l.markdown(totals)); err != nil {
		l.print(fmt.Sprintf("the job summary was not written: %v", err))
	}
}

func (l *Log) totals() string {
	var changes, reads, lost int
	for _, w := range l.ended {
		switch {
		case w.ending.Stop != "":
			lost++
		case w.object.Phase == retry.Read:
			reads++
		default:
			changes++
		}
	}
	saved := count(changes, "change")
	switch {
	case reads > 0 && changes > 0:
		saved += " and " + count(reads, "read")
	case reads > 0:
		saved = count(reads, "read")
	}
	rest := "that would have failed"
	if lost > 0 {
		rest = fmt.Sprint("and gave up on ", lost)
	}
	waited := l.waited
	if len(l.open) > 0 {
		waited += time.Since(l.openSince)
	}
	return fmt.Sprintf("saved %s %s. The run took %s, with something waiting for %s of it.", saved, rest, rounded(time.Since(l.began)), rounded(waited))
}

const mostRows = 10

func (l *Log) markdown(totals string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n### Settle in %s\n\nSettle %s\n\n", code(l.dir), totals)
	out.WriteString("| What waited | Rule | Why | Attempts | Waited | Budget | Outcome |\n| --- | --- | --- | --: | --: | --: | --- |\n")

	// Any word for a stop sorts before none, so failures come first.
	waits := slices.SortedStableFunc(slices.Values(l.ended), func(a, b *Wait) int {
		return cmp.Or(cmp.Compare(b.ending.Stop, a.ending.Stop), cmp.Compare(b.waited(), a.waited()))
	})
	for _, w := range waits[:min(len(waits), mostRows)] {
		why, outcome := cell(cmp.Or(w.because, w.subject, shown(w.rule.Reason))), "went through"
		if other := w.beganBefore(); other != "" {
			why = "no dependency on " + cell(other)
		}
		if w.ending.Stop != "" {
			outcome = "**gave up**: " + w.ending.Stop
		}
		fmt.Fprintf(&out, "| %s of %s | %s | %s | %d | %s | %s | %s |\n",
			w.object.verb(), cell(w.object.name()), cell(w.rule.Name), why, w.attempts, rounded(w.waited()), w.rule.Budget, outcome)
	}
	if len(waits) > mostRows {
		fmt.Fprintf(&out, "\nNot shown: %s.\n", count(len(waits)-mostRows, "more wait"))
	}
	return out.String() + "\n"
}

// code makes a code span: the one place where Markdown reads no markup, link or mention.
func code(text string) string {
	if text = style.Plain(text); strings.TrimSpace(text) == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// A table is split at its bars before code spans are read, and renderers differ on a bar after two backslashes.
var bars = strings.NewReplacer(`\|`, `\ \|`, `|`, `\|`)

func cell(text string) string { return bars.Replace(code(text)) }

// appendTo makes one write, so that several runs can share a file.
func appendTo(name, text string) error {
	file, err := os.OpenFile(name, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
