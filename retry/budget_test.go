package retry_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const busyBudget = 2 * time.Minute

// slow is a try that takes so long and then ends in err.
type slow struct {
	takes time.Duration
	err   error
}

// slowly answers with each try in turn. The last is repeated.
func slowly(tries ...slow) *service {
	return newService(func(try int, _ time.Duration) error {
		next := tries[min(try, len(tries))-1]
		time.Sleep(next.takes)
		return next.err
	})
}

// busyLeft uses up what is left of the operation's budget for errBusy.
func busyLeft(ctx context.Context, t *testing.T, e *retry.Engine) time.Duration {
	t.Helper()
	_, err := retry.Do(ctx, e, retry.Call{}, failingFor(forever, errBusy).try)
	return stopped(t, err, retry.StopBudget).Elapsed
}

func TestWhatARuleIsChargedWith(t *testing.T) {
	const pauses = 6 * time.Second // the most that a case spends in pauses
	for name, c := range map[string]struct {
		tries   []slow
		charged time.Duration
	}{
		"not the try before its first match":  {[]slow{{time.Hour, errBusy}, {}}, 0},
		"not the try that gets through":       {[]slow{{0, errBusy}, {time.Hour, nil}}, 0},
		"a try that fails the same way":       {[]slow{{0, errBusy}, {time.Minute, errBusy}, {}}, time.Minute},
		"not the tries under another rule":    {[]slow{{0, errBusy}, {time.Hour, errLag}, {3 * time.Minute, errLag}, {}}, 0},
		"a try that comes back to it":         {[]slow{{0, errBusy}, {time.Hour, errLag}, {time.Minute, errBusy}, {}}, time.Minute},
		"an outage in the middle of its wait": {[]slow{{0, errBusy}, {time.Minute, errThrottled}, {}}, time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				e, ctx := newEngine(t, retry.Options{}), retry.Begin(t.Context(), retry.Create)
				_, err := retry.Do(ctx, e, retry.Call{}, slowly(c.tries...).try)
				succeeds(t, err)
				time.Sleep(time.Hour)
				within(t, "charged", busyBudget-busyLeft(ctx, t, e), c.charged+time.Second, c.charged+pauses)
			})
		})
	}
}

func TestAClockStopsWhenItsCallFailsForGood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, ctx := newEngine(t, retry.Options{}), retry.Begin(t.Context(), retry.Create)
		_, err := retry.Do(ctx, e, retry.Call{}, script(errBusy, errOther).try)
		stopped(t, err, retry.StopFinal)
		time.Sleep(time.Hour)
		within(t, "left", busyLeft(ctx, t, e), busyBudget-2*time.Second, busyBudget)
		equal(t, "left after that", busyLeft(ctx, t, e), 0)
	})
}

func TestCallsThatWaitSideBySideAreChargedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, ctx := newEngine(t, retry.Options{}), retry.Begin(t.Context(), retry.Create)
		var calls sync.WaitGroup
		for _, lag := range []time.Duration{10 * time.Second, time.Minute, time.Minute} {
			calls.Go(func() {
				_, err := retry.Do(ctx, e, retry.Call{}, failingFor(lag, errBusy).try)
				equal(t, "error", err, nil)
			})
		}
		calls.Wait()
		within(t, "left", busyLeft(ctx, t, e), 57*time.Second, time.Minute)
	})
}

func TestAWaitInsideATryThatGetsThroughIsCharged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, ctx, first := newEngine(t, retry.Options{}), retry.Begin(t.Context(), retry.Create), script(errBusy)
		_, err := retry.Do(ctx, e, retry.Call{}, func(ctx context.Context) (string, error) {
			if _, err := first.try(ctx); err != nil {
				return "", err
			}
			return retry.Do(ctx, e, retry.Call{}, failingFor(time.Minute, errBusy).try)
		})
		succeeds(t, err)
		within(t, "left", busyLeft(ctx, t, e), 55*time.Second, time.Minute)
	})
}

func TestAHoldLeavesTheRefusalsBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		call := retry.Call{Evidence: func(_ context.Context, q retry.Question) retry.Finding {
			if q.FirstRefusal.IsZero() || time.Since(start) > 8*time.Minute {
				return retry.Finding{}
			}
			return notYet
		}}
		_, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), call, failingFor(9*time.Minute, errLag).try)
		succeeds(t, err)
	})
}

func TestSlowTriesThatTakeTurnsAmongRulesStillEnd(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		mix := rapid.SliceOfN(rapid.SampledFrom([]error{errLag, errBusy, errThrottled, errServer}), 1, 6).Draw(rt, "mix")
		rapid.SyncTest(rt, func(rt *rapid.T) {
			s := newService(func(try int, _ time.Duration) error { time.Sleep(time.Minute); return mix[try%len(mix)] })
			if _, err := retry.Do(context.Background(), newEngine(t, retry.Options{}), read, s.try); err == nil || len(s.tries) > 20 {
				rt.Fatalf("ended after %d tries with %v", len(s.tries), err)
			}
		})
	})
}

func TestAFailuresSinceStartsItsBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		call := retry.Call{Since: time.Now().Add(-time.Hour)} // the failure knows better
		s := failingFor(forever, &retry.Failure{Code: "Busy", Since: time.Now().Add(-90 * time.Second)})
		_, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), call, s.try)
		equal(t, "elapsed", stopped(t, err, retry.StopBudget).Elapsed, 30*time.Second)
	})
}

func TestATransportBudgetStartsAtItsFirstFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		call := retry.Call{Effect: retry.Idempotent, Since: time.Now()}
		outage := &retry.Failure{Status: 503, Since: time.Now()}
		s := slowly(slow{time.Minute, errLag}, slow{time.Hour, outage}, slow{0, outage})
		_, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), call, s.try)
		equal(t, "rule", stopped(t, err, retry.StopBudget).Rule.Name, "server-error")
		equal(t, "outage", s.last()-(s.tries[1]+time.Hour), time.Minute)

		// Nor is it charged with the tries between two outages.
		s = slowly(slow{0, outage}, slow{time.Hour, errLag}, slow{time.Hour, outage}, slow{0, outage})
		_, err = retry.Do(t.Context(), newEngine(t, retry.Options{}), retry.Call{Effect: retry.Idempotent}, s.try)
		stopped(t, err, retry.StopBudget)
		equal(t, "both outages", s.tries[1]+s.last()-(s.tries[2]+time.Hour), time.Minute)
	})
}

func TestACallsOwnLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(t, retry.Options{})
		_, err := retry.Do(t.Context(), e, retry.Call{Budget: 20 * time.Second}, slowly(slow{0, errBusy}, slow{0, errLag}).try)
		equal(t, "elapsed", stopped(t, err, retry.StopBudget).Elapsed, 20*time.Second)
		equal(t, "names the budget", strings.Contains(err.Error(), "the budget of 20s ran out"), true)

		_, err = retry.Do(t.Context(), e, retry.Call{Budget: time.Hour}, failingFor(forever, errBusy).try)
		equal(t, "under a shorter rule", stopped(t, err, retry.StopBudget).Elapsed, busyBudget)

		held := finds(notYet, forever, notYet)
		held.Budget = time.Minute
		_, err = retry.Do(t.Context(), e, held, failingFor(forever, errLag).try)
		equal(t, "held", stopped(t, err, retry.StopBudget).Elapsed, time.Minute)

		_, err = retry.Do(t.Context(), e, retry.Call{MaxTries: 3}, script(errLag, errThrottled, errBusy).try)
		equal(t, "attempts", stopped(t, err, retry.StopMaxTries).Attempts, 3)

		for _, call := range []retry.Call{{Budget: -1}, {MaxTries: -1}} {
			_, err = retry.Do(t.Context(), e, call, script().try)
			fails(t, err, "cannot be negative")
		}
	})
}
