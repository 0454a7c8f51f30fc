package retry_test

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func TestDescribeNetworkErrors(t *testing.T) {
	get := func(address string) error {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, http.NoBody)
		succeeds(t, err)
		reply, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Do(request)
		if err == nil {
			_, err = io.ReadAll(reply.Body)
			succeeds(t, reply.Body.Close())
		}
		return err
	}
	plain := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/truncated" {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Content-Length", "10")
	}))
	defer plain.Close()
	secure := httptest.NewUnstartedServer(http.NotFoundHandler())
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	mute := httptest.NewUnstartedServer(http.NotFoundHandler())
	defer mute.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+mute.Listener.Addr().String(), http.NoBody)
	succeeds(t, err)
	_, handshakeErr := (&http.Transport{TLSHandshakeTimeout: time.Millisecond}).RoundTrip(request)

	for name, c := range map[string]struct {
		err     error
		code    string
		outcome retry.Outcome
	}{
		"refused":      {get(closed.URL), retry.CodeConnectionRefused, retry.NotSent},
		"hung up":      {get(plain.URL), retry.CodeConnectionLost, retry.Unknown},
		"truncated":    {get(plain.URL + "/truncated"), retry.CodeConnectionLost, retry.Unknown},
		"untrusted":    {get(secure.URL), retry.CodeUntrustedTLS, retry.NotSent},
		"not TLS":      {get(strings.Replace(plain.URL, "http", "https", 1)), retry.CodeUntrustedTLS, retry.NotSent},
		"unknown host": {&net.OpError{Op: "dial", Err: &net.DNSError{IsNotFound: true}}, retry.CodeUnknownHost, retry.NotSent},
		"dial timeout": {&net.OpError{Op: "dial", Err: context.DeadlineExceeded}, retry.CodeTimeout, retry.NotSent},
		"no handshake": {handshakeErr, retry.CodeTimeout, retry.NotSent},
		"no answer":    {&url.Error{Err: context.DeadlineExceeded}, retry.CodeTimeout, retry.Unknown},
		"anything":     {errors.New("connection reset, says the text"), "", 0},
	} {
		f := retry.Describe(c.err)
		equal(t, name+": code", f.Code, c.code)
		equal(t, name+": outcome", f.Outcome, c.outcome)
		equal(t, name+": message", f.Message, c.err.Error())
	}
}

func TestParseRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		date := func(in time.Duration) string { return time.Now().Add(in).UTC().Format(http.TimeFormat) }
		equal(t, "padded", retry.ParseRetryAfter(" 7 "), 7*time.Second)
		for value, want := range map[string]time.Duration{
			"7": 7 * time.Second, date(time.Minute): time.Minute, date(-time.Minute): 0, "": 0, "-1": 0, "soon": 0,
		} {
			equal(t, value, retry.ParseRetryAfter(value), want)
		}
	})
}

func TestADescriptionKeepsWhatItLeavesOut(t *testing.T) {
	lost := &net.OpError{Op: "read", Err: io.EOF}
	for _, own := range []retry.Failure{{}, {Service: "S", Message: "?"}, {Outcome: retry.Refused}} {
		e := newEngine(t, retry.Options{Describe: func(error) retry.Failure { return own }})
		f := e.Describe(lost)
		equal(t, "code", f.Code, retry.CodeConnectionLost)
		equal(t, "outcome", f.Outcome, retry.Unknown)
		equal(t, "service", f.Service, own.Service)
		equal(t, "message", e.Describe(errOther).Message, cmp.Or(own.Message, errOther.Error()))
	}
	equal(t, "in a Failure", retry.Describe(&retry.Failure{Service: "S", Err: lost}).Code, retry.CodeConnectionLost)
	equal(t, "with a code of its own", retry.Describe(&retry.Failure{Code: "Own", Err: lost}).Code, "Own")
}

func TestAFailuresText(t *testing.T) {
	for want, f := range map[string]retry.Failure{
		"HTTP 403 Forbidden: {}": {Status: 403, Message: "{}"},
		"HTTP 599":               {Status: 599},
		"Denied: no":             {Status: 403, Code: "Denied", Message: "no"},
		"no":                     {Message: "no"},
		"malformed request":      {Status: 400, Err: errOther},
		"call failed":            {},
	} {
		equal(t, "text", f.Error(), want)
	}
}
