// Package kittest drives resources over the plugin protocol, with no CLI and no sockets. Inside a
// testing/synctest bubble the real budgets and pauses take no time, so it suits tests of faults and waits.
// It does not enforce Terraform's rules for plans; package acctest does.
package kittest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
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
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// Instance is one resource instance. Its methods return error diagnostics as an error.
type Instance struct {
	// State is null while there is no object.
	State shape.Value
	// Replaces names the arguments for which the last plan asked for a replacement. Such a plan is not applied.
	Replaces []string

	t        *testing.T
	server   tfprotov6.ProviderServer
	typeName string
	tfType   tftypes.Type
	private  []byte
	identity *tfprotov6.ResourceIdentityData
}

// Provider is a configured provider. Its instances share their clients and their retry engine.
type Provider struct {
	t       *testing.T
	server  tfprotov6.ProviderServer
	schemas map[string]*tfprotov6.Schema
}

// NewProvider returns a provider of resources whose calls go to aws, which is usually a [simulator.Simulator].
func NewProvider(t *testing.T, aws http.RoundTripper, constructors ...func() resource.Resource) *Provider {
	t.Helper()
	clients, err := awsclient.New(t.Context(), awsclient.Config{
		Config: awsbase.Config{Region: simulator.DefaultRegion, AccessKey: "test", SecretKey: "test"},
		Rules:  awsretry.Rules(), Transport: aws,
	})
	must(t, err)
	server := providerserver.NewProtocol6(host{&resourcekit.Provider{Clients: clients}, constructors})()
	schemas, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	must(t, err)
	configured, err := server.ConfigureProvider(t.Context(), &tfprotov6.ConfigureProviderRequest{})
	must(t, err)
	must(t, failure(append(schemas.Diagnostics, configured.Diagnostics...)))
	return &Provider{t: t, server: server, schemas: schemas.ResourceSchemas}
}

// Instance returns a new instance of a type such as "settle_elb".
func (p *Provider) Instance(typeName string) *Instance {
	p.t.Helper()
	schema, ok := p.schemas[typeName]
	if !ok {
		p.t.Fatalf("the provider has no resource %s", typeName)
	}
	return &Instance{t: p.t, server: p.server, typeName: typeName, tfType: schema.ValueType()}
}

// New returns an instance of a resource that has a provider to itself.
func New(t *testing.T, constructor func() resource.Resource, aws http.RoundTripper) *Instance {
	t.Helper()
	var metadata resource.MetadataResponse
	constructor().Metadata(t.Context(), resource.MetadataRequest{}, &metadata)
	return NewProvider(t, aws, constructor).Instance(metadata.TypeName)
}

// Plan is a change that has not been made yet.
type Plan struct {
	instance      *Instance
	config, prior *tfprotov6.DynamicValue
	response      *tfprotov6.PlanResourceChangeResponse
}

// Plan validates and plans a configuration, which is a JSON object in which blocks are lists.
func (i *Instance) Plan(ctx context.Context, configJSON string) (*Plan, error) {
	i.t.Helper()
	config := &tfprotov6.DynamicValue{JSON: []byte(configJSON)}
	validated, err := i.server.ValidateResourceConfig(ctx, &tfprotov6.ValidateResourceConfigRequest{
		TypeName: i.typeName, Config: config,
		ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
	})
	i.must(err)
	if err := failure(validated.Diagnostics); err != nil {
		return nil, err
	}
	return i.plan(ctx, config)
}

func (i *Instance) plan(ctx context.Context, config *tfprotov6.DynamicValue) (*Plan, error) {
	i.t.Helper()
	prior := i.encode(i.State)
	response, err := i.server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: i.typeName, Config: config, ProposedNewState: config, PriorState: prior, PriorPrivate: i.private, PriorIdentity: i.identity,
	})
	i.must(err)
	i.Replaces = nil
	for _, at := range response.RequiresReplace {
		i.Replaces = append(i.Replaces, fmt.Sprint(at.Steps()[0]))
	}
	return &Plan{instance: i, config: config, prior: prior, response: response}, failure(response.Diagnostics)
}

