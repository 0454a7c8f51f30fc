package shape

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
)

// Plan returns the planned state for a configuration, and the paths that force a replacement.
// A null prior plans a create. Changes to the fields named in apart leave Volatile values known.
func (o *Object) Plan(config, prior Value, apart ...string) (Value, path.Paths) {
	first := planner{}
	planned := first.object(o, config, priorValue{prior, prior}, path.Empty())
	if prior.IsNull() {
		return planned, nil
	}
	if o.ChangedExcept(prior, planned) {
		// Which computed values go stale depends on what changes, and only a first pass can tell.
		second := planner{
			anyChange: o.ChangedExcept(prior, planned, apart...),
			changed:   func(at string) bool { return o.Changed(prior, planned, at) },
		}
		return second.object(o, config, priorValue{prior, prior}, path.Empty()), first.replace
	}
	return planned, first.replace
}

// priorValue holds two views of a value in the prior state. They differ inside a block that has moved within its list.
type priorValue struct {
	// inPlace is what Terraform compares the plan with, and so the only other spelling that it allows.
	inPlace Value
	// origin is what the same thing was before, and supplies computed values.
	origin Value
}

func (l priorValue) get(name string) priorValue {
	return priorValue{l.inPlace.Get(name), l.origin.Get(name)}
}

type planner struct {
	anyChange bool
	changed   func(rootPath string) bool
	replace   path.Paths
}

func (p *planner) object(o *Object, config Value, past priorValue, at path.Path) Value {
	if !config.IsPresent() {
		return config
	}
	attrs := make(map[string]Value, len(o.Fields))
	for _, s := range o.Fields {
		if s.Object != nil && !s.ReadOnly {
			attrs[s.Name] = p.blocks(s, config.Get(s.Name), past.get(s.Name), at.AtName(s.Name))
		} else {
			attrs[s.Name] = s.planAttribute(config.Get(s.Name), past.get(s.Name), past.origin.IsNull())
		}
	}
	planned := Mapping(attrs)
	result := planned
	for _, s := range o.Fields {
		configured, prior := config.Get(s.Name), past.inPlace.Get(s.Name)
		switch {
		case s.ReadOnly || s.Computed && configured.IsNull():
			if p.stale(o, s, past.origin, planned) {
				result = result.With(s.Name, Pending())
			}
		case s.Object == nil && configured.IsPresent() && prior.IsPresent() && s.sameInContext(past.inPlace, planned):
			result = result.With(s.Name, prior)
		case s.forcesReplacement(past.inPlace, planned):
			p.replace.Append(at.AtName(s.Name))
		}
	}
	return result
}

func (s *Spec) planAttribute(config Value, past priorValue, isNew bool) Value {
	prior := past.inPlace
	switch {
	case s.WriteOnly:
		return Null()
	case s.ReadOnly || s.Computed && config.IsNull():
		if isNew {
			return Pending()
		}
		return past.origin
	case prior.IsNull():
		return config.Or(s.Default)
	case len(config.elems)+len(config.attrs) > 0:
		// An earlier plan may have promised these very elements, beside one that was unknown.
		return config
	case s.same(prior, config), s.leftToAWS(config) && s.identical(prior, past.origin):
		return prior
	}
	return config.Or(s.Default)
}

func (p *planner) stale(o *Object, s *Spec, prior, planned Value) bool {
	return s.Volatile && p.anyChange || slices.ContainsFunc(s.ChangesWith, func(at string) bool {
		if o.has(at) {
			return o.Changed(prior, planned, at)
		}
		return p.changed != nil && p.changed(at)
	})
}

func (s *Spec) forcesReplacement(prior, planned Value) bool {
	set := func(holder Value) bool {
		v := holder.Get(s.Name)
		return !v.IsNull() && (s.Kind != String || !v.IsZero())
	}
	return (s.Replace || s.ReplaceIfSet && set(prior) && set(planned)) && s.changed(prior, planned)
}

