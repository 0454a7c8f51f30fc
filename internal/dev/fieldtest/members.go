package fieldtest

import (
	"reflect"
	"testing"
)

// Filled returns an SDK struct in which every member, at any depth, is "1", 1, true, a zero time or a
// collection of one. Taken through a resource's conversions, it shows any member that they lose.
func Filled[T any]() *T {
	filled := new(T)
	fill(reflect.ValueOf(filled).Elem())
	return filled
}

func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.Map:
		v.Set(reflect.ValueOf(map[string]string{"1": "1"}))
	case reflect.Struct:
		for member, value := range v.Fields() {
			if member.IsExported() {
				fill(value)
			}
		}
	case reflect.String:
		v.SetString("1")
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.SetInt(1)
	}
}

// WantSame fails the test for each member in which two SDK values differ, and names it.
func WantSame[T any](t *testing.T, got, want T) {
	t.Helper()
	compare(t, reflect.TypeFor[T]().String(), reflect.ValueOf(got), reflect.ValueOf(want))
}

func compare(t *testing.T, path string, got, want reflect.Value) {
	t.Helper()
	switch {
	case reflect.DeepEqual(got.Interface(), want.Interface()):
	case got.Kind() == reflect.Pointer && !got.IsNil() && !want.IsNil():
		compare(t, path, got.Elem(), want.Elem())
	case got.Kind() == reflect.Slice && got.Len() == 1 && want.Len() == 1:
		compare(t, path, got.Index(0), want.Index(0))
	case got.Kind() == reflect.Struct:
		for member, value := range got.Fields() {
			if member.IsExported() {
				compare(t, path+"."+member.Name, value, want.FieldByIndex(member.Index))
			}
		}
	default:
		t.Errorf("%s is %v, want %v", path, got, want)
	}
}
