package retry_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func isOther(err error) bool { return errors.Is(err, errOther) }

func TestWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := retry.Begin(t.Context(), retry.Create)
		for range 2 { // each has a budget of its own
			got, err := retry.While(ctx, time.Minute, isOther, failingFor(50*time.Second, errOther).try)
			succeeds(t, err)
			equal(t, "result", got, "made")
		}

		_, err := retry.While(ctx, time.Minute, isOther, failingFor(forever, errOther).try)
		equal(t, "elapsed", stopped(t, err, retry.StopBudget).Elapsed, time.Minute)
		equal(t, "wraps the last error", isOther(err), true)

		_, err = retry.While(ctx, time.Minute, isOther, script(errThrottled).try)
		equal[error](t, "any other error", err, errThrottled)

		_, err = retry.While(ctx, time.Minute, func(error) bool { return true }, script(errLost).try)
		stopped(t, err, retry.StopUnknownOutcome)

		_, err = retry.While(ctx, 0, isOther, script().try)
		fails(t, err, "budget above zero")
		_, err = retry.While(ctx, time.Minute, nil, script().try)
		fails(t, err, "which errors to retry")
	})
}

func TestWhileAroundAnEngine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(t, retry.Options{})
		around := func(s *service) error {
			_, err := retry.While(t.Context(), time.Hour, func(error) bool { return true },
				func(ctx context.Context) (string, error) { return retry.Do(ctx, e, retry.Call{}, s.try) })
			return err
		}
		succeeds(t, around(script(errThrottled, errOther)))
		equal(t, "an inner wait is not repeated", stopped(t, around(failingFor(forever, errLag)), retry.StopBudget).Elapsed, lagBudget)
	})
}

func TestARulesPredicate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, err := retry.New([]retry.Rule{{Name: "other", If: isOther, Statuses: []int{409}, Budget: time.Minute}}, retry.Options{})
		succeeds(t, err)
		for failure, want := range map[*retry.Failure]bool{{Status: 409, Err: errOther}: true, {Status: 409}: false, {Err: errOther}: false} {
			_, matched := e.Classify(*failure, retry.Create)
			equal(t, "classified", matched, want)
			_, err := retry.Do(t.Context(), e, retry.Call{}, script(failure).try)
			equal(t, "retried", err == nil, want)
		}

		ctx := retry.WithObserver(t.Context(), func(event retry.Event) {
			_, err := json.Marshal(event)
			succeeds(t, err)
		})
		_, err = retry.Do(ctx, e, retry.Call{}, failingFor(forever, fmt.Errorf("%w: %w", errOther, &retry.Failure{Status: 409})).try)
		_, err = json.Marshal(stopped(t, err, retry.StopBudget))
		succeeds(t, err)
	})
}
