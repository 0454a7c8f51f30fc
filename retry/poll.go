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

	// Budget bounds the wait. It may be zero only if the context has a deadline.
	Budget time.Duration

	// Pace defaults to the engine's [Options.PollPace].
	Pace Pace
}

// Poll calls look until the object has a target status. The first lookup is
// made at once, and the last when the budget ends. It returns the latest value that
// look gave, even with an error.
//
// Poll does not retry errors: send the calls that look makes through [Do].
func Poll[T any, S comparable](ctx context.Context, e *Engine, w Wait[S], look func(context.Context) (T, S, error)) (T, error) {
	var latest T
	if err := w.validate(ctx); err != nil {
		return latest, err
	}
	began, pace, subject := time.Now(), e.pollPace(w.Pace), cmp.Or(w.Subject, "the object")
	last := fmt.Errorf("the status of %s is not known", subject)
	seen, lookups, streak := began, 0, 0
	stopped := func(stop Stop, budget time.Duration) error {
		return e.advised(&Error{
			Err: last, Rule: Rule{Budget: budget}, Attempts: lookups, Elapsed: time.Since(began), Stop: stop, Subject: w.Subject,
		})
	}

	for {
		value, status, err := look(ctx)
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
		case err != nil:
			if inner := innerError(err); ctx.Err() != nil && (inner == nil || inner.Rule.Name == "") {
				return latest, stopped(stopOf(ctx), w.Budget)
			}
			return latest, err
		case len(w.Pending) == 0 || slices.Contains(w.Pending, status):
			streak, last = 0, fmt.Errorf("%s is still %v, %s", subject, status, w.wanted())
		default:
			return latest, fmt.Errorf("%s is %v, %s", subject, status, w.wanted())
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

func (w Wait[S]) validate(ctx context.Context) error {
	subject := cmp.Or(w.Subject, "a status")
	if _, bounded := ctx.Deadline(); !bounded && w.Budget <= 0 {
		return fmt.Errorf("the wait for %s has no bound: give it a budget, or its context a deadline", subject)
	}
	if err := w.Pace.validate(); err != nil {
		return fmt.Errorf("the wait for %s: %w", subject, err)
	}
	return nil
}

func (w Wait[S]) wanted() string {
	switch len(w.Target) {
	case 0:
		return "not gone"
	case 1:
		return fmt.Sprintf("not %v", w.Target[0])
	}
	return fmt.Sprintf("not one of %v", w.Target)
}
