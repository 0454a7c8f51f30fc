package shape_test

import (
	"encoding/json"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

// site is a resource that uses every option once.
type site struct {
	name, protocol, comment, policy, body, key, etag, address, cache, token *string
	port, ttl                                                               *int32
	wait                                                                    *bool
	aliases, zones, members                                                 []string
	labels                                                                  map[string]string
	origins                                                                 []origin
	routes                                                                  []route
	health, logs                                                            *check
}

type origin struct {
	id, host, scheme, path *string
	tries, timeout         *int32
	headers                []header
}

type header struct{ name, value *string }

type route struct {
	pattern, password *string
	maxAge            *int32
}

type check struct {
	target, tier *string
	enabled      *bool
}

func checkFields() []field.Field[check] {
	return []field.Field[check]{
		field.String("target", "-", func(c *check) **string { return &c.target }),
		field.Bool("enabled", "-", func(c *check) **bool { return &c.enabled }).Default(true),
	}
}

func siteFields() []field.Field[site] {
	return []field.Field[site]{
		field.String("name", "-", func(s *site) **string { return &s.name }).Required().Replace().AnyCase(),
		field.String("protocol", "-", func(s *site) **string { return &s.protocol }).Default("HTTP").OneOf("HTTP", "HTTPS").AnyCase(),
		field.String("comment", "-", func(s *site) **string { return &s.comment }).ConflictsWith("aliases"),
		field.String("policy", "-", func(s *site) **string { return &s.policy }).Computed().ChangesWith("protocol"),
		field.String("body", "-", func(s *site) **string { return &s.body }).Equivalent(field.SamePEM),
		field.String("key", "-", func(s *site) **string { return &s.key }).Secret().Replace().RequiredWith("body"),
		field.String("token", "-", func(s *site) **string { return &s.token }).WriteOnly(),
		field.String("etag", "-", func(s *site) **string { return &s.etag }).ReadOnly().Volatile(),
		field.String("address", "-", func(s *site) **string { return &s.address }).ReadOnly(),
		field.String("cache", "-", func(s *site) **string { return &s.cache }),
		field.Int("ttl", "-", func(s *site) **int32 { return &s.ttl }).OnlyWhen(func(s *site) bool { return s.cache == nil }),
		field.Int("port", "-", func(s *site) **int32 { return &s.port }).Between(1, 65535).ReplaceIfSet(),
		field.Bool("wait", "-", func(s *site) **bool { return &s.wait }).Default(true).Local(),
		field.Set("aliases", "-", func(s *site) *[]string { return &s.aliases }).AnyCase(),
		field.Set("zones", "-", func(s *site) *[]string { return &s.zones }).Computed(),
		field.List("members", "-", func(s *site) *[]string { return &s.members }).ReadOnly(),
		field.Map("labels", "-", func(s *site) *map[string]string { return &s.labels }),
		field.BlockSet("origin", "-", func(s *site) *[]origin { return &s.origins },
			field.String("id", "-", func(o *origin) **string { return &o.id }).Required(),
			field.String("host", "-", func(o *origin) **string { return &o.host }),
			field.String("scheme", "-", func(o *origin) **string { return &o.scheme }).OneOf("tcp", "ssl").AnyCase(),
			field.String("path", "-", func(o *origin) **string { return &o.path }),
			field.Int("tries", "-", func(o *origin) **int32 { return &o.tries }).Default(3),
			field.Int("timeout", "-", func(o *origin) **int32 { return &o.timeout }).Computed(),
			field.BlockSet("header", "-", func(o *origin) *[]header { return &o.headers },
				field.String("name", "-", func(h *header) **string { return &h.name }).Required().AnyCase(),
				field.String("value", "-", func(h *header) **string { return &h.value })),
		).Items(0, 3),
		field.BlockList("route", "-", func(s *site) *[]route { return &s.routes },
			field.String("pattern", "-", func(r *route) **string { return &r.pattern }).Required(),
			field.String("password", "-", func(r *route) **string { return &r.password }).Secret(),
			field.Int("max_age", "-", func(r *route) **int32 { return &r.maxAge }).Computed(),
		).Key("pattern"),
		field.Block("health", "-", func(s *site) **check { return &s.health }, append(checkFields(),
			field.String("tier", "-", func(c *check) **string { return &c.tier }).Replace())...).Unmanaged(),
		field.Block("logs", "-", func(s *site) **check { return &s.logs }, checkFields()...).
			AbsentWhen(func(c *check) bool { return c.enabled != nil && !*c.enabled }),
	}
}

var sample = field.NewObject(siteFields()...)

// value parses the members of a JSON object. The string "?" is unknown.
func value(t *testing.T, members string) shape.Value {
	t.Helper()
	var parsed any
	if err := json.Unmarshal([]byte("{"+members+"}"), &parsed); err != nil {
		t.Fatalf("%s: %v", members, err)
	}
	return fromJSON(parsed)
}

func fromJSON(parsed any) shape.Value {
	switch v := parsed.(type) {
	case string:
		if v == "?" {
			return shape.Unknown()
		}
		return shape.Text(v)
	case float64:
		return shape.Number(int64(v))
	case bool:
		return shape.Boolean(v)
	case []any:
		var elems []shape.Value
		for _, e := range v {
			elems = append(elems, fromJSON(e))
		}
		return shape.Sequence(elems...)
	case map[string]any:
		attrs := map[string]shape.Value{}
		for name, e := range v {
			attrs[name] = fromJSON(e)
		}
		return shape.Mapping(attrs)
	}
	return shape.Null()
}

// over returns base with the members of a JSON object put in.
func over(t *testing.T, base shape.Value, members string) shape.Value {
	t.Helper()
	for name, v := range value(t, members).Attrs() {
		base = base.With(name, v)
	}
	return base
}

// stored returns the state of a site that has only a name, with the members put in.
func stored(t *testing.T, members string) shape.Value {
	t.Helper()
	return over(t, value(t, `"name":"a","protocol":"HTTP","policy":"p1","etag":"e1","address":"10.0.0.1","wait":true,"zones":[],"members":[]`), members)
}

// expect compares two values as Terraform sees them.
func expect(t *testing.T, got, want shape.Value) {
	t.Helper()
	got, err := shape.FromTerraform(got.ToTerraform(sample.Schema().Type().TerraformType(t.Context())), shape.Unknown())
	if err != nil {
		t.Fatal(err)
	}
	if !sample.Identical(got, want) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}
