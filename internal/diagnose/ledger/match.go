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
	words := wordsOf(text)
	for i := 1; i < len(words); i++ {
		if words[i-1].names() && among(words[i].lower, "on in of from") {
			words = words[:i] // the rest only says where that object was looked for
		}
	}
	if e := v.named(made, words); e != nil || slices.ContainsFunc(words, word.names) {
		return e
	}
	hints := wordsOf(hint)
	vague := slices.ContainsFunc(words, func(w word) bool { return w.lower == "resource" }) &&
		!slices.ContainsFunc(slices.Concat(words, hints), func(w word) bool { return isKind(w.lower) })
	called := func(e *Entry) bool { return e.calledIn(words) || e.calledIn(hints) }
	if v.Guess {
		for _, w := range slices.Concat(words, hints) {
			if e := v.find(madeKind, singular(w.lower), func(e *Entry) bool { return e.Phase == retry.Create && called(e) }); e != nil {
				return e
			}
		}
	}
	return v.referred(made, func(e *Entry) bool { return vague || called(e) })
}

// Released returns the deleted object that text gives as the reason for refusing
// a delete: by name, or by kind alone if it referred to the resource.
func (v View) Released(text string) *Entry {
	own := v.own.values()
	words := slices.DeleteFunc(wordsOf(text), func(w word) bool { return w.names() && slices.Contains(own, w.text) })
	if e := v.named(deleted, words); e != nil || slices.ContainsFunc(words, word.names) {
		return e
	}
	return v.referred(held, func(e *Entry) bool { return e.calledIn(words) })
}

// GrantedTo returns the change that gave a principal something.
func (v View) GrantedTo(principal string) *Entry {
	return cmp.Or(v.find(grantee, principal, nil), v.find(grantee, principalName(principal), nil))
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

func (v View) named(r relation, words []word) *Entry {
	for _, w := range words {
		for _, spelling := range w.spellings() {
			if e := v.find(r, spelling, w.canName); e != nil {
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
func (w word) canName(e *Entry) bool {
	switch {
	case isARN(w.text):
		return true
	case isKind(w.noun) && !e.kind.has(w.noun):
		return false // an object of another kind with the same name
	case w.quoted:
		return true
	case w.plain() || strings.Trim(w.text, "0123456789") == "":
		return e.kind.has(w.noun) && !isGrammar(w.lower) && !isKind(w.lower)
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

// calledIn reports whether the words speak of e's kind, and put no name after it.
func (e *Entry) calledIn(words []word) bool {
	for i, w := range words {
		if e.kind.isCalled(words, i) && !slices.ContainsFunc(words[i+1:], func(next word) bool { return next.noun == w.lower && !next.plain() }) {
			return true
		}
	}
	return false
}
