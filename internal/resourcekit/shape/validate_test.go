package shape_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

func TestValidate(t *testing.T) {
	for config, want := range map[string]string{
		`"comment":"","aliases":["x"]`:                           ``,
		`"comment":"c","aliases":[]`:                             ``,
		`"comment":"c","aliases":"?"`:                            ``,
		`"key":"k","body":"?"`:                                   ``,
		`"protocol":"https","port":"?"`:                          ``,
		`"origin":"?","health":"?"`:                              ``,
		`"origin":[{"id":"a"},{"id":"b"},{"id":"c"},{"id":"?"}]`: ``,
		`"origin":[{"id":"a","scheme":""}]`:                      ``,

		`"comment":"c","aliases":["x"]`: `comment | comment: cannot be set together with aliases.`,
		`"key":"k","body":""`:           `key | key: needs body to be set too.`,
		`"protocol":""`:                 `protocol | protocol: must be one of HTTP, HTTPS, not "".`,
		`"port":0`:                      `port | port: must be from 1 to 65535, not 0.`,
		`"health":[{},{}]`:              `health | health: takes at most 1 block, but has 2.`,
		`"route":[{"pattern":"/","max_age":4294967296}]`:         `route[0].max_age | route.max_age: must be from -2147483648 to 2147483647, not 4294967296.`,
		`"origin":[{"id":"a"},{"id":"b"},{"id":"c"},{"id":"d"}]`: `origin | origin: takes at most 3 blocks, but has 4.`,
		`"origin":[{"id":"?","scheme":"udp"}]`:                   `origin | origin.scheme: must be one of tcp, ssl, not "udp".`,
	} {
		var got []string
		for _, d := range sample.Validate(value(t, config)) {
			got = append(got, d.(diag.DiagnosticWithPath).Path().String()+" | "+d.Detail())
		}
		if strings.Join(got, "\n") != want {
			t.Errorf("%s:\n got %s\nwant %s", config, got, want)
		}
	}
}

func TestRequiredBlockMayBeUnknownButNotMissing(t *testing.T) {
	object := field.NewObject(field.Block("logs", "-", func(s *site) **check { return &s.logs }, checkFields()...).Required())
	for config, valid := range map[string]bool{`"logs":"?"`: true, `"logs":[{}]`: true, `"logs":[]`: false, ``: false} {
		if diags := object.Validate(value(t, config)); diags.HasError() == valid {
			t.Errorf("%s: got %v", config, diags)
		}
	}
}

func TestVerifyRefusesContradictions(t *testing.T) {
	text := func() *field.Decl[site, string] {
		return field.String("a", "-", func(s *site) **string { return &s.name })
	}
	for want, f := range map[string]field.Field[site]{
		"a is declared twice":   field.Group(text(), text()),
		"a can be only one of":  text().Required().Default("x"),
		"a must be computed":    text().Volatile(),
		"a changes with b":      text().Computed().ChangesWith("b"),
		"a is not a block":      text().Unmanaged(),
		"logs has the key name": field.Block("logs", "-", func(s *site) **check { return &s.logs }).Key("name"),
		"o.id forces replacement from inside a set": field.BlockSet("o", "-", func(s *site) *[]origin { return &s.origins },
			field.String("id", "-", func(o *origin) **string { return &o.id }).Replace()),
	} {
		if err := field.NewObject(f).Verify(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSchemaIsValidAndDescribesItself(t *testing.T) {
	schema := sample.Schema()
	if diags := schema.ValidateImplementation(t.Context()); diags.HasError() {
		t.Error(diags)
	}
	const want = "- Takes `HTTP`, `HTTPS`. Letter case does not matter. Defaults to `\"HTTP\"`."
	if got := schema.Attributes["protocol"].GetMarkdownDescription(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
