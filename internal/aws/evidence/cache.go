package evidence

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/aws/smithy-go"
)

const (
	// lookupTimeout keeps a slow source from holding up the call that it is meant to help.
	lookupTimeout = 5 * time.Second

	// After a failed lookup, the next is put off: at first so briefly that a verdict
	// still comes in time, and then twice as long each time.
	shortestRest    = 400 * time.Millisecond
	longestRest     = 30 * time.Second
	restAfterDenial = 5 * time.Minute

	// longestGap is the most time between two lookups that found nothing for them to
	// count as one absence. In a longer gap the certificate may have been made.
	longestGap = 15 * time.Second
)

// lookup is what the source said of a certificate. The zero value knows nothing.
type lookup struct {
	began, ended time.Time
	certificate  certificate
	missingSince time.Time // when the present run of lookups that found nothing began
	deniedAction string    // what the caller would need to be allowed
}

func (s lookup) missing() bool { return !s.missingSince.IsZero() }

// age counts from the end of the lookup, so that a slow one serves all who waited for it.
func (s lookup) age() time.Duration { return time.Since(s.ended) }

// cache remembers the latest lookup of each certificate.
type cache struct {
	mu      sync.Mutex
	entries map[reference]*entry
}

type entry struct {
	turn      chan struct{} // held while reading or fetching, so that callers share one lookup
	latest    lookup
	rest      time.Duration // after the last lookup, if it failed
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

// get returns the latest lookup if it serves, and a new one otherwise. If
// none can be had, a recent one stands in, so that one throttled lookup does not
// release a held call.
func (c *cache) get(ctx context.Context, ref reference,
	fetch func(context.Context, reference) (certificate, error), serves func(lookup) bool,
) lookup {
	e := c.entry(ref)
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return lookup{}
	}

	if !serves(e.latest) && !time.Now().Before(e.restUntil) {
		e.refresh(ctx, ref, fetch)
	}
	if e.latest.age() > freshInOrder {
		return lookup{deniedAction: e.latest.deniedAction}
	}
	return e.latest
}

func (e *entry) refresh(ctx context.Context, ref reference, fetch func(context.Context, reference) (certificate, error)) {
	limited, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	began := time.Now()
	found, err := fetch(limited, ref)
	ended := time.Now()
	switch {
	case err == nil:
		e.latest, e.rest = lookup{began: began, ended: ended, certificate: found}, 0
	case errors.Is(err, errMissing):
		since := e.latest.missingSince
		if !e.latest.missing() || began.Sub(e.latest.ended) > longestGap {
			since = began
		}
		e.latest, e.rest = lookup{began: began, ended: ended, missingSince: since}, 0
	case ctx.Err() != nil: // this caller's trouble only
	case denied(err):
		e.latest, e.restUntil = lookup{deniedAction: ref.permissions()}, ended.Add(restAfterDenial)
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
