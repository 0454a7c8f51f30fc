package applylog

import (
	"regexp"
	"strings"
)

// address matches that of a resource or data source, with its modules and keys.
const address = `(?:[A-Za-z_][\w-]*(?:\[(?:\d+|"(?:[^"\\]|\\.)*")\])?\.)+[\w-]+(?:\[(?:\d+|"(?:[^"\\]|\\.)*")\])?`

var (
	withLine    = regexp.MustCompile(`^with (?:(` + address + `)|\S*provider\[.*),$`)
	onLine      = regexp.MustCompile(`^on \S.* line \d+(?:, in (?:(resource|data) "([\w-]+)" "([\w-]+)"|.*))?:$`)
	snippetLine = regexp.MustCompile(`^(?:\d+:(?: |$)|[├│|¦?\x{FFFD}]|\(source code not available\))`)

	// listItem matches an error as Terraform 0.11 and older listed them.
	listItem = regexp.MustCompile(`^\* (` + address + `)(?: \([^)]*\))?: (.*)`)

	// heading matches a text that only announces the errors that follow, and
	// exitNotice one in which a CI system says that Terraform failed.
	heading    = regexp.MustCompile(`^(?:Error (?:applying plan|refreshing state|running plan):\s*)?(?:\d+ error(?:s|\(s\))? occurred:)?$`)
	exitNotice = regexp.MustCompile(`^(?:(?:Terraform|OpenTofu|Bash|PowerShell) exited with code|Process completed with exit code|` +
		`The process '[^']*' failed with exit code|exit status \d+$)`)

	// chatter matches lines that are never part of an error.
	chatter = regexp.MustCompile(`^(?:` +
		address + `(?: \([^)]*\))?: (?:Still |Creat(?:ing|ion)|Modif(?:ying|ications)|Destr(?:oying|uction)|Read(?:ing)?|Refreshing|Provisioning)` +
		`(?:\.\.\.| complete| state| with|[a-z]+\.\.\.)|` + address + ` \((?:local|remote)-exec\):|` +
		`(?:Releasing|Acquiring) state lock|Terraform does not automatically rollback|Apply complete!|Plan: \d|` +
		`##\[|\[Pipeline\]|::[a-z-]+(?:::| )|section_(?:start|end):|ERROR: (?:Job failed|script returned)|Cleaning up |Finished: |make(?:\[\d+\])?: |` +
		`\$ |PS [A-Z]:\\|time=|(?:\* )?Failed to execute "|Run failed: |❯❯ Run Summary|exit status \d|(?:Process completed|Exited) with |\+ (?:CategoryInfo|FullyQualifiedErrorId) )`)

	// assignment matches a line of a plan or of the outputs, whose value may be anything.
	assignment = regexp.MustCompile(`^(?:[-+~] +)?(?:[\w-]+|"[^"]*") += `)

	// logLevel matches the stream of a line that TF_LOG wrote. It logs errors that
	// were retried, and repeats those that were not.
	logLevel = regexp.MustCompile(`\[(?:TRACE|DEBUG|INFO|WARN|debug)\]`)

	callStart = regexp.MustCompile(`operation error [\w .-]+: \w+|An error occurred \([\w.]+\) when calling`)
	callPart  = regexp.MustCompile(`(?i:status ?code): \d{3}\b|api error [\w.]+:|(?:^|\s)[A-Z]\w+Exception: `)
)

// startsCall reports whether text holds the first words of an SDK's error.
func startsCall(text string) bool {
	return (strings.Contains(text, "operation error ") || strings.Contains(text, "An error occurred (")) && callStart.MatchString(text)
}

// fromAPI reports whether text holds words that only an SDK's error has.
func fromAPI(text string) bool {
	return startsCall(text) ||
		(strings.Contains(text, "ode: ") || strings.Contains(text, "api error ") || strings.Contains(text, "Exception: ")) &&
			callPart.MatchString(text)
}

func (l line) logged() bool {
	return logLevel.MatchString(l.stream) ||
		strings.HasSuffix(l.stream, "[ERROR]\t") && (strings.HasPrefix(l.text, "provider") || strings.HasPrefix(l.text, "vertex "))
}

// header returns what follows "Error:" or "Warning:" at the start of a line.
func (l line) header() (summary string, warning, ok bool) {
	for _, word := range [...]string{"Error:", "Warning:", "Warnings:"} {
		if rest, found := strings.CutPrefix(l.text, word); found && (rest == "" || rest[0] == ' ') {
			return strings.TrimSpace(rest), word != "Error:", true
		}
	}
	return "", false, false
}

func (l line) isHeader() bool {
	_, _, ok := l.header()
	return ok
}

var severalErrors = regexp.MustCompile(`\d+ errors occurred:\s+\* `)

// separate splits a diagnostic in which a provider listed the errors of several
// calls, since each has a verdict of its own.
func separate(text string) []string {
	if !strings.Contains(text, " errors occurred:") {
		return []string{text}
	}
	at := severalErrors.FindStringIndex(text)
	if at == nil {
		return []string{text}
	}
	items, calls := strings.Split(strings.ReplaceAll(text[at[1]:], "\n* ", " * "), " * "), 0
	for i, item := range items {
		if fromAPI(item) {
			calls++
		}
		items[i] = text[:at[0]] + strings.TrimSpace(item)
	}
	if calls < 2 {
		return []string{text}
	}
	return items
}
