package retry_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func TestPoll(t *testing.T) {
	type wait = retry.Wait[string]
	ready := []string{"ready"}
	for name, c := range map[string]struct {
		wait     wait
		statuses string // the last one repeats
		lookups  int
		elapsed  time.Duration
		fails    string
	}{
		"starts at once":          {wait: wait{Target: ready}, statuses: "ready", lookups: 1},
		"waits through any":       {wait: wait{Target: ready}, statuses: "a b ready", lookups: 3},
		"stops on the unexpected": {wait: wait{Target: ready, Pending: []string{"a"}}, statuses: "a failed", lookups: 2, fails: "it is failed, not ready"},
		"confirms in a row":       {wait: wait{Target: ready, Confirmations: 3}, statuses: "ready ready a ready", lookups: 6},
		"waits until gone":        {wait: wait{Confirmations: 2}, statuses: "a missing a missing", lookups: 5},
		"fails on missing":        {wait: wait{Target: ready}, statuses: "missing", lookups: 1, fails: "not found"},
		"tolerates missing":       {wait: wait{Target: ready, NotFoundBudget: time.Minute}, statuses: "missing a missing ready", lookups: 4},
		"but not for ever":        {wait: wait{Target: ready, NotFoundBudget: time.Minute}, statuses: "missing", elapsed: time.Minute, fails: "budget of 1m"},
		"passes errors on":        {wait: wait{Target: ready}, statuses: "a error", lookups: 2, fails: errOther.Error()},
		"runs out of budget":      {wait: wait{Target: ready, Budget: 5 * time.Minute}, statuses: "a", elapsed: 5 * time.Minute, fails: "it is still a, not ready"},
		"runs out of time":        {wait: wait{}, statuses: "a", elapsed: time.Hour, fails: "it is still a, not gone"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
				defer cancel()
				statuses, lookups, start := strings.Fields(c.statuses), 0, time.Now()
				c.wait.Subject = "it"
				pauses := 0
				ctx = retry.WithObserver(ctx, func(e retry.Event) {
					equal(t, "event", e.Kind, retry.EventPolling)
					pauses++
				})
				_, err := retry.Poll(ctx, newEngine(t, retry.Options{}), c.wait, func(context.Context) (int, string, error) {
					status := statuses[min(lookups, len(statuses)-1)]
					lookups++
					return lookups, status, map[string]error{"missing": retry.ErrNotFound, "error": errOther}[status]
				})
				if (err == nil) != (c.fails == "") || err != nil && !strings.Contains(err.Error(), c.fails) {
					t.Errorf("got error %v, want one with %q", err, c.fails)
				}
				if c.lookups > 0 {
					equal(t, "lookups and pauses", [2]int{lookups, pauses}, [2]int{c.lookups, c.lookups - 1})
					within(t, "time", time.Since(start), 0, time.Duration(lookups-1)*1200*time.Millisecond)
				} else {
					equal(t, "time", time.Since(start), c.elapsed)
				}
			})
		})
	}
}

func TestPollRefusesToWaitWithoutABound(t *testing.T) {
	_, err := retry.Poll(t.Context(), newEngine(t, retry.Options{}), retry.Wait[int]{}, func(context.Context) (int, int, error) {
		return 0, 0, errors.New("looked")
	})
	if err == nil || !strings.Contains(err.Error(), "no bound") {
		t.Errorf("got %v", err)
	}
}

func TestABudgetBoundsALookup(t *testing.T) {
	hangs := func(ctx context.Context) (string, error) { <-ctx.Done(); return "", ctx.Err() }
	for name, c := range map[string]struct {
		try  func(context.Context) (string, error)
		says string
	}{
		"that hangs":   {hangs, "it: not found, and the last lookup did not finish"},
		"that retries": {func(context.Context) (string, error) { return "", errThrottled }, "Too Many Requests"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				e, lookups := newEngine(t, retry.Options{}), 0
				wait := retry.Wait[string]{Subject: "it", Target: []string{"ready"}, NotFoundBudget: time.Hour, Budget: time.Minute}
				_, err := retry.Poll(t.Context(), e, wait, func(ctx context.Context) (int, string, error) {
					if lookups++; lookups == 1 {
						return 0, "", retry.ErrNotFound
					}
					status, err := retry.Do(ctx, e, read, c.try)
					return 0, status, err
				})
				equal(t, "elapsed", stopped(t, err, retry.StopBudget).Elapsed, time.Minute)
				fails(t, err, c.says)
				fails(t, err, "the budget of 1m ran out")
				equal(t, "blames something else", errors.Is(err, context.DeadlineExceeded) || errors.Is(err, retry.ErrNotFound), false)
			})
		})
	}
}

func TestTheLastLookupHasTimeToFinish(t *testing.T) {
	for takes, want := range map[time.Duration]time.Duration{5 * time.Second: 65 * time.Second, time.Hour: 66 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			start, wait := time.Now(), retry.Wait[bool]{Target: []bool{true}, Delay: time.Hour, Budget: time.Minute}
			_, err := retry.Poll(t.Context(), newEngine(t, retry.Options{}), wait, func(ctx context.Context) (int, bool, error) {
				select {
				case <-time.After(takes):
				case <-ctx.Done():
				}
				return 0, true, ctx.Err()
			})
			equal(t, "failed", err != nil, takes == time.Hour)
			equal(t, "time", time.Since(start), want)
		})
	}
}

func TestADelayComesBeforeTheNotFoundBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wait := retry.Wait[bool]{Target: []bool{true}, Delay: time.Minute, NotFoundBudget: 10 * time.Second, Budget: time.Hour}
		_, err := retry.Poll(t.Context(), newEngine(t, retry.Options{}), wait,
			func(context.Context) (int, bool, error) { return 0, false, retry.ErrNotFound })
		equal(t, "elapsed", stopped(t, err, retry.StopBudget).Elapsed, 70*time.Second)
	})
}

func TestAnUnexpectedStatusIsTyped(t *testing.T) {
	wait := retry.Wait[int]{Pending: []int{1}, Target: []int{2}, Budget: time.Hour}
	_, err := retry.Poll(t.Context(), newEngine(t, retry.Options{}), wait, func(context.Context) (int, int, error) { return 0, 3, nil })
	if unexpected, ok := errors.AsType[*retry.UnexpectedStatusError[int]](err); !ok || unexpected.Status != 3 {
		t.Errorf("got %#v", err)
	}
}
