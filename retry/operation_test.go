package retry_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

var read = retry.Call{Service: "S", Effect: retry.ReadOnly}

func TestCallsOfAnOperationShareABudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, ctx, start := newEngine(t, retry.Options{}), retry.Begin(t.Context(), retry.Create), time.Now()
		_, err := retry.Do(ctx, e, retry.Call{}, failingFor(4*time.Minute, errLag).try)
		succeeds(t, err)
		_, err = retry.Do(retry.Begin(ctx, retry.Update), e, retry.Call{}, failingFor(forever, errLag).try)
		stopped(t, err, retry.StopBudget)
		equal(t, "time", time.Since(start), lagBudget)
	})
}

func TestAnInnerErrorIsFinalOutside(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, s, steps := newEngine(t, retry.Options{}), failingFor(forever, errLag), 0
		_, err := retry.Do(t.Context(), e, retry.Call{Effect: retry.Idempotent}, func(ctx context.Context) (string, error) {
			steps++
			_, err := retry.Do(ctx, e, retry.Call{}, s.try)
			return "", fmt.Errorf("in a step: %w", err)
		})
		stopped(t, err, retry.StopBudget)
		equal(t, "steps", steps, 1)
		equal(t, "time", time.Since(s.start), lagBudget)
	})
}

func TestARebuildRuleRepeatsTheStepAndNotTheRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, s, steps := newEngine(t, retry.Options{}), script(errStale, errLag, errStale), 0
		_, err := retry.Do(t.Context(), e, retry.Call{}, func(ctx context.Context) (string, error) {
			steps++
			return retry.Do(ctx, e, retry.Call{Verbatim: true}, s.try)
		})
		succeeds(t, err)
		equal(t, "steps and tries", [2]int{steps, len(s.tries)}, [2]int{3, 4})
	})
}

func TestNotFoundIsWaitedOnOnlyAfterAWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, ctx := newEngine(t, retry.Options{}), retry.Begin(t.Context(), retry.Create)
		notFound := &retry.Failure{Code: "NotFound"}
		_, err := retry.Do(ctx, e, read, script(notFound).try)
		equal[error](t, "before the write", err, notFound)
		_, err = retry.Do(ctx, e, retry.Call{}, func(ctx context.Context) (string, error) {
			return retry.Do(ctx, e, retry.Call{Verbatim: true}, script(notFound).try)
		})
		equal[error](t, "in a step, before the write", err, notFound)

		_, err = retry.Do(ctx, e, retry.Call{}, script().try)
		succeeds(t, err)
		_, err = retry.Do(ctx, e, read, script(notFound).try)
		succeeds(t, err)
	})
}

func TestSinceCountsTheTrysOwnWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newService(func(int, time.Duration) error { time.Sleep(lagBudget); return errLag })
		_, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), retry.Call{Since: time.Now()}, s.try)
		equal(t, "attempts", stopped(t, err, retry.StopBudget).Attempts, 1)
	})
}

func TestMaxTriesCapsTransportFaultsOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(t, retry.Options{MaxTries: 3})
		_, err := retry.Do(t.Context(), e, read, script(errLag, errThrottled, errLag, errServer, errLag, errLag).try)
		succeeds(t, err)
		_, err = retry.Do(t.Context(), e, read, script(errThrottled, errServer, errLost).try)
		stopped(t, err, retry.StopMaxTries)
	})
}

func TestAnEndpointThatNeverAnswersFailsSoon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, s := newEngine(t, retry.Options{}), failingFor(forever, errRefused)
		_, err := retry.Do(t.Context(), e, retry.Call{}, s.try)
		equal(t, "may have succeeded", stopped(t, err, retry.StopBudget).MayHaveSucceeded, false)
		equal(t, "refused", s.last(), 8*time.Second)

		s = newService(func(int, time.Duration) error {
			time.Sleep(30 * time.Second)
			return &retry.Failure{Code: retry.CodeTimeout, Outcome: retry.Unknown}
		})
		_, err = retry.Do(t.Context(), e, read, s.try)
		within(t, "mute", stopped(t, err, retry.StopBudget).Elapsed, time.Minute, 110*time.Second)
	})
}

