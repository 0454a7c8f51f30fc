package ruleconfig

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/nearest"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// settings reads a whole block. The result holds only if r found no problems.
func (r *reader) settings(ctx context.Context, block types.Object, at path.Path) Settings {
	if !r.has(block, at) {
		return Settings{Rules: r.catalog}
	}
	m := model[blockModel](ctx, r, block)
	everywhere := r.pace(m.paceModel, at)
	byFamily := r.familyBlocks(ctx, m.Families, at.AtName("family"))
	blocks := r.ruleBlocks(ctx, m.Rules, at.AtName("rule"))

	own := ruleNames(blocks.own)
	builtIn := slices.DeleteFunc(slices.Clone(r.catalog), func(rule retry.Rule) bool { return slices.Contains(own, rule.Name) })
	s := Settings{Rules: slices.Concat(blocks.own, builtIn), own: len(own), PollPace: everywhere.bound(retry.Pace{})}
	if interval := r.duration(m.PollInterval, at.AtName("poll_interval")); interval != 0 {
		s.PollPace = retry.Pace{Min: interval, Max: interval}
	}

	for i := range s.Rules {
		rule := &s.Rules[i]
		everywhere.apply(rule)
		byFamily[rule.Family].apply(rule)
		blocks.tunings[rule.Name].apply(rule)
	}
	r.applySwitches(s, r.switchNames(m.Enable, at.AtName("enable")), r.switchNames(m.Disable, at.AtName("disable")), blocks.allNamed)
	return s
}

func (r *reader) familyBlocks(ctx context.Context, list types.List, at path.Path) map[retry.Family]tuning {
	tunings := map[retry.Family]tuning{}
	for object, at := range elements[types.Object](r, list, at) {
		m := model[tuningModel](ctx, r, object)
		t := r.tuning(m, at)
		family := r.family(m.Name, at.AtName("name"))
		if _, twice := tunings[family]; twice {
			r.fail(at.AtName("name"), "Duplicate family", "Another family block is named %q. Merge the two.", family)
		}
		if family != "" {
			tunings[family] = t
		}
	}
	return tunings
}

// family returns "" for a value that is absent or cannot be read.
func (r *reader) family(value types.String, at path.Path) retry.Family {
	if !r.has(value, at) {
		return ""
	}
	switch name := value.ValueString(); {
	case slices.Contains(r.familyNames(), name):
		return retry.Family(name)
	case r.builtIn(name) != nil:
		r.fail(at, "Unknown family", "%q is a rule, not a family. Its family is %q.", name, r.builtIn(name).Family)
	default:
		r.fail(at, "Unknown family", "No family is named %q. %s", name, suggestion(name, r.familyNames()))
	}
	return ""
}

func (r *reader) familyNames() []string {
	names := []string{string(Custom)}
	for i := range r.catalog {
		if name := string(r.catalog[i].Family); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (r *reader) builtIn(name string) *retry.Rule {
	if i := slices.IndexFunc(r.catalog, func(rule retry.Rule) bool { return rule.Name == name }); i >= 0 {
		return &r.catalog[i]
	}
	return nil
}

func ruleNames(rules []retry.Rule) []string {
	names := make([]string, len(rules))
	for i := range rules {
		names[i] = rules[i].Name
	}
	return names
}

func suggestion(name string, valid []string) string {
	return fmt.Sprintf("Did you mean %q? `terraform-provider-settle rules` lists them all.", nearest.Name(name, valid))
}
