package redact

import (
	"regexp"
	"slices"
	"strings"
)

const (
	quote  = `(?:\\*["'])?`
	quoted = `\\"(?:[^\\]|\\[^"])*\\"|"(?:[^"\\]|\\.)*"|'[^']*'`

	// word captures a value without quotes, or without its closing one. It ends
	// before a space and any punctuation, or before the next name of a list.
	word  = `(` + quote + `[^\s"'\\]\S*?)(?:["'\\\])},.:;]*(?:\s|$)|` + quote + `[,;&]` + quote + `[\w-]+` + quote + `[=:])`
	value = `(?:(` + quoted + `)|` + word + `)`
)

// syntax is one way to give a value a name.
type syntax struct {
	before *regexp.Regexp // the text up to the end of the name
	after  *regexp.Regexp // the text that follows; each group that matches is a value
}

func newSyntax(before, after string) syntax {
	return syntax{regexp.MustCompile(`(?:` + before + `)$`), regexp.MustCompile(`^` + after)}
}

const (
	// maxBefore is how much of the text before a name a syntax sees.
	maxBefore = 12

	name = `[A-Za-z_][\w.-]*`
	flag = `(?:^|[^\w-])--?` + name

	// key is a name that is not the end of an ARN, a path or an action.
	key = `(?:^|[^\w.:/-])` + name
)

// The first syntax that fits decides. One without a group finds no secret.
var syntaxes = []syntax{
	// A flag, on a command line or in a list of arguments.
	newSyntax(flag, `(?: (?:flag|option|argument|is|must|or|and)\b|`+quote+`,? +`+quote+`--)`),
	newSyntax(flag, `(?:\\*["'](?:, ?| )|[ =] *)`+value),

	// A URL's query, and a connection string.
	newSyntax(`[?&]`+name, `=([^\s&"']+)`),
	newSyntax(``, `=(\{(?:[^{}]|\}\})*\});`),
	newSyntax(`; ?`+name, `=([^;"'\n]+);`),
	newSyntax(`(?:^|\s)PWD`, `=/`),

	// Terraform's own errors, XML, and a list of names and values.
	newSyntax(``, `: was cty\.StringVal\((`+quoted+`)\)(?:, but now cty\.StringVal\((`+quoted+`))?`),
	newSyntax(``, quote+`: ?(?:was null, but now )?(?:cty\.StringVal\(|tftypes\.String<)(`+quoted+`)`),
	newSyntax(``, `: (?:was (?:null|cty\.)|inconsistent values)`),
	newSyntax(`<`+name, `>([^<]+)</`),
	newSyntax(`(?i:name|key)\W{1,6}`+name, quote+`[, ] *`+quote+`\w*(?i:value)`+quote+` ?[=:] ?`+value),

	// A map, as JSON, HCL, Go, Ruby or a shell writes it.
	newSyntax(``, quote+` *(?:=>|=) *`+value),
	newSyntax(key, quote+` ?: ?\[?(`+quoted+`)`),
	newSyntax(`["']`+name, `\\*["'](?::|: )([\d-]+)[,}]`),
	newSyntax(`[\[ ]`+name, `:([^\s:\]][^:\]\n]*?)(?: [\w.-]+:|\](?:[\s\]},.]|$))`),
	newSyntax(key, `:`+word),

	// After a colon and a space comes prose as often as a value: always after a
	// resource's address or an error code, and seldom after "password".
	newSyntax(`(?:^|[^\w.-])(?:(?:module|data|[a-z]+_[a-z\d_]+)\.[\w.-]+|random_password|Invalid[A-Z]\w*)`, `: `),
	newSyntax(`(?:^|[^\w.:/-])[\w.-]*(?i:pass(?:word|wd|phrase))`, `: `+value),
	newSyntax(`\b(?i:password)`, ` (`+quoted+`)`),
	newSyntax(key, `: ([A-Za-z]*[^\sA-Za-z,.:;](?:\S*[^\s,.:;])?)`),
}

var (
	names = regexp.MustCompile(name)

	// harmless matches a value that tells nothing, or only where the secret is.
	harmless = regexp.MustCompile(`^` + quote + `(?:(?:true|false|null|<nil>|)` + quote + `$|arn:|\(sensitive|\(known|\[+redacted)`)

	// refusedValue is how AWS's validation errors quote a parameter.
	refusedValue = regexp.MustCompile(`(?i)(value )'.*?'( at '([\w.-]+)')`)
)

// hideNamed hides each value whose name says that it is a secret.
func hideNamed(text string) string {
	text = refusedValue.ReplaceAllStringFunc(text, func(found string) string {
		if m := refusedValue.FindStringSubmatch(found); namesSecret(m[3]) {
			return m[1] + Mark + m[2]
		}
		return found
	})

	var out strings.Builder
	copied := 0
	for _, at := range names.FindAllStringIndex(text, -1) {
		start, end := at[0], at[1]
		if start < copied || !namesSecret(text[start:end]) {
			continue
		}
		rest := text[end:]
		for span := range slices.Chunk(valuesOf(text[max(start-maxBefore, 0):end], rest), 2) {
			if span[0] >= 0 && !harmless.MatchString(rest[span[0]:span[1]]) {
				out.WriteString(text[copied:end+span[0]] + Mark)
				copied = end + span[1]
			}
		}
	}
	return out.String() + text[copied:]
}

// valuesOf returns where in after the values start and end, of the name that ends before.
func valuesOf(before, after string) []int {
	for _, s := range syntaxes {
		if !s.before.MatchString(before) {
			continue
		}
		if m := s.after.FindStringSubmatchIndex(after); m != nil {
			return m[2:]
		}
	}
	return nil
}
