package retry_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

var (
	errLag       = &retry.Failure{Code: "Lag", Message: "not visible"}
	errBusy      = &retry.Failure{Code: "Busy"}
	errStale     = &retry.Failure{Code: "Stale"}
	errDenied    = &retry.Failure{Code: "Denied"}
	errThrottled = &retry.Failure{Status: 429}
	errServer    = &retry.Failure{Status: 503}
	errRefused   = &retry.Failure{Code: retry.CodeConnectionRefused, Outcome: retry.NotSent}
	errLost      = &retry.Failure{Code: retry.CodeConnectionLost, Outcome: retry.Unknown}
	errOther     = errors.New("malformed request")
)

const (
	lagBudget  = 5 * time.Minute
	holdBudget = 10 * time.Minute
)

func testRules() []retry.Rule {
	return append([]retry.Rule{
		{Name: "denied", Codes: []string{"Denied"}, Final: true, Reason: "Not allowed.", Advice: "Ask for access."},
		{
			Name: "lag", Codes: []string{"Lag"}, Phases: retry.Create | retry.Update, Budget: lagBudget,
			Reason: "Not visible yet.", Advice: "Check the name.",
		},
		{Name: "busy", Codes: []string{"Busy"}, Budget: 2 * time.Minute},
		{Name: "stale", Codes: []string{"Stale"}, Rebuild: true, Budget: time.Minute},
		{Name: "unread", Codes: []string{"NotFound"}, AfterWrite: true, Phases: retry.Create, Budget: time.Minute},
		{Name: "pending", Hold: true, Budget: holdBudget},
	}, retry.TransportRules()...)
}

func newEngine(tb testing.TB, options retry.Options) *retry.Engine {
	tb.Helper()
	e, err := retry.New(testRules(), options)
	if err != nil {
		tb.Fatal(err)
	}
	return e
}

// service answers each try by its number, from 1, and by the time since start.
type service struct {
	start  time.Time
	answer func(try int, at time.Duration) error
	tries  []time.Duration
}

func newService(answer func(try int, at time.Duration) error) *service {
	return &service{start: time.Now(), answer: answer}
}

// script fails with each error in turn, and then succeeds.
func script(errs ...error) *service {
	return newService(func(try int, _ time.Duration) error {
		if try <= len(errs) {
			return errs[try-1]
		}
		return nil
	})
}

func failingFor(lag time.Duration, err error) *service {
	return newService(func(_ int, at time.Duration) error {
		if at < lag {
			return err
		}
		return nil
	})
}

const forever = 1000 * time.Hour

func (s *service) try(context.Context) (string, error) {
	s.tries = append(s.tries, time.Since(s.start))
	if err := s.answer(len(s.tries), time.Since(s.start)); err != nil {
		return "", err
	}
	return "made", nil
}

func (s *service) last() time.Duration { return s.tries[len(s.tries)-1] }

func stopped(tb testing.TB, err error, want retry.Stop) *retry.Error {
	tb.Helper()
	final, ok := errors.AsType[*retry.Error](err)
	if !ok {
		tb.Fatalf("got %v, want a *retry.Error", err)
	}
	if final.Stop != want {
		tb.Fatalf("stopped for %v, want %v: %v", final.Stop, want, err)
	}
	return final
}

func equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func within[T int | time.Duration](tb testing.TB, what string, got, least, most T) {
	tb.Helper()
	if got < least || got > most {
		tb.Errorf("%s: got %v, want %v to %v", what, got, least, most)
	}
}

func succeeds(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func fails(tb testing.TB, err error, saying string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), saying) {
		tb.Errorf("got error %v, want one with %q", err, saying)
	}
}
