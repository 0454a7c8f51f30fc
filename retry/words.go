package retry

import (
	"regexp"
	"strings"
)

// asWholeWords makes an expression match from the start of a word to the end of
// one. Only spaces part words, so a path or a quoted name is a single word.
func asWholeWords(expr string) string {
	return `(?:^| )(?:` + expr + `)(?:'?s)?[.,:;!?'")\]}]*(?: |$)`
}

var (
	enclosed    = regexp.MustCompile(`\B'[^']*'\B|\B"[^"]*"\B|\[[^\[\]]*\]|\([^()]*\)`)
	beforeQuote = regexp.MustCompile(`(?:^|[ "])(?:error|message|reason|cause|constraint|failed|failed with)"?:? ?$`)
)

// joinNames makes one word of each name in quotes or brackets. Where they hold
// a sentence instead, it frees the first word.
func joinNames(text string) string {
	var out strings.Builder
	done := 0
	for _, at := range enclosed.FindAllStringIndex(text, -1) {
		lead, opener, inside := text[max(at[0]-20, 0):at[0]], text[at[0]], text[at[0]+1:at[1]-1]
		out.WriteString(text[done : at[0]+1])
		if isSentence(lead, opener, inside) {
			out.WriteString(" " + joinNames(inside))
		} else {
			out.WriteString(strings.ReplaceAll(inside, " ", "_"))
		}
		done = at[1] - 1
	}
	return out.String() + text[done:]
}

func isSentence(lead string, opener byte, inside string) bool {
	gaps := strings.Count(inside, " ") - strings.Count(inside, ", ") // a list of names has none
	bracketed := opener == '(' || opener == '['
	return gaps > 0 && (bracketed && gaps > 2 || strings.Contains(inside, ": ") || strings.HasSuffix(inside, ".") || beforeQuote.MatchString(lead))
}
