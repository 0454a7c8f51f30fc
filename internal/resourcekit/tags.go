package resourcekit

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
)

// Tagging reads and changes an object's tags. A create sends them itself, from [Creation.Tags].
type Tagging[T any] struct {
	// List is given what Read has just returned, so tags that came with it need no second call.
	List func(ctx context.Context, call Call, object *T) (tags.Map, error)
	// Update is never given an empty diff.
	Update func(ctx context.Context, call Call, object *T, diff tags.Diff) error
	// ReservedKeys and ReservedPrefixes name the tags that the service sets itself. They count as ignored,
	// and are never sent.
	ReservedKeys, ReservedPrefixes []string
}

// initialTags returns what a create sends. That includes ignored tags, but none that AWS would refuse.
func (r *managed[T]) initialTags(own tags.Map) tags.Map {
	if r.def.Tags == nil {
		return nil
	}
	reserved := tags.Settings{IgnoreKeys: r.def.Tags.ReservedKeys, IgnorePrefixes: r.def.Tags.ReservedPrefixes}
	return reserved.Visible(r.provider.Tags.Merge(own))
}

// withAllTags makes the tags that the object should carry the configured `tags_all`.
func (r *managed[T]) withAllTags(config, prior shape.Value, diags *diag.Diagnostics) shape.Value {
	switch own, all, settings := config.Get(attrTags), config.Get(attrTagsAll), r.provider.Tags; {
	case r.def.Tags == nil:
		return config
	case !all.IsNull():
		// It is configured only through ignore_changes or by a generator, and then asks for nothing.
		r.warnOfBlockedDefaults(own, prior, diags)
		return config.With(attrTagsAll, prior.Get(attrTagsAll).Or(all))
	case !own.IsWhollyKnown() || settings.Unknown || r.provider.Clients == nil:
		return config.With(attrTagsAll, shape.Unknown())
	default:
		merged := map[string]shape.Value{}
		for key, value := range settings.Visible(settings.Merge(r.fields.Decode(config).tags)) {
			merged[key] = shape.Text(value)
		}
		return config.With(attrTagsAll, shape.Mapping(merged))
	}
}

// warnOfBlockedDefaults names the default tags that a configured `tags_all` keeps from being applied. Terraform
// accepts only the configured or the prior value for it, so a new default tag cannot cause an update.
func (r *managed[T]) warnOfBlockedDefaults(own, prior shape.Value, diags *diag.Diagnostics) {
	if prior.IsNull() || !own.IsWhollyKnown() {
		return
	}
	lacking := tags.Compare(r.fields.Decode(prior).tagsAll, r.provider.Tags.Visible(r.provider.Tags.Default)).Set
	maps.DeleteFunc(lacking, func(key, _ string) bool { return own.Get(key).IsPresent() })
	if len(lacking) > 0 {
		diags.AddAttributeWarning(path.Root(attrTagsAll), "tags_all holds back default_tags", fmt.Sprintf(
			"This %s lacks the provider's value of the default tags %s, and gets it only when its own tags change, because tags_all is "+
				"configured or is listed in ignore_changes. Remove it from there. To tolerate other tools' tags, use the provider's ignore_tags.",
			r.def.Noun, strings.Join(lacking.Keys(), ", ")))
	}
}
