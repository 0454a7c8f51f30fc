package storm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
)

// A block is a resource block, with its entry in the state.
type block struct {
	*kittest.Instance
	*part
	name    string
	tainted bool
	// settled is a configuration whose plan was empty after a refresh, if the state is still the same. Planning
	// and refreshing are most of a seed's cost, so they are seldom repeated for such a block.
	settled string
}

func (b *block) exists() bool { return !b.State.IsNull() }
func (b *block) id() string   { return b.State.Get("id").Text() }

// A goal is a configuration. It lists its blocks with each after those that it depends on.
type goal []want

type want struct {
	*block
	revision    int
	certificate *block // the one that it refers to, if any
}

// errStopped ends a run in which a step failed as it may, or met weather that would have stopped Terraform.
var errStopped = errors.New("the run stopped")

// apply is terraform apply. It returns nil, errStopped, or a promise that was broken.
func (w *world) apply(g goal) error {
	// A refresh takes "not found" at its word, so nobody can safely rerun before a new object shows.
	time.Sleep(w.climate.ReadLag.For + time.Second)
	if err := w.refresh(); err != nil {
		return err
	}
	for _, wanted := range g {
		if err := w.converge(wanted); err != nil {
			return err
		}
	}
	for _, b := range slices.Backward(w.blocks) {
		if b.exists() && !slices.ContainsFunc(g, func(wanted want) bool { return wanted.block == b }) {
			if err := w.destroy(b); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *world) refresh() error {
	for _, b := range w.blocks {
		if !b.exists() || b.settled != "" && w.dice.chance(0.7) {
			continue
		}
		if err := w.step(action{block: b, verb: read}, b.Refresh); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) converge(wanted want) error {
	b, in := wanted.block, w.inputs(wanted)
	if b.settled == b.config(in) {
		return nil
	}
	plan, err := w.plan(b, in)
	if err == nil && b.exists() && (b.tainted || b.Replaces != nil) {
		if err := w.destroy(b); err != nil {
			return err
		}
		plan, err = w.plan(b, in)
	}
	switch {
	case err != nil || plan.Empty():
		return err
	case b.exists():
		return w.step(action{block: b, verb: update, inputs: in}, plan.Apply)
	case w.stormy && b.part != validation && w.dice.chance(0.15):
		return w.createBesideTwin(b, in, plan)
	}
	return w.step(action{block: b, verb: create, inputs: in}, plan.Apply)
}

// createBesideTwin has somebody else make an object from the very same configuration first.
func (w *world) createBesideTwin(b *block, in inputs, plan *kittest.Plan) error {
	twin := w.newBlock("twin", b.part)
	w.twin = twin
	defer func() { w.twin = nil }()
	err := w.step(action{block: twin, verb: create, inputs: in}, func(ctx context.Context) error { return twin.Apply(ctx, b.config(in)) })
	if err == nil {
		err = w.step(action{block: b, verb: create, inputs: in, collides: b.exclusive}, plan.Apply)
	}
	// A twin that failed to launch is destroyed too.
	if err != nil && !errors.Is(err, errStopped) {
		return err
	}
	if broken := w.destroy(twin); broken != nil {
		return broken
	}
	return err
}

func (w *world) destroy(b *block) error { return w.step(action{block: b, verb: remove}, b.Destroy) }

func (w *world) plan(b *block, in inputs) (*kittest.Plan, error) {
	plan, err := b.Plan(w.t.Context(), b.config(in))
	if err != nil {
		return nil, fmt.Errorf("planning %s: %w", b.name, err)
	}
	return plan, nil
}

// expectNoChanges is terraform plan, after an apply that succeeded.
func (w *world) expectNoChanges(g goal) error {
	if err := w.refresh(); err != nil {
		return err
	}
	for _, wanted := range g {
		in := w.inputs(wanted)
		if wanted.settled == wanted.config(in) {
			continue
		}
		plan, err := w.plan(wanted.block, in)
		if err != nil {
			return err
		}
		if !plan.Empty() {
			return fmt.Errorf("%s has changes after an apply that succeeded. Its state is %v", wanted.name, wanted.State)
		}
		wanted.settled = wanted.config(in)
	}
	return nil
}

func (w *world) inputs(wanted want) inputs {
	in := inputs{name: wanted.name, revision: wanted.revision, listener: w.listener}
	if source := wanted.certificate; source != nil {
		if in.certificate = source.State.Get("arn").Text(); source.part == uploaded || source.part == uploadedUnnamed {
			in.iamID = source.id()
		}
	}
	return in
}
