package resourcekit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

// Private state follows an imported object until its first update. The stages are JSON.
const (
	importKey   = "import"
	stageUnread = `"unread"` // the state holds only what identifies the object
	stageRead   = `"read"`   // the state lacks only the secrets
)

type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
}

func importStage(ctx context.Context, private privateState, diags *diag.Diagnostics) string {
	stage, more := private.GetKey(ctx, importKey)
	diags.Append(more...)
	return string(stage)
}

// assumeSecrets warns of the secrets that it takes from the configuration, because
// the plan shows the values as if they were about to be sent.
func (r *managed[T]) assumeSecrets(prior, config shape.Value, diags *diag.Diagnostics) shape.Value {
	prior, assumed := r.fields.AssumeSecrets(prior, config)
	if len(assumed) > 0 {
		diags.AddWarning("Values that an import cannot check", fmt.Sprintf(
			"The %s %s was imported, and AWS does not return its %s. The apply takes the configuration to be what AWS has, "+
				"and only records it. If it differs, change it again after this apply, or use terraform apply -replace.",
			r.def.Noun, prior.Get(attrID).Text(), strings.Join(slices.Compact(assumed), ", ")))
	}
	return prior
}

var regionSuffix = regexp.MustCompile(`^(.+)@(` + field.RegionPattern + `)$`)

func (r *managed[T]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	var identity shape.Value
	if req.ID == "" && req.Identity != nil {
		identity = valueOf(req.Identity.Raw, shape.Null(), &resp.Diagnostics)
	}
	state, err := r.locate(req.ID, identity)
	if err != nil {
		resp.Diagnostics.Append(r.failure("import", shape.Null(), err))
		return
	}
	resp.State.Raw = state.ToTerraform(r.tfType)
	r.setIdentity(resp.Identity, state, true)
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, importKey, []byte(stageUnread))...)
}

// locate returns as much state as Read needs, from an import id or else an identity.
func (r *managed[T]) locate(id string, identity shape.Value) (shape.Value, error) {
	if r.def.ParseID == nil {
		return shape.Null(), errors.New("this resource has nothing in AWS to import; apply it instead")
	}
	region := identity.Get(attrRegion).Text()
	if parts := regionSuffix.FindStringSubmatch(id); parts != nil && !r.def.Global {
		id, region = parts[1], parts[2]
	}
	found := r.fields.Decode(identity)
	if id = cmp.Or(id, found.id); id != "" {
		if err := r.def.ParseID(id, &found.object); err != nil {
			return shape.Null(), fmt.Errorf("the import id %w", err)
		}
	}
	found.id = cmp.Or(id, r.def.ID(&found.object))

	home := r.home(r.fields.Encode(found))
	if home != "" && region != "" && home != region {
		return shape.Null(), fmt.Errorf("its ARN is in %s, but the import names the region %s", home, region)
	}
	found.region = cmp.Or(region, home)
	return r.fields.Encode(found), r.checkAccount(identity.Get(attrAccount).Text())
}
