package settletest

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
)

// value is a state, a plan or a configuration. That of protocol 5 converts to it.
type value = tfprotov6.DynamicValue

func isNull(v *value) bool {
	if v == nil {
		return true
	}
	null, _ := v.IsNull()
	return null
}

// schemaFinder returns the schema of a resource type or a data source, or a nil type if there is none.
type schemaFinder func(typeName string, dataSource bool) (tftypes.Type, block)

// block describes an object by attribute name. Nested blocks count as attributes.
type block map[string]attribute

type attribute struct {
	secret bool // sensitive or write-only
	nested block
	keyed  bool // a map of nested objects
}

// fields lists the known strings and booleans of a value that are not secret.
// It reports false if the value cannot be read.
func (s *session) fields(r request, v *value) (ledger.Fields, bool) {
	if isNull(v) {
		return nil, true
	}
	find := s.schemas.Load()
	if find == nil {
		return nil, false
	}
	valueType, b := (*find)(r.typeName, r.dataSource)
	if valueType == nil {
		return nil, false
	}
	object, err := v.Unmarshal(valueType)
	if err != nil {
		return nil, false
	}
	return b.appendFields(nil, "", object), true
}

func (b block) appendFields(fields ledger.Fields, path string, v tftypes.Value) ledger.Fields {
	var (
		text     string
		flag     bool
		elements []tftypes.Value
	)
	switch {
	case v.IsNull() || !v.IsKnown():
	case v.As(&text) == nil:
		fields = append(fields, ledger.Field{Path: path, Text: text})
	case v.As(&flag) == nil:
		fields = append(fields, ledger.Field{Path: path, Text: strconv.FormatBool(flag)})
	case v.As(&elements) == nil:
		for _, element := range elements {
			fields = b.appendFields(fields, path, element)
		}
	default:
		if path != "" {
			path += "."
		}
		all := members(v)
		for _, name := range slices.Sorted(maps.Keys(all)) {
			switch a := b[name]; {
			case a.secret:
			case a.keyed:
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

// members returns those of an object or a map. Any other value has none.
func members(v tftypes.Value) (all map[string]tftypes.Value) {
	_ = v.As(&all)
	return all
}
