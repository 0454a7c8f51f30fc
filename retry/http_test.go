package retry_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/retrytest"
)

var echo = retrytest.InProcess(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { _, _ = io.Copy(w, req.Body) }))

// stream is a body that net/http cannot rewind.
type stream struct {
	io.Reader
	closed bool
}

func (s *stream) Close() error { s.closed = true; return nil }

func newRequest(ctx context.Context, t *testing.T, method string, body io.Reader) *http.Request {
	t.Helper()
	req, err := http.NewRequestWithContext(ctx, method, "http://api.test/teams", body)
	succeeds(t, err)
	return req
}

// roundTrip returns a status of 0 with an error.
func roundTrip(t *testing.T, base http.RoundTripper, req *http.Request) (status int, body string, err error) {
	t.Helper()
	e, err := retry.New(append([]retry.Rule{
		{Name: "lag", Statuses: []int{404}, Message: "no such team", Phases: retry.Create, Budget: time.Minute},
	}, retry.TransportRules()...), retry.Options{})
	succeeds(t, err)
	resp, err := e.Transport(base).RoundTrip(req)
	if err != nil {
		return 0, "", err
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	return resp.StatusCode, string(text), err
}

func TestTransportSendsAgainOnlyWhatIsSafe(t *testing.T) {
	const all, safe = "GET HEAD PUT DELETE KEYED POST PATCH", "GET HEAD PUT DELETE KEYED"
	for name, c := range map[string]struct {
		fault  retrytest.Fault
		again  string
		status int // where it is not sent again
	}{
		"throttled":  {retrytest.Throttle(0), all, 0},
		"never sent": {retrytest.Reset(), all, 0},
		"5xx":        {retrytest.Status(503), safe, 503},
		"lost reply": {retrytest.LoseReply(), safe, 0},
		"no rule":    {retrytest.Status(403), "", 403},
		"lag":        {retrytest.Reply{Status: 404, Body: "no such team"}, "PUT KEYED POST PATCH", 404},
	} {
		for method := range strings.FieldsSeq(all) {
			t.Run(name+"/"+method, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					req := newRequest(t.Context(), t, method, strings.NewReader("ops"))
					if method == "KEYED" {
						req.Method = http.MethodPost
						req.Header.Set("Idempotency-Key", "1")
					}
					faults := retrytest.New(retrytest.Rule{Fault: c.fault, Times: 2})
					status, body, _ := roundTrip(t, faults.Transport(echo), req)
					if strings.Contains(c.again, method) {
						equal(t, "status and calls", [2]int{status, faults.Calls(nil)}, [2]int{200, 3})
						equal(t, "body", body, "ops")
					} else {
						equal(t, "status and calls", [2]int{status, faults.Calls(nil)}, [2]int{c.status, 1})
					}
				})
			})
		}
	}
}

func TestTransportRewindsAStreamUpToALimit(t *testing.T) {
	for size, want := range map[int]int{1 << 20: 200, 1<<20 + 1: 429} {
		synctest.Test(t, func(t *testing.T) {
			text := strings.Repeat("x", size)
			whole := func(req *http.Request) bool { got, _ := io.ReadAll(req.Body); return string(got) == text }
			faults, body := retrytest.New(retrytest.Rule{On: whole, Fault: retrytest.Throttle(0), Times: 1}), &stream{Reader: strings.NewReader(text)}
			status, got, err := roundTrip(t, faults.Transport(echo), newRequest(t.Context(), t, http.MethodPost, body))
			succeeds(t, err)
			equal(t, "status", status, want)
			equal(t, "sent again whole", got == text, want == 200)
			equal(t, "closed", body.closed, true)
		})
	}
}

func TestTransportGivesTheLastResponseWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, text := time.Now(), "no such team"+strings.Repeat(".", 70_000)
		faults := retrytest.New(
			retrytest.Rule{Fault: retrytest.Throttle(40 * time.Second), Times: 1},
			retrytest.Rule{Fault: retrytest.Reply{Status: 404, Body: text}})
		status, body, err := roundTrip(t, faults.Transport(echo), newRequest(t.Context(), t, http.MethodPost, nil))
		succeeds(t, err)
		equal(t, "the last response", status == 404 && body == text, true)
		equal(t, "Retry-After and the budget", time.Since(start), 100*time.Second)
	})
}

func TestTransportEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		faults := retrytest.New(retrytest.Rule{Fault: retrytest.Status(503)})
		_, _, err := roundTrip(t, faults.Transport(echo), newRequest(ctx, t, http.MethodGet, nil))
		equal(t, "last status", stopped(t, err, retry.StopDeadline).Failure.Status, 503)

		body := &stream{Reader: strings.NewReader("ops")}
		_, _, err = roundTrip(t, echo, newRequest(ctx, t, http.MethodPost, body))
		equal(t, "unsent and closed", errors.Is(err, context.DeadlineExceeded) && body.closed, true)
	})
}

func TestTransportKnowsARealBrokenConnection(t *testing.T) {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1); panic(http.ErrAbortHandler) }))
	defer server.Close()
	e, err := retry.New([]retry.Rule{{
		Name: "lost", Family: retry.FamilyNetwork, Codes: []string{retry.CodeConnectionLost}, Budget: time.Hour, Pace: retry.Pace{Max: time.Millisecond},
	}}, retry.Options{MaxTries: 2})
	succeeds(t, err)
	client := &http.Client{Transport: e.Transport(server.Client().Transport)}

	_, err = client.Get(server.URL)
	stopped(t, err, retry.StopMaxTries)
	_, err = client.Post(server.URL, "", nil)
	stopped(t, err, retry.StopUnknownOutcome)
	equal(t, "calls", calls.Load(), 3)
}
