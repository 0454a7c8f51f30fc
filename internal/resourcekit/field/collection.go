package field

import "github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"

func collection[T, V any](spec shape.Spec, get func(*T) V, set func(*T, V), encode func(V) shape.Value) *Decl[T, V] {
	d := &Decl[T, V]{binding: binding[T]{spec: spec}, encode: encode}
	d.get = func(o *T) shape.Value { return encode(get(o)) }
	d.set = func(o *T, v shape.Value) {
		if set != nil {
			set(o, d.decode(v))
		}
	}
	return d
}

func sequence[E any](list []E, encode func(E) shape.Value) shape.Value {
	if len(list) == 0 {
		return shape.Null()
	}
	elems := make([]shape.Value, len(list))
	for i, e := range list {
		elems[i] = encode(e)
	}
	return shape.Sequence(elems...)
}

func stringsOf[T any, S ~string](kind shape.Kind, name, description string, get func(*T) []S, set func(*T, []S)) *Decl[T, []S] {
	d := collection(shape.Spec{Name: name, Description: description, Kind: kind, Elem: shape.String}, get, set,
		func(list []S) shape.Value {
			return sequence(list, func(s S) shape.Value { return shape.Text(string(s)) })
		})
	d.decode = func(v shape.Value) []S {
		var list []S
		for _, e := range v.Elems() {
			if e.Text() != "" {
				list = append(list, S(d.spec.Canonical(e.Text())))
			}
		}
		return list
	}
	return d
}

// List declares a list of strings.
func List[T any, S ~string](name, description string, at func(*T) *[]S) *Decl[T, []S] {
	get, set := member(at)
	return stringsOf(shape.List, name, description, get, set)
}

// Set declares a set of strings.
func Set[T any, S ~string](name, description string, at func(*T) *[]S) *Decl[T, []S] {
	get, set := member(at)
	return stringsOf(shape.Set, name, description, get, set)
}

// IntSet declares a set of whole numbers.
func IntSet[T any, N int32 | int64](name, description string, at func(*T) *[]N) *Decl[T, []N] {
	get, set := member(at)
	spec := shape.Spec{Name: name, Description: description, Kind: shape.Set, Elem: shape.Int, Range: rangeOf[N]()}
	d := collection(spec, get, set, func(list []N) shape.Value {
		return sequence(list, func(n N) shape.Value { return shape.Number(int64(n)) })
	})
	d.decode = func(v shape.Value) []N {
		var list []N
		for _, e := range v.Elems() {
			if e.IsPresent() {
				list = append(list, N(e.Number()))
			}
		}
		return list
	}
	return d
}

// Map declares a map of strings. An entry that is null is left out, and one that is "" is not.
func Map[T any, M ~map[string]string](name, description string, at func(*T) *M) *Decl[T, M] {
	get, set := member(at)
	spec := shape.Spec{Name: name, Description: description, Kind: shape.Map, Elem: shape.String}
	d := collection(spec, get, set, func(m M) shape.Value {
		if len(m) == 0 {
			return shape.Null()
		}
		attrs := make(map[string]shape.Value, len(m))
		for key, value := range m {
			attrs[key] = shape.Text(value)
		}
		return shape.Mapping(attrs)
	})
	d.decode = func(v shape.Value) M {
		m := M{}
		for key, e := range v.Attrs() {
			if e.IsPresent() {
				m[key] = e.Text()
			}
		}
		if len(m) == 0 {
			return nil
		}
		return m
	}
	return d
}
