package resourcekit

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

// ModifyPlan plans from the configuration and the state alone. It discards the framework's proposal, which
// cannot match the elements of a set and makes every computed value unknown.
func (r *managed[T]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	config, prior := valueOf(req.Config.Raw, shape.Unknown(), diags), valueOf(req.State.Raw, shape.Null(), diags)
	if err := r.checkAccount(r.owner(prior)); err != nil {
		diags.Append(r.failure("plan", prior, err))
	}
	if req.Plan.Raw.IsNull() || diags.HasError() {
		return
	}
	if prior.IsPresent() && importStage(ctx, req.Private, diags) != "" {
		prior = r.assumeSecrets(prior, config, diags)
	}
	config, prior = r.withRegion(config, prior)
	config = r.withAllTags(config, prior, diags)

	planned, replace := r.fields.Plan(config, prior, tagFields(r.fields.Object)...)
	region := planned.Get(attrRegion).Text()
	diags.Append(r.fields.ValidateInRegion(config, region)...)
	if r.def.Plan != nil {
		planned = r.adjust(config, prior, planned, &replace, diags)
	}
	resp.Plan.Raw, resp.RequiresReplace = planned.ToTerraform(r.tfType), replace
}

// withRegion makes the provider's region the configured one, so that changing either replaces the resource.
func (r *managed[T]) withRegion(config, prior shape.Value) (_, _ shape.Value) {
	if r.def.Global {
		return config, prior
	}
	if clients := r.provider.Clients; clients != nil && clients.Region() != "" && config.Get(attrRegion).IsNull() {
		config = config.With(attrRegion, shape.Text(clients.Region()))
	}
	if prior.IsPresent() && prior.Get(attrRegion).IsZero() && config.Get(attrRegion).IsKnown() {
		// The state is older than the attribute and has not been refreshed.
		prior = prior.With(attrRegion, config.Get(attrRegion))
	}
	return config, prior
}

func (r *managed[T]) adjust(config, prior, planned shape.Value, replace *path.Paths, diags *diag.Diagnostics) shape.Value {
	next := r.fields.Decode(planned)
	plan := &Plan[T]{
		comparison: comparison{r.fields.Object, prior, planned},
		Config:     field.NewConfig(r.fields.Object, config),
		Region:     next.region,
		New:        &next.object,
		config:     config,
		encode:     func() shape.Value { return r.fields.Encode(next) },
	}
	if prior.IsPresent() {
		plan.Old = &r.fields.Decode(prior).object
	}
	err := r.def.Plan(plan)
	if blamed, ok := errors.AsType[*shape.FieldError](err); ok {
		diags.AddAttributeError(path.Root(blamed.Name), "Invalid "+blamed.Name, blamed.Name+": "+err.Error()+".")
	} else if err != nil {
		diags.Append(r.failure("plan", prior, err))
	}
	for _, name := range plan.replace {
		replace.Append(path.Root(name))
	}
	return plan.next
}
