package ruleconfig

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/nearest"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// ruleBlocks is what the rule blocks say.
type ruleBlocks struct {
	own      []retry.Rule
	tunings  map[string]tuning // by name, for the user's rules and built-in ones
	allNamed bool              // no block's name is unknown
}

func (r *reader) ruleBlocks(ctx context.Context, list types.List, at path.Path) ruleBlocks {
	blocks := ruleBlocks{tunings: map[string]tuning{}}
	named := 0
	for object, at := range elements[types.Object](r, list, at) {
		m := model[ruleModel](ctx, r, object)
		before := r.problems()
		t, rule := r.tuning(m.tuningModel, at), r.definition(&m, at)
		if !r.has(m.Name, at.AtName("name")) {
			continue
		}
		named++
		if _, twice := blocks.tunings[rule.Name]; twice {
			r.fail(at.AtName("name"), "Duplicate rule", "Another rule block is named %q. Merge the two, or rename one.", rule.Name)
			continue
		}
		blocks.tunings[rule.Name] = t
		if builtIn := r.builtIn(rule.Name); builtIn != nil && !m.matches() {
			r.checkTuning(builtIn, &m, t, at)
			continue
		}
		if r.checkName(&m, at.AtName("name")) && r.problems() == before {
			r.checkOwn(rule, t, at)
		}
		blocks.own = append(blocks.own, rule)
	}
	blocks.allNamed = !list.IsUnknown() && named == len(list.Elements())
	return blocks
}

type argument struct {
	name  string
	value attr.Value
}

// defining lists the arguments that only a new rule takes.
func (m *ruleModel) defining() []argument {
	return []argument{
		{"services", m.Services},
		{"operations", m.Operations},
		{"codes", m.Codes},
		{"statuses", m.Statuses},
		{"message", m.Message},
		{"except", m.Except},
		{"phases", m.Phases},
		{"after_write", m.AfterWrite},
		{"recently", m.Recently},
		{"final", m.Final},
		{"family", m.Family},
		{"reason", m.Reason},
		{"advice", m.Advice},
	}
}

// matches reports whether the block says which errors it is for, and so defines a rule.
func (m *ruleModel) matches() bool {
	return !m.Codes.IsNull() || !m.Statuses.IsNull() || !m.Message.IsNull()
}

// checkTuning checks a block that tunes a built-in rule.
func (r *reader) checkTuning(builtIn *retry.Rule, m *ruleModel, t tuning, at path.Path) {
	for _, arg := range m.defining() {
		if !arg.value.IsNull() && !arg.value.IsUnknown() {
			r.fail(at.AtName(arg.name), "Built-in rule can only be tuned",
				"%q is a built-in rule, which takes only budget, min_wait and max_wait. To set %s, write a rule of your own, "+
					"with codes, statuses or a message.", builtIn.Name, arg.name)
		}
	}
	if builtIn.Final && t != (tuning{}) {
		r.fail(at.AtName("name"), "Final rule cannot wait",
			"%q makes its errors fail at once, so it has no budget or pace. To wait on them, write a rule of your own.", builtIn.Name)
	}
}

// checkName reports whether a block that tunes no built-in rule can be a new rule.
func (r *reader) checkName(m *ruleModel, at path.Path) bool {
	name := m.Name.ValueString()
	switch {
	case slices.Contains(r.familyNames(), name) && !m.matches():
		r.fail(at, "Name of a family", "%q is a family. Tune it in a family block, or give a new rule codes, statuses or a message.", name)
	case !slices.ContainsFunc(m.defining(), func(arg argument) bool { return !arg.value.IsNull() }):
		r.fail(at, "Unknown rule", "No built-in rule is named %q. %s A new rule needs codes, statuses or a message.",
			name, suggestion(name, ruleNames(r.catalog)))
	default:
		err := retry.Rule{Name: name, Codes: []string{"Any"}, Final: true}.Validate()
		if err == nil {
			return true
		}
		r.fail(at, "Invalid rule name", "%q is not valid: %v.", name, errors.Unwrap(err))
	}
	return false
}

