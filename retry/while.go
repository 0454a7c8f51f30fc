package retry

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// While calls try again for as long as retryable holds for its error, up to the
// budget. It is [Do] with one rule of its own at the default [Pace], and needs no
// engine.
//
// As it cannot know what try does, it takes it for a [Write]. Whatever retryable
// says, try is not called again after a lost connection or a [Failure] with a
// 5xx status. To retry those, use [Do] with a [Call.Effect].
func While[T any](ctx context.Context, budget time.Duration, retryable func(error) bool, try func(context.Context) (T, error)) (T, error) {
	var none T
	switch {
	case retryable == nil:
		return none, errors.New("retry.While needs a function that says which errors to retry")
	case budget <= 0:
		return none, fmt.Errorf("retry.While needs a budget above zero, not %s", budget)
	}
	// Rebuild lets it take up an error that an inner call's rules did not wait on.
	e, err := New([]Rule{{Name: "while", If: retryable, Budget: budget, Rebuild: true}}, Options{})
	if err != nil {
		return none, err
	}
	return Do(ctx, e, Call{}, try)
}