func (p *planner) blocks(s *Spec, config Value, past priorValue, at path.Path) Value {
	if !config.IsKnown() {
		if s.Object.canForceReplacement() {
			p.replace.Append(at)
		}
		return config
	}
	if s.Kind == Set {
		return s.fromBlocks(p.set(s, config.elems, past.origin.elems))
	}
	if s.Kind == Single {
		return p.object(s.Object, config, past, at)
	}
	planned := make([]Value, len(config.elems))
	for i, block := range config.elems {
		origin := s.counterpart(i, block, past.origin.elems)
		planned[i] = p.object(s.Object, block, priorValue{past.inPlace.At(i), origin}, at.AtListIndex(i))
	}
	for i := len(planned); i < len(past.inPlace.elems) && !s.Unmanaged; i++ {
		for _, f := range s.Object.Fields {
			if f.forcesReplacement(past.inPlace.At(i), Null()) {
				p.replace.Append(at.AtListIndex(i).AtName(f.Name))
			}
		}
	}
	return s.fromBlocks(planned)
}

func (o *Object) canForceReplacement() bool {
	return slices.ContainsFunc(o.Fields, func(s *Spec) bool {
		return s.Replace || s.ReplaceIfSet || s.Object != nil && s.Object.canForceReplacement()
	})
}

func (p *planner) set(s *Spec, config, prior []Value) []Value {
	from := func(block, origin Value) Value {
		return p.object(s.Object, block, priorValue{origin, origin}, path.Empty())
	}
	planned := make([]Value, len(config))
	taken := make([]bool, len(prior))
	for i, block := range config {
		planned[i] = from(block, Null())
		if !s.keyKnown(block) {
			// It may turn out to be a new block or any of the old ones.
			for _, candidate := range prior {
				planned[i] = s.Object.agreed(planned[i], from(block, candidate))
			}
			continue
		}
		// Several blocks can share a key. The best match is one that is unchanged and not yet matched.
		best, bestScore := -1, -1
		for j, candidate := range prior {
			if !s.sameKey(block, candidate) {
				continue
			}
			result, score := from(block, candidate), 0
			if s.Object.Identical(result, candidate) {
				score += 2
			}
			if !taken[j] {
				score++
			}
			if score > bestScore {
				planned[i], best, bestScore = result, j, score
			}
		}
		if best >= 0 {
			taken[best] = true
		}
	}
	return planned
}

// agreed returns what two plans for one block have in common, with the rest unknown.
// Terraform allows that for a configured value only inside a set.
func (o *Object) agreed(a, b Value) Value {
	for _, s := range o.Fields {
		x, y := a.Get(s.Name), b.Get(s.Name)
		switch {
		case !x.IsKnown() || s.identical(x, y):
		case s.Object != nil && s.Kind == List && len(x.elems) == len(y.elems):
			blocks := make([]Value, len(x.elems))
			for i := range blocks {
				blocks[i] = s.Object.agreed(x.elems[i], y.elems[i])
			}
			a = a.With(s.Name, Sequence(blocks...))
		default:
			a = a.With(s.Name, Unknown())
		}
	}
	return a
}

// Assign returns planned with the value at a dotted path taken from source, wherever the configuration
// leaves that value to the provider. A Pending source makes it unknown.
func (o *Object) Assign(planned, config, source Value, at string) Value {
	s, rest := o.step(at)
	current, configured, wanted := planned.Get(s.Name), config.Get(s.Name), source.Get(s.Name)
	switch {
	case rest == "" && (s.ReadOnly || configured.IsNull()):
		if wanted.IsKnown() {
			wanted = s.fresh(wanted)
		}
		return planned.With(s.Name, wanted)
	case rest == "" || len(current.elems) == 0:
		return planned
	}
	blocks := make([]Value, len(current.elems))
	for i, block := range current.elems {
		blocks[i] = s.Object.Assign(block, configured.At(i), wanted.At(i), rest)
	}
	return planned.With(s.Name, Sequence(blocks...))
}
