package style

import (
	"strconv"
	"strings"
	"unicode"
)

// A CI runner obeys these anywhere in a line.
var ciCommands = strings.NewReplacer("##[", "## [", "##vso[", "## vso[")

// Plain makes other people's text safe to print within a line. It spells out
// control characters and line breaks as Go escapes.
func Plain(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return ciCommands.Replace(out.String())
}
