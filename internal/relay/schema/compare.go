package schema

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Change leads from a state to a planned state. From is null in a create.
type Change struct{ From, To cty.Value }

// Comparer compares the values of one resource.
type Comparer struct {
	// Legacy is for SDKv2, which does not tell null from zero or empty.
	Legacy bool
}

// Beyond returns a top-level attribute in which next does something that
// approved does not, or "" if there is none.
func (c Comparer) Beyond(approved, next Change) string {
	if approved.From.IsNull() {
		// Whatever a new object starts with, its create may change.
		approved.From = cty.DynamicVal
	}
	for _, name := range slices.Sorted(maps.Keys(members(next.To))) {
		allowed, wanted := approved.member(name), next.member(name)
		// Outside SDKv2, the CLI also rejects a result that differs from its plan.
		if !c.within(allowed, wanted) || !c.Legacy && !c.Agree(allowed.To, wanted.To) {
			return name
		}
	}
	return ""
}

// Drops returns a top-level attribute that approved gives a value and planned
// leaves empty, or "" if there is none.
func Drops(approved, planned cty.Value) string {
	for _, name := range slices.Sorted(maps.Keys(members(approved))) {
		if promised := Get(approved, name); promised.IsKnown() && !Empty(promised) && Empty(Get(planned, name)) {
			return name
		}
	}
	return ""
}

// WithComputed returns the state before an update, with the values that its plan
// left to the provider and that a failed try has returned.
func (ch Change) WithComputed(returned cty.Value) cty.Value {
	attributes := members(ch.From)
	for name := range attributes {
		if value := Get(returned, name); !Get(ch.To, name).IsKnown() && value.IsWhollyKnown() && !Empty(value) {
			attributes[name] = value
		}
	}
	return cty.ObjectVal(attributes)
}

// Changes reports whether a change sets any value that it knows in advance.
func (c Comparer) Changes(change Change) bool { return !c.Agree(change.From, change.To) }

func (ch Change) member(name string) Change {
	if !ch.From.IsKnown() {
		return Change{ch.From, Get(ch.To, name)}
	}
	return Change{Get(ch.From, name), Get(ch.To, name)}
}

func (c Comparer) within(approved, next Change) bool {
	switch {
	case !c.Changes(next) || !approved.To.IsKnown():
		return true
	case !c.touches(approved):
		return false
	case next.To.Type().IsMapType(), keyed(next.To) && present(next.To) && present(approved.To):
		return everyKey(next.From, next.To, func(key string) bool { return c.within(approved.member(key), next.member(key)) })
	case sequence(next.To):
		return c.elementsWithin(approved, next)
	}
	return c.Agree(approved.To, next.To)
}

func (c Comparer) touches(change Change) bool {
	return !change.From.IsKnown() || !change.To.IsWhollyKnown() || c.Changes(change)
}

func (c Comparer) elementsWithin(approved, next Change) bool {
	before, target := elements(approved.From), elements(approved.To)
	now, planned := elements(next.From), elements(next.To)
	fresh := !approved.From.IsKnown()

	if ordered(next.To) && len(now) == len(planned) && len(planned) == len(target) {
		for i := range planned {
			allowed := Change{at(before, i), target[i]}
			if fresh {
				allowed.From = approved.From
			}
			if !c.within(allowed, Change{now[i], planned[i]}) {
				return false
			}
		}
		return true
	}

	for _, added := range planned {
		if !c.among(now, added) && (!c.among(target, added) || c.among(before, added)) {
			return false
		}
	}
	for _, removed := range now {
		if !fresh && !c.among(planned, removed) && (!c.among(before, removed) || c.among(target, removed)) {
			return false
		}
	}
	return true
}

func (c Comparer) among(values []cty.Value, v cty.Value) bool {
	return slices.ContainsFunc(values, func(other cty.Value) bool { return c.Agree(other, v) })
}

// Agree reports whether two values are equal wherever both are known.
func (c Comparer) Agree(a, b cty.Value) bool {
	switch {
	case !a.IsKnown() || !b.IsKnown():
		return true
	case a.IsNull() || b.IsNull():
		return a.IsNull() == b.IsNull() || c.Legacy && Empty(a) && Empty(b)
	case keyed(a) && keyed(b):
		sameKeys := !a.Type().IsMapType() || a.LengthInt() == b.LengthInt()
		return sameKeys && everyKey(a, b, func(key string) bool { return c.Agree(Get(a, key), Get(b, key)) })
	case ordered(a) && ordered(b):
		return slices.EqualFunc(elements(a), elements(b), c.Agree)
	case sequence(a) && sequence(b):
		return a.RawEquals(b) || c.covers(elements(a), elements(b)) && c.covers(elements(b), elements(a))
	}
	return a.RawEquals(b)
}

func (c Comparer) covers(values, others []cty.Value) bool {
	return !slices.ContainsFunc(others, func(v cty.Value) bool { return !c.among(values, v) })
}

func everyKey(a, b cty.Value, holds func(key string) bool) bool {
	keys := map[string]cty.Value{}
	maps.Copy(keys, members(a))
	maps.Copy(keys, members(b))
	for key := range keys {
		if !holds(key) {
			return false
		}
	}
	return true
}

// Empty reports whether v is null, zero, or a collection of nothing.
func Empty(v cty.Value) bool {
	switch {
	case !present(v):
		return v.IsKnown()
	case v.Type().IsObjectType():
		return everyKey(v, v, func(key string) bool { return Empty(v.GetAttr(key)) })
	case v.CanIterateElements():
		return v.LengthInt() == 0
	}
	return v.RawEquals(cty.StringVal("")) || v.RawEquals(cty.False) || v.RawEquals(cty.Zero)
}
