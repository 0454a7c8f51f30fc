package workspace

import (
	"slices"
	"strings"
)

// Env is a process's environment, in the form of [os.Environ]. Its methods leave it unchanged.
type Env []string

// Get returns a variable's value, or "".
func (e Env) Get(name string) string {
	for _, variable := range e {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// With sets a variable.
func (e Env) With(name, value string) Env { return append(e.Without(name+"="), name+"="+value) }

// Without drops the variables that begin with one of the prefixes. To drop one name, end it with "=".
func (e Env) Without(prefixes ...string) Env {
	return slices.DeleteFunc(append(Env{}, e...), func(variable string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
}

// Like reports whether two environments differ only in what a shell sets by itself.
func (e Env) Like(other Env) bool {
	settings := func(e Env) []string {
		return slices.Sorted(slices.Values(e.Without("_=", "SHLVL=", "PWD=", "OLDPWD=")))
	}
	return slices.Equal(settings(e), settings(other))
}
