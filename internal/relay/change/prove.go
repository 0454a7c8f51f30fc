package change

import (
	"context"
	"fmt"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/schema"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// reread ends a change of which only the closing read seems to have failed. If
// the change cannot be shown to be complete, it returns the doubt as a clause.
func (c *change) reread(ctx context.Context) (doubt string, err error) {
	current, err := c.readReturned(ctx)
	if err != nil {
		return "", err
	}
	if !c.try.Record.EndsIn(current.record()) {
		return "the call that failed was not part of its closing read, so later steps may be missing", nil
	}
	if status := diagnose.Unsettled(c.block.Fields(current.value)); status != "" {
		return fmt.Sprintf("its %q shows that it is not ready", status), nil
	}

	starts := []object{current}
	if c.try.Phase == retry.Update {
		before, err := c.readPrior(ctx)
		if err != nil {
			return "", err
		}
		starts = append(starts, before)
	}
	var plan newPlan
	for _, start := range starts {
		if plan, err = c.plan(ctx, start); err != nil {
			return "", err
		}
		if name := plan.changed(); name != "" {
			return fmt.Sprintf("a new plan would still change %q", name), nil
		}
	}
	if !plan.Legacy && !plan.compare().Agree(c.approved.To, current.value) {
		return "it differs from the approved plan", nil
	}
	return "", c.conclude(ctx, wire.ApplyResponse{New: current.Object, Legacy: plan.Legacy})
}

// finish does what is left of a change, as a new update. Sending the change again
// would repeat steps that cannot be repeated.
func (c *change) finish(ctx context.Context) error {
	read := c.readReturned
	if c.try.Phase == retry.Update {
		read = c.readPrior
	}
	current, err := read(ctx)
	if err != nil {
		return err
	}
	plan, err := c.plan(ctx, current)
	if err != nil {
		return err
	}
	if path, forced := plan.replacement(); forced {
		return halt(stopReplacement, fmt.Sprintf("finishing the change would replace the object because of %q, which was not approved", strings.Join(path, ".")))
	}
	if name := plan.compare().Beyond(c.approved, plan.change); name != "" {
		return halt(stopWiderPlan, fmt.Sprintf("finishing the change would also change %q in a way that was not approved", name))
	}
	if name := schema.Drops(c.approved.To, plan.change.To); name != "" {
		return halt(diagnose.StopIncomplete, fmt.Sprintf("a new plan no longer promises %q", name))
	}
	if plan.changed() == "" {
		return c.conclude(ctx, wire.ApplyResponse{New: current.Object, Legacy: plan.Legacy})
	}
	request := c.request
	request.Prior, request.Planned, c.try.Finishing = current.State, plan.Planned, true
	return c.apply(ctx, request)
}

// confirmGone checks a delete that was sent again after it may have done a part.
// A provider that then finds a part gone can take the whole for gone.
func (c *change) confirmGone(ctx context.Context) error {
	prior, _ := c.prior()
	found, failed, err := c.read(ctx, prior)
	switch {
	case err != nil:
		return err
	case failed.Failed() || !found.value.IsNull():
		return halt(diagnose.StopIncomplete, "the delete went through when it was sent again, but a read does not show that the object is gone")
	}
	return nil
}
