//go:build linux || darwin

package relay_test

import (
	"context"
	"errors"
	"log"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/action"
	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func serveFramework(k kind, name string) {
	options := providerserver.ServeOpts{Address: "registry.terraform.io/test/" + name, ProtocolVersion: map[kind]int{framework5: 5, framework6: 6}[k]}
	if err := providerserver.Serve(context.Background(), func() provider.Provider { return fwProvider{k, name} }, options); err != nil {
		log.Fatal(err)
	}
}

type fwProvider struct {
	kind kind
	name string
}

func (p fwProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = p.name
}

func (fwProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]providerschema.Attribute{"region": providerschema.StringAttribute{Optional: true}}
}

func (fwProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var region types.String
	resp.Diagnostics = req.Config.GetAttribute(ctx, path.Root("region"), &region)
	resp.ResourceData = client{region: region.ValueString()}
}

func (fwProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p fwProvider) Resources(context.Context) (resources []func() resource.Resource) {
	for suffix, a := range apis {
		resources = append(resources, func() resource.Resource { return &fwResource{api: a, kind: p.kind, typeName: p.name + suffix} })
	}
	return resources
}

func (p fwProvider) Actions(context.Context) []func() action.Action {
	return []func() action.Action{func() action.Action { return fwAction(p.name + "_count") }}
}

// fwAction answers on a stream.
type fwAction string

func (a fwAction) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = string(a)
}

func (fwAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = actionschema.Schema{}
}

func (fwAction) Invoke(_ context.Context, _ action.InvokeRequest, resp *action.InvokeResponse) {
	for _, word := range []string{"one", "two", "three"} {
		resp.SendProgress(action.InvokeProgressEvent{Message: "counted " + word})
	}
}

// fwResource fails unless its private data comes back to it in every call.
type fwResource struct {
	client   client
	api      api
	kind     kind
	typeName string
}

func (r *fwResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.typeName
}

func (r *fwResource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.client, _ = req.ProviderData.(client)
}

func (*fwResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{"name": identityschema.StringAttribute{RequiredForImport: true}}
}

func (r *fwResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"id":     schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"secret": schema.StringAttribute{Computed: true, Sensitive: true},
	}
	for _, name := range slices.Concat(createAttributes, updateAttributes) {
		attribute := schema.StringAttribute{Required: name == "name", Optional: name != "name", Sensitive: name == "password"}
		// The name is left changeable, though no read can do without it.
		if name == "zone" || name == "file" {
			attribute.PlanModifiers = []planmodifier.String{stringplanmodifier.RequiresReplace()}
		}
		attributes[name] = attribute
	}
	port := map[string]schema.Attribute{"port": schema.Int64Attribute{Required: true}}
	if r.kind == framework6 {
		attributes["nested"] = schema.MapNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: port}}
	}
	resp.Schema = schema.Schema{Attributes: attributes, Blocks: map[string]schema.Block{
		"rule":     schema.SetNestedBlock{NestedObject: schema.NestedBlockObject{Attributes: port}},
		"timeouts": schema.SingleNestedBlock{Attributes: map[string]schema.Attribute{"create": schema.StringAttribute{Optional: true}}},
	}}
}

func fieldsOf(ctx context.Context, get func(context.Context, path.Path, any) diag.Diagnostics) fields {
	object := fields{}
	for _, name := range slices.Concat(createAttributes, updateAttributes, []string{"secret"}) {
		var value types.String
		get(ctx, path.Root(name), &value)
		object[name] = value.ValueString()
	}
	return object
}

func fail(diags *diag.Diagnostics, err error) bool {
	for _, text := range errorsIn(err) {
		if warning, ok := strings.CutPrefix(text, "warning: "); ok {
			diags.AddWarning(warning, "")
		} else {
			summary, detail, _ := strings.Cut(text, "): ")
			if detail != "" {
				summary += ")"
			}
			diags.AddError(summary, detail)
		}
	}
	return err != nil
}

type privateData interface {
	GetKey(context.Context, string) ([]byte, diag.Diagnostics)
}

func carried(ctx context.Context, private privateData) error {
	if token, _ := private.GetKey(ctx, "token"); string(token) != `"kept"` {
		return errors.New("the private data was lost")
	}
	return nil
}

func (r *fwResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	want := fieldsOf(ctx, req.Plan.GetAttribute)
	if fail(&resp.Diagnostics, r.client.in(ctx, r.api).create(want)) {
		return
	}
	resp.State.Raw = req.Plan.Raw
	resp.State.SetAttribute(ctx, path.Root("id"), want["name"])
	resp.State.SetAttribute(ctx, path.Root("secret"), "")
	resp.Identity.SetAttribute(ctx, path.Root("name"), want["name"])
	resp.Private.SetKey(ctx, "token", []byte(`"kept"`))
	r.finish(ctx, fields{}, want, &resp.State, &resp.Diagnostics)
}

func (r *fwResource) finish(ctx context.Context, have, want fields, state *tfsdk.State, diags *diag.Diagnostics) (secret string) {
	secret = have["secret"]
	err := r.client.in(ctx, r.api).update(have, want, func(generated string) {
		secret = generated
		state.SetAttribute(ctx, path.Root("secret"), generated)
	})
	if !fail(diags, err) {
		_, err = r.client.in(ctx, r.api).get(want["name"])
		fail(diags, err)
	}
	return secret
}

func (r *fwResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	if fail(&resp.Diagnostics, carried(ctx, req.Private)) {
		return
	}
	object, err := r.client.in(ctx, r.api).send(call{Op: "Get", Name: fieldsOf(ctx, req.State.GetAttribute)["name"]})
	if fail(&resp.Diagnostics, err) {
		return
	}
	resp.Identity.SetAttribute(ctx, path.Root("name"), fieldsOf(ctx, req.State.GetAttribute)["name"])
	if object == nil {
		resp.State.RemoveResource(ctx)
		return
	}
	for _, name := range readAttributes {
		value := types.StringNull()
		if object[name] != "" {
			value = types.StringValue(object[name])
		}
		resp.State.SetAttribute(ctx, path.Root(name), value)
	}
}

func (r *fwResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	if fail(&resp.Diagnostics, carried(ctx, req.Private)) {
		return
	}
	want := fieldsOf(ctx, req.Plan.GetAttribute)
	if resp.Identity.Raw.IsNull() {
		// A CLI older than Terraform 1.12 keeps no identity, but the relay's own calls must.
		resp.Identity.SetAttribute(ctx, path.Root("name"), want["name"])
	} else {
		_, _ = r.client.in(ctx, r.api).send(call{Op: "Seen", Name: "identity of " + want["name"]})
	}
	secret := r.finish(ctx, fieldsOf(ctx, req.State.GetAttribute), want, &resp.State, &resp.Diagnostics)
	if !resp.Diagnostics.HasError() {
		resp.State.Raw = req.Plan.Raw
		resp.State.SetAttribute(ctx, path.Root("secret"), secret)
	}
}

func (r *fwResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	if !fail(&resp.Diagnostics, carried(ctx, req.Private)) {
		fail(&resp.Diagnostics, r.client.in(ctx, r.api).remove(fieldsOf(ctx, req.State.GetAttribute)["name"]))
	}
}
