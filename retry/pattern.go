package retry

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// pattern returns a regular expression over normalised text. It compiles on
// first use, which for most rules of a large catalog never comes.
type pattern func() (*regexp.Regexp, error)

// parsePattern returns nil for an empty expression.
func parsePattern(expr string, wholeWords bool) (pattern, error) {
	if expr == "" {
		return nil, nil //nolint:nilnil // no pattern is not an error
	}
	tree, err := syntax.Parse(expr, syntax.Perl|syntax.FoldCase)
	if err != nil {
		return nil, err
	}
	return sync.OnceValues(func() (*regexp.Regexp, error) {
		normaliseLiterals(tree)
		if wholeWords {
			return regexp.Compile(asWholeWords(tree.String()))
		}
		return regexp.Compile(tree.String())
	}), nil
}

func (p pattern) match(text string) bool {
	re, err := p() // the expression has been parsed once, so this does not fail
	return err == nil && re.MatchString(text)
}

// matchesAnything reports whether p matches texts that have next to nothing in
// common, as ".", ".*" and `\w+` do.
func (p pattern) matchesAnything() bool {
	return p.match("q") && p.match("z") || p.match("qj zx") && p.match("kw, vy: 7.")
}

// normaliseLiterals spells the literal parts of an expression as normalise
// would, so that text pasted into a rule matches the message it came from.
func normaliseLiterals(re *syntax.Regexp) {
	if re.Op == syntax.OpLiteral {
		re.Flags &^= syntax.FoldCase
		for i, r := range re.Rune {
			re.Rune[i] = plain(r)
		}
		re.Rune = slices.CompactFunc(re.Rune, func(a, b rune) bool { return a == ' ' && b == ' ' })
	}
	// Printing a class such as \S takes milliseconds unless it tells the cases
	// apart. Normalised text has no "A", so the class can do without it.
	for i := 0; re.Op == syntax.OpCharClass && i < len(re.Rune); i += 2 {
		if re.Rune[i] < 'A' && 'A' < re.Rune[i+1] {
			re.Rune = slices.Insert(re.Rune, i+1, 'A'-1, 'A'+1)
		}
	}
	for _, sub := range re.Sub {
		normaliseLiterals(sub)
	}
}

// normalise removes the differences that pasting and wrapping make to a
// message: letter case, typographic punctuation and runs of white space.
func normalise(text string) string {
	return strings.Join(strings.Fields(strings.Map(plain, text)), " ")
}

// plain returns the form that r has in normalised text.
func plain(r rune) rune {
	switch r {
	case '‘', '’', '‚', 'ʼ', '′':
		return '\''
	case '“', '”', '„', '″':
		return '"'
	case '‐', '‑', '‒', '–', '—', '−':
		return '-'
	}
	if unicode.IsSpace(r) {
		return ' '
	}
	return unicode.ToLower(r)
}
