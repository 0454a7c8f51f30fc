package shape

import (
	"fmt"
	"maps"
	"slices"
)

// Value is an immutable Terraform value without its type. The zero Value is null.
type Value struct {
	form   form
	text   string
	number int64 // 1 for true
	elems  []Value
	attrs  map[string]Value
}

type form uint8

const (
	null form = iota
	unknown
	pending
	scalar
	sequence
	mapping
)

// Null returns the null value.
func Null() Value { return Value{} }

// Unknown returns a configured value that is not known yet. It may turn out to be a change.
func Unknown() Value { return Value{form: unknown} }

// Pending returns a value that AWS will choose. Terraform sees it as unknown, but it is never a change.
func Pending() Value { return Value{form: pending} }

// Text returns a string.
func Text(s string) Value { return Value{form: scalar, text: s} }

// Number returns a whole number.
func Number(n int64) Value { return Value{form: scalar, number: n} }

// Boolean returns true or false.
func Boolean(b bool) Value {
	if b {
		return Number(1)
	}
	return Number(0)
}

// Sequence returns a list or a set.
func Sequence(elems ...Value) Value { return Value{form: sequence, elems: elems} }

// Mapping returns a map or an object. A missing attribute of an object is null.
func Mapping(attrs map[string]Value) Value { return Value{form: mapping, attrs: attrs} }

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.form == null }

// IsKnown reports whether v itself is known. Its parts may not be.
func (v Value) IsKnown() bool { return v.form != unknown && v.form != pending }

// IsWhollyKnown reports whether v and all its parts are known.
func (v Value) IsWhollyKnown() bool { return !v.holds(unknown) && !v.holds(pending) }

// IsZero reports whether v is null, "", 0, false or empty.
func (v Value) IsZero() bool {
	return v.IsKnown() && v.text == "" && v.number == 0 && len(v.elems) == 0 && len(v.attrs) == 0
}

// IsPresent reports whether v is known and not null.
func (v Value) IsPresent() bool { return v.form >= scalar }

// Text returns the string that v holds, or "".
func (v Value) Text() string { return v.text }

// Number returns the number that v holds, or 0.
func (v Value) Number() int64 { return v.number }

// Boolean reports whether v is true.
func (v Value) Boolean() bool { return v.number != 0 }

// Elems returns the elements of a list or set. The caller must not change them.
func (v Value) Elems() []Value { return v.elems }

// Attrs returns the entries of a map. The caller must not change them.
func (v Value) Attrs() map[string]Value { return v.attrs }

// Get returns an attribute of an object. The parts of a value that is not known are not known either.
func (v Value) Get(name string) Value {
	if !v.IsKnown() {
		return v
	}
	return v.attrs[name]
}

// At returns an element of a list, or null past its end.
func (v Value) At(i int) Value {
	switch {
	case !v.IsKnown():
		return v
	case i < len(v.elems):
		return v.elems[i]
	}
	return Null()
}

// With returns the object v with one attribute replaced.
func (v Value) With(name string, attr Value) Value {
	attrs := make(map[string]Value, len(v.attrs)+1)
	maps.Copy(attrs, v.attrs)
	attrs[name] = attr
	return Mapping(attrs)
}

// Or returns v, or fallback if v is null.
func (v Value) Or(fallback Value) Value {
	if v.IsNull() {
		return fallback
	}
	return v
}

// String renders v for a failing test. It does not hide secrets.
func (v Value) String() string {
	switch {
	case v.form == sequence:
		return fmt.Sprint(v.elems)
	case v.form == mapping:
		return fmt.Sprint(withoutNulls(v.attrs))
	case v.form != scalar:
		return [...]string{null: "null", unknown: "unknown", pending: "pending"}[v.form]
	case v.number != 0:
		return fmt.Sprint(v.number)
	}
	return fmt.Sprintf("%q", v.text)
}

func (v Value) holds(f form) bool {
	if v.form == f || slices.ContainsFunc(v.elems, func(e Value) bool { return e.holds(f) }) {
		return true
	}
	for _, attr := range v.attrs {
		if attr.holds(f) {
			return true
		}
	}
	return false
}

// covers reports whether every element of a matches one of b, and the other way round.
// It passes match an element of a first.
func covers(a, b []Value, match func(a, b Value) bool) bool {
	for _, x := range a {
		if !slices.ContainsFunc(b, func(y Value) bool { return match(x, y) }) {
			return false
		}
	}
	for _, y := range b {
		if !slices.ContainsFunc(a, func(x Value) bool { return match(x, y) }) {
			return false
		}
	}
	return true
}
