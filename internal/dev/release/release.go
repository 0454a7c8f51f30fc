// Package release guards what a release hands to users. Its tests compare the
// frozen surface with a snapshot, check the manual against the provider, and
// check what the binary links.
package release

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformprovidersettle/terraform-provider-settle/provider"
)

// Schema returns the provider's entry in "terraform providers schema -json". It
// asks the provider directly, because each CLI version leaves out the features
// that are newer than it is.
func Schema(ctx context.Context) (*tfjson.ProviderSchema, error) {
	server := providerserver.NewProtocol6(provider.New("dev")())()
	schemas, err := server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return nil, err
	}
	identities, err := server.GetResourceIdentitySchemas(ctx, &tfprotov6.GetResourceIdentitySchemasRequest{})
	if err != nil {
		return nil, err
	}

	var c converter
	for _, d := range append(schemas.Diagnostics, identities.Diagnostics...) {
		c.err = errors.Join(c.err, fmt.Errorf("%s: %s", d.Summary, d.Detail))
	}
	if c.err != nil {
		return nil, c.err
	}
	out := &tfjson.ProviderSchema{
		ConfigSchema:            &tfjson.Schema{Block: c.block(schemas.Provider.Block)},
		ResourceSchemas:         map[string]*tfjson.Schema{},
		ResourceIdentitySchemas: map[string]*tfjson.IdentitySchema{},
	}
	for name, s := range schemas.ResourceSchemas {
		out.ResourceSchemas[name] = &tfjson.Schema{Version: uint64(s.Version), Block: c.block(s.Block)}
	}
	for name, s := range identities.IdentitySchemas {
		out.ResourceIdentitySchemas[name] = c.identity(s)
	}
	return out, c.err
}

// A converter turns protocol schemas into JSON ones, and collects its errors.
type converter struct{ err error }

func (c *converter) block(b *tfprotov6.SchemaBlock) *tfjson.SchemaBlock {
	out := &tfjson.SchemaBlock{
		Attributes:   c.attributes(b.Attributes),
		NestedBlocks: map[string]*tfjson.SchemaBlockType{},
		Description:  b.Description,
		Deprecated:   b.Deprecated,
	}
	modes := map[tfprotov6.SchemaNestedBlockNestingMode]tfjson.SchemaNestingMode{
		tfprotov6.SchemaNestedBlockNestingModeSingle: tfjson.SchemaNestingModeSingle,
		tfprotov6.SchemaNestedBlockNestingModeList:   tfjson.SchemaNestingModeList,
		tfprotov6.SchemaNestedBlockNestingModeSet:    tfjson.SchemaNestingModeSet,
	}
	for _, nested := range b.BlockTypes {
		out.NestedBlocks[nested.TypeName] = &tfjson.SchemaBlockType{NestingMode: modes[nested.Nesting], Block: c.block(nested.Block)}
	}
	return out
}

func (c *converter) attributes(attributes []*tfprotov6.SchemaAttribute) map[string]*tfjson.SchemaAttribute {
	out := map[string]*tfjson.SchemaAttribute{}
	for _, a := range attributes {
		out[a.Name] = &tfjson.SchemaAttribute{
			AttributeType: c.valueType(a.ValueType()),
			Description:   a.Description,
			Required:      a.Required,
			Optional:      a.Optional,
			Computed:      a.Computed,
			Sensitive:     a.Sensitive,
			WriteOnly:     a.WriteOnly,
			Deprecated:    a.Deprecated,
		}
	}
	return out
}

func (c *converter) identity(s *tfprotov6.ResourceIdentitySchema) *tfjson.IdentitySchema {
	out := &tfjson.IdentitySchema{Version: uint64(s.Version), Attributes: map[string]*tfjson.IdentityAttribute{}}
	for _, a := range s.IdentityAttributes {
		out.Attributes[a.Name] = &tfjson.IdentityAttribute{
			IdentityType:      c.valueType(a.Type),
			Description:       a.Description,
			RequiredForImport: a.RequiredForImport,
			OptionalForImport: a.OptionalForImport,
		}
	}
	return out
}

// valueType goes through JSON, which both libraries spell alike.
func (c *converter) valueType(t tftypes.Type) cty.Type {
	var out cty.Type
	encoded, err := json.Marshal(t)
	c.err = errors.Join(c.err, err, json.Unmarshal(encoded, &out))
	return out
}
