package retrytest

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Fault is what a call meets in place of an ordinary reply: a [Reply], an
// [AWSError], or the result of a function in this package.
type Fault interface {
	strike(req *http.Request, send sender) (*http.Response, error)
}

// sender passes the call on to the backend.
type sender func() (*http.Response, error)

type faultFunc func(*http.Request, sender) (*http.Response, error)

func (f faultFunc) strike(req *http.Request, send sender) (*http.Response, error) {
	return f(req, send)
}

// Reply answers a call, which the backend never sees.
type Reply struct {
	Status int // the default is 500
	Header http.Header
	Body   string
}

func (r Reply) strike(req *http.Request, _ sender) (*http.Response, error) {
	status, header := cmp.Or(r.Status, http.StatusInternalServerError), http.Header{}
	for name, values := range r.Header {
		for _, value := range values {
			header.Add(name, value)
		}
	}
	return &http.Response{
		StatusCode: status, Status: fmt.Sprintf("%d %s", status, http.StatusText(status)),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Request: req,
		Header: header, ContentLength: int64(len(r.Body)), Body: io.NopCloser(strings.NewReader(r.Body)),
	}, nil
}

// Status answers with a status, such as 503, and its name as the body.
func Status(status int) Fault {
	return Reply{Status: status, Body: http.StatusText(status)}
}

// Throttle answers 429. Unless retryAfter is zero, it goes in a Retry-After
// header, rounded up to whole seconds.
func Throttle(retryAfter time.Duration) Fault {
	const status = http.StatusTooManyRequests
	return Reply{Status: status, Header: retryAfterHeader(retryAfter), Body: http.StatusText(status)}
}

func retryAfterHeader(pause time.Duration) http.Header {
	header := http.Header{}
	if pause > 0 {
		header.Set("Retry-After", strconv.FormatInt(int64((pause+time.Second-1)/time.Second), 10))
	}
	return header
}

// Reset breaks the connection before the call is sent, so the backend never
// sees it. A client of [Injector.Handler] has sent the call by then, and cannot
// tell this from [LoseReply].
func Reset() Fault { return broken("dial") }

// LoseReply lets the backend handle the call, and then breaks the connection.
func LoseReply() Fault { return Handled(broken("read")) }

func broken(during string) Fault {
	return faultFunc(func(*http.Request, sender) (*http.Response, error) {
		return nil, &net.OpError{Op: during, Net: "tcp", Err: syscall.ECONNRESET}
	})
}

// Handled lets the backend handle the call, drops its reply, and applies the
// fault. Handled(Status(504)) is a gateway that gave up on a call that worked.
func Handled(fault Fault) Fault {
	return faultFunc(func(req *http.Request, send sender) (*http.Response, error) {
		resp, body, err := whole(send)
		if err != nil {
			return nil, err
		}
		return fault.strike(req, func() (*http.Response, error) {
			resp.Body = io.NopCloser(bytes.NewReader(body))
			return resp, nil
		})
	})
}

// Truncate lets the backend handle the call, and breaks the connection halfway
// through the body of its reply. A reply with no body is lost instead.
func Truncate() Fault {
	return faultFunc(func(req *http.Request, send sender) (*http.Response, error) {
		resp, body, err := whole(send)
		if err != nil {
			return nil, err
		}
		if len(body) == 0 {
			return broken("read").strike(req, nil)
		}
		resp.ContentLength = int64(len(body))
		resp.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body[:len(body)/2]), cutOff{}))
		return resp, nil
	})
}

type cutOff struct{}

func (cutOff) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

// Hang gives no answer until the client gives up. The backend never sees the call.
func Hang() Fault {
	return faultFunc(func(req *http.Request, _ sender) (*http.Response, error) {
		<-req.Context().Done()
		return nil, req.Context().Err()
	})
}

// whole sends the call, and reads and closes the reply's body.
func whole(send sender) (*http.Response, []byte, error) {
	resp, err := send()
	if err != nil {
		return nil, nil, err
	}
	defer func(body io.Closer) { _ = body.Close() }(resp.Body)
	body, err := io.ReadAll(resp.Body)
	return resp, body, err
}
