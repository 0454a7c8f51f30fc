package applylog

import (
	"hash/maphash"
	"regexp"
	"strings"
)

// debugLabel starts the lines of a debug message in GitHub Actions, where
// setup-terraform repeats all that a command printed.
const debugLabel = "##[debug]"

var (
	// Terragrunt's closing summary repeats a unit's errors between these two lines.
	summaryStart = regexp.MustCompile(`Failed to execute ".*" in (.+)`)
	summaryEnd   = regexp.MustCompile(`^exit status \d+$`)
)

// echoes tells an error from the copies of it that other programs print. A
// copy is not simply dropped, because it may be all that the log has.
type echoes struct {
	summary string // the directory whose part of Terragrunt's summary is being read

	seed   maphash.Seed
	counts cache[uint64, copies]
	seen   cache[uint64, struct{}]
}

type copies struct{ direct, echoed int }

// source returns a name for the echo that a line is part of, or "".
func (e *echoes) source(l line) string {
	switch {
	case strings.Contains(l.stream, debugLabel):
		return debugLabel
	case l.edge != noEdge:
	case strings.Contains(l.text, "Failed to execute ") && !l.isHeader():
		if m := summaryStart.FindStringSubmatch(l.text); m != nil {
			e.summary = m[1]
		}
	case e.summary != "" && summaryEnd.MatchString(l.text):
		e.summary = ""
	}
	return e.summary
}

// copied reports whether a line is certainly part of an echo. A summary may have
// been cut short, but its own lines are indented.
func (l line) copied() bool { return l.echo == debugLabel || l.echo != "" && l.indented }

// repeats counts an error, and reports whether it has been yielded already. It
// goes by the first line, since Terragrunt drops blank lines from the original.
func (e *echoes) repeats(source, address, firstLine string) bool {
	key := maphash.Comparable(e.seed, [...]string{address, firstLine})
	n, _ := e.counts.get(key)
	defer func() { e.counts.put(key, n, 0) }()
	if source == "" {
		n.direct++
		return n.direct <= n.echoed
	}
	// The summary itself can be printed twice.
	echo := maphash.Comparable(e.seed, [...]string{source, address, firstLine})
	if _, again := e.seen.get(echo); again {
		return true
	}
	e.seen.put(echo, struct{}{}, 0)
	n.echoed++
	return n.echoed <= n.direct
}
