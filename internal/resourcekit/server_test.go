package resourcekit

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	awsbase "github.com/hashicorp/aws-sdk-go-base/v2"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/awsclient"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

type widget struct{ name, arn, key, token, version string }

// cloud holds at most one widget.
type cloud struct {
	widget      *widget
	tags        tags.Map
	updates     int
	afterCreate func(context.Context) error
}

func widgetARN(region, name string) string {
	return "arn:aws:widgets:" + region + ":" + simulator.DefaultAccountID + ":" + name
}

func (c *cloud) definition() Definition[widget] {
	return Definition[widget]{
		Name: "widget", Aliases: []string{"gadget"}, Noun: "widget", Version: 1,
		Fields: []field.Field[widget]{
			field.Text("name", "-", func(w *widget) *string { return &w.name }).Required().AnyCase(),
			field.Text("arn", "-", func(w *widget) *string { return &w.arn }).ReadOnly().ChangesWith("name"),
			field.Text("key", "-", func(w *widget) *string { return &w.key }).Secret().Replace(),
			field.Text("token", "-", func(w *widget) *string { return &w.token }).WriteOnly(),
			field.Text("version", "-", func(w *widget) *string { return &w.version }).ReadOnly(),
		},
		ID:       func(w *widget) string { return w.name },
		ParseID:  func(id string, w *widget) error { w.name = id; return nil },
		Identity: []string{"name"}, Renamable: true,
		Tags: &Tagging[widget]{
			List:   func(context.Context, Call, *widget) (tags.Map, error) { return c.tags, nil },
			Update: func(_ context.Context, _ Call, _ *widget, diff tags.Diff) error { c.tags = diff.Set; return nil },
		},
		Plan: func(d *Plan[widget]) error {
			if d.New.name == "bad" {
				return field.Blame("name", errors.New("is bad"))
			}
			if d.Old != nil && d.Old.version == "old" {
				d.New.version = "new"
				d.Set("version")
			}
			return nil
		},
		Create: func(ctx context.Context, creation *Creation[widget]) error {
			if c.widget != nil {
				return creation.Exists(c.widget.name)
			}
			creation.New.arn = widgetARN(creation.Region, creation.New.name)
			c.widget, c.tags = new(*creation.New), creation.Tags
			if creation.Created(); c.afterCreate != nil {
				return c.afterCreate(ctx)
			}
			return nil
		},
		Read: func(_ context.Context, call Call, known *widget) (*widget, error) {
			if c.widget == nil || c.widget.arn != widgetARN(call.Region, known.name) {
				return nil, retry.ErrNotFound
			}
			return &widget{name: c.widget.name, arn: c.widget.arn, version: c.widget.version}, nil
		},
		Update: func(_ context.Context, change *Change[widget]) error {
			c.updates++
			c.widget.name, c.widget.arn, c.widget.version = change.New.name, widgetARN(change.Region, change.New.name), change.New.version
			return nil
		},
	}
}

// server speaks the plugin protocol to a provider of widgets, as Terraform would.
type server struct {
	tfprotov6.ProviderServer
	*cloud
	t                   *testing.T
	kind                *kind[widget]
	identityType        tftypes.Type
	state               shape.Value
	private             []byte
	identity            *tfprotov6.ResourceIdentityData
	replaced, diagnosed string
	failed              bool
}

type widgets struct {
	data *Provider
	make func() resource.Resource
}

func (widgets) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse) {}
func (widgets) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)       {}
func (widgets) DataSources(context.Context) []func() datasource.DataSource                     { return nil }

func (w widgets) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{w.make}
}

func (w widgets) Configure(_ context.Context, _ provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	resp.ResourceData = w.data
}

func configured(t *testing.T) *Provider {
	t.Helper()
	clients, err := awsclient.New(t.Context(), awsclient.Config{
		Config:    awsbase.Config{Region: simulator.DefaultRegion, AccessKey: "test", SecretKey: "test"},
		Rules:     awsretry.Rules(),
		Transport: simulator.New(simulator.Config{}),
	})
	if err != nil {
		t.Fatal(err)
	}
	return &Provider{Clients: clients}
}

func serve(t *testing.T, data *Provider) *server {
	t.Helper()
	s := &server{t: t, cloud: &cloud{}}
	s.kind = newKind(s.definition())
	s.ProviderServer = providerserver.NewProtocol6(widgets{data, New(s.definition)})()
	empty := must(tfprotov6.NewDynamicValue(tftypes.Object{}, tftypes.NewValue(tftypes.Object{}, map[string]tftypes.Value{})))
	s.note(must(s.ConfigureProvider(t.Context(), &tfprotov6.ConfigureProviderRequest{Config: &empty})).Diagnostics)
	s.identityType = must(s.GetResourceIdentitySchemas(t.Context(), nil)).IdentitySchemas[typeName].ValueType()
	return s
}

