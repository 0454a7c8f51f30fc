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

// shape is a secret that its form or its place gives away.
type shape struct {
	hints   []string       // in lower case; the pattern is only tried on a text that has one
	pattern *regexp.Regexp // its first group is kept, and its second if it has one
}

func newShape(hints, pattern string) shape {
	return shape{strings.Fields(hints), regexp.MustCompile(pattern)}
}

var shapes = []shape{
	newShape("-----begin", `(?s)()-----BEGIN [A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$)`),
	newShape("akia asia", `()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`),
	newShape("eyj", `()\beyJ[\w-]{8,}\.[\w.-]+`),
	newShape("ghp_ gho_ ghs_ github_pat_ glpat- xox", `()\b(?:gh[pos]_|github_pat_|glpat-|xox[a-z]-)[\w-]{10,}`),
	newShape("bearer authorization", `(?i)(\bbearer |authorization\W{1,6}(?:basic|token) )[\w.~+/=-]{8,}`),
	newShape("authorization", `(authorization failure message: )\S+`),

	// A URL's password may hold a slash or an @. Digits before a slash are a port.
	newShape("@", `(://[^\s/:\[]*:)(?:\d+|\d*[^\s\d/"',][^\s"]*|/[^\s"]*)(@)`),
	newShape("@", `(https?://)[\w-]{20,}(@)`),
	newShape("://", `(://\S*[?&](?:sig|key|code|auth)=)[^\s&"']{8,}`),
	newShape("hooks", `(hooks\.slack\.com/\w+/|discord\.com/api/webhooks/)[\w/-]+`),
	newShape("@", `(\b[\w.-]+:)[^\s"]+(@(?:tcp|unix)\()`), // MySQL's driver
	newShape("jdbc:", `(jdbc:oracle:\w+:\w+/)[^\s@]+(@)`),

	// These short flags mean something else to other programs.
	newShape("curl", `(\bcurl\b[^|;\n]*? (?:-u ?|--user[ =])["']?[^\s:]+:)[^\s"']+`),
	newShape("sshpass login mysql", `(\b(?:sshpass|login)\b[^|;&\n]*? -p |\bmysql\w* (?:[^|;&\n]*? )?-p)(?:`+quoted+`|[^\s"']+)`),
}

// Text replaces whatever looks like a credential with Mark. It leaves ARNs, ids
// and names, those of secrets too.
func Text(text string) string {
	lower := strings.ToLower(text)
	for _, s := range shapes {
		if containsAny(lower, s.hints) {
			text = s.pattern.ReplaceAllString(text, "${1}"+Mark+"${2}")
		}
	}
	text = hideNamed(text)
	for word := range strings.FieldsFuncSeq(text, notBase64) {
		if looksRandom(word) {
			text = strings.Replace(text, word, Mark, 1)
		}
	}
	return text
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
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
