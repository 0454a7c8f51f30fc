package shape

import (
	"fmt"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// FromTerraform converts a value, putting ifUnknown wherever it is not known: [Unknown] for a
// configuration, and [Pending] for the plan that an apply is given.
func FromTerraform(v tftypes.Value, ifUnknown Value) (Value, error) {
	switch {
	case !v.IsKnown():
		return ifUnknown, nil
	case v.IsNull():
		return Null(), nil
	}
	var err error
	switch v.Type().(type) {
	case tftypes.List, tftypes.Set:
		var raw []tftypes.Value
		err = v.As(&raw)
		elems := make([]Value, len(raw))
		for i := 0; i < len(raw) && err == nil; i++ {
			elems[i], err = FromTerraform(raw[i], ifUnknown)
		}
		return Sequence(elems...), err
	case tftypes.Map, tftypes.Object:
		var raw map[string]tftypes.Value
		if err = v.As(&raw); err != nil {
			return Null(), err
		}
		attrs := make(map[string]Value, len(raw))
		for name, attr := range raw {
			if attrs[name], err = FromTerraform(attr, ifUnknown); err != nil {
				return Null(), fmt.Errorf("%s: %w", name, err)
			}
		}
		return Mapping(attrs), nil
	}
	return scalarFromTerraform(v)
}

func scalarFromTerraform(v tftypes.Value) (Value, error) {
	switch {
	case v.Type().Is(tftypes.Bool):
		var b bool
		err := v.As(&b)
		return Boolean(b), err
	case v.Type().Is(tftypes.Number):
		var f big.Float
		if err := v.As(&f); err != nil {
			return Null(), err
		}
		n, accuracy := f.Int64()
		if accuracy != big.Exact {
			return Null(), fmt.Errorf("%s is not a whole number of at most 64 bits", f.String())
		}
		return Number(n), nil
	}
	var s string
	err := v.As(&s)
	return Text(s), err
}

// ToTerraform converts v, which must have been made for that type.
func (v Value) ToTerraform(t tftypes.Type) tftypes.Value {
	switch {
	case !v.IsKnown():
		return tftypes.NewValue(t, tftypes.UnknownValue)
	case v.IsNull():
		return tftypes.NewValue(t, nil)
	}
	elems := func(elem tftypes.Type) tftypes.Value {
		list := make([]tftypes.Value, len(v.elems))
		for i, e := range v.elems {
			list[i] = e.ToTerraform(elem)
		}
		return tftypes.NewValue(t, list)
	}
	switch t := t.(type) {
	case tftypes.List:
		return elems(t.ElementType)
	case tftypes.Set:
		return elems(t.ElementType)
	case tftypes.Map:
		attrs := make(map[string]tftypes.Value, len(v.attrs))
		for key, e := range v.attrs {
			attrs[key] = e.ToTerraform(t.ElementType)
		}
		return tftypes.NewValue(t, attrs)
	case tftypes.Object:
		attrs := make(map[string]tftypes.Value, len(t.AttributeTypes))
		for name, attrType := range t.AttributeTypes {
			attrs[name] = v.attrs[name].ToTerraform(attrType)
		}
		return tftypes.NewValue(t, attrs)
	}
	switch {
	case t.Is(tftypes.Bool):
		return tftypes.NewValue(t, v.Boolean())
	case t.Is(tftypes.Number):
		return tftypes.NewValue(t, v.number)
	}
	return tftypes.NewValue(t, v.text)
}
