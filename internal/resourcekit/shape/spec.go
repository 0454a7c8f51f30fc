package shape

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is the Terraform type of a field, or of the elements of a collection.
type Kind uint8

// The kinds. List and Set hold either scalars or, with [Spec.Object], blocks.
const (
	String Kind = iota + 1
	Int
	Bool
	List
	Set
	Map
	Single // a block that is an object rather than a list of one
)

// Spec describes one field. The options of package field document its members.
type Spec struct {
	Name, Description string
	Kind, Elem        Kind
	Object            *Object

	Required, Computed, ReadOnly bool
	Sensitive, WriteOnly, Secret bool
	Local, Unmanaged             bool
	KeepEmpty, EmptyIsUnset      bool
	Default                      Value

	Replace, ReplaceIfSet bool
	Volatile              bool
	ChangesWith           []string
	Key                   []string

	AnyCase    bool
	Equivalent func(a, b string) bool
	Absent     func(block Value) bool

	// These are given the objects that hold the field.
	Applies  func(holder Value) bool
	SameWhen func(prior, next Value) bool

	Choices            []string
	Range              *[2]int64
	MinItems, MaxItems int
	Validators         []func(Value) error
	// InRegion checks a known string against the resource's region, which is "" if not known.
	InRegion func(value, region string) error
}

// Object describes a resource or a block.
type Object struct {
	Fields []*Spec
	Checks []func(config Value) error
}

// Field returns the field of that name, or nil.
func (o *Object) Field(name string) *Spec {
	if i := slices.IndexFunc(o.Fields, func(s *Spec) bool { return s.Name == name }); i >= 0 {
		return o.Fields[i]
	}
	return nil
}

// step resolves the first name of a dotted path. Paths are written by programmers, so a wrong one panics.
func (o *Object) step(path string) (s *Spec, rest string) {
	name, rest, _ := strings.Cut(path, ".")
	if s = o.Field(name); s == nil || rest != "" && s.Object == nil {
		panic(fmt.Sprintf("shape: no field %q", path))
	}
	return s, rest
}

// Select returns the values at a dotted path, such as "listener.lb_port", in every block along it.
func (o *Object) Select(v Value, path string) []Value {
	s, rest := o.step(path)
	v = v.Get(s.Name)
	if rest == "" || !v.IsKnown() {
		return []Value{v}
	}
	var found []Value
	for _, block := range s.blocks(v) {
		found = append(found, s.Object.Select(block, rest)...)
	}
	return found
}

func (o *Object) has(path string) bool {
	name, rest, _ := strings.Cut(path, ".")
	s := o.Field(name)
	return s != nil && (rest == "" || s.Object != nil && s.Object.has(rest))
}

// Verify reports a description that contradicts itself or names a field that does not exist.
func (o *Object) Verify() error { return o.verify(o, false) }

func (o *Object) verify(root *Object, inSet bool) error {
	for _, s := range o.Fields {
		if problem := o.problem(s, root, inSet); problem != "" {
			return fmt.Errorf("%s %s", s.Name, problem)
		}
		if s.Object != nil {
			if err := s.Object.verify(root, inSet || s.Kind == Set); err != nil {
				return fmt.Errorf("%s.%w", s.Name, err)
			}
		}
	}
	return nil
}

func (o *Object) problem(s *Spec, root *Object, inSet bool) string {
	for _, path := range s.ChangesWith {
		if !o.has(path) && !root.has(path) {
			return "changes with " + path + ", which does not exist"
		}
	}
	for _, name := range s.Key {
		if s.Object == nil || s.Object.Field(name) == nil {
			return "has the key " + name + ", which does not exist"
		}
	}
	switch hasDefault := !s.Default.IsNull(); {
	case o.Field(s.Name) != s:
		return "is declared twice"
	case s.Description == "":
		return "has no description"
	case s.Required && (s.chosenByAWS() || hasDefault), s.chosenByAWS() && hasDefault:
		return "can be only one of required, computed and defaulted"
	case s.Object != nil && (s.Computed || hasDefault):
		return "is a block, which cannot be computed or defaulted: use Unmanaged or AbsentWhen"
	case s.Object == nil && s.Unmanaged:
		return "is not a block: use Computed"
	case (s.Volatile || s.ChangesWith != nil) && !s.chosenByAWS():
		return "must be computed to become unknown"
	case s.WriteOnly && o != root:
		return "is write-only inside a block"
	case inSet && (s.Replace || s.ReplaceIfSet):
		return "forces replacement from inside a set: put that on the set"
	}
	return ""
}

func (s *Spec) chosenByAWS() bool { return s.Computed || s.ReadOnly }

// blocks returns the objects in the value of a block field.
func (s *Spec) blocks(v Value) []Value {
	if s.Kind == Single && v.IsPresent() {
		return []Value{v}
	}
	return v.elems
}

// fromBlocks undoes blocks. The framework spells "no blocks" as null.
func (s *Spec) fromBlocks(blocks []Value) Value {
	switch {
	case len(blocks) == 0 && !s.ReadOnly:
		return Null()
	case s.Kind == Single:
		return blocks[0]
	}
	return s.distinct(Sequence(blocks...))
}

// distinct drops the repeats from a set, which the framework would refuse.
func (s *Spec) distinct(v Value) Value {
	if s.Kind != Set || len(v.elems) < 2 {
		return v
	}
	var kept []Value
	for _, e := range v.elems {
		if !e.IsWhollyKnown() || !slices.ContainsFunc(kept, func(k Value) bool { return s.identicalElem(k, e) }) {
			kept = append(kept, e)
		}
	}
	return Sequence(kept...)
}
