package schema

import (
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"pgregory.net/rapid"

	_ "github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/seeded" // fixes the seed
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
)

// The numbers of Schema.Attribute's flags.
const required, optional, computed = 4, 5, 6

func attribute(name, valueType string) wire.Message {
	return wire.Message{}.With(1, []byte(name)).With(2, []byte(valueType))
}

func response(block wire.Message) []byte {
	entry := wire.Message{}.With(1, []byte("thing")).With(2, wire.Message{}.With(2, block.Encode()).Encode())
	return wire.Message{}.With(2, entry.Encode()).Encode()
}

func testBlock(t testing.TB) Block {
	inner := [][]byte{attribute("port", `"number"`).WithUint(required, 1).Encode(), attribute("arn", `"string"`).WithUint(computed, 1).Encode()}
	block := func(name string, mode nesting) []byte {
		return wire.Message{}.With(1, []byte(name)).With(2, wire.Message{}.With(2, inner...).Encode()).WithUint(3, uint64(mode)).Encode()
	}
	nested := func(name string, mode nesting) wire.Message {
		return wire.Message{}.With(1, []byte(name)).With(10, wire.Message{}.With(1, inner...).WithUint(3, uint64(mode)).Encode()).WithUint(optional, 1)
	}
	b, err := Find(response(wire.Message{}.With(2,
		attribute("id", `"string"`).WithUint(computed, 1).Encode(),
		attribute("size", `"number"`).WithUint(optional, 1).WithUint(computed, 1).Encode(),
		attribute("note", `"string"`).WithUint(optional, 1).Encode(),
		attribute("tags", `["map","string"]`).WithUint(optional, 1).Encode(),
		attribute("zones", `["list","string"]`).WithUint(optional, 1).Encode(),
		nested("named", nestingMap).Encode(), nested("single", 1).WithUint(computed, 1).Encode(),
	).With(3, block("list", nestingList), block("set", nestingSet))), 6, Type{Name: "thing"})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// value reads the members of a JSON object, in which "?" stands for an unknown string.
func value(t testing.TB, b Block, members string) cty.Value {
	if members == "null" {
		return cty.NullVal(b.valueType())
	}
	v, err := ctyjson.Unmarshal([]byte("{"+members+"}"), b.valueType())
	if err != nil {
		t.Fatal(err)
	}
	v, _ = cty.Transform(v, func(_ cty.Path, v cty.Value) (cty.Value, error) {
		if v.RawEquals(cty.StringVal("?")) {
			return cty.UnknownVal(cty.String), nil
		}
		return v, nil
	})
	return v
}

func TestFind(t *testing.T) {
	// Field 10 is a nested type in protocol 6, and the write-only flag in protocol 5.
	writeOnly := response(wire.Message{}.With(2, attribute("key", `"string"`).WithUint(10, 1).Encode()))
	if b, err := Find(writeOnly, 5, Type{Name: "thing"}); err != nil || b["key"].valueType != cty.String {
		t.Errorf("got %v, %v", b, err)
	}
	if _, err := Find(writeOnly, 5, Type{Name: "other"}); err == nil {
		t.Error("an unknown type was found")
	}
	if _, err := Find(response(wire.Message{}.With(2, attribute("key", "nonsense").Encode())), 5, Type{Name: "thing"}); err == nil {
		t.Error("a malformed type was accepted")
	}
}

func TestValuesSurviveEncoding(t *testing.T) {
	b := testBlock(t)
	want := value(t, b, `"id":"?","set":[{"port":1,"arn":"?"}],"named":{"a":{"port":2}}`)
	encoded, err := b.Encode(want)
	if got, decodeErr := b.Decode(encoded); err != nil || decodeErr != nil || !got.RawEquals(want) {
		t.Errorf("got %#v, %v, %v", got, err, decodeErr)
	}
	if got, err := b.Decode(wire.Message{}.With(2, []byte(`{"id":"x"}`)).Encode()); err != nil || b.Fields(got).Get("id") != "x" {
		t.Errorf("from JSON: %#v, %v", got, err)
	}
	if !b["note"].unset().IsNull() || !b["named"].unset().IsNull() || b["set"].unset().LengthInt() != 0 {
		t.Error("an unset attribute must be null, and an unset block empty")
	}
}

func TestPropose(t *testing.T) {
	b := testBlock(t)
	for name, c := range map[string]struct{ prior, config, want string }{
		"computed is kept":      {`"id":"x","size":1,"note":"n"`, ``, `"id":"x","size":1`},
		"configured wins":       {`"size":1`, `"size":2`, `"size":2`},
		"list by index":         {`"list":[{"port":1,"arn":"a"}]`, `"list":[{"port":2},{"port":3}]`, `"list":[{"port":2,"arn":"a"},{"port":3}]`},
		"set by value":          {`"set":[{"port":1,"arn":"a"},{"port":2,"arn":"b"}]`, `"set":[{"port":2},{"port":3}]`, `"set":[{"port":2,"arn":"b"},{"port":3}]`},
		"map by key":            {`"named":{"a":{"port":1,"arn":"a"}}`, `"named":{"a":{"port":2},"b":{"port":3}}`, `"named":{"a":{"port":2,"arn":"a"},"b":{"port":3}}`},
		"emptied":               {`"set":[{"port":1}],"list":[{"port":1}],"named":{"a":{"port":1}}`, `"set":[],"list":[],"named":{}`, `"set":[],"list":[],"named":{}`},
		"single":                {`"single":{"port":1,"arn":"a"}`, `"single":{"port":2}`, `"single":{"port":2,"arn":"a"}`},
		"no longer configured":  {`"single":{"port":1,"arn":"a"}`, ``, ``},
		"computed as an object": {`"single":{"arn":"a"}`, ``, `"single":{"arn":"a"}`},
	} {
		if got := b.Propose(value(t, b, c.prior), value(t, b, c.config)); !got.RawEquals(value(t, b, c.want)) {
			t.Errorf("%s: got %#v", name, got)
		}
	}
}

func TestBeyond(t *testing.T) {
	b := testBlock(t)
	const one, two, three = `{"port":1}`, `{"port":2}`, `{"port":3}`
	for name, c := range map[string]struct {
		prior, approved, now, next string
		legacy                     bool
		want                       string
	}{
		"the rest of the plan":    {`"size":1,"note":"a"`, `"size":2,"note":"b"`, `"size":2,"note":"a"`, `"size":2,"note":"b"`, false, ""},
		"drift is reverted":       {`"size":1,"note":"a"`, `"size":2,"note":"a"`, `"size":1,"note":"x"`, `"size":2,"note":"a"`, true, "note"},
		"another target":          {`"size":1`, `"size":2`, `"size":1`, `"size":3`, true, "size"},
		"computed again":          {`"id":"a","size":1`, `"id":"?","size":2`, `"id":"b","size":1`, `"id":"?","size":2`, false, ""},
		"drift is kept, SDKv2":    {`"size":1,"note":"a"`, `"size":1,"note":"b"`, `"size":5,"note":"a"`, `"size":5,"note":"b"`, true, ""},
		"drift is kept, strict":   {`"size":1,"note":"a"`, `"size":1,"note":"b"`, `"size":5,"note":"a"`, `"size":5,"note":"b"`, false, "size"},
		"empty for null, SDKv2":   {`"size":1`, `"size":2`, `"size":1,"note":"","tags":{}`, `"size":2`, true, ""},
		"empty for null, strict":  {`"size":1`, `"size":2`, `"size":1,"note":""`, `"size":2`, false, "note"},
		"a tag is changed":        {`"tags":{"a":"1"}`, `"tags":{"a":"2"}`, `"tags":{}`, `"tags":{"a":"2"}`, true, ""},
		"a foreign tag":           {`"tags":{"a":"1"}`, `"tags":{"a":"2"}`, `"tags":{"a":"1","b":"x"}`, `"tags":{"a":"2"}`, true, "tags"},
		"a foreign tag, all gone": {`"tags":{"a":"1"}`, ``, `"tags":{"a":"1","b":"x"}`, ``, false, "tags"},
		"half a swap":             {`"set":[` + one + `,` + two + `]`, `"set":[` + one + `,` + three + `]`, `"set":[` + one + `]`, `"set":[` + one + `,` + three + `]`, true, ""},
		"a foreign element":       {`"set":[` + one + `]`, `"set":[` + two + `]`, `"set":[` + one + `,` + three + `]`, `"set":[` + two + `]`, true, "set"},
		"a foreign one, all gone": {`"zones":["a"]`, ``, `"zones":["a","x"]`, ``, false, "zones"},
		"an element is restored":  {`"set":[` + one + `]`, `"set":[` + one + `,` + two + `]`, `"set":[]`, `"set":[` + one + `,` + two + `]`, true, "set"},
		"a list grows":            {`"zones":["a"]`, `"zones":["a","b","c"]`, `"zones":["a","b"]`, `"zones":["a","b","c"]`, false, ""},
		"drift in a sibling":      {`"list":[` + one + `,` + two + `]`, `"list":[` + three + `,` + two + `]`, `"list":[` + one + `,` + one + `]`, `"list":[` + three + `,` + two + `]`, true, "list"},
		"a create sheds defaults": {`null`, `"id":"?","set":[` + one + `]`, `"id":"a","note":"default","set":[` + two + `]`, `"id":"a","set":[` + one + `]`, false, ""},
		"a create strays":         {`null`, `"size":1`, ``, `"size":2`, true, "size"},
	} {
		approved, next := Change{value(t, b, c.prior), value(t, b, c.approved)}, Change{value(t, b, c.now), value(t, b, c.next)}
		if got := (Comparer{Legacy: c.legacy}).Beyond(approved, next); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// However far a change got, attribute by attribute, its rest is within the approved plan.
func TestTheRestOfAPlanIsApproved(t *testing.T) {
	b := testBlock(t)
	word := rapid.Map(rapid.SampledFrom([]string{"", "a", "b", "c"}), cty.StringVal)
	rule := rapid.Custom(func(t *rapid.T) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{"port": cty.NumberIntVal(rapid.Int64Range(0, 3).Draw(t, "port")), "arn": word.Draw(t, "arn")})
	})
	parts := map[string]*rapid.Generator[cty.Value]{
		"note":  word,
		"tags":  rapid.Map(rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "c"}), word, 0, 3), cty.ObjectVal),
		"zones": rapid.Map(rapid.SliceOfN(word, 0, 3), cty.TupleVal),
		"list":  rapid.Map(rapid.SliceOfN(rule, 0, 3), cty.TupleVal),
		"set":   rapid.Map(rapid.SliceOfN(rule, 0, 3), cty.TupleVal),
	}
	blank := value(t, b, "")
	rapid.Check(t, func(t *rapid.T) {
		prior, planned, now := blank, blank, blank
		for _, name := range []string{"note", "tags", "zones", "list", "set"} {
			draw := func() cty.Value {
				v, err := convert.Convert(rapid.OneOf(parts[name], rapid.Just(absent())).Draw(t, name), b[name].valueType)
				if err != nil {
					t.Fatal(err)
				}
				return v
			}
			from, to := draw(), draw()
			prior, planned = with(prior, name, from), with(planned, name, to)
			now = with(now, name, rapid.SampledFrom([]cty.Value{from, to}).Draw(t, "progress"))
		}
		compare := Comparer{Legacy: rapid.Bool().Draw(t, "legacy")}
		if name := compare.Beyond(Change{prior, planned}, Change{now, planned}); name != "" {
			t.Fatalf("%s is said to go beyond the plan", name)
		}
		if compare.Changes(Change{prior, planned}) && compare.Beyond(Change{planned, planned}, Change{prior, planned}) == "" {
			t.Fatal("a change passed under a plan that changes nothing")
		}
	})
}

