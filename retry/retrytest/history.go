package retrytest

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
)

// The most that a history keeps in full.
const (
	maxRecentCalls = 1000
	maxRecentBytes = 1 << 20
)

// history is the calls that an injector has seen: the latest without their
// credentials, and only a count of the others.
type history struct {
	recent []*call
	bytes  int // in their bodies
	older  map[outline]int
}

// outline is as much of a call as [Route] and [AWS] need.
type outline struct{ method, host, path, action, target, protocol string }

var credential = regexp.MustCompile(`(?i)auth|token|secret|password|signature|credential|cookie|session|(api|access|private)[-_]?key|^(key|sig)$`)

func (h *history) add(c *call) {
	head := c.head.Clone(context.Background())
	query := head.URL.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool { return credential.MatchString(name) })
	maps.DeleteFunc(head.Header, func(name string, _ []string) bool { return credential.MatchString(name) })
	head.URL.User, head.URL.RawQuery = nil, query.Encode()

	// A new request, since a clone also holds on to GetBody, forms and a redirect's response.
	kept := &http.Request{Method: head.Method, URL: head.URL, Host: head.Host, Header: head.Header, ContentLength: head.ContentLength}
	h.recent, h.bytes = append(h.recent, &call{head: kept, body: c.body}), h.bytes+len(c.body)

	for len(h.recent) > maxRecentCalls || h.bytes > maxRecentBytes {
		if h.older == nil {
			h.older = map[outline]int{}
		}
		h.older[outlineOf(h.recent[0].request())]++
		h.bytes -= len(h.recent[0].body)
		h.recent = slices.Delete(h.recent, 0, 1)
	}
}

func (h *history) clone() history {
	return history{recent: slices.Clone(h.recent), bytes: h.bytes, older: maps.Clone(h.older)}
}

func (h *history) count(match Matcher) (n int) {
	for _, c := range h.recent {
		if c.is(match) {
			n++
		}
	}
	for o, times := range h.older {
		if match == nil || match(o.request()) {
			n += times
		}
	}
	return n
}

func outlineOf(req *http.Request) outline {
	return outline{
		method: req.Method, host: cmp.Or(req.Host, req.URL.Host), path: req.URL.EscapedPath(),
		action: queryAction(req), target: req.Header.Get("X-Amz-Target"), protocol: req.Header.Get("Smithy-Protocol"),
	}
}

func (o outline) request() *http.Request {
	path, _ := url.PathUnescape(o.path) // EscapedPath made it
	return &http.Request{
		Method: o.method, Host: o.host, Body: forgotten{},
		URL:    &url.URL{Host: o.host, Path: path, RawPath: o.path, RawQuery: url.Values{"Action": {o.action}}.Encode()},
		Header: http.Header{"X-Amz-Target": {o.target}, "Smithy-Protocol": {o.protocol}},
	}
}

// forgotten is a body that is no longer kept. An empty one would give a wrong count in silence.
type forgotten struct{}

func (forgotten) Read([]byte) (int, error) {
	panic("retrytest: Calls no longer has this call's body: it keeps the latest 1,000 calls, up to 1 MB. Call Clear between steps")
}

func (forgotten) Close() error { return nil }
