// Package tags applies the provider's default_tags and ignore_tags to the tags of one resource.
package tags

import (
	"maps"
	"slices"
	"strings"
)

// Map holds tags by key.
type Map map[string]string

// Keys returns the keys in order.
func (m Map) Keys() []string { return slices.Sorted(maps.Keys(m)) }

func (m Map) has(key, value string) bool {
	got, ok := m[key]
	return ok && got == value
}

// Same reports whether two objects have the same tags, besides AWS's own.
func Same(a, b Map) bool { return maps.Equal(Settings{}.Visible(a), Settings{}.Visible(b)) }

// Settings are the provider's default_tags and ignore_tags. The zero value adds and hides nothing.
type Settings struct {
	Default        Map
	IgnoreKeys     []string
	IgnorePrefixes []string
	// Unknown is true during a plan in which some of the above depends on a value not yet known.
	Unknown bool
}

// Merge returns the tags that a resource configured with own should carry.
func (s Settings) Merge(own Map) Map {
	all := Map{}
	maps.Copy(all, s.Default)
	maps.Copy(all, own)
	return all
}

// Visible returns all without the tags that are ignored or that belong to AWS itself.
func (s Settings) Visible(all Map) Map {
	visible := Map{}
	for key, value := range all {
		if !s.hides(key) {
			visible[key] = value
		}
	}
	return visible
}

// Own returns the resource's `tags` argument, given the tags found in AWS and the last values of `tags` and
// `tags_all`. A tag that is or was inherited stays out of it, and a hidden tag keeps its last value.
func (s Settings) Own(found, last, lastAll Map) Map {
	own := Map{}
	for key, value := range s.Visible(found) {
		if _, wasOwn := last[key]; wasOwn || !s.Default.has(key, value) && !lastAll.has(key, value) {
			own[key] = value
		}
	}
	for key, value := range last {
		if s.hides(key) {
			own[key] = value
		}
	}
	return own
}

func (s Settings) hides(key string) bool {
	return strings.HasPrefix(key, "aws:") || slices.Contains(s.IgnoreKeys, key) ||
		slices.ContainsFunc(s.IgnorePrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// Diff is what turns one set of tags into another.
type Diff struct {
	Set    Map
	Remove []string
}

// Compare returns what to set and remove to get from one set of tags to the other.
func Compare(from, to Map) Diff {
	diff := Diff{Set: Map{}}
	for key, value := range to {
		if !from.has(key, value) {
			diff.Set[key] = value
		}
	}
	for _, key := range from.Keys() {
		if _, ok := to[key]; !ok {
			diff.Remove = append(diff.Remove, key)
		}
	}
	return diff
}

// Empty reports whether there is nothing to do.
func (d Diff) Empty() bool { return len(d.Set) == 0 && len(d.Remove) == 0 }

// Send makes whichever of an API's two calls are needed. It removes first, so as to stay within the limit
// on the number of tags.
func (d Diff) Send(remove, set func() error) error {
	if len(d.Remove) > 0 {
		if err := remove(); err != nil {
			return err
		}
	}
	if len(d.Set) == 0 {
		return nil
	}
	return set()
}

// Slice converts tags to an SDK's tag type, in key order. It returns nil for no tags, because
// several APIs refuse an empty list.
func Slice[T any](m Map, tag func(key, value *string) T) []T {
	var list []T
	for _, key := range m.Keys() {
		list = append(list, tag(&key, new(m[key])))
	}
	return list
}

// FromSlice converts from an SDK's tag type. A missing value is the empty string.
func FromSlice[T any](list []T, parts func(T) (key, value *string)) Map {
	m := Map{}
	for _, tag := range list {
		switch key, value := parts(tag); {
		case key == nil:
		case value == nil:
			m[*key] = ""
		default:
			m[*key] = *value
		}
	}
	return m
}
