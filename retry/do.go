package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// Effect says what sending a call twice would do.
type Effect uint8

// The effects of a call.
const (
	Write      Effect = iota // might act twice, so it is not sent again after an unknown outcome
	Idempotent               // changes something, but only once however often it is sent
	ReadOnly                 // changes nothing
)

// Call says what is known about a call before it is made. Every field is optional.
type Call struct {
	// Service and Operation stand in for those that a failure does not name.
	Service   string
	Operation string

	Effect Effect

	// Verbatim says that every try sends the very same request, as in middleware.
	Verbatim bool

	// Phase applies if the context has none from [Begin].
	Phase Phase

	// Subject names what the call depends on, such as a certificate. Scope sets
	// apart places that learn of it at different times, such as regions. Calls
	// share probes when their rule, service, scope and subject are the same.
	// Throttled calls share by operation instead of by subject.
	Subject string
	Scope   string

	// Evidence tells "not yet" from "never". A step without any uses, after a
	// refusal, that of a call in its operation whose Subject the refusal names.
	// From its second try on, it also uses that of the calls inside it.
	Evidence Evidence

	// Budget and MaxTries, if set, end this call's tries sooner than its rules
	// would. Budget counts from the first failure, and MaxTries counts every try.
	Budget   time.Duration
	MaxTries int

	// Since, if set, is when budgets start instead of at their first match. Set
	// it when a try does its own waiting, out of this package's sight. The budget
	// for a transport fault always starts at its first match.
	Since time.Time

	// Grace lets a try in flight go on for so long after the context ends, so that
	// the result of a create is not lost. Pauses still end at once. Set it only on
	// a try that is a single request.
	Grace time.Duration
}

var errNoEngine = errors.New("the retry engine is nil: make one with retry.New before the first call")

func (c *Call) check(e *Engine) error {
	switch {
	case e == nil:
		return errNoEngine
	case c.Budget < 0 || c.MaxTries < 0:
		return fmt.Errorf("a call's Budget (%s) and MaxTries (%d) cannot be negative", c.Budget, c.MaxTries)
	}
	return nil
}

// Do calls try until it succeeds or waiting cannot help. A first failure that
// no rule matches and that had no effect is returned as it is; any other ends
// in an [*Error]. The value is that of the last try, even with an error.
//
// A call that succeeds first time allocates nothing, unless it has Evidence or
// Grace.
func Do[T any](ctx context.Context, e *Engine, call Call, try func(context.Context) (T, error)) (T, error) {
	return run(ctx, e, call, try, nil)
}

// DoOrRecover is [Do] for a call that is not safe to repeat blindly, such as a
// create with no idempotency token.
//
// After an unknown outcome it calls find, which reports whether the call took
// effect after all, and with what result. The call is sent again only if it did
// not. As a new object can be slow to show, find is also asked after each later
// failure, and once more if the context ends in a search or a pause. It must
// recognise the call's own object and never somebody else's. It runs in the
// phase [Read], and has 10 s to finish if the context has ended. If it fails,
// the call is not sent again.
func DoOrRecover[T any](ctx context.Context, e *Engine, call Call,
	try func(context.Context) (T, error), find func(context.Context) (result T, found bool, err error),
) (T, error) {
	return run(ctx, e, call, try, find)
}

const recoveryGrace = 10 * time.Second

func run[T any](ctx context.Context, e *Engine, call Call,
	try func(context.Context) (T, error), find func(context.Context) (T, bool, error),
) (result T, err error) {
	if err := call.check(e); err != nil {
		return result, err
	}
	l := loop{ctx: ctx, engine: e, call: call, op: operationOf(ctx), recoverable: find != nil, began: time.Now()}
	defer l.release()

	l.holdFirstTry()
	for l.stop == 0 {
		l.tryBegan = time.Now()
		if result, err = attempt(l.ctx, call.Grace, try); err == nil {
			l.succeeded()
			return result, nil
		}
		l.failed(err)

		live := ctx.Err() == nil
		if own, found, err := search(&l, find); found {
			return own, err
		}
		l.stop = l.wait()
		if interrupted := live && ctx.Err() != nil; interrupted && l.stop != 0 {
			// No try follows, and the search above did not know that it was the last.
			if own, found, err := search(&l, find); found {
				return own, err
			}
		}
	}
	return result, l.finish()
}

func attempt[T any](ctx context.Context, grace time.Duration, try func(context.Context) (T, error)) (T, error) {
	if grace <= 0 {
		return try(ctx)
	}
	ctx, done := outlive(ctx, grace)
	defer done()
	return try(ctx)
}

// search looks for the result of a try whose outcome is unknown, if there was
// one. The loop stops if it cannot tell.
func search[T any](l *loop, find func(context.Context) (T, bool, error)) (own T, found bool, err error) {
	if !l.unsure || find == nil {
		return own, false, nil
	}
	ctx, done := outlive(Begin(l.ctx, Read), recoveryGrace)
	defer done()
	if own, found, err = find(ctx); found {
		l.succeeded()
	} else if l.findErr = err; err != nil {
		l.stop = cmp.Or(l.stop, StopUnknownOutcome)
	}
	return own, found, err
}

// outlive returns a context that ends grace after ctx does, or when done is called.
func outlive(ctx context.Context, grace time.Duration) (_ context.Context, done func()) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		sleep(longer, time.Now().Add(grace))
		cancel()
	})
	return longer, func() {
		stop()
		cancel()
	}
}

// sleep reports whether it got to until before ctx ended.
func sleep(ctx context.Context, until time.Time) bool {
	timer := time.NewTimer(time.Until(until))
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
