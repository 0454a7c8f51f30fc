package ledger

import (
	"regexp"
	"strings"
	"unicode"
)

// word is a word or an identifier of an error.
type word struct {
	text, lower string
	quoted      bool   // it stands alone in quotes or brackets
	noun        string // the word that says what it is: "role" in "the role with name x"
}

var wordPattern = regexp.MustCompile("[^\\s\"'`‘’“”()\\[\\]{}<>,;=|\\\\]+(?:['’]t\\b)?")

var quotedPhrase = regexp.MustCompile(`\B'[^']*'\B|"[^"]*"|\([^()]*\)`)

// spaceInName stands for a space that does not part words.
const spaceInName = "\x00"

func wordsOf(text string) []word {
	var words []word
	noun := ""
	for _, at := range wordPattern.FindAllStringIndex(text, -1) {
		w := word{text: strings.TrimRight(text[at[0]:at[1]], ".:!?"), noun: noun}
		if w.text == "" {
			continue
		}
		w.text = strings.ReplaceAll(w.text, spaceInName, " ")
		w.lower = strings.ToLower(w.text)
		w.quoted = at[0] > 0 && at[1] < len(text) && text[at[0]-1] != ' ' && text[at[1]] != ' ' && text[at[1]] != '\n'
		switch {
		case strings.HasSuffix(text[at[0]:at[1]], "."):
			noun = ""
		case w.quoted || !among(w.lower, "with name named id arn called identifier"):
			noun = w.lower
		}
		words = append(words, w)
	}
	return words
}

// plain reports whether the word could be one of the language.
func (w word) plain() bool {
	return !strings.ContainsFunc(w.text, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' && r != '’' })
}

// names reports whether the word is an object's name, as far as its place shows.
func (w word) names() bool {
	return w.quoted || isARN(w.text) || isKind(w.noun) && !isGrammar(w.lower) && !isKind(w.lower)
}

// spellings lists the identifiers that the word may stand for. An ARN may go on
// to a version, or to all the parts of its object.
func (w word) spellings() []string {
	spellings := []string{w.text}
	if !isARN(w.text) {
		return spellings
	}
	if end := strings.LastIndexAny(w.text, ":/"); among(w.text[end+1:], "* $LATEST") || strings.Trim(w.text[end+1:], "0123456789") == "" {
		spellings = append(spellings, w.text[:end])
	}
	return spellings
}

func isARN(text string) bool { return strings.HasPrefix(text, "arn:") && strings.Count(text, ":") >= 5 }

// tail returns the last part of an ARN, and the words before it that say what it is.
func tail(arn string) (name, what string) {
	at := strings.LastIndexAny(arn, ":/")
	return arn[at+1:], strings.NewReplacer(":", " ", "/", " ", "-", " ").Replace(arn[:at])
}

func isGrammar(word string) bool {
	return among(strings.ReplaceAll(word, "’", "'"), "a an the this that these no any one such some your its their of for in on by to from with "+
		"and or but as at is isn't are was wasn't were be been has have had does doesn't do did not can cannot can't could couldn't "+
		"must may still which you it specified provided given requested referenced supplied associated attached defined matching "+
		"existing active exist exists found missing name named id arn identifier because either while when first yet used "+
		"contain contains containing depends refers requires needs appears seems will would should since so if until under "+
		"already currently configured registered being")
}
