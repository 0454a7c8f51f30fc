package retry

import (
	"regexp"
	"strings"
)

// asWholeWords makes an expression match from the start of a word to the end of
// one. Only spaces part words, so a path or a quoted name is a single word.
func asWholeWords(expr string) string {
	return `(?:^| )(?:` + expr + `)s?[.,:;!?]*(?: |$)`
}

var enclosed = regexp.MustCompile(`\B'[^']*'\B|"[^"]*"|\[[^\[\]]*\]|\([^()]*\)`)

// joinNames makes one word of each name in quotes or brackets.
func joinNames(text string) string {
	return enclosed.ReplaceAllStringFunc(text, func(span string) string {
		if strings.Count(span, " ") < 4 {
			return strings.ReplaceAll(span, " ", "_")
		}
		return span
	})
}
