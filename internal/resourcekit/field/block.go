package field

import "github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"

func blocks[T, B any](kind shape.Kind, name, description string, get func(*T) []B, set func(*T, []B), fields []Field[B]) *Decl[T, B] {
	inner := NewObject(fields...)
	d := &Decl[T, B]{
		binding: binding[T]{spec: shape.Spec{Name: name, Description: description, Kind: kind, Object: inner.Object}},
		encode:  func(b B) shape.Value { return inner.Encode(&b) },
		decode:  func(v shape.Value) B { return *inner.Decode(v) },
	}
	d.get = func(o *T) shape.Value { return sequence(get(o), d.encode) }
	d.set = func(o *T, v shape.Value) {
		var list []B
		for _, e := range v.Elems() {
			list = append(list, d.decode(e))
		}
		if set != nil {
			set(o, list)
		}
	}
	return d
}

// Block declares a block that appears at most once. In Terraform it is a list of one or none.
func Block[T, B any](name, description string, at func(*T) **B, fields ...Field[B]) *Decl[T, B] {
	get, set := member(at)
	return BlockFunc(name, description, get, set, fields...)
}

// BlockFunc is [Block] for a struct that needs converting. A ReadOnly one may have no setter.
func BlockFunc[T, B any](name, description string, get func(*T) *B, set func(*T, *B), fields ...Field[B]) *Decl[T, B] {
	return blocks(shape.List, name, description,
		func(o *T) []B {
			if b := get(o); b != nil {
				return []B{*b}
			}
			return nil
		},
		func(o *T, list []B) {
			switch {
			case set == nil:
			case len(list) == 0:
				set(o, nil)
			default:
				set(o, &list[0])
			}
		}, fields).Items(0, 1)
}

// Single declares a block that is an object in Terraform, as `timeouts` is.
func Single[T, B any](name, description string, at func(*T) **B, fields ...Field[B]) *Decl[T, B] {
	d := Block(name, description, at, fields...).Items(0, 0)
	get, set := d.get, d.set
	d.spec.Kind = shape.Single
	d.get = func(o *T) shape.Value { return get(o).At(0) }
	d.set = func(o *T, v shape.Value) {
		if v.IsPresent() {
			set(o, shape.Sequence(v))
		}
	}
	return d
}

// BlockList declares blocks whose order matters.
func BlockList[T, B any](name, description string, at func(*T) *[]B, fields ...Field[B]) *Decl[T, B] {
	get, set := member(at)
	return blocks(shape.List, name, description, get, set, fields)
}

// BlockSet declares blocks whose order does not matter.
func BlockSet[T, B any](name, description string, at func(*T) *[]B, fields ...Field[B]) *Decl[T, B] {
	get, set := member(at)
	return blocks(shape.Set, name, description, get, set, fields)
}

// Key names the fields that tell one block from another, so that a block keeps its computed values and its
// secrets when its other arguments or its position change. Without it, the blocks of a list are told apart
// by position, and those of a set by their required arguments.
func (d *Decl[T, V]) Key(names ...string) *Decl[T, V] { d.spec.Key = names; return d }

// Unmanaged leaves whatever AWS has alone while the block is omitted, and keeps it out of the state.
// It stands in for SDKv2's optional and computed block.
func (d *Decl[T, V]) Unmanaged() *Decl[T, V] { d.spec.Unmanaged = true; return d }

// AbsentWhen recognises a block that means the same as no block, such as logging that is disabled.
func (d *Decl[T, V]) AbsentWhen(absent func(*V) bool) *Decl[T, V] {
	d.spec.Absent = func(v shape.Value) bool { return absent(new(d.decode(v))) }
	return d
}
