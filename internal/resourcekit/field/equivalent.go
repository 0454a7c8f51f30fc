package field

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// SameJSON reports whether a and b are the same JSON value.
func SameJSON(a, b string) bool {
	var x, y any
	return json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && reflect.DeepEqual(x, y)
}

// SameCommaList reports whether a and b list the same items, in any order and with any spacing.
func SameCommaList(a, b string) bool {
	items := func(s string) []string {
		list := strings.Split(s, ",")
		for i := range list {
			list[i] = strings.TrimSpace(list[i])
		}
		slices.Sort(list)
		return list
	}
	return slices.Equal(items(a), items(b))
}
