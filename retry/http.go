package retry

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

const (
	maxBufferedRequest = 1 << 20
	maxErrorMessage    = 64 << 10
)

// Transport returns a transport that sends each request through the engine and
// on to base, or to [http.DefaultTransport] if that is nil. It suits a client
// whose calls you cannot wrap.
//
// Rules see a response of 400 or above as a [Failure] with the host as its
// service, the method as its operation, the first 64 kB of the body as its
// message, and its Retry-After. When the tries end, the caller gets the last
// response as it came. It gets an error if there is none, or the context ended.
//
// After a 5xx reply or a lost connection, only GET, HEAD, OPTIONS, TRACE, PUT,
// DELETE and requests with an Idempotency-Key header are sent again. A body of
// over 1 MB is sent only once, unless the request has GetBody.
//
// [http.Client.Timeout] covers all the tries of a request. Bound a single try
// in base, as with [http.Transport.ResponseHeaderTimeout].
func (e *Engine) Transport(base http.RoundTripper) http.RoundTripper {
	if base == nil {
		base = http.DefaultTransport
	}
	return &roundTripper{engine: e, base: base}
}

type roundTripper struct {
	engine *Engine
	base   http.RoundTripper
}

func (t *roundTripper) RoundTrip(req *http.Request) (*http.Response, error) {
	call := callFor(req)
	unsent, getBody, err := rewindable(req)
	if err != nil {
		return nil, err
	}
	if unsent != nil && unsent != http.NoBody && getBody == nil {
		call.MaxTries = 1
	}

	var resp *http.Response
	_, err = Do(req.Context(), t.engine, call, func(ctx context.Context) (_ struct{}, err error) {
		next := req.Clone(ctx)
		if next.Body, unsent = unsent, nil; next.Body == nil && getBody != nil {
			if next.Body, err = getBody(); err != nil {
				return struct{}{}, Permanent(fmt.Errorf("rewinding the request's body: %w", err))
			}
		}
		discard(resp)
		if resp, err = t.base.RoundTrip(next); err != nil { //nolint:bodyclose // it is discarded or returned
			resp = nil
		}
		return struct{}{}, failureOf(resp, err)
	})
	if unsent != nil {
		_ = unsent.Close() // a transport must close the body, even if it sends nothing
	}
	if resp == nil || err != nil && req.Context().Err() != nil {
		discard(resp)
		return nil, withoutFailure(err)
	}
	return resp, nil
}

func callFor(req *http.Request) Call {
	// The path is left out, because it can hold a secret and operations are logged.
	call := Call{Service: req.URL.Host, Operation: cmp.Or(req.Method, http.MethodGet), Phase: Create | Update, Verbatim: true}
	switch call.Operation {
	case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace:
		call.Effect, call.Phase = ReadOnly, Read
	case http.MethodDelete:
		call.Effect, call.Phase = Idempotent, Delete
	case http.MethodPut:
		call.Effect = Idempotent
	default:
		if req.Header.Get("Idempotency-Key") != "" || req.Header.Get("X-Idempotency-Key") != "" {
			call.Effect = Idempotent
		}
	}
	return call
}

// rewindable returns a request's body for the first try and, if it can be had
// again, a function that gives it for the later ones.
func rewindable(req *http.Request) (first io.ReadCloser, again func() (io.ReadCloser, error), err error) {
	if req.Body == nil || req.Body == http.NoBody || req.GetBody != nil {
		return req.Body, req.GetBody, nil
	}
	head, whole, err := peek(req.Body, maxBufferedRequest+1)
	switch {
	case err != nil:
		_ = whole.Close() // the read error is the one to report
		return nil, nil, fmt.Errorf("reading the request's body: %w", err)
	case len(head) > maxBufferedRequest:
		return whole, nil, nil
	}
	return whole, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(head)), nil }, nil
}

// peek reads the head of a body, and returns a body that still gives all of it.
func peek(body io.ReadCloser, limit int64) (head []byte, whole io.ReadCloser, err error) {
	head, err = io.ReadAll(io.LimitReader(body, limit))
	rest := io.Reader(body)
	if err != nil {
		rest = failingReader{err}
	}
	return head, struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(head), rest), body}, err
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }

// failureOf describes a round trip, or returns nil if it succeeded.
func failureOf(resp *http.Response, err error) error {
	if err != nil {
		if innerError(err) != nil {
			return err
		}
		// Describe knows a broken connection in the form that http.Client gives it.
		f := Describe(&url.Error{Err: err})
		f.Message, f.Err = err.Error(), err
		return &f
	}
	if resp.StatusCode < http.StatusBadRequest {
		return nil
	}
	var message []byte
	if resp.Body != nil {
		message, resp.Body, _ = peek(resp.Body, maxErrorMessage) // the status stands, and the body's reader gets the error
	}
	return &Failure{
		Status: resp.StatusCode, Message: string(message), RequestID: resp.Header.Get("X-Request-Id"),
		RetryAfter: ParseRetryAfter(resp.Header.Get("Retry-After")),
	}
}

// withoutFailure gives back an error that was not retried as base returned it.
func withoutFailure(err error) error {
	if f, ok := errors.AsType[*Failure](err); ok && f.Err != nil && innerError(err) == nil {
		return f.Err
	}
	return err
}

func discard(resp *http.Response) {
	if resp != nil && resp.Body != nil {
		_ = resp.Body.Close() // nothing more is wanted from it
	}
}
