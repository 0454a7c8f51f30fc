package resourcekit

import (
	"errors"
	"fmt"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
)

// The attributes that the kit adds.
const (
	attrID      = "id"
	attrRegion  = "region"
	attrTags    = "tags"
	attrTagsAll = "tags_all"
)

// record is a whole resource: the service's struct, and what the kit adds to it.
type record[T any] struct {
	object        T
	id, region    string
	tags, tagsAll tags.Map
	timeouts      *timeouts
}

type timeouts struct{ create, update, delete string }

func (d *Definition[T]) recordFields() []field.Field[record[T]] {
	fields := []field.Field[record[T]]{
		field.Within(func(r *record[T]) *T { return &r.object }, d.Fields...),
		field.Text(attrID, "Identifies the "+d.Noun+". It cannot be configured.", func(r *record[T]) *string { return &r.id }).
			Computed().Validate(func(string) error { return errors.New("is chosen by the provider, and cannot be set") }),
		field.Single("timeouts", "Bounds each operation, retries included.",
			func(r *record[T]) **timeouts { return &r.timeouts },
			timeoutField("create", d.Waits.Create, func(t *timeouts) *string { return &t.create }),
			timeoutField("update", d.Waits.Update, func(t *timeouts) *string { return &t.update }),
			timeoutField("delete", d.Waits.Delete, func(t *timeouts) *string { return &t.delete }),
		).Local(),
	}
	if !d.Global {
		fields = append(fields,
			field.Text(attrRegion, "The region to manage it in. Defaults to the provider's.",
				func(r *record[T]) *string { return &r.region },
			).Computed().Replace().Validate(field.Region))
	}
	if d.Tags != nil {
		fields = append(fields,
			field.Map(attrTags, "Tags, which override the provider's `default_tags` of the same key.",
				func(r *record[T]) *tags.Map { return &r.tags }),
			field.Map(attrTagsAll, "All tags, with the provider's `default_tags` and without its `ignore_tags`.",
				func(r *record[T]) *tags.Map { return &r.tagsAll }).Computed())
	}
	return fields
}

func timeoutField(operation string, wait time.Duration, at func(*timeouts) *string) field.Field[timeouts] {
	description := fmt.Sprintf("The longest that the %s may take, such as `30m`. Defaults to three times the longest retry budget that applies and at least 20 minutes", operation)
	if wait > 0 {
		description += fmt.Sprintf(", plus %.0f minutes for AWS to finish", wait.Minutes())
	}
	return field.Text(operation, description+".", at).Validate(field.Duration)
}

// tagFields returns the names of the fields that hold tags, if there are any.
func tagFields(object *shape.Object) []string {
	if object.Field(attrTags) == nil {
		return nil
	}
	return []string{attrTags, attrTagsAll}
}
