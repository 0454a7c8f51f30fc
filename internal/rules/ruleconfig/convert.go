package ruleconfig

import (
	"context"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// specOf derives the HCL grammar of a block from its framework schema, as
// Terraform does, so that the two cannot drift apart.
func specOf(attributes map[string]schema.Attribute, blocks map[string]schema.Block) hcldec.ObjectSpec {
	spec := hcldec.ObjectSpec{}
	for name, attribute := range attributes {
		spec[name] = &hcldec.ValidateSpec{
			Wrapped: &hcldec.AttrSpec{Name: name, Type: ctyType(attribute.GetType()), Required: attribute.IsRequired()},
			Func:    func(value cty.Value) hcl.Diagnostics { return conforms(value, attribute) },
		}
	}
	for name, block := range blocks {
		if list, ok := block.(schema.ListNestedBlock); ok {
			spec[name] = &hcldec.BlockListSpec{TypeName: name, Nested: specOf(list.NestedObject.Attributes, list.NestedObject.Blocks)}
		}
	}
	return spec
}

// conforms makes the checks that the framework makes before any validator runs.
func conforms(value cty.Value, attribute schema.Attribute) hcl.Diagnostics {
	problem := func(detail string) hcl.Diagnostics {
		return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Invalid value", Detail: detail}}
	}
	switch {
	case value.IsNull() && attribute.IsRequired():
		return problem("This argument cannot be null.")
	case !value.IsNull() && value.Type().Equals(cty.List(cty.Number)):
		if err := gocty.FromCtyValue(value, new([]*int64)); err != nil {
			return problem("This list takes whole numbers.")
		}
	}
	return nil
}

func ctyType(t attr.Type) cty.Type {
	if list, ok := t.(types.ListType); ok {
		return cty.List(ctyType(list.ElemType))
	}
	switch {
	case t.Equal(types.BoolType):
		return cty.Bool
	case t.Equal(types.Int64Type):
		return cty.Number
	}
	return cty.String
}

func frameworkValue(ctx context.Context, value cty.Value, t attr.Type) (types.Object, error) {
	encoded, err := ctyjson.Marshal(value, value.Type())
	if err != nil {
		return types.Object{}, err
	}
	raw, err := tftypes.ValueFromJSONWithOpts(encoded, t.TerraformType(ctx), tftypes.ValueFromJSONOpts{})
	if err != nil {
		return types.Object{}, err
	}
	converted, err := t.ValueFromTerraform(ctx, raw)
	if err != nil {
		return types.Object{}, err
	}
	object, ok := converted.(types.Object)
	if !ok {
		return types.Object{}, fmt.Errorf("the block is a %T, not an object", converted)
	}
	return object, nil
}
