package resourcekit

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/tfretry"
)

func TestLifecycle(t *testing.T) {
	s := serve(t, configured(t))
	s.apply(t.Context(), hcl(`"name":"a","token":"once"`))
	s.wantState(`"id":"a","region":"us-east-1","token":"","arn":"` + widgetARN("us-east-1", "a") + `"`)
	if s.widget.token != "once" {
		t.Errorf("the write-only value arrived as %q", s.widget.token)
	}

	s.apply(t.Context(), hcl(`"name":"A"`).With(attrTags, hcl(`"k":"v"`)))
	if s.wantState(`"name":"a"`); s.updates != 0 || s.tags["k"] != "v" {
		t.Errorf("a respelling and a tag made %d updates and the tags %v", s.updates, s.tags)
	}

	s.apply(t.Context(), hcl(`"name":"b"`))
	s.wantState(`"id":"a","arn":"` + widgetARN("us-east-1", "b") + `"`)
	s.wantMembers(decode(s.identity.IdentityData, s.identityType), `"name":"b","account_id":"123456789012","region":"us-east-1"`)

	s.widget.version = "old"
	s.refresh()
	s.apply(t.Context(), hcl(`"name":"b"`))
	if s.wantState(`"version":"new"`); s.updates != 2 {
		t.Errorf("%d updates, want a second one for the value that Plan set", s.updates)
	}

	s.plan(hcl(`"name":"bad"`))
	s.wantDiagnostic("name: is bad")

	s.widget, s.identity = nil, nil
	if s.refresh(); !s.state.IsNull() || s.diagnosed != "" {
		t.Errorf("a deleted object left %v and %q", s.state, s.diagnosed)
	}
}

func TestInterruptedCreateKeepsTheObject(t *testing.T) {
	s := serve(t, configured(t))
	ctx, interrupt := context.WithCancel(t.Context())
	s.afterCreate = func(ctx context.Context) error { interrupt(); return ctx.Err() }
	s.apply(ctx, hcl(`"name":"a","token":"once"`))
	s.wantDiagnostic("Cannot create widget")
	s.wantMembers(s.state, `"id":"a","token":"","arn":"`+widgetARN("us-east-1", "a")+`"`)
}

func TestExistingObjectIsNotAdopted(t *testing.T) {
	s := serve(t, configured(t))
	s.widget = &widget{name: "a"}
	s.apply(t.Context(), hcl(`"name":"a","region":"eu-west-1"`))
	if s.wantDiagnostic(`id = "a@eu-west-1"`); !s.state.IsNull() {
		t.Errorf("the state has %v", s.state)
	}
}

func TestImport(t *testing.T) {
	for _, c := range []struct{ id, identity, refusal string }{
		{id: "a@b@eu-west-1"},
		{identity: `"name":"a@b","region":"eu-west-1","account_id":"123456789012"`},
		{id: "a@b", refusal: "Cannot import non-existent remote object"},
		{identity: `"name":"a@b","account_id":"210987654321"`, refusal: "belongs to account 210987654321"},
	} {
		s := serve(t, configured(t))
		s.widget = &widget{name: "a@b", arn: widgetARN("eu-west-1", "a@b")}
		if s.importBy(c.id, hcl(c.identity)); c.refusal != "" {
			s.wantDiagnostic(c.refusal)
			continue
		}
		s.wantState(`"id":"a@b","region":"eu-west-1"`)
		s.refresh()
		s.plan(hcl(`"name":"a@b","region":"eu-west-1","key":"first"`))
		s.wantDiagnostic("AWS does not return its key")
		s.apply(t.Context(), hcl(`"name":"a@b","region":"eu-west-1","key":"first"`))
		if s.wantState(`"key":"first"`); s.replaced != "" || s.updates != 0 {
			t.Errorf("the secret that an import lacks replaced %q and made %d updates", s.replaced, s.updates)
		}
		if s.plan(hcl(`"name":"a@b","region":"eu-west-1","key":"second"`)); !strings.Contains(s.replaced, "key") {
			t.Errorf("a new secret replaced %q", s.replaced)
		}
	}
}

