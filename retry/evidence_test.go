package retry_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

var (
	notYet = retry.Finding{Verdict: retry.NotYet, Rule: "pending", Cause: "Pending.", Advice: "Validate it."}
	never  = retry.Finding{Verdict: retry.Never, Cause: "Revoked.", Subject: "certificate"}
)

// finds gives one finding until a time, and another from then on.
func finds(first retry.Finding, until time.Duration, then retry.Finding) retry.Call {
	start := time.Now()
	return retry.Call{Evidence: func(context.Context, retry.Question) retry.Finding {
		if time.Since(start) < until {
			return first
		}
		return then
	}}
}

func TestEvidenceHoldsACallUntilItCanSucceed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := failingFor(7*time.Minute, errLag)
		_, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), finds(notYet, 7*time.Minute, retry.Finding{}), s.try)
		succeeds(t, err)
		equal(t, "tries", len(s.tries), 1)
	})
}

func TestAHeldCallIsSentOnceWhenTheBudgetEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := failingFor(forever, errLag)
		_, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), finds(notYet, forever, notYet), s.try)
		final := stopped(t, err, retry.StopBudget)
		equal(t, "tries", len(s.tries), 1)
		equal(t, "elapsed", final.Elapsed, holdBudget)
		equal(t, "rule, summary and advice", [3]string{final.Rule.Name, final.Summary(), final.Advice}, [3]string{"pending", "Pending.", "Validate it."})
		equal[error](t, "last error", final.Err, errLag)
	})
}

func TestEvidenceCanHoldAfterARefusal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := failingFor(forever, errLag)
		_, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), finds(retry.Finding{}, time.Second, notYet), s.try)
		stopped(t, err, retry.StopBudget)
		equal(t, "tries", len(s.tries), 3)
		equal(t, "hold", s.last()-s.tries[1], holdBudget)
	})
}

func TestAnInterruptedHoldSaysWhatItWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err := retry.Do(ctx, newEngine(t, retry.Options{}), finds(notYet, forever, notYet), script().try)
		final := stopped(t, err, retry.StopDeadline)
		equal(t, "attempts", final.Attempts, 0)
		equal(t, "cause", final.Cause, "Pending.")
	})
}

func TestAHoldNeedsItsRule(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, unknown := script(), retry.Finding{Verdict: retry.NotYet, Rule: "switched-off"}
		_, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), finds(unknown, forever, unknown), s.try)
		succeeds(t, err)
		equal(t, "sent at", s.last(), 0)
	})
}

func TestNeverEndsAWaitOnlyAfterARefusal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, call := newEngine(t, retry.Options{}), finds(never, forever, never)
		_, err := retry.Do(t.Context(), e, call, script(errThrottled).try)
		succeeds(t, err)

		_, err = retry.Do(t.Context(), e, call, script(errLag).try)
		final := stopped(t, err, retry.StopEvidence)
		equal(t, "cause and subject", final.Summary()+final.Subject, "Revoked.certificate")
	})
}

func TestEvidenceIsRecheckedBetweenSlowTries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, err := retry.New([]retry.Rule{{Name: "lag", Codes: []string{"Lag"}, Budget: time.Hour, Pace: retry.Pace{Min: time.Minute}}}, retry.Options{})
		succeeds(t, err)
		_, err = retry.Do(t.Context(), e, finds(retry.Finding{Recheck: 3 * time.Second}, 20*time.Second, never), script(errLag).try)
		final := stopped(t, err, retry.StopEvidence)
		equal(t, "attempts", final.Attempts, 1)
		equal(t, "elapsed", final.Elapsed, 21*time.Second)
	})
}

func TestAStepUsesTheEvidenceOfItsCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(t, retry.Options{})
		_, err := retry.Do(retry.Begin(t.Context(), retry.Update), e, retry.Call{}, func(ctx context.Context) (string, error) {
			_, err := retry.Do(ctx, e, finds(never, forever, never), script().try)
			succeeds(t, err)
			return "", errLag // reported later, as in an event
		})
		stopped(t, err, retry.StopEvidence)
	})
}

func TestARecheckCanHoldACall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := failingFor(forever, errLag)
		call := finds(retry.Finding{Recheck: time.Second}, time.Second, notYet)
		_, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), call, s.try)
		stopped(t, err, retry.StopBudget)
		equal(t, "tries", len(s.tries), 2)
	})
}

func TestEvidenceEndsAWaitThroughThrottlingThatFollowsARefusal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newService(func(try int, _ time.Duration) error {
			if try == 1 {
				return errLag
			}
			return errThrottled
		})
		call := finds(retry.Finding{Recheck: 3 * time.Second}, 20*time.Second, never)
		_, err := retry.Do(t.Context(), newEngine(t, retry.Options{}), call, s.try)
		within(t, "elapsed", stopped(t, err, retry.StopEvidence).Elapsed, 20*time.Second, 23*time.Second)
	})
}

func TestEvidenceIsLentOnlyToAFailureOverItsSubject(t *testing.T) {
	for name, c := range map[string]struct {
		call    retry.Call
		message string
		lent    bool
	}{
		"unrelated":         {retry.Call{}, "role not visible", false},
		"another subject":   {retry.Call{Subject: "role"}, "", false},
		"a longer name":     {retry.Call{}, "cert/10 and my-cert/1 not found", false},
		"a single request":  {retry.Call{Verbatim: true}, "cert/1 not found", false},
		"named by the text": {retry.Call{}, "no 'cert/1'.", true},
		"at its very end":   {retry.Call{}, "not found: cert/2.", true},
		"named by the call": {retry.Call{Subject: "cert/2"}, "", true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				e, ctx, lender := newEngine(t, retry.Options{}), retry.Begin(t.Context(), retry.Create), finds(never, forever, never)
				lender.Subject = "cert/1, cert/2"
				_, err := retry.Do(ctx, e, lender, script().try)
				succeeds(t, err)
				_, err = retry.Do(ctx, e, c.call, failingFor(time.Minute, &retry.Failure{Code: "Lag", Message: c.message}).try)
				if c.lent {
					equal(t, "attempts", stopped(t, err, retry.StopEvidence).Attempts, 1)
				} else {
					succeeds(t, err)
				}
			})
		})
	}
}

func TestEvidenceDoesNotReachACallBesideIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, ctx := newEngine(t, retry.Options{}), retry.Begin(t.Context(), retry.Create)
		for _, at := range []time.Duration{time.Second, 15 * time.Second} { // in its first try, and in its second
			time.AfterFunc(at, func() { _, _ = retry.Do(ctx, e, finds(never, forever, never), script().try) })
		}
		_, err := retry.Do(ctx, e, retry.Call{}, slowly(slow{10 * time.Second, errLag}, slow{10 * time.Second, errLag}, slow{}).try)
		succeeds(t, err)
	})
}