// Empty reports whether Terraform would have nothing to do.
func (p *Plan) Empty() bool {
	return p.instance.raw(p.response.PlannedState).Equal(p.instance.raw(p.prior))
}

// Apply carries the plan out, never as a replacement.
func (p *Plan) Apply(ctx context.Context) error {
	i, planned := p.instance, p.response
	i.t.Helper()
	applied, err := i.server.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: i.typeName, Config: p.config, PriorState: p.prior,
		PlannedState: planned.PlannedState, PlannedPrivate: planned.PlannedPrivate, PlannedIdentity: planned.PlannedIdentity,
	})
	i.must(err)
	i.State, i.private, i.identity = i.decode(applied.NewState), applied.Private, applied.NewIdentity
	return failure(applied.Diagnostics)
}

// Apply plans and applies a configuration, without a refresh and never as a replacement.
func (i *Instance) Apply(ctx context.Context, configJSON string) error {
	i.t.Helper()
	plan, err := i.Plan(ctx, configJSON)
	if err != nil || i.Replaces != nil {
		return err
	}
	return plan.Apply(ctx)
}

// Destroy deletes the object.
func (i *Instance) Destroy(ctx context.Context) error {
	i.t.Helper()
	plan, err := i.plan(ctx, i.encode(shape.Null()))
	if err != nil {
		return err
	}
	return plan.Apply(ctx)
}

// Refresh reads the object.
func (i *Instance) Refresh(ctx context.Context) error {
	i.t.Helper()
	read, err := i.server.ReadResource(ctx, &tfprotov6.ReadResourceRequest{
		TypeName: i.typeName, CurrentState: i.encode(i.State), Private: i.private, CurrentIdentity: i.identity,
	})
	i.must(err)
	i.State, i.private, i.identity = i.decode(read.NewState), read.Private, read.NewIdentity
	return failure(read.Diagnostics)
}

// Import makes the object with that import id the instance's, and reads it.
func (i *Instance) Import(ctx context.Context, id string) error {
	i.t.Helper()
	resp, err := i.server.ImportResourceState(ctx, &tfprotov6.ImportResourceStateRequest{TypeName: i.typeName, ID: id})
	i.must(err)
	if err := failure(resp.Diagnostics); err != nil {
		return err
	}
	imported := resp.ImportedResources[0]
	i.State, i.private, i.identity = i.decode(imported.State), imported.Private, imported.Identity
	return i.Refresh(ctx)
}

func (i *Instance) encode(v shape.Value) *tfprotov6.DynamicValue {
	encoded, err := tfprotov6.NewDynamicValue(i.tfType, v.ToTerraform(i.tfType))
	i.must(err)
	return &encoded
}

func (i *Instance) decode(v *tfprotov6.DynamicValue) shape.Value {
	if v == nil {
		return shape.Null()
	}
	decoded, err := shape.FromTerraform(i.raw(v), shape.Unknown())
	i.must(err)
	return decoded
}

func (i *Instance) raw(v *tfprotov6.DynamicValue) tftypes.Value {
	raw, err := v.Unmarshal(i.tfType)
	i.must(err)
	return raw
}

func (i *Instance) must(err error) {
	i.t.Helper()
	must(i.t, err)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failure(diagnostics []*tfprotov6.Diagnostic) error {
	var errs []error
	for _, d := range diagnostics {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			errs = append(errs, fmt.Errorf("%s: %s", d.Summary, d.Detail))
		}
	}
	return errors.Join(errs...)
}

// host is a provider of the given resources.
type host struct {
	data         *resourcekit.Provider
	constructors []func() resource.Resource
}

func (host) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse) {}
func (host) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)       {}
func (host) DataSources(context.Context) []func() datasource.DataSource                     { return nil }

func (h host) Resources(context.Context) []func() resource.Resource {
	return h.constructors
}

func (h host) Configure(_ context.Context, _ provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	resp.ResourceData = h.data
}