const typeName = "settle_widget"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// hcl makes a value from the members of a JSON object that holds only strings.
func hcl(members string) shape.Value {
	var parsed map[string]string
	if err := json.Unmarshal([]byte("{"+members+"}"), &parsed); err != nil {
		panic(err)
	}
	attrs := map[string]shape.Value{}
	for name, text := range parsed {
		attrs[name] = shape.Text(text)
	}
	return shape.Mapping(attrs)
}

func encode(v shape.Value, t tftypes.Type) *tfprotov6.DynamicValue {
	return new(must(tfprotov6.NewDynamicValue(t, v.ToTerraform(t))))
}

func decode(v *tfprotov6.DynamicValue, t tftypes.Type) shape.Value {
	if v == nil {
		return shape.Null()
	}
	return must(shape.FromTerraform(must(v.Unmarshal(t)), shape.Unknown()))
}

func (s *server) note(diags []*tfprotov6.Diagnostic) (ok bool) {
	s.diagnosed, s.failed = "", false
	for _, d := range diags {
		s.diagnosed += d.Summary + ": " + d.Detail + "\n"
		s.failed = s.failed || d.Severity == tfprotov6.DiagnosticSeverityError
	}
	return !s.failed
}

func (s *server) plan(config shape.Value) *tfprotov6.PlanResourceChangeResponse {
	t := s.kind.tfType
	resp := must(s.PlanResourceChange(s.t.Context(), &tfprotov6.PlanResourceChangeRequest{
		TypeName: typeName, Config: encode(config, t), ProposedNewState: encode(config, t),
		PriorState: encode(s.state, t), PriorPrivate: s.private, PriorIdentity: s.identity,
	}))
	s.note(resp.Diagnostics)
	s.replaced = ""
	for _, at := range resp.RequiresReplace {
		s.replaced += at.String()
	}
	return resp
}

func (s *server) apply(ctx context.Context, config shape.Value) {
	t, plan := s.kind.tfType, s.plan(config)
	if s.failed {
		return
	}
	resp := must(s.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: typeName, Config: encode(config, t), PriorState: encode(s.state, t),
		PlannedState: plan.PlannedState, PlannedPrivate: plan.PlannedPrivate, PlannedIdentity: plan.PlannedIdentity,
	}))
	s.note(resp.Diagnostics)
	s.state, s.private, s.identity = decode(resp.NewState, t), resp.Private, resp.NewIdentity
}

func (s *server) refresh() {
	resp := must(s.ReadResource(s.t.Context(), &tfprotov6.ReadResourceRequest{
		TypeName: typeName, CurrentState: encode(s.state, s.kind.tfType), Private: s.private, CurrentIdentity: s.identity,
	}))
	s.note(resp.Diagnostics)
	s.state, s.private, s.identity = decode(resp.NewState, s.kind.tfType), resp.Private, resp.NewIdentity
}

func (s *server) importBy(id string, identity shape.Value) {
	req := &tfprotov6.ImportResourceStateRequest{TypeName: typeName, ID: id}
	if id == "" {
		req.Identity = &tfprotov6.ResourceIdentityData{IdentityData: encode(identity, s.identityType)}
	}
	if resp := must(s.ImportResourceState(s.t.Context(), req)); s.note(resp.Diagnostics) {
		imported := resp.ImportedResources[0]
		s.state, s.private, s.identity = decode(imported.State, s.kind.tfType), imported.Private, imported.Identity
		s.refresh()
	}
}

// wantState checks that nothing was diagnosed, and that the state has these members.
func (s *server) wantState(members string) {
	s.t.Helper()
	if s.diagnosed != "" {
		s.t.Fatal(s.diagnosed)
	}
	s.wantMembers(s.state, members)
}

func (s *server) wantMembers(got shape.Value, members string) {
	s.t.Helper()
	for name, want := range hcl(members).Attrs() {
		if got.Get(name).Text() != want.Text() || !got.IsWhollyKnown() {
			s.t.Errorf("got %v, want %s = %v", got, name, want)
		}
	}
}

func (s *server) wantDiagnostic(text string) {
	s.t.Helper()
	if !strings.Contains(s.diagnosed, text) {
		s.t.Errorf("got the diagnostics %q, want %q", s.diagnosed, text)
	}
}
