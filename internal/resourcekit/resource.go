package resourcekit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const typePrefix = "settle_"

// kind is what all resources of one type share. It never changes once built.
type kind[T any] struct {
	def    Definition[T]
	fields *field.Object[record[T]]
	schema schema.Schema
	tfType tftypes.Type
}

// New returns the constructor of a resource. It calls define once, when the resource is first needed.
func New[T any](define func() Definition[T]) func() resource.Resource {
	shared := sync.OnceValue(func() *kind[T] { return newKind(define()) })
	return func() resource.Resource { return wrap(&managed[T]{kind: shared()}) }
}

func newKind[T any](def Definition[T]) *kind[T] {
	k := &kind[T]{def: def, fields: field.NewObject(def.recordFields()...)}
	if err := k.fields.Verify(); err != nil {
		panic(fmt.Sprintf("resourcekit: %s: %v", def.Name, err))
	}
	if k.def.ARNs == nil {
		k.def.ARNs = []string{attrARN}
	}
	// Selecting a path that does not exist panics, which is better now than in an apply.
	k.arns(shape.Null())
	for _, name := range def.Identity {
		k.fields.Select(shape.Null(), name)
	}
	k.schema = k.fields.Schema()
	k.schema.Version, k.schema.MarkdownDescription = def.Version, def.Description
	k.tfType = k.schema.Type().TerraformType(context.Background())
	return k
}

// managed serves one request for one resource.
type managed[T any] struct {
	*kind[T]
	provider Provider
}

func (r *managed[T]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = typePrefix + r.def.Name
	resp.ResourceBehavior.MutableIdentity = r.def.Renamable
}

func (r *managed[T]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.schema
}

func (r *managed[T]) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	if provider, ok := req.ProviderData.(*Provider); ok && provider != nil {
		r.provider = *provider
	}
	if own, all := r.def.Tags, &r.provider.Tags; own != nil {
		all.IgnoreKeys = slices.Concat(all.IgnoreKeys, own.ReservedKeys)
		all.IgnorePrefixes = slices.Concat(all.IgnorePrefixes, own.ReservedPrefixes)
	}
}

func (r *managed[T]) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := valueOf(req.Config.Raw, shape.Unknown(), &resp.Diagnostics)
	resp.Diagnostics.Append(r.fields.Validate(config)...)
}

func valueOf(raw tftypes.Value, ifUnknown shape.Value, diags *diag.Diagnostics) shape.Value {
	v, err := shape.FromTerraform(raw, ifUnknown)
	if err != nil {
		diags.AddError("Invalid value", err.Error()+".")
	}
	return v
}

// call prepares an operation on the object that state describes.
func (r *managed[T]) call(state shape.Value) (Call, error) {
	clients := r.provider.Clients
	if clients == nil {
		return Call{}, errors.New("the provider's configuration depends on values that are not known yet")
	}
	region := cmp.Or(state.Get(attrRegion).Text(), clients.Region())
	return Call{Clients: clients, Region: region, ID: state.Get(attrID).Text(), readLag: r.readLag()}, nil
}

// callExisting is call for an object that already exists. In the wrong account it would seem deleted, and
// Terraform would forget it or make a second one.
func (r *managed[T]) callExisting(state shape.Value) (Call, error) {
	call, err := r.call(state)
	if err != nil {
		return call, err
	}
	return call, r.checkAccount(r.owner(state))
}

func (r *managed[T]) checkAccount(owner string) error {
	if r.provider.Clients == nil {
		return nil
	}
	if caller := r.provider.Clients.AccountID(); owner != "" && caller != "" && owner != caller {
		return fmt.Errorf(`it belongs to account %s, but the settle provider is using account %s. `+
			`Give the provider "settle" block the same credentials, profile and assume_role as the provider "aws" block`, owner, caller)
	}
	return nil
}

// arns returns one ARN for each of the definition's paths, which is zero if the state has none there.
func (k *kind[T]) arns(state shape.Value) []arn.ARN {
	arns := make([]arn.ARN, len(k.def.ARNs))
	for i, path := range k.def.ARNs {
		if s := k.fields.Field(path); s != nil && s.Applies != nil && !s.Applies(state) {
			continue
		}
		for _, v := range k.fields.Select(state, path) {
			if parsed, err := arn.Parse(v.Text()); err == nil {
				arns[i] = parsed
			}
		}
	}
	return arns
}

// owner returns the account that the state's ARNs name, or "".
func (k *kind[T]) owner(state shape.Value) string {
	for _, a := range k.arns(state) {
		if a.AccountID != "" {
			return a.AccountID
		}
	}
	return ""
}

// home returns the region that the state's own ARN names, or "".
func (k *kind[T]) home(state shape.Value) string {
	if arns := k.arns(state); len(arns) > 0 && !k.def.Global {
		return arns[0].Region
	}
	return ""
}

func (k *kind[T]) gone(err error) bool {
	return err != nil && (errors.Is(err, retry.ErrNotFound) || k.def.Gone != nil && k.def.Gone(err))
}
