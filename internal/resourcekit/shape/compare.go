package shape

import (
	"maps"
	"slices"
	"strings"
)

// Identical reports whether Terraform would take two objects to be equal.
func (o *Object) Identical(a, b Value) bool {
	return a.form == b.form && !slices.ContainsFunc(o.Fields, func(s *Spec) bool {
		return !s.identical(a.attrs[s.Name], b.attrs[s.Name])
	})
}

func (s *Spec) identical(a, b Value) bool {
	switch {
	case a.form != b.form:
		return false
	case s.Kind == Set:
		return covers(a.elems, b.elems, s.identicalElem)
	case s.Kind == List:
		return slices.EqualFunc(a.elems, b.elems, s.identicalElem)
	case s.Kind == Map:
		return maps.EqualFunc(a.attrs, b.attrs, s.identicalElem)
	}
	return s.identicalElem(a, b)
}

func (s *Spec) identicalElem(a, b Value) bool {
	if s.Object != nil {
		return s.Object.Identical(a, b)
	}
	return a.form == b.form && a.text == b.text && a.number == b.number
}

// Changed reports whether going from prior to next asks anything of AWS at a dotted path.
func (o *Object) Changed(prior, next Value, path string) bool {
	s, rest := o.step(path)
	if changed := s.changed(prior, next); !changed || rest == "" || s.Kind != List {
		return changed
	}
	a, b := prior.Get(s.Name), next.Get(s.Name)
	for i := range max(len(a.elems), len(b.elems), 1) {
		if s.Object.Changed(a.At(i), b.At(i), rest) {
			return true
		}
	}
	return false
}

// ChangedExcept reports whether going from prior to next asks anything of AWS, outside the named fields.
func (o *Object) ChangedExcept(prior, next Value, names ...string) bool {
	for _, name := range names {
		o.step(name)
	}
	return slices.ContainsFunc(o.Fields, func(s *Spec) bool {
		return !slices.Contains(names, s.Name) && s.changed(prior, next)
	})
}

// changed compares the field in two objects that hold it.
func (s *Spec) changed(prior, next Value) bool {
	a, b := prior.Get(s.Name), next.Get(s.Name)
	if s.Local || s.WriteOnly || b.form == pending || s.leftToAWS(b) || !s.applies(next) {
		return false
	}
	if !prior.IsNull() && !s.applies(prior) {
		a = Null()
	}
	return !s.same(a, b) && !s.sameInContext(prior, next)
}

// applies errs towards true, since an unknown value may turn out either way.
func (s *Spec) applies(holder Value) bool {
	return s.Applies == nil || holder.holds(unknown) || s.Applies(holder)
}

func (s *Spec) sameInContext(prior, next Value) bool {
	return s.SameWhen != nil && prior.IsPresent() && next.IsPresent() &&
		!next.Get(s.Name).holds(unknown) && s.SameWhen(prior, next)
}

// leftToAWS reports whether v is a way of saying "whatever AWS has".
func (s *Spec) leftToAWS(v Value) bool {
	if s.Computed && v.IsNull() {
		return true
	}
	emptyIsUnset := s.Unmanaged || s.EmptyIsUnset || s.Computed && s.Kind == String && !s.KeepEmpty
	return emptyIsUnset && v.IsZero()
}

// same reports whether two values of the field mean the same to AWS.
func (s *Spec) same(a, b Value) bool {
	if !a.IsKnown() || !b.IsKnown() {
		return false
	}
	a, b = a.Or(s.Default), b.Or(s.Default)
	switch s.Kind {
	case Set:
		return covers(s.significant(a), s.significant(b), s.sameElem)
	case List, Single:
		return slices.EqualFunc(s.significant(a), s.significant(b), s.sameElem)
	case Map:
		return maps.EqualFunc(withoutNulls(a.attrs), withoutNulls(b.attrs), s.sameElem)
	case Int, Bool:
		// A value that AWS has not reported need not be zero.
		if s.Computed && a.IsNull() != b.IsNull() {
			return false
		}
	}
	return s.sameElem(a, b)
}

func (s *Spec) sameElem(a, b Value) bool {
	switch {
	case !a.IsKnown() || !b.IsKnown():
		return false
	case s.Object != nil:
		return !s.Object.ChangedExcept(a, b)
	case a.text == b.text:
		return a.number == b.number
	}
	return s.AnyCase && strings.EqualFold(a.text, b.text) || s.Equivalent != nil && s.Equivalent(a.text, b.text)
}

// significant returns the elements other than null, "" and blocks that mean the same as no block.
func (s *Spec) significant(v Value) []Value {
	return slices.DeleteFunc(slices.Clone(s.blocks(v)), func(e Value) bool {
		return e.IsNull() || s.Elem == String && e.IsZero() || s.Absent != nil && !e.holds(unknown) && s.Absent(e)
	})
}

func withoutNulls(attrs map[string]Value) map[string]Value {
	attrs = maps.Clone(attrs)
	maps.DeleteFunc(attrs, func(_ string, v Value) bool { return v.IsNull() })
	return attrs
}

// InKey reports whether a field of the block s helps to tell one block from another.
// Unless a key is declared, the required arguments make it up.
func (s *Spec) InKey(f *Spec) bool {
	if s.Key != nil {
		return slices.Contains(s.Key, f.Name)
	}
	return f.Required && f.Object == nil && !f.Secret
}

func (s *Spec) sameKey(a, b Value) bool {
	return !slices.ContainsFunc(s.Object.Fields, func(f *Spec) bool {
		return s.InKey(f) && !f.same(a.Get(f.Name), b.Get(f.Name))
	})
}

func (s *Spec) keyKnown(block Value) bool {
	return !slices.ContainsFunc(s.Object.Fields, func(f *Spec) bool {
		return s.InKey(f) && !block.Get(f.Name).IsWhollyKnown()
	})
}

// counterpart returns the block among others that the i-th block of some value corresponds to, or null.
func (s *Spec) counterpart(i int, block Value, others []Value) Value {
	byPosition := s.Kind != Set && s.Key == nil
	if i < len(others) && (byPosition || s.sameKey(block, others[i])) {
		return others[i]
	}
	if j := slices.IndexFunc(others, func(other Value) bool { return s.sameKey(block, other) }); j >= 0 && !byPosition {
		return others[j]
	}
	return Null()
}