func TestALongWaitSurvivesBriefOutages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newService(func(_ int, at time.Duration) error {
			switch {
			case at >= 280*time.Second:
				return nil
			case at%(2*time.Minute) > 100*time.Second:
				return errRefused
			}
			return errLag
		})
		_, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), retry.Call{}, s.try)
		succeeds(t, err)
	})
}

func TestOutagesAddUpOverAnOperation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, ctx := newEngine(t, retry.Options{}), retry.Begin(t.Context(), retry.Create)
		_, err := retry.Do(ctx, e, read, failingFor(35*time.Second, errServer).try)
		succeeds(t, err)
		time.Sleep(time.Hour)
		_, err = retry.Do(ctx, e, read, failingFor(35*time.Second, errServer).try)
		within(t, "the rest of the budget", stopped(t, err, retry.StopBudget).Elapsed, 10*time.Second, 25*time.Second)
	})
}

func TestAnyMixOfFailuresEndsWithinTheSumOfItsBudgets(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		mix := rapid.SliceOfN(rapid.SampledFrom([]error{errLag, errBusy, errThrottled, errServer, errLost}), 1, 8).Draw(rt, "mix")
		rapid.SyncTest(rt, func(rt *rapid.T) {
			s := newService(func(try int, _ time.Duration) error { return mix[try%len(mix)] })
			_, err := retry.Do(context.Background(), newEngine(t, retry.Options{}), read, s.try)
			if err == nil || time.Since(s.start) > lagBudget+9*time.Minute {
				rt.Fatalf("ended after %v with %v", time.Since(s.start), err)
			}
		})
	})
}

func TestAThrottledWaitSurvivesBriefOutages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newService(func(_ int, at time.Duration) error {
			switch {
			case at >= 200*time.Second:
				return nil
			case at > time.Second && at < 15*time.Second, at > 150*time.Second && at < 180*time.Second:
				return errRefused
			}
			return errThrottled
		})
		_, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), retry.Call{}, s.try)
		succeeds(t, err)
	})
}

func TestAnAnswerInsideAStepEndsTheStepsOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, late := newEngine(t, retry.Options{}), script(errServer)
		s := newService(func(try int, at time.Duration) error {
			switch {
			case try == 1:
				return errServer
			case at < 2*time.Minute:
				return errLag
			}
			_, err := late.try(t.Context())
			return err
		})
		_, err := retry.DoOrRecover(retry.Begin(t.Context(), retry.Create), e, retry.Call{},
			func(ctx context.Context) (string, error) {
				return retry.Do(ctx, e, retry.Call{Service: "S", Operation: "Create", Verbatim: true}, s.try)
			},
			func(context.Context) (string, bool, error) { return "", false, nil })
		succeeds(t, err)
	})
}

func TestEffectSoFar(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, ctx := newEngine(t, retry.Options{}), retry.Begin(t.Context(), retry.Create)
		equal(t, "outside an operation", retry.EffectSoFar(t.Context()), retry.Write)
		for _, c := range []struct {
			what         string
			effect, want retry.Effect
			err          error
		}{
			{"a read", retry.ReadOnly, retry.ReadOnly, nil},
			{"a refused write", retry.Write, retry.ReadOnly, errDenied},
			{"an idempotent write", retry.Idempotent, retry.Idempotent, nil},
			{"a write with a lost reply", retry.Write, retry.Write, errLost},
			{"another read", retry.ReadOnly, retry.Write, nil},
		} {
			_, _ = retry.Do(retry.Begin(ctx, retry.Update), e, retry.Call{Effect: c.effect}, script(c.err).try)
			equal(t, "after "+c.what, retry.EffectSoFar(ctx), c.want)
		}
	})
}
