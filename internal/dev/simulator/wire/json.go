package wire

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"
)

// JSON is a dialect of the JSON protocols. The zero value is awsJson1.1.
type JSON struct {
	LowerCamel bool              // names start in lower case
	ISOTime    bool              // timestamps are text, not epoch seconds
	Rename     map[string]string // wire names that follow no rule, by Go name
}

// DecodeJSON fills in from a body in any dialect: names match whatever their case.
func DecodeJSON(body []byte, in any) error {
	if len(body) == 0 {
		return nil
	}
	return json.Unmarshal(body, in)
}

// Encode returns the body of a reply.
func (j JSON) Encode(out any) ([]byte, error) { return json.Marshal(j.plain(reflect.ValueOf(out))) }

func (j JSON) plain(v reflect.Value) any {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Struct:
		if t, ok := reflect.TypeAssert[time.Time](v); ok {
			if j.ISOTime {
				return t.UTC().Format(isoMillis)
			}
			return float64(t.UnixMilli()) / 1000
		}
		object := map[string]any{}
		for name, field := range members(v) {
			object[j.name(name)] = j.plain(field)
		}
		return object
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return v.Bytes()
		}
		list := make([]any, v.Len())
		for i := range list {
			list[i] = j.plain(v.Index(i))
		}
		return list
	default:
		return v.Interface()
	}
}

func (j JSON) name(field string) string {
	if name, ok := j.Rename[field]; ok {
		return name
	}
	if j.LowerCamel {
		return strings.ToLower(field[:1]) + field[1:]
	}
	return field
}

// EncodeJSONError returns the error document of the JSON protocols.
func EncodeJSONError(code, message string) []byte {
	body, _ := json.Marshal(map[string]string{"__type": code, "message": message}) // strings always encode
	return body
}

// Convert returns a T holding a deep copy of the fields of from that have the same names.
// It panics if two such fields have different shapes, which is a mistake in the caller.
func Convert[T any](from any) *T {
	to := new(T)
	data, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(data, to)
	}
	if err != nil {
		panic(err)
	}
	return to
}

// Clone returns a deep copy of an SDK value.
func Clone[T any](v *T) *T { return Convert[T](v) }
