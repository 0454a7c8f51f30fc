package shape_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/fieldtest"
	_ "github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/seeded" // fixes the seed
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

func TestSampleRoundTrip(t *testing.T) {
	fieldtest.RoundTrip(t, siteFields(), func(s *site) *site {
		s.name, s.key, s.token, s.wait = new(strings.ToUpper(*s.name)), nil, nil, nil
		slices.Reverse(s.origins)
		return s
	})
}

// TestPlansObeyTerraform holds plans to the rules that Terraform enforces on a provider without SDKv2's
// exemption: a plan agrees with the configuration or the prior state, the plan made during the apply
// agrees with the first, and the final state agrees with both.
func TestPlansObeyTerraform(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		config := fieldtest.Config(t, sample.Object)
		// The prior state is the same object in AWS's spelling, or some other object in part.
		before := config
		for name, v := range fieldtest.Config(t, sample.Object).Attrs() {
			if len(name)%4 == int(config.Get("port").Number()%8) {
				before = before.With(name, v)
			}
		}
		remote := sample.Encode(sample.Decode(before))
		prior := sample.Refresh(shape.Null(), remote)

		early := obscure(t, sample.Object, config)
		first, replaceFirst := sample.Plan(early, prior)
		second, replaceSecond := sample.Plan(config, prior)
		assertValid(t, sample.Object, prior, early, first)
		assertValid(t, sample.Object, prior, config, second)
		if !compatible(sample.Object, first, second) {
			t.Fatalf("the second plan contradicts the first:\nfirst  %v\nsecond %v", first, second)
		}
		if len(replaceFirst) == 0 && len(replaceSecond) > 0 {
			t.Fatalf("only the second plan replaces %v", replaceSecond)
		}
		if state := sample.Complete(second, remote); !state.IsWhollyKnown() || !compatible(sample.Object, second, state) {
			t.Fatalf("the state contradicts the plan:\nplan  %v\nstate %v", second, state)
		}
	})
}

// obscure makes some parts of a configuration unknown.
func obscure(t *rapid.T, o *shape.Object, config shape.Value) shape.Value {
	hide := func() bool { return rapid.IntRange(0, 9).Draw(t, "hide") == 9 }
	for _, s := range o.Fields {
		v := config.Get(s.Name)
		if !s.ReadOnly && hide() {
			config = config.With(s.Name, shape.Unknown())
		} else if elems := slices.Clone(v.Elems()); len(elems) > 0 {
			for i := range elems {
				if s.Object != nil {
					elems[i] = obscure(t, s.Object, elems[i])
				} else if hide() {
					elems[i] = shape.Unknown()
				}
			}
			config = config.With(s.Name, shape.Sequence(elems...))
		}
	}
	return config
}

func assertValid(t *rapid.T, o *shape.Object, prior, config, planned shape.Value) {
	for _, s := range o.Fields {
		only := &shape.Object{Fields: []*shape.Spec{s}}
		was, wanted, got := prior.Get(s.Name), config.Get(s.Name), planned.Get(s.Name)
		switch {
		case s.WriteOnly && got.IsNull(), only.Identical(config, planned):
		case s.Object == nil && (wanted.IsNull() && !s.WriteOnly || wanted.IsKnown() && !was.IsNull() && only.Identical(prior, planned)):
		case s.Object != nil && s.Kind == shape.Set && wanted.IsKnown() && got.IsKnown():
		case s.Object != nil && wanted.IsKnown() && got.IsKnown() && len(wanted.Elems()) == len(got.Elems()):
			for i, block := range got.Elems() {
				assertValid(t, s.Object, was.At(i), wanted.At(i), block)
			}
		default:
			t.Fatalf("%s is planned as %v, with the configuration %v and the state %v", s.Name, got, wanted, was)
		}
	}
}

func compatible(o *shape.Object, planned, actual shape.Value) bool {
	return !slices.ContainsFunc(o.Fields, func(s *shape.Spec) bool {
		elem := func(a, b shape.Value) bool {
			if s.Object != nil {
				return compatible(s.Object, a, b)
			}
			return !a.IsKnown() || a.String() == b.String()
		}
		switch a, b := planned.Get(s.Name), actual.Get(s.Name); {
		case !a.IsKnown():
			return false
		case !b.IsKnown() || a.IsNull() != b.IsNull():
			return true
		case s.Kind == shape.List:
			return !slices.EqualFunc(a.Elems(), b.Elems(), elem)
		case s.Kind == shape.Map:
			return !maps.EqualFunc(a.Attrs(), b.Attrs(), elem)
		case s.Kind == shape.Set:
			lost := func(x shape.Value) bool {
				return !slices.ContainsFunc(b.Elems(), func(y shape.Value) bool { return elem(x, y) })
			}
			unplanned := func(y shape.Value) bool {
				return !slices.ContainsFunc(a.Elems(), func(x shape.Value) bool { return elem(x, y) })
			}
			return len(a.Elems()) < len(b.Elems()) || slices.ContainsFunc(a.Elems(), lost) || slices.ContainsFunc(b.Elems(), unplanned)
		default:
			return !elem(a, b)
		}
	})
}
