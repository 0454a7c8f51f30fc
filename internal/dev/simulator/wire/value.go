// Package wire is the server side of the AWS wire formats: awsQuery, awsJson1.1,
// restJson1 and restXml.
//
// It works by reflection over the SDK's own Input and Output types, whose field
// names are the wire names but for a few listed exceptions. Every field of an
// operation therefore round-trips with no code of its own. Unions, documents
// and streams are not supported.
package wire

import (
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

const isoMillis = "2006-01-02T15:04:05.000Z"

var timeType = reflect.TypeFor[time.Time]()

// members yields the fields of a struct that travel on the wire and are set.
func members(v reflect.Value) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for i := range v.NumField() {
			field := v.Type().Field(i)
			if !field.IsExported() || field.Name == "ResultMetadata" || absent(v.Field(i)) {
				continue
			}
			if !yield(field.Name, v.Field(i)) {
				return
			}
		}
	}
}

// absent reports whether v is unset. A bare string is an enum, unset when empty.
func absent(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.String:
		return v.IsZero()
	default:
		return false
	}
}

// member finds a field by its wire name, which differs from the Go name only in case.
func member(v reflect.Value, name string) reflect.Value {
	return v.FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, name) })
}

func sortedKeys(m reflect.Value) []reflect.Value {
	return slices.SortedFunc(m.Seq(), func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
}

// node is a parsed query form or XML document: both are trees of named text.
type node struct {
	name     string
	text     string
	children []*node
}

func (n *node) child(name string) *node {
	for _, c := range n.children {
		if c.name == name {
			return c
		}
	}
	c := &node{name: name}
	n.children = append(n.children, c)
	return c
}

// assign stores the tree in v. The children of a list or map are its entries, whatever their names.
func (n *node) assign(v reflect.Value) error {
	switch {
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return n.assign(v.Elem())
	case v.Kind() == reflect.Struct && v.Type() != timeType:
		for _, c := range n.children {
			if field := member(v, c.name); field.CanSet() {
				if err := c.assign(field); err != nil {
					return err
				}
			}
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), len(n.children), len(n.children)))
		for i, c := range n.children {
			if err := c.assign(v.Index(i)); err != nil {
				return err
			}
		}
	case v.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for _, c := range n.children {
			value := reflect.New(v.Type().Elem()).Elem()
			if err := c.child("value").assign(value); err != nil {
				return err
			}
			v.SetMapIndex(reflect.ValueOf(c.child("key").text), value)
		}
	default:
		if err := parseScalar(v, n.text); err != nil {
			return fmt.Errorf("%s: %w", n.name, err)
		}
	}
	return nil
}

func parseScalar(v reflect.Value, text string) error {
	switch {
	case v.Type() == timeType:
		t, err := time.Parse(time.RFC3339Nano, text)
		v.Set(reflect.ValueOf(t))
		return err
	case v.Kind() == reflect.String:
		v.SetString(text)
		return nil
	case v.Kind() == reflect.Bool:
		b, err := strconv.ParseBool(text)
		v.SetBool(b)
		return err
	case v.CanInt():
		i, err := strconv.ParseInt(text, 10, v.Type().Bits())
		v.SetInt(i)
		return err
	case v.CanFloat():
		f, err := strconv.ParseFloat(text, v.Type().Bits())
		v.SetFloat(f)
		return err
	default:
		return fmt.Errorf("unsupported type %s", v.Type())
	}
}

// Bind sets the fields of in from URI labels, query parameters or headers.
// Names that match no field are ignored.
func Bind(in any, params map[string][]string) error {
	for _, name := range slices.Sorted(maps.Keys(params)) {
		field := member(reflect.ValueOf(in).Elem(), name)
		if !field.CanSet() || len(params[name]) == 0 {
			continue
		}
		n := &node{name: name, text: params[name][0]}
		for _, value := range params[name] {
			n.children = append(n.children, &node{name: name, text: value})
		}
		if err := n.assign(field); err != nil {
			return err
		}
	}
	return nil
}

// CheckEnums returns an error for the first enum in v whose value the SDK does not list.
func CheckEnums(v any) error { return checkEnums(reflect.ValueOf(v), "") }

func checkEnums(v reflect.Value, name string) error {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Struct:
		for name, field := range members(v) {
			if err := checkEnums(field, name); err != nil {
				return err
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			if err := checkEnums(v.Index(i), name); err != nil {
				return err
			}
		}
	case reflect.String:
		values := v.MethodByName("Values")
		if !values.IsValid() {
			return nil
		}
		allowed := values.Call(nil)[0]
		for i := range allowed.Len() {
			if allowed.Index(i).String() == v.String() {
				return nil
			}
		}
		return fmt.Errorf("value '%s' at '%s' failed to satisfy constraint: Member must satisfy enum value set: %v", v, name, allowed)
	}
	return nil
}

// Walk calls visit with a pointer to v and to every struct that v holds, parents first.
func Walk(v any, visit func(structPointer any)) { walk(reflect.ValueOf(v), visit) }

func walk(v reflect.Value, visit func(any)) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Struct:
		visit(v.Addr().Interface())
		for _, field := range members(v) {
			walk(field, visit)
		}
	case reflect.Slice:
		for i := range v.Len() {
			walk(v.Index(i), visit)
		}
	}
}
