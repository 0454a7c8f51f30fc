package resourcekit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

func (r *managed[T]) MoveState(context.Context) []resource.StateMover {
	return []resource.StateMover{{StateMover: r.moveFromOfficial}}
}

// moveFromOfficial takes over the state of the resource's namesake. The provider is not configured yet, so
// the identity, and a region that no ARN gives, are left to the refresh that follows.
func (r *managed[T]) moveFromOfficial(_ context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
	name, prefixed := strings.CutPrefix(req.SourceTypeName, "aws_")
	// The host and namespace vary with mirrors, and some OpenTofu releases send neither.
	official := strings.HasSuffix("/"+req.SourceProviderAddress, "/aws")
	if !official || !prefixed || name != r.def.Name && !slices.Contains(r.def.Aliases, name) {
		return
	}
	summary := fmt.Sprintf("Cannot move %s to %s%s", req.SourceTypeName, typePrefix, r.def.Name)
	if req.SourceSchemaVersion > r.def.Version {
		resp.Diagnostics.AddError(summary, fmt.Sprintf(
			"Its state has schema version %d, and this provider reads up to %d. Upgrade this provider, or use removed and import blocks instead.",
			req.SourceSchemaVersion, r.def.Version))
		return
	}
	raw, err := req.SourceRawState.UnmarshalWithOpts(r.tfType, tfprotov6.UnmarshalOpts{
		ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true},
	})
	if err != nil {
		resp.Diagnostics.AddError(summary, fmt.Sprintf(
			"Its state cannot be read: %v. Apply once with hashicorp/aws 5 or 6 first, or use removed and import blocks instead.", err))
		return
	}
	state := r.fields.Adopt(valueOf(raw, shape.Null(), &resp.Diagnostics))
	if state.Get(attrID).IsZero() {
		resp.Diagnostics.AddError(summary, "Its state has no id.")
		return
	}
	if state.Get(attrRegion).IsZero() {
		state = state.With(attrRegion, shape.Null())
		if home := r.home(state); home != "" {
			state = state.With(attrRegion, shape.Text(home))
		}
	}
	resp.TargetState.Raw = state.ToTerraform(r.tfType)
}
