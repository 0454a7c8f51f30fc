package field

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

// Config says which arguments of a resource or block are set. A path reaches into blocks with dots.
// An argument that is not known yet is neither set nor unset.
type Config struct {
	object *shape.Object
	value  shape.Value
}

// NewConfig returns the Config of a value of the object.
func NewConfig(object *shape.Object, value shape.Value) Config { return Config{object, value} }

// Set reports whether the argument is something other than null, "", 0, false or empty.
func (c Config) Set(path string) bool {
	return slices.ContainsFunc(c.object.Select(c.value, path), func(v shape.Value) bool { return v.IsKnown() && !v.IsZero() })
}

// Unset reports whether the argument is null, "", 0, false or empty.
func (c Config) Unset(path string) bool {
	return !slices.ContainsFunc(c.object.Select(c.value, path), func(v shape.Value) bool { return !v.IsZero() })
}

// Known reports whether all of the argument is known.
func (c Config) Known(path string) bool {
	return !slices.ContainsFunc(c.object.Select(c.value, path), func(v shape.Value) bool { return !v.IsWhollyKnown() })
}

// Check validates a resource or block as a whole; list it among the fields. The struct holds what is known
// of the configuration, without defaults. Use [Blame] to point at one argument.
func Check[T any](check func(*T, Config) error) Field[T] {
	return group[T]{{checks: []func(*T, Config) error{check}}}
}

// Blame returns an error that Terraform shows at the named argument, or nil if err is nil.
func Blame(name string, err error) error {
	if err == nil {
		return nil
	}
	return &shape.FieldError{Name: name, Err: err}
}

// ConflictsWith refuses the argument together with any of the named siblings.
func (d *Decl[T, V]) ConflictsWith(paths ...string) *Decl[T, V] {
	return d.excludes(paths, Config.Set, "cannot be set together with %s")
}

// RequiredWith refuses the argument without all of the named siblings.
func (d *Decl[T, V]) RequiredWith(paths ...string) *Decl[T, V] {
	return d.excludes(paths, Config.Unset, "needs %s to be set too")
}

func (d *Decl[T, V]) excludes(paths []string, wrong func(Config, string) bool, format string) *Decl[T, V] {
	d.mentions = append(d.mentions, paths...)
	d.checks = append(d.checks, func(_ *T, c Config) error {
		for _, other := range paths {
			if c.Set(d.spec.Name) && wrong(c, other) {
				return Blame(d.spec.Name, fmt.Errorf(format, other))
			}
		}
		return nil
	})
	return d
}

// ExactlyOneOf requires one of the arguments, and refuses two; list it among the fields.
func ExactlyOneOf[T any](paths ...string) Field[T] {
	check := func(_ *T, c Config) error {
		if set := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !c.Set(path) }); len(set) > 1 {
			return fmt.Errorf("only one of %s can be set", strings.Join(set, ", "))
		}
		if !slices.ContainsFunc(paths, func(path string) bool { return !c.Unset(path) }) {
			return fmt.Errorf("one of %s must be set", strings.Join(paths, ", "))
		}
		return nil
	}
	return group[T]{{checks: []func(*T, Config) error{check}, mentions: paths}}
}
