package applylog

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/encoding/charmap"
)

// escapes matches colours and cursor moves, also where the escape character
// was spelt out or replaced, and the hidden notes of Buildkite and Jenkins. Its
// group is a time that only starts like a colour.
var escapes = regexp.MustCompile(`(\[\d+m\d+s elapsed)|\x1b\[8mha:[^\x1b]*|\x1b\[[0-9;?]*[ -/]*[@-~]|\x1b[\]_][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\(B|` +
	`(?:\^\[|\\033|\\x1[bB]|\\u001[bB]|\\e|ESC|←|␛|\x{FFFD})?\[\d{1,2}(?:;\d{1,3})*m`)

// mojibake undoes the reading of UTF-8 in a legacy code page, for the
// characters that Terraform draws with and those that AWS puts in messages.
var mojibake = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for _, page := range []*charmap.Charmap{
		charmap.CodePage437, charmap.CodePage850, charmap.CodePage852, charmap.CodePage866,
		charmap.Windows1250, charmap.Windows1251, charmap.Windows1252, charmap.ISO8859_1, charmap.Macintosh,
	} {
		for _, r := range "╷│╵├─‘’“”–—" {
			var garbled []rune
			for _, b := range []byte(string(r)) {
				garbled = append(garbled, page.DecodeByte(b))
			}
			pairs = append(pairs, string(garbled), string(r))
		}
	}
	return strings.NewReplacer(pairs...)
})

// clean returns a line as valid UTF-8 that holds only what a person saw of it.
func clean(text string) string {
	if mayHaveEscapes(text) {
		text = escapes.ReplaceAllString(text, "$1")
	}
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, mojibake().Replace(text))
}

func mayHaveEscapes(text string) bool {
	for i := range len(text) {
		if text[i] == '\x1b' || text[i] == 'm' && i > 0 && isDigit(text[i-1]) && strings.Contains(text[max(i-16, 0):i], "[") &&
			!strings.Contains(text[i:min(i+len("m00s elapsed"), len(text))], "s elapsed") {
			return true
		}
	}
	return false
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
