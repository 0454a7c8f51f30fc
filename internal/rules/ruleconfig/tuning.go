package ruleconfig

import (
	"cmp"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// tuning is one layer of changes to a rule. Zero fields change nothing.
type tuning struct {
	budget, minWait, maxWait time.Duration
}

func (r *reader) pace(m paceModel, at path.Path) tuning {
	t := tuning{
		minWait: r.duration(m.MinWait, at.AtName("min_wait")),
		maxWait: r.duration(m.MaxWait, at.AtName("max_wait")),
	}
	if t.maxWait != 0 && t.minWait > t.maxWait {
		r.fail(at.AtName("min_wait"), "Contradictory pauses", "min_wait (%s) is longer than max_wait (%s).",
			Duration(t.minWait), Duration(t.maxWait))
	}
	return t
}

func (r *reader) tuning(m tuningModel, at path.Path) tuning {
	t := r.pace(m.paceModel, at)
	t.budget = r.duration(m.Budget, at.AtName("budget"))
	return t
}

func (t tuning) apply(rule *retry.Rule) {
	if !rule.Final {
		rule.Budget, rule.Pace = cmp.Or(t.budget, rule.Budget), t.bound(rule.Pace)
	}
}

// bound sets the bounds of p. If only one is set and passes the other, both take its value.
func (t tuning) bound(p retry.Pace) retry.Pace {
	if t.minWait != 0 {
		p.Min = t.minWait
		if p.Max != 0 {
			p.Max = max(p.Max, p.Min)
		}
	}
	if t.maxWait != 0 {
		p.Min, p.Max = min(p.Min, t.maxWait), t.maxWait
	}
	return p
}