func TestMove(t *testing.T) {
	const official = "registry.terraform.io/hashicorp/aws"
	withARN := `{"id":"a","name":"a","key":"k","retired":[1],"arn":"` + widgetARN("us-east-1", "a") + `"}`
	for _, c := range []struct {
		source, typeName, state string
		version                 int64
		refusal                 string
	}{
		{source: official, typeName: "aws_widget", state: withARN, version: 1},
		{source: "aws", typeName: "aws_gadget", state: withARN},
		{source: "registry.opentofu.org/hashicorp/aws", typeName: "aws_widget", state: `{"id":"a","name":"a","key":"k"}`},
		{source: official + "cc", typeName: "aws_widget", state: withARN, refusal: "Unable to Move"},
		{source: official, typeName: "aws_other", state: withARN, refusal: "Unable to Move"},
		{source: official, typeName: "aws_widget", state: withARN, version: 2, refusal: "schema version 2"},
		{source: official, typeName: "aws_widget", state: `{"id":"a","name":["a"]}`, refusal: "cannot be read"},
		{source: official, typeName: "aws_widget", state: `{}`, refusal: "has no id"},
	} {
		unconfigured := serve(t, nil)
		resp := must(unconfigured.MoveResourceState(t.Context(), &tfprotov6.MoveResourceStateRequest{
			SourceProviderAddress: c.source, SourceTypeName: c.typeName, SourceSchemaVersion: c.version,
			SourceState: &tfprotov6.RawState{JSON: []byte(c.state)}, TargetTypeName: typeName,
		}))
		if ok := unconfigured.note(resp.Diagnostics); !ok || c.refusal != "" {
			if unconfigured.wantDiagnostic(c.refusal); c.refusal == "" {
				t.Error(unconfigured.diagnosed)
			}
			continue
		}
		s := serve(t, configured(t))
		s.widget, s.state = &widget{name: "a", arn: widgetARN("us-east-1", "a")}, decode(resp.TargetState, s.kind.tfType)
		config := hcl(`"name":"a","key":"k"`)
		if s.plan(config); s.replaced != "" {
			t.Errorf("%+v: with no refresh, the move replaces %s", c, s.replaced)
		}
		s.refresh()
		s.wantState(`"region":"us-east-1","key":"k"`)
		if planned := decode(s.plan(config).PlannedState, s.kind.tfType); !s.kind.fields.Identical(planned, s.state) {
			t.Errorf("%+v: the plan is %v, from %v", c, planned, s.state)
		}
	}
}

func TestProviderNotKnownYet(t *testing.T) {
	known := serve(t, configured(t))
	known.apply(t.Context(), hcl(`"name":"a"`))

	s := serve(t, &Provider{Tags: tags.Settings{Unknown: true}})
	if planned := decode(s.plan(hcl(`"name":"a"`)).PlannedState, s.kind.tfType); planned.Get(attrRegion).IsKnown() || planned.Get(attrTagsAll).IsKnown() {
		t.Errorf("a create is planned as %v", planned)
	}
	s.state = known.state
	s.refresh()
	s.wantDiagnostic("Not refreshed")
	if s.plan(hcl(`"name":"a"`)); s.replaced != "" || s.state.IsNull() {
		t.Errorf("an existing object became %v, replacing %q", s.state, s.replaced)
	}
}

func TestWrongAccountStopsEvenWithoutARefresh(t *testing.T) {
	s := serve(t, configured(t))
	s.state = hcl(`"id":"a","name":"a","arn":"arn:aws:widgets:us-east-1:210987654321:a"`)
	for _, config := range []shape.Value{hcl(`"name":"a"`), shape.Null()} {
		s.plan(config)
		s.wantDiagnostic("belongs to account 210987654321")
	}
	s.refresh()
	s.wantDiagnostic("belongs to account 210987654321")
}

