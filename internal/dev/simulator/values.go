package simulator

import (
	"encoding/json"
	"fmt"
	"slices"
)

// selects reports whether a filter, which passes everything when empty, passes value.
func selects[T comparable](filter []T, value T) bool {
	return len(filter) == 0 || slices.Contains(filter, value)
}

// optional returns nil for an empty string.
func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

// find returns the first match, or nil.
func find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

// without returns a copy of items that lacks the given ones.
func without[T comparable](items []T, drop ...T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(drop, item) })
}

// union returns a copy of items with those of add that it lacked.
func union[T comparable](items []T, add ...T) []T {
	items = slices.Clone(items)
	for _, item := range add {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// fill gives an unset field its default.
func fill[T any](field **T, value T) {
	if *field == nil {
		*field = &value
	}
}

// outside reports whether an optional number is set and out of range.
func outside[T int32 | int64](n *T, low, high T) bool { return n != nil && (*n < low || *n > high) }

// nonEmpty returns the strings that are set, without repeats.
func nonEmpty(values ...*string) []string {
	var set []string
	for _, value := range values {
		if value != nil && *value != "" {
			set = union(set, *value)
		}
	}
	return set
}

// canonicalJSON returns a JSON document compacted and with its keys sorted, and any other text as it is.
func canonicalJSON(text string) string {
	var document any
	if json.Unmarshal([]byte(text), &document) != nil {
		return text
	}
	return string(must(json.Marshal(document)))
}

// must is for steps that fail only through a mistake in the program.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("simulator: %w", err))
	}
	return value
}
