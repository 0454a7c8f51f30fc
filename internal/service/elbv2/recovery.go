package elbv2

import (
	"context"
	"errors"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// createOnce sends a create that AWS treats as idempotent. After a lost reply it makes one lookup and then sends
// again; only after the last try does it wait for an object that is slow to show. lookup returns
// [retry.ErrNotFound] if there is no object, and own reports whether the one found is this create's.
func createOnce[T any](ctx context.Context, call resourcekit.Call, send, lookup func(context.Context) (T, error), own func(T) bool) (T, error) {
	unsure := false
	made, err := retry.DoOrRecover(ctx, call.Clients.Engine(), retry.Call{}, send, func(ctx context.Context) (T, bool, error) {
		unsure = true
		candidate, err := lookup(ctx)
		if errors.Is(err, retry.ErrNotFound) {
			return candidate, false, nil
		}
		return candidate, err == nil && own(candidate), err
	})
	if err != nil && unsure {
		if candidate, found := resourcekit.LastLookup(ctx, call, lookup); found && own(candidate) {
			return candidate, nil
		}
	}
	return made, err
}
