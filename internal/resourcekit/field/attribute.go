package field

import (
	"math"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

// Decl declares a field of the struct T. V is its Go type: a scalar, a collection, or a block's struct.
// Its methods change it and return it.
type Decl[T, V any] struct {
	binding[T]
	encode func(V) shape.Value
	decode func(shape.Value) V
}

func (d *Decl[T, V]) bindings() []binding[T] { return []binding[T]{d.binding} }

func scalar[T, V any](spec shape.Spec, get func(*T) *V, set func(*T, *V),
	encode func(V) shape.Value, decode func(shape.Value) V,
) *Decl[T, V] {
	d := &Decl[T, V]{binding: binding[T]{spec: spec}, encode: encode, decode: decode}
	d.get = func(o *T) shape.Value {
		if v := get(o); v != nil {
			return encode(*v)
		}
		return shape.Null()
	}
	d.set = func(o *T, v shape.Value) {
		keepEmpty := spec.Kind != shape.String || d.spec.Required || d.spec.KeepEmpty || !d.spec.Default.IsNull()
		switch {
		case set == nil:
		case v.IsPresent() && (keepEmpty || !v.IsZero()):
			set(o, new(d.decode(v)))
		default:
			set(o, nil)
		}
	}
	return d
}

// member turns an accessor into a getter and a setter.
func member[T, M any](at func(*T) *M) (get func(*T) M, set func(*T, M)) {
	return func(o *T) M { return *at(o) }, func(o *T, m M) { *at(o) = m }
}

// String declares a string held by pointer.
func String[T any](name, description string, at func(*T) **string) *Decl[T, string] {
	get, set := member(at)
	return StringFunc(name, description, get, set)
}

// StringFunc declares a string that needs converting. A ReadOnly one may have no setter.
func StringFunc[T any](name, description string, get func(*T) *string, set func(*T, *string)) *Decl[T, string] {
	d := scalar(shape.Spec{Name: name, Description: description, Kind: shape.String}, get, set, shape.Text, nil)
	d.decode = func(v shape.Value) string { return d.spec.Canonical(v.Text()) }
	return d
}

// Text declares a string held by value, where "" means that it is not set.
func Text[T any, S ~string](name, description string, at func(*T) *S) *Decl[T, string] {
	return StringFunc(name, description,
		func(o *T) *string {
			if *at(o) == "" {
				return nil
			}
			return new(string(*at(o)))
		},
		func(o *T, v *string) { *at(o) = S(*Ensure(&v)) })
}

type enum[E any] interface {
	~string
	Values() []E
}

// Enum declares one of the SDK's enumerations, and accepts the values that it lists.
func Enum[T any, E enum[E]](name, description string, at func(*T) *E) *Decl[T, string] {
	return Text(name, description, at).OneOf(Values[E]()...)
}

// Values lists one of the SDK's enumerations, for [Decl.OneOf].
func Values[E enum[E]]() []string { return convert[string](E("").Values()) }

// Time declares a ReadOnly time, written as in RFC 3339.
func Time[T any](name, description string, at func(*T) **time.Time) *Decl[T, string] {
	return StringFunc(name, description,
		func(o *T) *string {
			if *at(o) == nil {
				return nil
			}
			return new((*at(o)).Format(time.RFC3339))
		},
		func(o *T, v *string) {
			if t, err := time.Parse(time.RFC3339, *Ensure(&v)); err == nil {
				*at(o) = &t
			}
		}).ReadOnly()
}

// Int declares a whole number held by pointer.
func Int[T any, N int32 | int64](name, description string, at func(*T) **N) *Decl[T, N] {
	get, set := member(at)
	return IntFunc(name, description, get, set)
}

// IntFunc declares a whole number that needs converting. A ReadOnly one may have no setter.
func IntFunc[T any, N int32 | int64](name, description string, get func(*T) *N, set func(*T, *N)) *Decl[T, N] {
	return scalar(shape.Spec{Name: name, Description: description, Kind: shape.Int, Range: rangeOf[N]()}, get, set,
		func(n N) shape.Value { return shape.Number(int64(n)) },
		func(v shape.Value) N { return N(v.Number()) })
}

// rangeOf keeps a configured number from wrapping round in a narrow type.
func rangeOf[N int32 | int64]() *[2]int64 {
	if wide := int64(math.MaxInt64); int64(N(wide)) == wide {
		return nil
	}
	return &[2]int64{math.MinInt32, math.MaxInt32}
}

// Bool declares a bool held by pointer.
func Bool[T any](name, description string, at func(*T) **bool) *Decl[T, bool] {
	get, set := member(at)
	return BoolFunc(name, description, get, set)
}

// BoolFunc declares a bool that needs converting. A ReadOnly one may have no setter.
func BoolFunc[T any](name, description string, get func(*T) *bool, set func(*T, *bool)) *Decl[T, bool] {
	return scalar(shape.Spec{Name: name, Description: description, Kind: shape.Bool}, get, set, shape.Boolean, shape.Value.Boolean)
}

func convert[To, From ~string](list []From) []To {
	var converted []To
	for _, s := range list {
		converted = append(converted, To(s))
	}
	return converted
}
