package shape

import "slices"

// Refresh returns the state that describes remote. Wherever prior means the same, its spelling is kept.
// A null prior stands for an import.
func (o *Object) Refresh(prior, remote Value) Value {
	attrs := make(map[string]Value, len(o.Fields))
	for _, s := range o.Fields {
		was, is := prior.Get(s.Name), remote.Get(s.Name)
		switch {
		case s.WriteOnly:
		case s.Local || s.Secret:
			attrs[s.Name] = was.Or(s.Default)
		case s.Unmanaged && prior.IsPresent() && was.IsZero():
			attrs[s.Name] = was
		case !s.applies(remote) || s.sameInContext(prior, remote):
			if attrs[s.Name] = was.Or(s.Default); s.chosenByAWS() {
				attrs[s.Name] = was.Or(s.fresh(is))
			}
		case s.ReadOnly:
			attrs[s.Name] = s.fresh(is)
		case s.Object != nil:
			attrs[s.Name] = s.refreshBlocks(was, is)
		default:
			attrs[s.Name] = s.refreshAttribute(was, is)
		}
	}
	return Mapping(attrs)
}

func (s *Spec) refreshAttribute(was, is Value) Value {
	// AWS often leaves out a value that is empty.
	if was.IsPresent() && (s.same(was, is) || is.IsNull() && was.IsZero()) {
		return was
	}
	return s.fresh(is)
}

// fresh spells a value that has no earlier spelling to keep.
func (s *Spec) fresh(v Value) Value {
	switch {
	case s.Object != nil:
		var blocks []Value
		for _, block := range s.significant(v) {
			blocks = append(blocks, s.Object.Refresh(Null(), block))
		}
		return s.fromBlocks(blocks)
	case !s.Default.IsNull():
		return s.distinct(v.Or(s.Default))
	case s.ReadOnly, s.Computed && s.Kind != Int && s.Kind != Bool:
		// Modules interpolate and measure computed values, which null would break.
		return s.distinct(v.Or(s.zero()))
	case v.IsZero() && !s.Required && !s.Computed:
		return Null()
	}
	return s.distinct(v)
}

func (s *Spec) zero() Value {
	switch s.Kind {
	case List, Set:
		return Sequence()
	case Map:
		return Mapping(nil)
	}
	return Value{form: scalar}
}

func (s *Spec) refreshBlocks(was, is Value) Value {
	prior, remote := s.blocks(was), s.blocks(is)
	if len(s.significant(was)) == 0 && len(s.significant(is)) == 0 {
		return was
	}
	var blocks []Value
	if s.Kind == Set {
		// Several spellings of one block all stay for as long as AWS has that block.
		explained := make([]bool, len(remote))
		for _, old := range prior {
			for i, block := range remote {
				if s.sameKey(old, block) && s.Object.Identical(old, s.Object.Refresh(old, block)) {
					blocks, explained[i] = append(blocks, old), true
				}
			}
		}
		for i, block := range remote {
			if !explained[i] {
				blocks = append(blocks, s.Object.Refresh(s.counterpart(i, block, prior), block))
			}
		}
		return s.fromBlocks(blocks)
	}
	for i, block := range remote {
		blocks = append(blocks, s.Object.Refresh(s.counterpart(i, block, prior), block))
	}
	return s.fromBlocks(blocks)
}

// Complete returns planned with its unknown values taken from remote. Terraform insists that the known
// ones stay, so any that AWS disagrees with show as drift at the next refresh.
func (o *Object) Complete(planned, remote Value) Value {
	for _, s := range o.Fields {
		switch value, actual := planned.Get(s.Name), remote.Get(s.Name); {
		case value.IsWhollyKnown():
		case !value.IsKnown() || s.Object == nil:
			planned = planned.With(s.Name, s.fresh(actual))
		default:
			blocks := slices.Clone(s.blocks(value))
			for i, block := range blocks {
				blocks[i] = s.Object.Complete(block, s.counterpart(i, block, s.blocks(actual)))
			}
			planned = planned.With(s.Name, s.fromBlocks(blocks))
		}
	}
	return planned
}

