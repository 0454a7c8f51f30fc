package retry_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func TestOutlastsALag(t *testing.T) {
	for _, lag := range []time.Duration{time.Second, 17 * time.Second, 88 * time.Second, lagBudget} {
		synctest.Test(t, func(t *testing.T) {
			s := failingFor(lag, errLag)
			got, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), retry.Call{}, s.try)
			succeeds(t, err)
			equal(t, "result", got, "made")
			within(t, "time lost", s.last()-lag, 0, max(2*time.Second, lag/20))
		})
	}
}

func TestAnErrorWithNoRuleIsReturnedAsItIs(t *testing.T) {
	s := script(errOther)
	_, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), retry.Call{}, s.try)
	equal(t, "error", err, errOther)
	equal(t, "tries", len(s.tries), 1)
}

func TestARuleAppliesOnlyInItsPhases(t *testing.T) {
	s := script(errLag)
	_, err := retry.Do(retry.Begin(t.Context(), retry.Read), newEngine(t, retry.Options{}), retry.Call{Phase: retry.Create}, s.try)
	equal[error](t, "error", err, errLag)
}

func TestTheFinalErrorSaysEverything(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(t, retry.Options{Advise: func(err *retry.Error) string { return "Raise " + err.Rule.Name + "." }})
		s := failingFor(forever, errLag)
		_, err := retry.Do(t.Context(), e, retry.Call{}, s.try)

		equal(t, "attempts", stopped(t, err, retry.StopBudget).Attempts, len(s.tries))
		equal(t, "last try", s.last(), lagBudget)
		equal(t, "wraps the last error", errors.Is(err, errLag), true)
		equal(t, "text", err.Error(), fmt.Sprintf("Lag: not visible\n\nNot visible yet. Stopped after %d attempts in 5m "+
			`under rule "lag": the budget of 5m ran out. Check the name. Raise lag.`, len(s.tries)))
	})
}

func TestAFinalErrorEndsAWait(t *testing.T) {
	for last, want := range map[error][2]string{errDenied: {"Not allowed.", "Ask for access."}, errOther: {}} {
		synctest.Test(t, func(t *testing.T) {
			s := script(errLag, last)
			_, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), retry.Call{}, s.try)
			final := stopped(t, err, retry.StopFinal)
			equal(t, "last error", final.Err, last)
			equal(t, "summary and advice", [2]string{final.Summary(), final.Advice}, want)
		})
	}
}

func TestTheLastErrorSurvivesTheContext(t *testing.T) {
	for name, hangs := range map[string]bool{"in a pause": false, "in a try": true} {
		for stop, cause := range map[retry.Stop]error{retry.StopCanceled: context.Canceled, retry.StopDeadline: context.DeadlineExceeded} {
			t.Run(name+"/"+stop.String(), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
					defer cancel()
					if stop == retry.StopCanceled {
						time.AfterFunc(9*time.Second, cancel)
					}
					s := newService(func(try int, _ time.Duration) error {
						if hangs && try > 1 {
							<-ctx.Done()
							return ctx.Err()
						}
						return errLag
					})
					_, err := retry.Do(ctx, newEngine(t, retry.Options{}), retry.Call{}, s.try)
					final := stopped(t, err, stop)
					equal[error](t, "last error", final.Err, errLag)
					equal(t, "is the context's error", errors.Is(err, cause), true)
					equal(t, "may have succeeded", final.MayHaveSucceeded, hangs)
					within(t, "time", time.Since(s.start), 9*time.Second, 10*time.Second)
				})
			})
		}
	}
}

func TestNothingIsSentUnderAnEndedContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s := script()
	_, err := retry.Do(ctx, newEngine(t, retry.Options{}), retry.Call{Grace: time.Minute}, s.try)
	equal(t, "error", err, context.Canceled)
	equal(t, "tries", len(s.tries), 0)
}