func TestWrongAccountIsKnownFromTheIdentity(t *testing.T) {
	s := serve(t, configured(t))
	s.state = hcl(`"id":"a","name":"a"`)
	s.identity = &tfprotov6.ResourceIdentityData{IdentityData: encode(hcl(`"name":"a","account_id":"210987654321"`), s.identityType)}
	s.refresh()
	s.wantDiagnostic("belongs to account 210987654321")
}

func TestCreateSendsIgnoredTagsButNotThoseOfAWS(t *testing.T) {
	provider := configured(t)
	provider.Tags.IgnoreKeys = []string{"ignored"}
	s := serve(t, provider)
	s.apply(t.Context(), hcl(`"name":"a"`).With(attrTags, hcl(`"aws:cloudformation:stack-id":"s","ignored":"i"`)))
	if want := (tags.Map{"ignored": "i"}); !maps.Equal(s.tags, want) {
		t.Errorf("sent the tags %v, want %v", s.tags, want)
	}
}

func TestConfiguredTagsAllWarnsWhenItBlocksADefault(t *testing.T) {
	provider := configured(t)
	provider.Tags.Default = tags.Map{"team": "a", "tier": "default"}
	s := serve(t, provider)
	config := hcl(`"name":"a"`).With(attrTags, hcl(`"tier":"own"`))
	s.apply(t.Context(), config)
	config = config.With(attrTagsAll, s.state.Get(attrTagsAll))
	s.plan(config)
	s.wantState(`"name":"a"`)

	provider.Tags.Default["team"] = "b"
	s.plan(config)
	s.wantDiagnostic("default tags team, and")
}

func TestDefaultTimeoutsFollowBudgets(t *testing.T) {
	r := &managed[widget]{kind: &kind[widget]{def: Definition[widget]{Waits: Waits{Update: time.Hour}}}}
	want := tfretry.Timeouts{Create: 30 * time.Minute, Read: 30 * time.Minute, Update: 90 * time.Minute, Delete: 60 * time.Minute}
	if got := r.DefaultTimeouts(t.Context()); got != want {
		t.Errorf("with the built-in rules, got %v, want %v", got, want)
	}
	r.provider.Rules = []retry.Rule{{Phases: retry.Create, Budget: 3 * time.Hour}, {Budget: 9 * time.Hour, Disabled: true}}
	want = tfretry.Timeouts{Create: 9 * time.Hour, Read: 20 * time.Minute, Update: 80 * time.Minute, Delete: 20 * time.Minute}
	if got := r.DefaultTimeouts(t.Context()); got != want {
		t.Errorf("with a raised budget, got %v, want %v", got, want)
	}
}

func TestDefaultTimeoutsFollowOnlyRulesThatCanApply(t *testing.T) {
	for name, applies := range map[string]bool{
		"certificate-pending-validation": true, "acm-certificate-in-use": true, "cloudfront-distribution-not-disabled": true,
		"apigateway-domain-throttled": true, "aws-throttled": true, "server-error": true,
		"codestarnotifications-role-not-visible": false, "waf-object-not-visible": false, "eks-cluster-busy": false,
	} {
		r := &managed[widget]{kind: &kind[widget]{}, provider: Provider{Rules: awsretry.Rules()}}
		r.provider.Rules[slices.IndexFunc(r.provider.Rules, func(rule retry.Rule) bool { return rule.Name == name })].Budget = 24 * time.Hour
		if got := r.DefaultTimeouts(t.Context()); max(got.Create, got.Delete) > 24*time.Hour != applies {
			t.Errorf("a day for %s gives %v", name, got)
		}
	}
}

func TestReadBackIgnoresRulesForOtherObjects(t *testing.T) {
	if got := (&managed[widget]{}).readLag(); got != 2*time.Minute {
		t.Errorf("a new object may stay missing for %s, want 2m", got)
	}
}
