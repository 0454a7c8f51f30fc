package schema

import "github.com/zclconf/go-cty/cty"

// Get returns a member of an object or a map, or null if there is none.
func Get(v cty.Value, name string) cty.Value {
	switch {
	case !present(v):
	case v.Type().IsObjectType() && v.Type().HasAttribute(name):
		return v.GetAttr(name)
	case v.Type().IsMapType() && v.HasIndex(cty.StringVal(name)).True():
		return v.Index(cty.StringVal(name))
	}
	return absent()
}

// Follow returns the value at a path of attributes and keys, or at as much of it as leads through objects and maps.
func Follow(v cty.Value, path []string) cty.Value {
	for _, name := range path {
		if !present(v) || !keyed(v) {
			break
		}
		v = Get(v, name)
	}
	return v
}

func absent() cty.Value { return cty.NullVal(cty.DynamicPseudoType) }

func present(v cty.Value) bool { return v.IsKnown() && !v.IsNull() }

func keyed(v cty.Value) bool { return v.Type().IsObjectType() || v.Type().IsMapType() }

func ordered(v cty.Value) bool { return v.Type().IsListType() || v.Type().IsTupleType() }

func sequence(v cty.Value) bool { return ordered(v) || v.Type().IsSetType() }

func members(v cty.Value) map[string]cty.Value {
	if !present(v) || !keyed(v) {
		return nil
	}
	return v.AsValueMap()
}

func elements(v cty.Value) []cty.Value {
	if !present(v) || !sequence(v) {
		return nil
	}
	return v.AsValueSlice()
}

func at(values []cty.Value, i int) cty.Value {
	if i < len(values) {
		return values[i]
	}
	return absent()
}
