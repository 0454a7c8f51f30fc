package change

import (
	"context"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/schema"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// object is what a read found, with the record of that read.
type object struct {
	wire.Object
	value  cty.Value
	record func() diagnose.Record
}

func (c *change) read(ctx context.Context, from wire.Object) (object, wire.Diagnostics, error) {
	request := wire.ReadRequest{Type: c.request.Type, Current: from, ProviderMeta: c.request.ProviderMeta, Capabilities: c.session.Capabilities}
	encoded, record, err := c.call(ctx, wire.Read, request.Encode())
	if err != nil {
		return object{}, nil, err
	}
	response, err := wire.ParseReadResponse(encoded)
	if err != nil {
		return object{}, nil, broken(err)
	}
	if response.Deferred {
		return object{}, nil, halt(stopError, "the provider put off reading the object")
	}
	if response.New.Identity == nil {
		response.New.Identity = from.Identity
	}
	value, err := c.block.Decode(response.New.State)
	if err != nil {
		return object{}, nil, broken(err)
	}
	return object{response.New, value, record}, response.Diagnostics, nil
}

// readExisting reads an object that the change has written to, and so waits if it is missing.
func (c *change) readExisting(ctx context.Context, from wire.Object) (object, error) {
	found, diagnostics, err := c.read(ctx, from)
	switch {
	case err != nil:
		return found, err
	case diagnostics.Failed():
		return found, c.stepFailed(diagnostics.Errors(), found.record(), &haltError{stop: stopError, why: "reading the object failed"})
	case !found.value.IsNull():
		return found, nil
	case c.verdict.IsMiss():
		return found, c.outcome()
	}
	return found, c.stepFailed([]string{diagnose.NotFound}, found.record(), &haltError{stop: stopGone, why: "the object cannot be found"})
}

func (c *change) readReturned(ctx context.Context) (object, error) {
	from, err := c.returned()
	if err != nil {
		return object{}, broken(err)
	}
	return c.readExisting(ctx, from)
}

// readPrior reads from the state before an update. SDKv2 answers a failed update
// with the planned values, and a read from those takes a password, which it cannot
// see, for one that has been set. What the failed try computed is kept, since no
// read may bring it back.
func (c *change) readPrior(ctx context.Context) (object, error) {
	prior, _ := c.prior()
	returned, err := c.block.Decode(c.last.New.State)
	if err == nil {
		prior.State, err = c.block.Encode(c.approved.WithComputed(returned))
	}
	if err != nil {
		return object{}, broken(err)
	}
	return c.readExisting(ctx, prior)
}

// stepFailed judges the errors of a read or a plan, which are waited on like any
// others. They leave the verdict on the change itself as it is.
func (c *change) stepFailed(errors []string, record diagnose.Record, otherwise *haltError) error {
	try := c.try
	try.Errors, try.Record = errors, slices.Concat(c.try.Record, record)
	verdict := c.session.Judge.Verdict(try)
	if !verdict.Curable() {
		otherwise.detail = errors[0]
		return retry.Permanent(otherwise)
	}
	c.wait.Judged(verdict)
	return verdict.Err()
}

// newPlan leads from an object as it is now to its configuration.
type newPlan struct {
	wire.PlanResponse
	change schema.Change
}

func (c *change) plan(ctx context.Context, from object) (newPlan, error) {
	request := wire.PlanRequest{Type: c.request.Type, Prior: from.Object, ProviderMeta: c.request.ProviderMeta, Capabilities: c.session.Capabilities}
	_, request.Config = c.prior()
	config, err := c.block.Decode(request.Config)
	if err == nil {
		request.Proposed, err = c.block.Encode(c.block.Propose(from.value, config))
	}
	if err != nil {
		return newPlan{}, broken(err)
	}
	encoded, _, err := c.call(ctx, wire.Plan, request.Encode())
	if err != nil {
		return newPlan{}, err
	}
	response, err := wire.ParsePlanResponse(encoded)
	if err != nil {
		return newPlan{}, broken(err)
	}
	if response.Diagnostics.Failed() {
		return newPlan{}, c.stepFailed(response.Diagnostics.Errors(), nil, &haltError{stop: stopError, why: "planning the rest failed"})
	}
	planned, err := c.block.Decode(response.Planned.State)
	switch {
	case err != nil:
		return newPlan{}, broken(err)
	case planned.IsNull() || response.Deferred:
		return newPlan{}, halt(stopError, "the provider planned no object")
	}
	return newPlan{response, schema.Change{From: from.value, To: planned}}, nil
}

func (p newPlan) compare() schema.Comparer { return schema.Comparer{Legacy: p.Legacy} }

// changed returns an attribute that the plan changes, or "" if it is empty.
func (p newPlan) changed() string {
	for _, name := range slices.Sorted(maps.Keys(p.change.To.Type().AttributeTypes())) {
		if to := p.change.To.GetAttr(name); !to.IsWhollyKnown() || !p.compare().Agree(schema.Get(p.change.From, name), to) {
			return name
		}
	}
	return ""
}

// replacement returns a path that forces a new object. Like the CLI, it
// disregards those that a provider names though they do not change.
func (p newPlan) replacement() (path []string, forced bool) {
	for _, path := range p.Replace {
		if !schema.Follow(p.change.From, path).RawEquals(schema.Follow(p.change.To, path)) {
			return path, true
		}
	}
	return nil, false
}