func TestGraceLetsATryFinish(t *testing.T) {
	for takes, wantErr := range map[time.Duration]bool{5 * time.Second: false, time.Hour: true} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			start := time.Now()
			_, err := retry.Do(ctx, newEngine(t, retry.Options{}), retry.Call{Grace: 10 * time.Second}, func(ctx context.Context) (int, error) {
				select {
				case <-time.After(takes):
				case <-ctx.Done():
				}
				return 1, ctx.Err()
			})
			equal(t, "time", time.Since(start), min(takes, 11*time.Second))
			equal(t, "says that the object may exist", err != nil && strings.Contains(err.Error(), "may exist"), wantErr)
			equal(t, "failed", err != nil, wantErr)
		})
	}
}

func TestRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(t, retry.Options{})
		s := script(&retry.Failure{Status: 429, RetryAfter: 40 * time.Second})
		_, err := retry.Do(t.Context(), e, retry.Call{}, s.try)
		succeeds(t, err)
		equal(t, "second try", s.last(), 40*time.Second)

		s = script(&retry.Failure{Status: 429, RetryAfter: time.Hour})
		_, err = retry.Do(t.Context(), e, retry.Call{}, s.try)
		equal(t, "elapsed", stopped(t, err, retry.StopBudget).Elapsed, 0)
		equal(t, "names the pause", strings.Contains(err.Error(), "pause of 1h"), true)
	})
}

func TestObserversSeeEachPauseAndTheEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var outer, inner []string
		record := func(to *[]string) func(retry.Event) {
			return func(e retry.Event) { *to = append(*to, fmt.Sprint(e.Kind, e.Rule.Name, e.Attempts, e.Subject)) }
		}
		ctx := retry.WithObserver(retry.WithObserver(t.Context(), record(&outer)), record(&inner))
		e := newEngine(t, retry.Options{})
		for _, s := range []*service{script(), script(errOther), script(errLag, errBusy), script(errLag, errDenied)} {
			_, _ = retry.Do(ctx, e, retry.Call{Subject: "x"}, s.try)
		}
		want := "1lag1x 1busy2x 2busy3x 1lag1x 3denied2x"
		equal(t, "inner", strings.Join(inner, " "), want)
		equal(t, "outer", strings.Join(outer, " "), want)
	})
}

func TestSuccessAllocatesNothing(t *testing.T) {
	e, calls := newEngine(t, retry.Options{}), 0
	for _, ctx := range []context.Context{t.Context(), retry.Begin(t.Context(), retry.Create)} {
		allocations := testing.AllocsPerRun(100, func() {
			_, _ = retry.Do(ctx, e, retry.Call{Service: "S"}, func(context.Context) (int, error) { calls++; return calls, nil })
		})
		equal(t, "allocations", allocations, 0)
	}
}

func TestANilEngineIsAnError(t *testing.T) {
	s := script()
	_, err := retry.Do(t.Context(), nil, retry.Call{}, s.try)
	fails(t, err, "engine is nil")
	equal(t, "tries", len(s.tries), 0)
	_, err = retry.Poll(t.Context(), nil, retry.Wait[int]{Budget: time.Minute}, func(context.Context) (int, int, error) { return 0, 0, nil })
	fails(t, err, "engine is nil")
}

func TestARuleCanAskWhatTheRunHasJustDone(t *testing.T) {
	rule := retry.Rule{Name: "lag", Codes: []string{"Lag"}, Recently: retry.Created | retry.Granted, Budget: time.Minute}
	for recently, want := range map[retry.Recent]bool{
		0: false, retry.Deleted: false, retry.Created: true, retry.Granted | retry.Deleted: true,
	} {
		synctest.Test(t, func(t *testing.T) {
			e, err := retry.New([]retry.Rule{rule}, retry.Options{})
			succeeds(t, err)
			failure := retry.Failure{Code: "Lag", Recently: recently}
			_, matched := e.Classify(failure, retry.Create)
			equal(t, "classified", matched, want)
			_, err = retry.Do(t.Context(), e, retry.Call{}, script(&failure).try)
			equal(t, "retried", err == nil, want)

			_, matched = newEngine(t, retry.Options{}).Classify(failure, retry.Create)
			equal(t, "matches a rule that does not ask", matched, true)
		})
	}
	rule.Recently = 1 << 7
	fails(t, rule.Validate(), "not a set of Created")
}