// Adopt fits a state that another provider wrote. That provider records blocks which nobody configured,
// and a plan cannot keep those, so the ones that stand for no block are dropped. A null collection becomes
// empty, since a plan can keep an empty one for either spelling, and a null one only for null.
func (o *Object) Adopt(state Value) Value {
	for _, s := range o.Fields {
		value := state.Get(s.Name)
		switch {
		case s.WriteOnly:
			value = Null()
		case s.ReadOnly && s.Object != nil:
			value = s.fresh(value)
		case s.Object != nil:
			blocks := s.significant(value)
			if s.Required {
				blocks = slices.Clone(s.blocks(value))
			}
			for i, block := range blocks {
				blocks[i] = s.Object.Adopt(block)
			}
			value = s.fromBlocks(blocks)
		case s.Kind == List, s.Kind == Set, s.Kind == Map:
			value = value.Or(s.Default).Or(s.zero())
		default:
			value = value.Or(s.fresh(value))
		}
		state = state.With(s.Name, value)
	}
	return state
}

// AssumeSecrets returns an imported state with its missing secrets taken from config, and their paths. AWS
// never returns them, and without this the first plan would send them again or replace the object.
func (o *Object) AssumeSecrets(state, config Value) (_ Value, assumed []string) {
	for _, s := range o.Fields {
		value, configured := state.Get(s.Name), config.Get(s.Name)
		switch {
		case s.Secret && value.IsNull() && configured.IsWhollyKnown():
			if state = state.With(s.Name, configured); !configured.IsZero() {
				assumed = append(assumed, s.Name)
			}
		case s.Object != nil && !s.ReadOnly && value.IsPresent():
			blocks := slices.Clone(s.blocks(value))
			for i, block := range blocks {
				var inner []string
				blocks[i], inner = s.Object.AssumeSecrets(block, s.counterpart(i, block, s.blocks(configured)))
				for _, name := range inner {
					assumed = append(assumed, s.Name+"."+name)
				}
			}
			state = state.With(s.Name, s.fromBlocks(blocks))
		}
	}
	return state, assumed
}

// Reveal returns prior with what AWS has in each Unmanaged block that planned starts to manage. The state
// says nothing of such a block, so only AWS can tell whether it needs changing. remote is called if there
// is one.
func (o *Object) Reveal(prior, planned Value, remote func() Value) Value {
	for _, s := range o.Fields {
		switch was, next := prior.Get(s.Name), planned.Get(s.Name); {
		case s.Object == nil || s.ReadOnly || s.Local || next.IsZero():
		case s.Unmanaged && was.IsZero():
			prior = prior.With(s.Name, s.fresh(remote().Get(s.Name)))
		default:
			blocks := slices.Clone(s.blocks(was))
			for i, block := range blocks {
				blocks[i] = s.Object.Reveal(block, s.counterpart(i, block, s.blocks(next)), func() Value {
					return s.counterpart(i, block, s.blocks(remote().Get(s.Name)))
				})
			}
			prior = prior.With(s.Name, s.fromBlocks(blocks))
		}
	}
	return prior
}

// Wanted returns what an apply should ask of AWS. That is planned with the write-only values, which only the
// configuration holds, and without the 0 or false that it keeps for an argument which is not configured.
func (o *Object) Wanted(planned, config Value) Value {
	for _, s := range o.Fields {
		switch value, configured := planned.Get(s.Name), config.Get(s.Name); {
		case s.WriteOnly:
			planned = planned.With(s.Name, configured)
		case s.chosenByAWS() || !value.IsPresent():
		case s.Object != nil:
			blocks := slices.Clone(s.blocks(value))
			for i, block := range blocks {
				blocks[i] = s.Object.Wanted(block, s.counterpart(i, block, s.blocks(configured)).Or(block))
			}
			planned = planned.With(s.Name, s.fromBlocks(blocks))
		case configured.IsNull() && value.IsZero():
			planned = planned.With(s.Name, s.Default)
		}
	}
	return planned
}
