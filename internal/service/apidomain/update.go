package apidomain

import (
	"context"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// An Edit is the update of a domain name, of which T is one API's view.
type Edit[T any] struct {
	// Send makes the one UpdateDomainName call.
	Send   func(context.Context) error
	Lookup Lookup[T]
	// Done reports whether a domain has all that Send asks for.
	Done func(*T) bool
}

// Apply waits until the domain can be changed, changes it, and waits until it is available.
func (edit Edit[T]) Apply(ctx context.Context, c *resourcekit.Change[T]) error {
	if err := edit.submit(ctx, c); err != nil {
		return err
	}
	c.Applied()
	return AwaitAvailable(ctx, c.Call, edit.Lookup)
}

// ApplyPart is Apply for an edit that others follow. If the update stops, the state has what AWS last showed.
func (edit Edit[T]) ApplyPart(ctx context.Context, c *resourcekit.Change[T]) error {
	if err := edit.submit(ctx, c); err != nil {
		return err
	}
	return AwaitAvailable(ctx, c.Call, func(ctx context.Context) (*T, Status, error) {
		found, status, err := edit.Lookup(ctx)
		if err == nil {
			*c.Old = *found
			c.Partly()
		}
		return found, status, err
	})
}

func (edit Edit[T]) submit(ctx context.Context, c *resourcekit.Change[T]) error {
	if _, err := awaitIdle(ctx, c.Call, edit.Lookup); err != nil {
		return err
	}
	_, err := retry.DoOrRecover(ctx, c.Clients.Engine(), retry.Call{},
		func(ctx context.Context) (struct{}, error) { return struct{}{}, edit.Send(ctx) },
		func(ctx context.Context) (struct{}, bool, error) {
			found, _, err := edit.Lookup(ctx)
			return struct{}{}, err == nil && edit.Done(found), err
		})
	return err
}
