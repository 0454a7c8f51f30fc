package evidence

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/aws/smithy-go"
)

const (
	// lookTimeout keeps a slow source from holding up the call that it is meant to help.
	lookTimeout = 5 * time.Second

	// After a failed look, the next is put off: at first so briefly that a verdict
	// still comes in time, and then twice as long each time.
	shortestRest    = 400 * time.Millisecond
	longestRest     = 30 * time.Second
	restAfterDenial = 5 * time.Minute

	// longestGap is the most time between two looks that found nothing for them to
	// count as one absence. In a longer gap the certificate may have been made.
	longestGap = 15 * time.Second
)

// sighting is the result of a look. The zero value knows nothing.
type sighting struct {
	began, ended time.Time
	certificate  certificate
	missingSince time.Time // when the present run of looks that found nothing began
	deniedAction string    // what the caller would need to be allowed
}

func (s sighting) missing() bool { return !s.missingSince.IsZero() }

// age counts from the end of the look, so that a slow one serves all who waited for it.
func (s sighting) age() time.Duration { return time.Since(s.ended) }

// cache remembers the latest look at each certificate.
type cache struct {
	mu      sync.Mutex
	entries map[reference]*entry
}

type entry struct {
	turn      chan struct{} // held while reading or looking, so that callers share one look
	latest    sighting
	rest      time.Duration // after the last look, if it failed
	restUntil time.Time
}

func (c *cache) entry(ref reference) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[ref] == nil {
		if c.entries == nil {
			c.entries = map[reference]*entry{}
		}
		c.entries[ref] = &entry{turn: make(chan struct{}, 1)}
	}
	return c.entries[ref]
}

// look returns the latest sighting if it serves, and a new one otherwise. If
// none can be had, a recent one stands in, so that one throttled look does not
// release a held call.
func (c *cache) look(ctx context.Context, ref reference,
	fetch func(context.Context, reference) (certificate, error), serves func(sighting) bool,
) sighting {
	e := c.entry(ref)
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return sighting{}
	}

	if !serves(e.latest) && !time.Now().Before(e.restUntil) {
		e.refresh(ctx, ref, fetch)
	}
	if e.latest.age() > freshInOrder {
		return sighting{deniedAction: e.latest.deniedAction}
	}
	return e.latest
}

func (e *entry) refresh(ctx context.Context, ref reference, fetch func(context.Context, reference) (certificate, error)) {
	limited, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	began := time.Now()
	found, err := fetch(limited, ref)
	ended := time.Now()
	switch {
	case err == nil:
		e.latest, e.rest = sighting{began: began, ended: ended, certificate: found}, 0
	case errors.Is(err, errMissing):
		since := e.latest.missingSince
		if !e.latest.missing() || began.Sub(e.latest.ended) > longestGap {
			since = began
		}
		e.latest, e.rest = sighting{began: began, ended: ended, missingSince: since}, 0
	case ctx.Err() != nil: // this caller's trouble only
	case denied(err):
		e.latest, e.restUntil = sighting{deniedAction: ref.permissions()}, ended.Add(restAfterDenial)
	default:
		// A source that is slow to fail gets at most half of the waiting calls' time.
		e.rest = min(max(2*e.rest, shortestRest, ended.Sub(began)), longestRest)
		e.restUntil = ended.Add(e.rest)
	}
}

func denied(err error) bool {
	api, ok := errors.AsType[smithy.APIError](err)
	return ok && (api.ErrorCode() == "AccessDenied" || api.ErrorCode() == "AccessDeniedException")
}
