package field

import (
	"slices"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

// Field is one or more declarations on the struct T.
type Field[T any] interface {
	bindings() []binding[T]
}

// binding ties a field to the struct that holds it. One that has no name only carries checks.
type binding[T any] struct {
	spec shape.Spec
	get  func(*T) shape.Value
	set  func(*T, shape.Value)

	applies  func(*T) bool
	sameWhen func(prior, next *T) bool
	checks   []func(*T, Config) error
	mentions []string // the fields that the checks name
}

type group[T any] []binding[T]

func (g group[T]) bindings() []binding[T] { return g }

// Group joins declarations into one.
func Group[T any](fields ...Field[T]) Field[T] {
	var all group[T]
	for _, f := range fields {
		all = append(all, f.bindings()...)
	}
	return all
}

// Within declares fields of a struct inside T at T's own level. For a pointer, use [Ensure] in at.
func Within[T, U any](at func(*T) *U, fields ...Field[U]) Field[T] {
	var all group[T]
	for _, inner := range Group(fields...).bindings() {
		outer := binding[T]{
			spec:     inner.spec,
			get:      func(o *T) shape.Value { return inner.get(at(o)) },
			set:      func(o *T, v shape.Value) { inner.set(at(o), v) },
			mentions: inner.mentions,
		}
		if inner.sameWhen != nil {
			outer.sameWhen = func(prior, next *T) bool { return inner.sameWhen(at(prior), at(next)) }
		}
		if inner.applies != nil {
			outer.applies = func(o *T) bool { return inner.applies(at(o)) }
		}
		for _, check := range inner.checks {
			outer.checks = append(outer.checks, func(o *T, c Config) error { return check(at(o), c) })
		}
		all = append(all, outer)
	}
	return all
}

// Ensure returns *p, first pointing it at a new value if it is nil.
func Ensure[U any](p **U) *U {
	if *p == nil {
		*p = new(U)
	}
	return *p
}

// Object converts between the struct T and the values of a resource or block.
type Object[T any] struct {
	*shape.Object
	fields []binding[T]
}

// NewObject binds declarations together.
func NewObject[T any](fields ...Field[T]) *Object[T] {
	o := &Object[T]{Object: &shape.Object{}}
	all := Group(fields...).bindings()
	for _, b := range all {
		for _, check := range b.checks {
			o.Checks = append(o.Checks, func(v shape.Value) error {
				return check(o.decode(v, nil), Config{o.Object, v})
			})
		}
		if b.spec.Name == "" {
			continue
		}
		if b.applies != nil {
			b.spec.Applies = func(v shape.Value) bool { return b.applies(o.decode(v, nil)) }
		}
		if b.sameWhen != nil {
			b.spec.SameWhen = func(prior, next shape.Value) bool { return b.sameWhen(o.Decode(prior), o.Decode(next)) }
		}
		o.Fields, o.fields = append(o.Fields, &b.spec), append(o.fields, b)
	}
	for _, b := range all {
		for _, path := range b.mentions {
			o.Select(shape.Null(), path)
		}
	}
	return o
}

// Decode returns a new struct that holds v.
func (o *Object[T]) Decode(v shape.Value) *T {
	whole := o.decode(v, nil)
	var skip []string
	for _, b := range o.fields {
		if b.applies != nil && !b.applies(whole) {
			skip = append(skip, b.spec.Name)
		}
	}
	if skip == nil {
		return whole
	}
	return o.decode(v, skip)
}

func (o *Object[T]) decode(v shape.Value, skip []string) *T {
	object := new(T)
	for _, b := range o.fields {
		if slices.Contains(skip, b.spec.Name) {
			b.set(object, shape.Null())
		} else {
			b.set(object, v.Get(b.spec.Name))
		}
	}
	return object
}

// Encode returns the value that a struct holds.
func (o *Object[T]) Encode(object *T) shape.Value {
	attrs := make(map[string]shape.Value, len(o.fields))
	for _, b := range o.fields {
		attrs[b.spec.Name] = b.get(object)
	}
	return shape.Mapping(attrs)
}
