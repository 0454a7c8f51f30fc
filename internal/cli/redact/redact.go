// Package redact hides secrets in text that is made to be shown or pasted on.
package redact

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Mark stands in for a secret.
const Mark = "[redacted]"

// secret is one shape that secrets take in error messages. The pattern's first
// group is kept, and its second if it has one.
type secret struct {
	hints   []string // in lower case; the pattern is only tried on a text that has one
	pattern *regexp.Regexp
}

const (
	secretName  = `[\w.-]*(?:password|passwd|passphrase|secret(?:[_-]?(?:access[_-]?)?key|[_-]?string)?|token|(?:api|private|access)[_-]?key|signature|credentials?)`
	quotedValue = `\\"(?:[^\\]|\\[^"])*\\"|"(?:[^"\\]|\\.)*"|'[^']*'`
)

var (
	secretWords = []string{"passw", "passphrase", "secret", "token", "key", "signature", "credential"}

	secrets = []secret{
		{[]string{"-----begin"}, regexp.MustCompile(`(?s)()-----BEGIN [A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$)`)},
		{[]string{"akia", "asia"}, regexp.MustCompile(`()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`)},
		{[]string{"://"}, regexp.MustCompile(`(://[^\s/:@]*:)[^\s/]+(@)`)},
		{[]string{"bearer ", "authorization: "}, regexp.MustCompile(`(?i)(\bbearer |authorization: basic )[\w.~+/=-]{8,}`)},
		{[]string{"failure message: "}, regexp.MustCompile(`(authorization failure message: )\S+`)},
		{[]string{"eyj"}, regexp.MustCompile(`()\beyJ[\w-]{8,}\.[\w.-]+`)},
		{
			[]string{"ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "xox"},
			regexp.MustCompile(`()\b(?:gh[pos]_|github_pat_|glpat-|xox[a-z]-)[\w-]{10,}`),
		},
		{[]string{"' at '"}, regexp.MustCompile(`(?i)(value )'[^']*'( at '` + secretName + `')`)},
		{secretWords, regexp.MustCompile(`(?i)(\b` + secretName + `(?:\\?["'])? ?[=:] ?|\bpassword )(?:` + quotedValue + `)`)},
		{secretWords, regexp.MustCompile(`(?i)(\b` + secretName + ` ?= ?)[^\s&,;]+`)},
		// After a colon comes prose as often as a value, as in "ExpiredToken: The security token".
		{secretWords, regexp.MustCompile(`(?i)(\b` + secretName + `: )[a-z]*[^\sa-z,.:;][^\s,;]*`)},
		{[]string{"passw"}, regexp.MustCompile(`((?i:password|passwd): )[^\s,;]+`)},
	}
)

// Text replaces whatever looks like a credential with Mark.
func Text(text string) string {
	lower := strings.ToLower(text)
	for _, s := range secrets {
		if slices.ContainsFunc(s.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			text = s.pattern.ReplaceAllString(text, "${1}"+Mark+"${2}")
		}
	}
	for word := range strings.FieldsFuncSeq(text, notBase64) {
		if looksRandom(word) {
			text = strings.Replace(text, word, Mark, 1)
		}
	}
	return text
}

func notBase64(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+' && r != '/'
}

// looksRandom tells a key, such as AWS's secret access keys of 40 characters,
// from a long name in camel case, which is mostly lower-case letters.
func looksRandom(word string) bool {
	if len(word) < 40 {
		return false
	}
	upper, lower := 0, 0
	for _, r := range word {
		switch {
		case unicode.IsUpper(r):
			upper++
		case unicode.IsLower(r):
			lower++
		}
	}
	return upper >= len(word)/4 && lower >= len(word)/8
}
