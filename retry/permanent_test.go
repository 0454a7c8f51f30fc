package retry_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func TestPermanentIsSeenThrough(t *testing.T) {
	err := retry.Permanent(errLag)
	failure, _ := errors.AsType[*retry.Failure](err)
	equal(t, "as", failure, errLag)
	equal(t, "text", err.Error(), errLag.Error())
	equal(t, "nil", retry.Permanent(nil), nil)
	_, matched := newEngine(t, retry.Options{}).Classify(retry.Failure{Code: "Lag", Err: err}, retry.Create)
	equal(t, "matches a rule", matched, false)
}

func TestPermanentEndsEveryLoop(t *testing.T) {
	for _, cause := range []error{errLag, errStale, errThrottled, errServer, retry.ErrNotFound} {
		for _, before := range [][]error{nil, {errBusy}} {
			synctest.Test(t, func(t *testing.T) {
				e, s := newEngine(t, retry.Options{}), script(append(before, fmt.Errorf("adding: %w", retry.Permanent(cause)))...)
				wait := retry.Wait[bool]{Target: []bool{true}, NotFoundBudget: time.Hour, Budget: time.Hour}
				_, err := retry.Poll(t.Context(), e, wait, func(ctx context.Context) (string, bool, error) {
					got, err := retry.Do(ctx, e, retry.Call{Effect: retry.Idempotent}, func(ctx context.Context) (string, error) {
						return retry.Do(ctx, e, retry.Call{Verbatim: true}, s.try)
					})
					return got, true, err
				})
				equal(t, "wraps the cause", errors.Is(err, cause), true)
				equal(t, "tries", len(s.tries), len(before)+1)
			})
		}
	}
}

func TestPermanentKeepsDoubt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, call := newEngine(t, retry.Options{}), retry.Call{Effect: retry.Idempotent}
		for _, c := range []struct {
			failures []error
			doubt    bool
		}{
			{[]error{errLost, retry.Permanent(errLag)}, true},
			{[]error{errLag, retry.Permanent(errLost)}, true},
			{[]error{errLag, retry.Permanent(errLag)}, false},
		} {
			_, err := retry.Do(t.Context(), e, call, script(c.failures...).try)
			equal(t, fmt.Sprint(c.failures), stopped(t, err, retry.StopFinal).MayHaveSucceeded, c.doubt)
		}

		s := script(errLost, retry.Permanent(errOther))
		got, err := retry.DoOrRecover(t.Context(), e, retry.Call{}, s.try,
			func(context.Context) (string, bool, error) { return "found", len(s.tries) == 2, nil })
		succeeds(t, err)
		equal(t, "result", got, "found")
	})
}
