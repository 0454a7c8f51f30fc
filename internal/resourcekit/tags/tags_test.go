package tags

import (
	"maps"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/seeded" // fixes the seed
)

var settings = Settings{Default: Map{"Env": "dev"}, IgnoreKeys: []string{"Seen"}, IgnorePrefixes: []string{"k8s/"}}

func TestOwnTagsOverrideDefaults(t *testing.T) {
	if got, want := settings.Merge(Map{"Env": "", "Team": "red"}), (Map{"Env": "", "Team": "red"}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOwn(t *testing.T) {
	for name, c := range map[string]struct{ found, last, lastAll, want Map }{
		"inherited":           {found: Map{"Env": "dev"}},
		"once inherited":      {found: Map{"Env": "old", "Cost": "1"}, lastAll: Map{"Env": "old", "Cost": "1"}},
		"repeats a default":   {found: Map{"Env": "dev"}, last: Map{"Env": "dev"}, want: Map{"Env": "dev"}},
		"overrides a default": {found: Map{"Env": "prod"}, want: Map{"Env": "prod"}},
		"added outside":       {found: Map{"Stray": ""}, want: Map{"Stray": ""}},
		"removed outside":     {last: Map{"Team": "red"}},
		"hidden":              {found: Map{"Seen": "1", "k8s/a": "1", "aws:cloudformation:stack-name": "1"}},
		"hidden but written":  {found: Map{"Seen": "2"}, last: Map{"Seen": "1"}, want: Map{"Seen": "1"}},
	} {
		if got := settings.Own(c.found, c.last, c.lastAll); !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestDiffLeadsFromOneSetToTheOther(t *testing.T) {
	some := rapid.MapOf(rapid.StringMatching(`[a-d]`), rapid.StringMatching(`[xy]?`))
	rapid.Check(t, func(t *rapid.T) {
		from, to := some.Draw(t, "from"), some.Draw(t, "to")
		diff := Compare(from, to)
		if diff.Empty() != maps.Equal(from, to) {
			t.Fatalf("the diff is %v", diff)
		}
		for _, key := range diff.Remove {
			delete(from, key)
		}
		if maps.Copy(from, diff.Set); !maps.Equal(from, to) {
			t.Fatalf("%v led to %v", diff, from)
		}
	})
}

func TestSlices(t *testing.T) {
	pair := func(key, value *string) [2]*string { return [2]*string{key, value} }
	if got := Slice(Map{}, pair); got != nil {
		t.Errorf("no tags gave %v, want nil", got)
	}
	list := append(Slice(Map{"b": "2", "a": "1"}, pair), pair(new("c"), nil))
	got := FromSlice(list, func(p [2]*string) (_, _ *string) { return p[0], p[1] })
	if want := (Map{"a": "1", "b": "2", "c": ""}); !reflect.DeepEqual(got, want) || *list[0][0] != "a" {
		t.Errorf("got %v, want %v in order", got, want)
	}
}
