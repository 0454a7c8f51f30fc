// Package fieldtest checks field declarations against generated configurations.
package fieldtest

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/seeded" // fixes the seed
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

// RoundTrip generates configurations from the declarations, and takes each through a plan, the struct, the
// state and a refresh. The next plan must be empty. That catches a field bound to the wrong member, a
// conversion that loses something, and a spelling that diffs for ever.
//
// echo stands for AWS: it turns what would be sent into what would be read, and nil means unchanged. The
// configurations respect types, choices, ranges and counts, but no other validation. A failure prints the
// seed that repeats it.
func RoundTrip[T any](t *testing.T, fields []field.Field[T], echo func(*T) *T) {
	t.Helper()
	object := field.NewObject(fields...)
	if err := object.Verify(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		config := Config(t, object.Object)
		planned, _ := object.Plan(config, shape.Null())
		sent := object.Decode(object.Wanted(planned, config))
		if echo != nil {
			sent = echo(sent)
		}
		remote := object.Encode(sent)
		state := object.Refresh(object.Complete(planned, remote), remote)
		if !state.IsWhollyKnown() {
			t.Fatalf("the state holds unknown values: %v", state)
		}
		again, _ := object.Plan(config, state)
		for _, s := range object.Fields {
			if only := (&shape.Object{Fields: []*shape.Spec{s}}); !only.Identical(state, again) {
				t.Fatalf("%s has a diff after the apply:\nstate: %v\nplan:  %v", s.Name, state.Get(s.Name), again.Get(s.Name))
			}
		}
	})
}

// Config draws a configuration in which optional arguments are null, empty or set.
func Config(t *rapid.T, object *shape.Object) shape.Value {
	attrs := map[string]shape.Value{}
	for _, s := range object.Fields {
		if !s.ReadOnly && (s.Required || rapid.IntRange(0, 3).Draw(t, "set "+s.Name) > 0) {
			attrs[s.Name] = value(t, s)
		}
	}
	return shape.Mapping(attrs)
}

func value(t *rapid.T, s *shape.Spec) shape.Value {
	switch s.Kind {
	case shape.Single:
		return Config(t, s.Object)
	case shape.Map:
		attrs := map[string]shape.Value{}
		for key, text := range rapid.MapOfN(word, rapid.OneOf(word, rapid.Just("")), 0, 3).Draw(t, s.Name) {
			attrs[key] = shape.Text(text)
		}
		return shape.Mapping(attrs)
	case shape.List, shape.Set:
		return collection(t, s)
	case shape.String:
		if !s.Required && s.Default.IsNull() && rapid.IntRange(0, 5).Draw(t, "fill "+s.Name) == 5 {
			return shape.Text("")
		}
	}
	return scalar(t, s, s.Kind)
}

func collection(t *rapid.T, s *shape.Spec) shape.Value {
	most := s.MinItems + 3
	if s.MaxItems > 0 {
		most = min(most, s.MaxItems)
	}
	var elems []shape.Value
	seen := map[string]bool{}
	for range rapid.IntRange(s.MinItems, most).Draw(t, "count "+s.Name) {
		var e shape.Value
		if s.Object != nil {
			e = Config(t, s.Object)
		} else {
			e = scalar(t, s, s.Elem)
		}
		// AWS refuses two blocks with one key, and Terraform merges equal elements of a set.
		if key := keyOf(s, e); !seen[key] || s.Kind == shape.List && s.Key == nil {
			elems, seen[key] = append(elems, e), true
		}
	}
	if len(elems) == 0 && s.Object != nil {
		return shape.Null()
	}
	return shape.Sequence(elems...)
}

func keyOf(s *shape.Spec, e shape.Value) string {
	if s.Object == nil {
		return e.String()
	}
	var key []string
	for _, f := range s.Object.Fields {
		if v := e.Get(f.Name); s.InKey(f) && !v.IsZero() {
			key = append(key, f.Name, strings.ToLower(v.String()))
		}
	}
	return strings.Join(key, " ")
}

var word = rapid.StringMatching(`[a-z]{1,6}`)

func scalar(t *rapid.T, s *shape.Spec, kind shape.Kind) shape.Value {
	switch kind {
	case shape.Bool:
		return shape.Boolean(rapid.Bool().Draw(t, s.Name))
	case shape.Int:
		least, most := int64(0), int64(1000)
		if s.Range != nil {
			least, most = max(least, s.Range[0]), s.Range[1]
		}
		return shape.Number(rapid.Int64Range(least, most).Draw(t, s.Name))
	}
	source := word
	if s.Choices != nil {
		source = rapid.SampledFrom(s.Choices)
	}
	text := source.Draw(t, s.Name)
	if s.AnyCase {
		text = rapid.SampledFrom([]string{text, strings.ToLower(text), strings.ToUpper(text)}).Draw(t, "case")
	}
	return shape.Text(text)
}
