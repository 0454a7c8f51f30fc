package wraptest_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
)

// api refuses the first call of each kind for each name. A name of "half" is made, and then fails.
type api struct {
	mu      sync.Mutex
	calls   map[string]int
	objects map[string]bool
}

func newAPI() *api { return &api{calls: map[string]int{}, objects: map[string]bool{}} }

func (a *api) call(verb, name string) (exists bool, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.calls[verb+" "+name]++
	first := a.calls[verb+" "+name] == 1
	switch {
	case verb == "find" && first:
		return false, fmt.Errorf("%q does not exist", name)
	case verb == "create" && name == "half":
		a.objects[name] = true
		return true, errors.New("the team is busy")
	case verb != "read" && first:
		return a.objects[name], errors.New("the team is busy")
	case verb == "create":
		a.objects[name] = true
	case verb == "delete":
		delete(a.objects, name)
	}
	return a.objects[name], nil
}

// ended checks that nothing is left, and how often some calls were made.
func (a *api) ended(want map[string]int) func(*terraform.State) error {
	return func(*terraform.State) error {
		a.mu.Lock()
		defer a.mu.Unlock()
		got := maps.Clone(a.calls)
		maps.DeleteFunc(got, func(call string, _ int) bool { return want[call] == 0 })
		if len(a.objects) > 0 || !maps.Equal(got, want) {
			return fmt.Errorf("left %v after calls %v, want nothing after %v", a.objects, got, want)
		}
		return nil
	}
}

// sdkProvider serves example_team.
func sdkProvider(a *api) *sdk.Provider {
	do := func(verb string) func(context.Context, *sdk.ResourceData, any) diag.Diagnostics {
		return func(_ context.Context, d *sdk.ResourceData, _ any) diag.Diagnostics {
			name := d.Get("name").(string)
			exists, err := a.call(verb, name)
			if d.SetId(""); exists {
				d.SetId(name)
			}
			return diag.FromErr(err)
		}
	}
	return &sdk.Provider{
		ResourcesMap: map[string]*sdk.Resource{"example_team": {
			Schema:        map[string]*sdk.Schema{"name": {Type: sdk.TypeString, Required: true, ForceNew: true}},
			CreateContext: do("create"), ReadContext: do("read"), DeleteContext: do("delete"),
		}},
		DataSourcesMap: map[string]*sdk.Resource{"example_team": {
			Schema:      map[string]*sdk.Schema{"name": {Type: sdk.TypeString, Required: true}},
			ReadContext: do("find"),
		}},
	}
}

// frameworkProvider serves example_member.
type frameworkProvider struct{ api *api }

func (frameworkProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "example"
}

func (frameworkProvider) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (frameworkProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (frameworkProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p frameworkProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return member(p) }}
}

type member struct{ api *api }

func (member) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "example_member"
}

func (member) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{"name": schema.StringAttribute{Required: true}}
}

func (m member) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var name string
	resp.Diagnostics.Append(req.Plan.GetAttribute(ctx, path.Root("name"), &name)...)
	exists, err := m.api.call("create", name)
	if exists {
		resp.State.Raw = req.Plan.Raw
	}
	if err != nil {
		resp.Diagnostics.AddError("Creating the member", err.Error())
	}
}

func (m member) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var name string
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("name"), &name)...)
	if exists, _ := m.api.call("read", name); !exists {
		resp.State.RemoveResource(ctx)
	}
}

func (member) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}

func (m member) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var name string
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("name"), &name)...)
	if _, err := m.api.call("delete", name); err != nil {
		resp.Diagnostics.AddError("Deleting the member", err.Error())
	}
}
