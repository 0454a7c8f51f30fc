package simulator

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"syscall"
	"testing/iotest"
	"time"
)

// ServeHTTP answers one AWS call.
func (s *Simulator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	rep, err := s.serve(r)
	if err != nil || rep.delivery == dropped {
		panic(http.ErrAbortHandler)
	}
	if rep.delivery == reset {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			if tcp, ok := conn.(*net.TCPConn); ok {
				_ = tcp.SetLinger(0) // at worst the client sees a close in place of a reset
			}
			_ = conn.Close()
		}
		panic(http.ErrAbortHandler)
	}
	for name, values := range rep.header {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(rep.body)))
	w.WriteHeader(rep.status)
	if rep.delivery == truncated {
		// The server closes a connection whose reply is shorter than it declared.
		rep.body = rep.body[:len(rep.body)/2]
	}
	_, _ = w.Write(rep.body) // fails only if the client has gone
}

// RoundTrip answers one AWS call in process, whatever its host. Network faults
// come back as the errors that a socket would give.
func (s *Simulator) RoundTrip(r *http.Request) (*http.Response, error) {
	rep, err := s.serve(r)
	if err != nil {
		return nil, err
	}
	var body io.Reader = bytes.NewReader(rep.body)
	switch rep.delivery {
	case reset:
		return nil, &net.OpError{Op: "read", Net: "tcp", Err: os.NewSyscallError("read", syscall.ECONNRESET)}
	case dropped:
		return nil, io.EOF
	case truncated:
		body = io.MultiReader(io.LimitReader(body, int64(len(rep.body)/2)), iotest.ErrReader(io.ErrUnexpectedEOF))
	}
	return &http.Response{
		Status: fmt.Sprintf("%d %s", rep.status, http.StatusText(rep.status)), StatusCode: rep.status,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: rep.header, Body: io.NopCloser(body), ContentLength: int64(len(rep.body)), Request: r,
	}, nil
}

// serve returns an error if the client gave up or the simulator was closed.
func (s *Simulator) serve(r *http.Request) (reply, error) {
	var body []byte
	if r.Body != nil {
		var err error
		body, err = io.ReadAll(r.Body)
		if err = errors.Join(err, r.Body.Close()); err != nil {
			return reply{}, err
		}
	}
	if err := s.travel(r.Context()); err != nil {
		return reply{}, err
	}
	req := parseRequest(r, body)
	input, _ := req.input() // execute reports the error
	call := &Call{
		Service: req.service, Operation: req.operation.name, Region: req.region, AccessKey: req.accessKey,
		Write: req.operation.writes(), Certificates: certificatesIn(input), Time: time.Now(), input: input,
	}
	rep := s.execute(req, call, s.effectFor(*call))
	if rep.delivery == withheld {
		return reply{}, s.wait(r.Context(), nil)
	}
	if rep.delivery == truncated && len(rep.body) == 0 {
		rep.delivery = dropped
	}
	return rep, nil
}

func (s *Simulator) travel(ctx context.Context) error {
	s.mu.Lock()
	latency := s.state.config.Latency
	s.mu.Unlock()
	if latency <= 0 {
		return ctx.Err()
	}
	return s.wait(ctx, time.After(latency))
}

func (s *Simulator) wait(ctx context.Context, done <-chan time.Time) error {
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-s.closed:
		return io.EOF
	}
}

func (s *Simulator) execute(req request, call *Call, effect Effect) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	sc := s.scope(req.service, req.region, req.accessKey)
	sc.requestID = sc.newUUID()

	var rep reply
	var failure *apiError
	if effect.name == "" || effect.applied {
		rep, failure = run(sc, req)
		call.Applied = failure == nil
	}
	if effect.answer != nil {
		failure = effect.answer(sc, req.operation.name)
	}
	call.RequestID, call.Outcome = sc.requestID, cmp.Or(effect.name, OK)
	if failure != nil {
		rep = req.encodeError(failure, sc.requestID)
		if effect.delivery == delivered {
			call.Outcome = failure.code
		}
	}
	s.log = append(s.log, call)
	rep.delivery = effect.delivery
	return rep
}

func run(sc scope, req request) (rep reply, failure *apiError) {
	// Required members are left to the SDK's own validation, so a hand-made request can lack one.
	defer func() {
		if cause := recover(); cause != nil {
			failure = errorf(http.StatusBadRequest, "SimulatorPanic", "%s: %v", req.operation.name, cause)
		}
	}()
	if !sc.admit(req.operation) {
		return reply{}, throttled(sc, req.operation.name)
	}
	in, err := req.input()
	var out any
	if err == nil {
		out, err = req.operation.run(sc, in)
	}
	if err == nil {
		rep, err = req.encode(out, sc.requestID)
	}
	if err != nil && !errors.As(err, &failure) {
		failure = errorf(http.StatusInternalServerError, "InternalFailure", "%v", err)
	}
	return rep, failure
}
