package change

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/progress"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/schema"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// change is one resource change, from its first answer on.
type change struct {
	task
	request  wire.ApplyRequest
	block    schema.Block
	approved schema.Change

	last wire.ApplyResponse // c.response, decoded

	// owed names the refused calls of a part-done change that have not been seen to succeed since.
	owed       []string
	mustVanish bool
}

// settle leaves the change's final response in c.response, and enters a success in the ledger.
func (c *change) settle(request []byte) {
	var requestErr, responseErr error
	c.request, requestErr = wire.ParseApplyRequest(request)
	c.last, responseErr = wire.ParseApplyResponse(c.response)
	if cmp.Or(requestErr, responseErr) != nil || c.load() != nil {
		return // the CLI reports what is wrong with them
	}
	if c.last.Diagnostics.Failed() {
		c.rescue()
	}
	if after, err := c.block.Decode(c.last.New.State); err == nil && !c.last.Diagnostics.Failed() && after.IsNull() == (c.try.Phase == retry.Delete) {
		c.session.Ledger.Add(ledger.Change{
			Type: c.try.Type, Phase: c.try.Phase, At: time.Now(),
			Before: c.block.Fields(c.approved.From), Planned: c.block.Fields(c.approved.To), After: c.block.Fields(after),
		})
	}
}

func (c *change) load() (err error) {
	if c.block, err = c.session.resourceSchema(c.rpcContext, c.request.Type); err != nil {
		return err
	}
	prior, priorErr := c.block.Decode(c.request.Prior)
	planned, plannedErr := c.block.Decode(c.request.Planned.State)
	if err := cmp.Or(priorErr, plannedErr); err != nil {
		return err
	}
	c.approved, c.try.Type, c.try.Phase = schema.Change{From: prior, To: planned}, c.request.Type, retry.Update
	switch {
	case planned.IsNull():
		c.try.Phase = retry.Delete
	case prior.IsNull():
		c.try.Phase = retry.Create
	}
	return nil
}

func (c *change) rescue() {
	described := c.approved.To
	if c.try.Phase == retry.Delete {
		described = c.approved.From
	}
	c.try.Fields = c.block.Fields(described)
	c.judgeLast()

	label := progress.Change{
		Provider: c.session.Address, Type: c.try.Type, Phase: c.try.Phase, ID: c.block.Fields(c.approved.From).Get("id"), Fields: c.try.Fields,
	}
	timeout, _ := time.ParseDuration(c.try.Fields.Get("timeouts." + c.try.Phase.String()))
	c.announce(label)
	note := c.repeat(label, limits{region: c.try.Fields.Get("region"), timeout: timeout}, func(ctx context.Context) error {
		hadState := c.try.HasState
		err := c.again(ctx)
		if err != nil && !hadState {
			c.announce(label)
		}
		return err
	})
	if note != "" {
		c.last.Diagnostics.Annotate(note)
		c.response = c.last.Encode()
	}
}

func (c *change) judgeLast() {
	c.try.HasState = c.try.Phase == retry.Create && !c.last.New.State.IsNull()
	c.judge(c.last.Diagnostics)
	if owed := c.verdict.Owed; owed != "" && !slices.Contains(c.owed, owed) {
		c.owed = append(c.owed, owed)
	}
	c.mustVanish = c.mustVanish || c.verdict.MustVanish
}

// announce names an object that a failed create has made, before waiting keeps it from the state.
func (c *change) announce(label progress.Change) {
	if !c.try.HasState || c.verdict.Action == diagnose.Stop {
		return
	}
	made, _ := c.block.Decode(c.last.New.State)
	fields := c.block.Fields(made)
	c.session.Log.Holding(label, cmp.Or(fields.Get("id"), fields.Get("arn"), fields.Name(c.try.Type)))
}

// again takes the action of the last verdict.
func (c *change) again(ctx context.Context) error {
	action := c.verdict.Action
	if action == diagnose.Reread {
		doubt, err := c.reread(ctx)
		if doubt == "" {
			return err
		}
		if action = c.verdict.Otherwise; action == diagnose.Stop {
			return halt(diagnose.StopIncomplete, "the object can be read again, but "+doubt)
		}
	}
	if action == diagnose.Finish {
		return c.finish(ctx)
	}
	return c.apply(ctx, c.request)
}

func (c *change) apply(ctx context.Context, request wire.ApplyRequest) error {
	encoded, record, err := c.call(ctx, wire.Apply, request.Encode())
	if err != nil {
		return err
	}
	response, err := wire.ParseApplyResponse(encoded)
	if err != nil {
		return broken(err)
	}
	if len(c.owed) > 0 {
		done := record().Done()
		c.owed = slices.DeleteFunc(c.owed, func(call string) bool { return slices.Contains(done, call) })
	}
	if !response.Diagnostics.Failed() {
		return c.conclude(ctx, response)
	}
	c.accept(response)
	c.record = record
	c.judgeLast()
	return c.outcome()
}

// conclude accepts a success, unless the proof for it is missing. The change then
// keeps its last error.
func (c *change) conclude(ctx context.Context, success wire.ApplyResponse) error {
	var unproven error
	switch {
	case c.mustVanish:
		if err := c.confirmGone(context.WithoutCancel(ctx)); err != nil {
			return err
		}
	case len(c.owed) > 0:
		unproven = halt(diagnose.StopIncomplete, fmt.Sprintf("%s was refused, and was not seen to succeed afterwards", c.owed[0]))
	case c.try.Phase != retry.Delete && success.New.State.IsNull():
		unproven = halt(stopGone, "the last try returned no object")
	}
	if unproven != nil {
		success.Diagnostics = slices.Concat(c.last.Diagnostics, success.Diagnostics)
	}
	c.accept(success)
	return unproven
}

// accept makes next the response for the CLI, keeping what earlier ones knew and it does not.
func (c *change) accept(next wire.ApplyResponse) {
	earlier := c.last
	if c.try.Phase != retry.Delete && next.New.State.IsNull() && !earlier.New.State.IsNull() {
		// A null would make the CLI forget an object that may well exist.
		next.New, next.Legacy = earlier.New, earlier.Legacy
	}
	if next.New.Identity == nil && !next.New.State.IsNull() {
		next.New.Identity = earlier.New.Identity
	}
	for _, d := range earlier.Diagnostics {
		if !d.IsError() && !slices.ContainsFunc(next.Diagnostics, d.Equal) {
			next.Diagnostics = append(next.Diagnostics, d)
		}
	}
	c.last, c.response = next, next.Encode()
}

// prior returns the object before an update or a delete, and the configuration that the change was planned with.
func (c *change) prior() (wire.Object, wire.Value) {
	candidates := c.session.plans.of(c.request)
	for _, plan := range candidates {
		// Objects without an id can have equal prior states.
		if planned, err := c.block.Decode(plan.planned); len(candidates) == 1 || err == nil && planned.RawEquals(c.approved.To) {
			return plan.request.Prior, plan.request.Config
		}
	}
	return wire.Object{State: c.request.Prior, Private: c.request.Planned.Private, Identity: c.request.Planned.Identity}, c.request.Config
}

// returned gives the object as the last try left it.
func (c *change) returned() (wire.Object, error) {
	object := c.last.New
	if object.State.IsNull() {
		object, _ = c.prior()
	}
	value, err := c.block.Decode(object.State)
	if err == nil {
		object.State, err = c.block.Encode(cty.UnknownAsNull(value))
	}
	return object, err
}