func with(object cty.Value, name string, value cty.Value) cty.Value {
	attributes := object.AsValueMap()
	attributes[name] = value
	return cty.ObjectVal(attributes)
}

func TestFieldsLeaveSecretsOut(t *testing.T) {
	inner := Block{"name": {}, "password": {Sensitive: true}}
	block := Block{"id": {}, "token": {Sensitive: true}, "tags": {}, "on": {}, "later": {}, "user": {nested: inner, nesting: nestingList}, "named": {nested: inner, nesting: nestingMap}}
	user := cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal("ann"), "password": cty.StringVal("hunter2")})
	got := block.Fields(cty.ObjectVal(map[string]cty.Value{
		"id": cty.StringVal("it"), "token": cty.StringVal("hunter2"), "on": cty.True, "later": cty.UnknownVal(cty.String),
		"tags": cty.MapVal(map[string]cty.Value{"Name": cty.StringVal("web")}),
		"user": cty.ListVal([]cty.Value{user}), "named": cty.MapVal(map[string]cty.Value{"key": user}),
	}))
	if want := "[{id it} {named.name ann} {on true} {tags.Name web} {user.name ann}]"; fmt.Sprint(got) != want {
		t.Errorf("got %v", got)
	}
}

func TestFollowGoesPastTheTopLevel(t *testing.T) {
	manifest := func(label string) cty.Value {
		metadata := cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal("app"), "label": cty.StringVal(label)})
		return cty.ObjectVal(map[string]cty.Value{"manifest": cty.ObjectVal(map[string]cty.Value{"metadata": metadata})})
	}
	for last, same := range map[string]bool{"name": true, "label": false} {
		path := []string{"manifest", "metadata", last}
		if Follow(manifest("old"), path).RawEquals(Follow(manifest("new"), path)) != same {
			t.Errorf("%v is not the same: %t", path, same)
		}
	}
}

func TestDrops(t *testing.T) {
	plan := func(hook cty.Value) cty.Value { return cty.ObjectVal(map[string]cty.Value{"hook": hook}) }
	set, unset, unknown := plan(cty.StringVal("h")), plan(cty.NullVal(cty.String)), plan(cty.UnknownVal(cty.String))
	if got := []string{Drops(set, unset), Drops(set, set), Drops(set, unknown), Drops(unknown, unset)}; fmt.Sprint(got) != "[hook   ]" {
		t.Errorf("got %q", got)
	}
}
