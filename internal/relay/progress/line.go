package progress

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/style"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// These keep a line readable. The report has the rest.
const (
	mostObjects = 20
	mostCauses  = 2
)

func (l *line) String() string {
	first := l.members[0]
	attempts, longest, left := 0, time.Duration(0), first.runsOut.Sub(first.at)
	for _, m := range l.members {
		attempts, longest, left = max(attempts, m.attempts), max(longest, m.at.Sub(m.wait.began)), min(left, m.runsOut.Sub(m.at))
	}
	tries := count(attempts, "attempt")
	if slices.ContainsFunc(l.members, func(m member) bool { return m.attempts != attempts }) {
		tries = "up to " + tries
	}
	budget := fmt.Sprintf("(rule %s, %s of budget left)", l.rule, rounded(max(left, 0)))
	who, which := l.objects()

	var text string
	switch l.event {
	case waiting:
		text = who + " is waiting" + l.list(" for ", "", func(m member) string { return m.subject }) + " " + budget + "." +
			strings.TrimRight(" "+shown(first.rule.Reason), " ") +
			l.list(" In this run, ", ".", func(m member) string { return m.because })
		if l.vouched {
			text += " That nothing was made rests on this rule: there is no record of the provider's calls."
		}
	case stillWaiting:
		text = fmt.Sprintf("%s is still waiting after %s %s.", who, tries, budget)
	case wentThrough:
		text = fmt.Sprintf("%s went through after %s in %s.", who, tries, rounded(longest))
	case gaveUp:
		text = fmt.Sprintf("gave up on the %s after %s in %s: %s.", who, tries, rounded(longest), shown(l.why))
	}
	if l.event >= wentThrough {
		text += l.list(" A depends_on may be missing: the CLI did not wait for ", ".", func(m member) string { return m.wait.beganBefore() })
	}
	return text + which
}

func (l *line) advice() string {
	if first := l.members[0]; l.event == gaveUp && first.wait.ending.Stop == retry.StopBudget.String() {
		return WaitLonger(first.rule)
	}
	return ""
}

// list gives the members' distinct values between two texts, or "" if they have none.
func (l *line) list(before, after string, value func(member) string) string {
	var values []string
	for _, m := range l.members {
		// One cause is a second older for a later member.
		cause, _, _ := strings.Cut(value(m), " was ")
		if cause != "" && !slices.ContainsFunc(values, func(v string) bool { return v == cause || strings.HasPrefix(v, cause+" was ") }) {
			values = append(values, value(m))
		}
	}
	if len(values) == 0 {
		return ""
	}
	return before + style.Plain(some(values, mostCauses)) + after
}

func some(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// objects returns who the line is about, and for a crowd a sentence that tells its members apart.
func (l *line) objects() (who, which string) {
	first := l.members[0].wait.object
	if len(l.members) == 1 {
		return first.String(), ""
	}
	shared := func(f ledger.Field) bool {
		return !slices.ContainsFunc(l.members, func(m member) bool { return !slices.Contains(m.wait.object.telling(), f) })
	}
	who = fmt.Sprintf("%s of %d %s objects", l.verb, len(l.members), l.typeName)
	var names []string
	for _, m := range l.members {
		if o := m.wait.object; o.address != "" {
			names = append(names, o.name())
		} else if own := bracketed(slices.DeleteFunc(slices.Clone(o.telling()), shared)); own != "" {
			names = append(names, own)
		}
	}
	if common := bracketed(slices.DeleteFunc(slices.Clone(first.telling()), func(f ledger.Field) bool { return !shared(f) })); common != "" && first.address == "" {
		who += " " + common
	}
	if len(names) == 0 {
		return who, ""
	}
	slices.Sort(names)
	return who, " They are " + some(withoutRepeats(names), mostObjects) + "."
}

// withoutRepeats leaves only the key of an address whose resource was named just before it.
func withoutRepeats(sorted []string) []string {
	short, last := slices.Clone(sorted), ""
	for i, name := range sorted {
		open := strings.LastIndex(name, `["`)
		if !strings.HasSuffix(name, `"]`) {
			open = strings.LastIndex(name, "[")
		}
		if open <= 0 || !strings.HasSuffix(name, "]") {
			last = ""
			continue
		}
		if name[:open] == last {
			short[i] = name[open:]
		}
		last = name[:open]
	}
	return short
}
