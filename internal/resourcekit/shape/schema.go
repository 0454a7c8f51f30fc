package shape

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Schema returns the framework's schema for the object. It has no defaults, plan modifiers or validators,
// because [Object.Plan] and [Object.Validate] do their work.
func (o *Object) Schema() schema.Schema {
	attributes, blocks := o.members()
	return schema.Schema{Attributes: attributes, Blocks: blocks}
}

func (o *Object) members() (map[string]schema.Attribute, map[string]schema.Block) {
	attributes, blocks := map[string]schema.Attribute{}, map[string]schema.Block{}
	for _, s := range o.Fields {
		if s.Object != nil && !s.ReadOnly {
			blocks[s.Name] = s.block()
		} else {
			attributes[s.Name] = s.attribute()
		}
	}
	return attributes, blocks
}

func (s *Spec) block() schema.Block {
	attributes, blocks := s.Object.members()
	nested := schema.NestedBlockObject{Attributes: attributes, Blocks: blocks}
	switch s.Kind {
	case Single:
		return schema.SingleNestedBlock{MarkdownDescription: s.describe(), Attributes: attributes, Blocks: blocks}
	case Set:
		return schema.SetNestedBlock{MarkdownDescription: s.describe(), NestedObject: nested}
	}
	return schema.ListNestedBlock{MarkdownDescription: s.describe(), NestedObject: nested}
}

func (s *Spec) attribute() schema.Attribute {
	doc, required, optional := s.describe(), s.Required, !s.Required && !s.ReadOnly
	// Every optional attribute is computed too. That alone lets a plan keep the "", 0 or false that the
	// official provider stored for an argument that is not configured.
	computed := !s.Required && !s.WriteOnly
	switch s.Kind {
	case Int:
		return schema.Int64Attribute{
			MarkdownDescription: doc, Required: required, Optional: optional, Computed: computed, Sensitive: s.Sensitive,
			WriteOnly: s.WriteOnly,
		}
	case Bool:
		return schema.BoolAttribute{
			MarkdownDescription: doc, Required: required, Optional: optional, Computed: computed, Sensitive: s.Sensitive,
			WriteOnly: s.WriteOnly,
		}
	case List:
		return schema.ListAttribute{
			MarkdownDescription: doc, Required: required, Optional: optional, Computed: computed, Sensitive: s.Sensitive,
			ElementType: s.elemType(),
		}
	case Set:
		return schema.SetAttribute{
			MarkdownDescription: doc, Required: required, Optional: optional, Computed: computed, Sensitive: s.Sensitive,
			ElementType: s.elemType(),
		}
	case Map:
		return schema.MapAttribute{
			MarkdownDescription: doc, Required: required, Optional: optional, Computed: computed, Sensitive: s.Sensitive,
			ElementType: s.elemType(),
		}
	}
	return schema.StringAttribute{
		MarkdownDescription: doc, Required: required, Optional: optional, Computed: computed, Sensitive: s.Sensitive,
		WriteOnly: s.WriteOnly,
	}
}

func (s *Spec) elemType() attr.Type {
	switch {
	case s.Object != nil:
		members := map[string]attr.Type{}
		for _, f := range s.Object.Fields {
			members[f.Name] = f.attribute().GetType()
		}
		return types.ObjectType{AttrTypes: members}
	case s.Elem == Int:
		return types.Int64Type
	}
	return types.StringType
}

// describe adds to the description what the declaration says, so that the docs cannot drift from it.
func (s *Spec) describe() string {
	parts := []string{s.Description}
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	if s.ReadOnly {
		if s.Object != nil {
			for _, f := range s.Object.Fields {
				add(true, "`%s`: %s", f.Name, f.describe())
			}
		}
		return strings.Join(parts, " ")
	}
	add(s.Object != nil && s.Required, "Required.")
	add(s.MinItems > 1, "At least %d.", s.MinItems)
	add(s.MaxItems > 0, "At most %d.", s.MaxItems)
	add(s.Choices != nil, "Takes `%s`.", strings.Join(s.Choices, "`, `"))
	add(s.AnyCase, "Letter case does not matter.")
	if s.Range != nil && s.Range[0] != math.MinInt32 {
		add(s.Range[1] < math.MaxInt32, "From %d to %d.", s.Range[0], s.Range[1])
		add(s.Range[1] >= math.MaxInt32, "At least %d.", s.Range[0])
	}
	add(s.Default.form == scalar, "Defaults to `%s`.", s.literal(s.Default))
	add(s.Unmanaged, "If omitted, whatever AWS has is left alone.")
	add(s.Replace, "Changing it replaces the resource.")
	return strings.Join(parts, " ")
}

func (s *Spec) literal(v Value) string {
	switch s.Kind {
	case Int:
		return strconv.FormatInt(v.number, 10)
	case Bool:
		return strconv.FormatBool(v.Boolean())
	}
	return strconv.Quote(v.text)
}
