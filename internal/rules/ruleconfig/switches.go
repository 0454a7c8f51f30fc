package ruleconfig

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Switch returns the settings with the named rules and families switched on
// and off, as by a block's enable and disable. They win over what s says.
func (s Settings) Switch(enable, disable []string) (Settings, error) {
	r := newReader()
	set := func(names []string) []switchName {
		list := make([]switchName, len(names))
		for i, name := range names {
			list[i] = switchName{name, path.Empty()}
		}
		return list
	}
	s.Rules = slices.Clone(s.Rules)
	r.applySwitches(s, set(enable), set(disable), true)
	var errs []error
	for _, d := range r.diags {
		errs = append(errs, fmt.Errorf("%s: %s", d.Summary(), d.Detail()))
	}
	if errs != nil {
		return Settings{}, errors.Join(errs...)
	}
	return s, nil
}

// switchName is an entry of enable or disable.
type switchName struct {
	name string
	at   path.Path
}

func (r *reader) switchNames(list types.List, at path.Path) []switchName {
	var names []switchName
	for value, at := range elements[types.String](r, list, at) {
		names = append(names, switchName{value.ValueString(), at})
	}
	return names
}

func lists(names []switchName, name string) bool {
	return slices.ContainsFunc(names, func(n switchName) bool { return n.name == name })
}

// applySwitches changes the rules of s. Unless allNamed, some rule's name is
// still unknown, and any entry might turn out to be that name.
func (r *reader) applySwitches(s Settings, enable, disable []switchName, allNamed bool) {
	valid := slices.Concat(ruleNames(s.Rules), r.familyNames())
	for _, n := range slices.Concat(disable, enable) {
		if allNamed && !slices.Contains(valid, n.name) {
			r.fail(n.at, "Unknown rule or family", "No rule or family is named %q. %s", n.name, suggestion(n.name, valid))
		}
	}
	for _, n := range enable {
		if lists(disable, n.name) {
			r.fail(n.at, "Contradictory settings", "%q is in both enable and disable.", n.name)
		}
	}

	// A name that the user gave a rule keeps its meaning when a later release gives it to a family.
	own := ruleNames(s.Rules[:s.own])
	listsFamily := func(names []switchName, family retry.Family) bool {
		return lists(names, string(family)) && !slices.Contains(own, string(family))
	}
	for i := range s.Rules {
		switch rule := &s.Rules[i]; {
		case lists(disable, rule.Name):
			rule.Disabled = true
		case lists(enable, rule.Name), listsFamily(enable, rule.Family):
			rule.Disabled = false
		case listsFamily(disable, rule.Family) && !rule.Final:
			// A final rule stays: without it, a later rule might wait on its errors.
			rule.Disabled = true
		}
	}
}
