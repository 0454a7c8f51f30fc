package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Made returns the new object that text is about: one that it names, or one that
// the resource refers to and that text calls only by its kind. What says more
// about the kind, such as an error code in [Words], goes in hint.
func (v View) Made(text, hint string) *Entry {
	words := withoutPlace(v.words(made, text))
	if e := v.named(made, words); e != nil {
		return e
	}
	hints := wordsOf(hint)
	vague := slices.ContainsFunc(words, func(w word) bool { return w.lower == "resource" }) &&
		!slices.ContainsFunc(slices.Concat(words, hints), func(w word) bool { return isKind(w.lower) })
	called := func(e *Entry) bool { return e.calledIn(words) || e.calledIn(hints) }
	if v.Guess {
		for _, w := range slices.Concat(words, hints) {
			if e := v.find(madeKind, singular(w.lower), func(e *Entry) bool { return e.Phase == retry.Create && called(e) && !e.rivalIn(words) }); e != nil {
				return e
			}
		}
	}
	return v.referred(made, func(e *Entry) bool { return (vague || called(e)) && !e.rivalIn(words) })
}

// withoutPlace drops the words that only say where an object was looked for: the
// bus in "rule a on bus b", and the bucket in "Bucket (a) Object (b)".
func withoutPlace(words []word) []word {
	for i := 1; i < len(words); i++ {
		switch {
		case words[i-1].names() && among(words[i].lower, "on in of from for"):
			return words[:i]
		case i > 1 && words[i-2].quoted && words[i].quoted && !words[i-1].quoted && !isGrammar(words[i-1].lower):
			return withoutPlace(words[i-1:])
		}
	}
	return words
}

// Described returns the new object of a data source's type that has all the traits
// by which the data source searches, if it does not search by name as well.
func (v View) Described(dataType string) (found *Entry) {
	if slices.ContainsFunc(v.own, func(f Field) bool { return slices.Contains(names, f.Path) || f.Path == "filter.name" }) {
		return nil
	}
	wanted := kindOf(dataType, nil)
	for _, trait := range v.own.traits() {
		if found = v.find(described, trait, func(e *Entry) bool { return e.kind == wanted }); found == nil {
			return nil
		}
	}
	return found
}

// Referred returns a new object that the resource refers to, and whose kind ends in one of the nouns.
func (v View) Referred(nouns ...string) *Entry {
	return v.referred(made, func(e *Entry) bool { return slices.Contains(nouns, e.kind.noun()) })
}

// Released returns the deleted object that text gives as the reason for refusing
// a delete: by name or, if it referred to the resource, by kind or as a dependency.
func (v View) Released(text string) *Entry {
	own := v.own.values()
	words := slices.DeleteFunc(v.words(deleted, text), func(w word) bool { return (w.names() || !w.plain()) && slices.Contains(own, w.text) })
	if e := v.named(deleted, words); e != nil {
		return e
	}
	vague := slices.ContainsFunc(words, func(w word) bool { return among(w.lower, "dependency dependencies entities resources object") }) &&
		!slices.ContainsFunc(words, func(w word) bool { return !w.plain() })
	return v.referred(held, func(e *Entry) bool { return (vague || e.calledIn(words)) && !e.rivalIn(words) })
}

// GrantedTo returns the change that gave a principal something.
func (v View) GrantedTo(principal string) *Entry {
	// A user and a role can have the same name.
	fits := func(e *Entry) bool {
		otherKind := strings.Contains(principal, ":user/") && e.kind.has("role") || strings.Contains(principal, "role/") && e.kind.has("user")
		return !otherKind
	}
	return cmp.Or(v.find(grantee, principal, nil), v.find(grantee, principalName(principal), fits))
}

// Governing returns the change to the policy of an object that text names or
// that the resource refers to.
func (v View) Governing(text string) *Entry {
	for _, w := range wordsOf(text) {
		if !w.names() && w.plain() {
			continue
		}
		candidates := w.spellings()
		if isARN(w.text) {
			name, _ := tail(candidates[len(candidates)-1])
			candidates = append(candidates, name)
		}
		for _, candidate := range candidates {
			if e := v.find(governed, candidate, nil); e != nil {
				return e
			}
		}
	}
	return v.referred(governed, nil)
}

// Empowering returns the change that gave something to a principal that the
// resource refers to, such as the role that it hands to a service.
func (v View) Empowering() *Entry {
	for _, f := range v.own {
		if strings.Contains(f.Path, "role") || strings.Contains(f.Text, ":role/") {
			if e := v.GrantedTo(f.Text); e != nil {
				return e
			}
		}
	}
	return nil
}

// Latest returns the last object to be created or updated whose kind ends in one of the nouns.
func (v View) Latest(nouns ...string) *Entry {
	for _, noun := range nouns {
		kinds := strings.Fields(noun)
		if e := v.find(madeKind, kinds[len(kinds)-1], func(e *Entry) bool { return strings.HasSuffix(string(e.kind), noun) }); e != nil {
			return e
		}
	}
	return nil
}

// words splits text, but keeps whole a quoted name with spaces that the ledger has.
func (v View) words(r relation, text string) []word {
	return wordsOf(quotedPhrase.ReplaceAllStringFunc(text, func(phrase string) string {
		if v.find(r, phrase[1:len(phrase)-1], nil) == nil {
			return phrase
		}
		return strings.ReplaceAll(phrase, " ", spaceInName)
	}))
}

func (v View) named(r relation, words []word) *Entry {
	for _, w := range words {
		inOwn := slices.ContainsFunc(v.own, func(f Field) bool { return f.Text == w.text && f.refers() })
		for _, spelling := range w.spellings() {
			if e := v.find(r, spelling, func(e *Entry) bool { return w.canName(e, inOwn) }); e != nil {
				return e
			}
		}
		if isARN(w.text) {
			// Without an ARN of its own to compare, an entry is known by its name and kind.
			name, what := tail(w.text)
			if e := v.find(r, name, func(e *Entry) bool { return !e.hasARN && among(e.kind.noun(), what) }); e != nil {
				return e
			}
		}
	}
	return nil
}

// canName reports whether a word that is spelled like one of e's identifiers stands for e.
// A plain word does so only after e's kind, or if the resource refers to something by it.
func (w word) canName(e *Entry, referredTo bool) bool {
	switch {
	case isARN(w.text):
		return true
	case isKind(w.noun) && !e.kind.has(w.noun) && !strings.HasPrefix(w.text, e.kind.noun()+"/"):
		return false // an object of another kind with the same name, which "key alias/a" is not
	case w.quoted:
		return true
	case w.plain() || strings.Trim(w.text, "0123456789") == "":
		return (referredTo || e.kind.has(w.noun)) && !isGrammar(w.lower) && !isKind(w.lower)
	}
	return true
}

func (v View) referred(r relation, test func(*Entry) bool) *Entry {
	for _, value := range v.own.values() {
		if e := v.find(r, value, test); e != nil {
			return e
		}
	}
	return nil
}

// rivalIn reports whether the words name some object, where none was found to name e.
// The rest of e's kind is no name: "client" in "user pool client".
func (e *Entry) rivalIn(words []word) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.names() && (w.quoted || !e.kind.has(w.lower)) })
}

// calledIn reports whether the words speak of e's kind, and put no name after it.
func (e *Entry) calledIn(words []word) bool {
	for i, w := range words {
		if e.kind.isCalled(words, i) && !slices.ContainsFunc(words[i+1:], func(next word) bool { return next.noun == w.lower && !next.plain() }) {
			return true
		}
	}
	return false
}
