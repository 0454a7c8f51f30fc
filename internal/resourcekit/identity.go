package resourcekit

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

const (
	attrARN     = "arn"
	attrAccount = "account_id"
)

// identified is a resource with an identity. It is a type of its own because the framework demands an
// identity of any resource that has the method.
type identified[T any] struct{ *managed[T] }

func (r identified[T]) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	attributes := map[string]identityschema.Attribute{}
	for _, name := range r.def.Identity {
		attributes[name] = identityschema.StringAttribute{RequiredForImport: true, Description: r.fields.Field(name).Description}
	}
	if !slices.Contains(r.def.Identity, attrARN) {
		attributes[attrAccount] = identityschema.StringAttribute{OptionalForImport: true, Description: "The account that it is in."}
		if !r.def.Global {
			attributes[attrRegion] = identityschema.StringAttribute{OptionalForImport: true, Description: "The region that it is in."}
		}
	}
	resp.IdentitySchema = identityschema.Schema{Attributes: attributes}
}

// setIdentity derives the identity from a state. Unless told to replace it, it leaves one that is already
// there: the framework refuses any change, even that of an account becoming known.
func (r *managed[T]) setIdentity(identity *tfsdk.ResourceIdentity, state shape.Value, replace bool) {
	if identity == nil || !replace && !identity.Raw.IsFullyNull() {
		return
	}
	account, region := r.owner(state), state.Get(attrRegion).Text()
	if clients := r.provider.Clients; clients != nil {
		account, region = cmp.Or(account, clients.AccountID()), cmp.Or(region, clients.Region())
	}
	for name, text := range map[string]string{attrAccount: account, attrRegion: region} {
		if text != "" {
			state = state.With(name, shape.Text(text))
		}
	}
	identity.Raw = state.ToTerraform(identity.Raw.Type())
}
