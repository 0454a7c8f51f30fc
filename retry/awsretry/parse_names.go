package awsretry

import (
	"regexp"
	"strings"
)

var (
	// A name in brackets follows its kind, as in "Alarm (web is down)". One in
	// quotes follows any word but those that lead into a quoted error.
	enclosedName = regexp.MustCompile(`\b[A-Z]\w* \([^()\n]*\)|\w+ ?(?:"[^"\n]*"\B|\B'[^'\n]*'\B)`)
	notAName     = regexp.MustCompile(`(?i)^(?:error|status|code|message|reason|failed|with|returned|got|response)\b|: |\((?:http|status|error)\b[ a-z]*5\d\d|\(5\d\d |\(client\.timeout|context (?:deadline|canceled)`)

	compoundWord = regexp.MustCompile(`[\w%]+(?:(?:[-./?&@]+|://)[\w%]+)+(?:[/?][^\s"')]*)?|[a-zA-Z0-9]+(?:_\w+)+`)
	compoundTerm = regexp.MustCompile(`(?i)^(?:i/o|client\.timeout|http/[\d.]+|status[-_]code)$`)
)

// withoutNames blanks the names, paths and URLs in a text, so that only its
// prose can tell of a timeout or a network fault. In doubt it keeps the words,
// since a fault that is overlooked would let an unsafe call be sent again.
func withoutNames(text string) string {
	text = enclosedName.ReplaceAllStringFunc(text, func(span string) string {
		if notAName.MatchString(span) {
			return span
		}
		return span[:strings.IndexAny(span, `("'`)+1] + "_" + span[len(span)-1:]
	})
	return compoundWord.ReplaceAllStringFunc(text, func(word string) string {
		if compoundTerm.MatchString(word) {
			return word
		}
		return "_"
	})
}