// checkOwn checks a new rule as a whole, once all of it is known.
func (r *reader) checkOwn(rule retry.Rule, t tuning, at path.Path) {
	switch {
	case len(rule.Codes) == 0 && len(rule.Statuses) == 0 && rule.Message == "":
		r.fail(at.AtName("name"), "Rule matches everything",
			"%q would match every error, also those that waiting cannot cure. Give it codes, statuses or a message. "+
				"If you meant to tune a built-in rule, the nearest is %q.", rule.Name, nearest.Name(rule.Name, ruleNames(r.catalog)))
	case len(rule.Codes) == 0 && len(rule.Statuses) == 0 && matchesAnything(rule.Message):
		r.fail(at.AtName("message"), "Rule matches everything",
			"%q would match every error, also those that waiting cannot cure. Quote some words of the message, or add codes.", rule.Name)
	case rule.Except != "" && matchesAnything(rule.Except):
		r.fail(at.AtName("except"), "Rule matches nothing", "This expression is found in any message, so %q would never apply.", rule.Name)
	case rule.Final && t != (tuning{}):
		r.fail(at.AtName("final"), "Final rule cannot wait", "A final rule fails at once. Remove either final, or budget, min_wait and max_wait.")
	case !rule.Final && t.budget == 0:
		r.fail(at.AtName("budget"), "Rule has no bound", `%q needs a budget, such as "2m", or final = true.`, rule.Name)
	default:
		t.apply(&rule)
		if err := rule.Validate(); err != nil {
			r.fail(at, "Invalid rule", "%v.", err)
		}
	}
}

// matchesAnything asks the engine, which refuses a rule with only such a message.
func matchesAnything(expr string) bool {
	return retry.Rule{Name: "probe", Message: expr, Final: true}.Validate() != nil
}

// definition reads all of a rule but its budget and pace.
func (r *reader) definition(m *ruleModel, at path.Path) retry.Rule {
	rule := retry.Rule{
		Name:       m.Name.ValueString(),
		Family:     cmp.Or(r.family(m.Family, at.AtName("family")), Custom),
		Services:   r.condition(m.Services, at.AtName("services"), false),
		Operations: r.condition(m.Operations, at.AtName("operations"), true),
		Codes:      r.condition(m.Codes, at.AtName("codes"), false),
		Statuses:   r.statuses(m.Statuses, at.AtName("statuses")),
		Message:    r.pattern(m.Message, at.AtName("message")),
		Except:     r.pattern(m.Except, at.AtName("except")),
		Phases:     readSet(r, m.Phases, at.AtName("phases"), "phase", phaseNames),
		AfterWrite: r.has(m.AfterWrite, at.AtName("after_write")) && m.AfterWrite.ValueBool(),
		Recently:   readSet(r, m.Recently, at.AtName("recently"), "change", recentNames),
		Final:      r.has(m.Final, at.AtName("final")) && m.Final.ValueBool(),
		Reason:     r.sentence(m.Reason, at.AtName("reason")),
		Advice:     r.sentence(m.Advice, at.AtName("advice")),
	}
	if rule.Final {
		rule.Reason = cmp.Or(rule.Reason, "One of your own rules says that waiting cannot cure this error.")
	}
	rule.Reason = cmp.Or(rule.Reason, "One of your own rules says that waiting can cure this error.")
	return rule
}

// refuseEmpty keeps a list that came out empty from lifting its condition unnoticed.
func (r *reader) refuseEmpty(list types.List, at path.Path) {
	if !list.IsNull() && !list.IsUnknown() && len(list.Elements()) == 0 {
		r.fail(at, "Empty condition", "No error could meet this condition. List at least one value, or leave the argument out to allow any.")
	}
}

func (r *reader) condition(list types.List, at path.Path, wildcards bool) []string {
	r.refuseEmpty(list, at)
	var entries []string
	for value, at := range elements[types.String](r, list, at) {
		entry := strings.TrimSpace(value.ValueString())
		switch {
		case entry == "":
			r.fail(at, "Empty list element", "Remove this element, or give it a value.")
		case !wildcards && strings.Contains(entry, "*"):
			r.fail(at, "Invalid wildcard", "Only operations take a *. List each value, or leave the argument out to allow any.")
		case strings.Contains(strings.TrimPrefix(strings.TrimSuffix(entry, "*"), "*"), "*"):
			r.fail(at, "Invalid wildcard", `A * may only start or end an operation, as in "Create*".`)
		}
		entries = append(entries, entry)
	}
	return entries
}

func (r *reader) statuses(list types.List, at path.Path) []int {
	r.refuseEmpty(list, at)
	var statuses []int
	for value, at := range elements[types.Int64](r, list, at) {
		if status := value.ValueInt64(); status < 100 || status > 599 {
			r.fail(at, "Invalid status", "%d is not an HTTP status, which lies between 100 and 599.", status)
		} else {
			statuses = append(statuses, int(status))
		}
	}
	return statuses
}
