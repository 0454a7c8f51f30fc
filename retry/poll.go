package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// ErrNotFound tells [Poll] that the object does not exist. Return it from the
// function, wrapped or not.
var ErrNotFound = errors.New("not found")

// Wait says what [Poll] is waiting for. S is the type of the object's status.
type Wait[S comparable] struct {
	// Subject names the object in errors, as in "distribution E2QWRUHEXAMPLE".
	Subject string

	// Target lists the statuses that end the wait. If it is empty, the wait is
	// for the object to be gone.
	Target []S

	// Pending lists the statuses to wait through. Any other is an error. If it
	// is empty, every status is waited through.
	Pending []S

	// Confirmations is how many lookups in a row must find the target, for a
	// service whose replicas disagree. The default is 1.
	Confirmations int

	// NotFoundBudget is how long the object may stay missing, as it can just after
	// it was created. By default [ErrNotFound] ends the wait at once.
	NotFoundBudget time.Duration

	// Budget bounds the wait, and ends the context of a lookup that outlasts it.
	// A lookup always gets a tenth of the budget, between 1 s and 10 s, so that
	// the last one can finish. Budget may be zero only if the context has a deadline.
	Budget time.Duration

	// Delay is a pause before the first lookup. It counts towards Budget.
	Delay time.Duration

	// Pace defaults to the engine's [Options.PollPace].
	Pace Pace
}

// UnexpectedStatusError is what [Poll] returns for a status that is neither
// pending nor a target.
type UnexpectedStatusError[S comparable] struct {
	Subject string
	Status  S
	Target  []S
}

// Error names the object, its status and the target.
func (e *UnexpectedStatusError[S]) Error() string {
	return fmt.Sprintf("%s is %v, %s", cmp.Or(e.Subject, "the object"), e.Status, wanted(e.Target))
}

// Poll calls look until the object has a target status. The first lookup is
// made after [Wait.Delay], and the last when the budget ends. It returns the
// latest value that look gave, even with an error.
//
// Poll does not retry errors: send the calls that look makes through [Do].
func Poll[T any, S comparable](ctx context.Context, e *Engine, w Wait[S], look func(context.Context) (T, S, error)) (T, error) {
	var latest T
	if e == nil {
		return latest, errNoEngine
	}
	if err := w.validate(ctx); err != nil {
		return latest, err
	}
	began, pace, subject := time.Now(), e.pollPace(w.Pace), cmp.Or(w.Subject, "the object")
	last := fmt.Errorf("the status of %s is not known", subject)
	lookups, streak := 0, 0
	stopped := func(stop Stop, budget time.Duration) *Error {
		return e.advised(&Error{
			Err: last, Rule: Rule{Budget: budget}, Attempts: lookups, Elapsed: time.Since(began), Stop: stop, Subject: w.Subject,
		})
	}
	if w.Budget > 0 {
		w.Delay = min(w.Delay, w.Budget)
	}
	if w.Delay > 0 && !sleep(ctx, began.Add(w.Delay)) {
		return latest, stopped(stopOf(ctx), w.Budget)
	}

	for seen := time.Now(); ; {
		bounded, done := w.bound(ctx, began)
		value, status, err := look(bounded)
		overran := err != nil && bounded.Err() != nil && ctx.Err() == nil
		done()
		now, missing := time.Now(), errors.Is(err, ErrNotFound) && !isPermanent(err)
		lookups++
		if err == nil {
			latest, seen = value, now
		}
		switch {
		case missing && len(w.Target) == 0, err == nil && slices.Contains(w.Target, status):
			if streak++; streak >= w.Confirmations {
				return latest, nil
			}
			last = fmt.Errorf("%s was as wanted in only %d of %d lookups in a row", subject, streak, w.Confirmations)
		case missing && w.NotFoundBudget > 0:
			if streak, last = 0, fmt.Errorf("%s: %w", subject, err); now.Sub(seen) >= w.NotFoundBudget {
				return latest, stopped(StopBudget, w.NotFoundBudget)
			}
		case overran && !missing && !isPermanent(err):
			last = unfinished(last, err)
			final, inner := stopped(StopBudget, w.Budget), innerError(err)
			if inner != nil {
				final.Failure, final.MayHaveSucceeded = inner.Failure, inner.MayHaveSucceeded
			}
			return latest, final
		case err != nil:
			if inner := innerError(err); ctx.Err() != nil && (inner == nil || inner.Rule.Name == "") {
				return latest, stopped(stopOf(ctx), w.Budget)
			}
			return latest, err
		case len(w.Pending) == 0 || slices.Contains(w.Pending, status):
			streak, last = 0, fmt.Errorf("%s is still %v, %s", subject, status, wanted(w.Target))
		default:
			return latest, &UnexpectedStatusError[S]{Subject: w.Subject, Status: status, Target: w.Target}
		}

		next := now.Add(pace.pause(now.Sub(began), e.jitter))
		if missing && len(w.Target) > 0 {
			next = earlier(next, seen.Add(w.NotFoundBudget))
		}
		if w.Budget > 0 {
			if now.Sub(began) >= w.Budget {
				return latest, stopped(StopBudget, w.Budget)
			}
			next = earlier(next, began.Add(w.Budget))
		}
		if observe := observerOf(ctx); observe != nil {
			observe(Event{Kind: EventPolling, Subject: w.Subject, Cause: last.Error(), Attempts: lookups, Elapsed: now.Sub(began)})
		}
		if !sleep(ctx, next) {
			return latest, stopped(stopOf(ctx), w.Budget)
		}
	}
}

// bound returns the context for one lookup of a wait.
func (w Wait[S]) bound(ctx context.Context, began time.Time) (context.Context, context.CancelFunc) {
	if w.Budget <= 0 {
		return ctx, func() {}
	}
	least := min(max(w.Budget/10, time.Second), 10*time.Second)
	return context.WithDeadline(ctx, later(began.Add(w.Budget), time.Now().Add(least)))
}

// unfinished returns the error to report for a lookup that the budget cut short:
// the service's own if there is one, or else what was known before.
func unfinished(before, err error) error {
	if inner := innerError(err); inner != nil {
		err = inner.Err // its own text would blame the operation's timeout
	}
	if !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	// Not wrapped: an earlier ErrNotFound is no answer to this lookup.
	return errors.New(before.Error() + ", and the last lookup did not finish")
}

func (w Wait[S]) validate(ctx context.Context) error {
	subject := cmp.Or(w.Subject, "a status")
	if _, bounded := ctx.Deadline(); !bounded && w.Budget <= 0 {
		return fmt.Errorf("the wait for %s has no bound: give it a budget, or its context a deadline", subject)
	}
	if w.Delay < 0 {
		return fmt.Errorf("the wait for %s has a negative delay", subject)
	}
	if err := w.Pace.validate(); err != nil {
		return fmt.Errorf("the wait for %s: %w", subject, err)
	}
	return nil
}

func wanted[S any](target []S) string {
	switch len(target) {
	case 0:
		return "not gone"
	case 1:
		return fmt.Sprintf("not %v", target[0])
	}
	return fmt.Sprintf("not one of %v", target)
}
