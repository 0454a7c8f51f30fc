package schema

import (
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
)

// Fields lists the known strings and booleans of an object, but for those that
// its schema calls sensitive.
func (b Block) Fields(object cty.Value) ledger.Fields { return b.appendFields(nil, "", object) }

func (b Block) appendFields(fields ledger.Fields, path string, v cty.Value) ledger.Fields {
	switch {
	case !present(v):
	case v.Type() == cty.String:
		fields = append(fields, ledger.Field{Path: path, Text: v.AsString()})
	case v.Type() == cty.Bool:
		fields = append(fields, ledger.Field{Path: path, Text: strconv.FormatBool(v.True())})
	case sequence(v):
		for _, element := range elements(v) {
			fields = b.appendFields(fields, path, element)
		}
	default:
		if path != "" {
			path += "."
		}
		all := members(v)
		for _, name := range slices.Sorted(maps.Keys(all)) {
			switch a := b[name]; {
			case a.Sensitive:
			case a.nesting == nestingMap:
				for _, object := range members(all[name]) {
					fields = a.nested.appendFields(fields, path+name, object)
				}
			default:
				fields = a.nested.appendFields(fields, path+name, all[name])
			}
		}
	}
	return fields
}

// Config returns a configuration that sets only the given string attributes.
func (b Block) Config(arguments ...ledger.Field) cty.Value {
	values := make(map[string]cty.Value, len(b))
	for name, a := range b {
		values[name] = a.unset()
	}
	for _, argument := range arguments {
		values[argument.Path] = cty.StringVal(argument.Text)
	}
	return cty.ObjectVal(values)
}
