package resourcekit

import (
	"context"
	"errors"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const lastLookupTime = 10 * time.Second

// Unsure reports whether a call that failed may have taken effect all the same.
func Unsure(err error) bool {
	stopped, ok := errors.AsType[*retry.Error](err)
	return ok && stopped.MayHaveSucceeded
}

// LastLookup gives the object of a create that failed after an unknown outcome a few more seconds to show, even
// after an interrupt. lookup returns [retry.ErrNotFound] until it sees the object.
func LastLookup[T any](ctx context.Context, call Call, lookup func(context.Context) (T, error)) (T, bool) {
	ctx, cancel := context.WithTimeout(retry.Begin(context.WithoutCancel(ctx), retry.Read), lastLookupTime)
	defer cancel()
	object, err := Visible(ctx, call, "the new object", lookup)
	return object, err == nil
}

// MissingID returns the error for a reply to a create that lacks the new object's id. Such a reply was truncated
// but still parsed, so it counts as lost.
func MissingID(operation string) error {
	return &retry.Failure{
		Code: retry.CodeConnectionLost, Outcome: retry.Unknown, Err: errors.New("the reply to " + operation + " does not say what it made"),
	}
}
