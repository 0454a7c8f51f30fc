// Package record builds the record of each change's API calls from a provider's log.
//
// The log names an RPC by an id that the provider chose and never sends back. So
// RPCs of one kind and type are started one at a time: the next "Received request"
// line can then only be that of the one just sent. They still run side by side.
package record

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
)

const (
	// patience is how long a line may lag behind its RPC. A provider that has
	// logged no RPC so far gets less, since it is unlikely ever to.
	patience      = 10 * time.Second
	firstPatience = 2 * time.Second

	// mostCalls bounds a record. A longer one is in doubt.
	mostCalls = 10_000
)

// Recorder reads the log of one provider process. The zero value is ready to use.
type Recorder struct {
	partial []byte // of a line; only Write touches it

	mu     sync.Mutex
	lanes  map[laneKey]*lane
	open   map[string]*Tape // by the provider's request id
	heard  bool
	silent bool
}

type laneKey struct{ rpc, typeName string }

// lane lets one RPC at a time wait for its id.
type lane struct {
	turn    chan struct{}
	waiting *Tape
	lost    bool // a line is overdue, so no later one can be matched to its RPC
}

// Tape collects the calls of one RPC.
type Tape struct {
	recorder *Recorder
	calls    diagnose.Record
	doubted  bool
	closed   chan struct{}
}

// Begin must come right before each RPC of a kind that is ever recorded. It
// returns nil if this one cannot be.
func (r *Recorder) Begin(ctx context.Context, rpc, typeName string) *Tape {
	l := r.lane(laneKey{rpc, typeName})
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return nil // nor will the RPC be sent
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if l.lost || r.silent {
		<-l.turn
		return nil
	}
	tape, wait := &Tape{recorder: r, closed: make(chan struct{})}, firstPatience
	if l.waiting = tape; r.heard {
		wait = patience
	}
	time.AfterFunc(wait, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if l.waiting == tape {
			l.waiting, l.lost, r.silent, tape.doubted = nil, true, !r.heard, true
			close(tape.closed)
			<-l.turn
		}
	})
	return tape
}

func (r *Recorder) lane(key laneKey) *lane {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lanes == nil {
		r.lanes, r.open = map[laneKey]*lane{}, map[string]*Tape{}
	}
	if r.lanes[key] == nil {
		r.lanes[key] = &lane{turn: make(chan struct{}, 1)}
	}
	return r.lanes[key]
}

// Record returns the calls of an RPC that has returned, once the log has caught up.
func (t *Tape) Record() diagnose.Record {
	if t == nil {
		return nil
	}
	select {
	case <-t.closed:
	case <-time.After(patience):
		return nil
	}
	t.recorder.mu.Lock()
	defer t.recorder.mu.Unlock()
	if t.doubted {
		return nil
	}
	return t.calls
}

func (r *Recorder) take(e entry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	tape := r.open[e.ID]
	switch {
	case e.Message == rpcReceived:
		r.heard = true
		if l := r.lanes[laneKey{e.RPC, e.typeName()}]; l != nil && l.waiting != nil && e.ID != "" {
			r.open[e.ID], l.waiting = l.waiting, nil
			<-l.turn
		}
	case tape == nil:
	case e.Message == rpcServed:
		delete(r.open, e.ID)
		close(tape.closed)
	case e.Message == callSent:
		tape.sent(e.call())
	case e.Message == callAnswered:
		tape.answered(e.call())
	}
}

// doubt is for a line that cannot be read, and so may belong to any open tape.
func (r *Recorder) doubt() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, tape := range r.open {
		tape.doubted = true
	}
	for _, l := range r.lanes {
		if l.waiting != nil {
			l.waiting.doubted = true
		}
	}
}

func (t *Tape) sent(call diagnose.Call) {
	if t.doubted = t.doubted || call.Operation == "" || len(t.calls) == mostCalls; !t.doubted {
		t.calls = append(t.calls, call)
	}
}

func (t *Tape) answered(answer diagnose.Call) {
	for i, call := range slices.Backward(t.calls) {
		if call.Status != 0 || call.Service != answer.Service || call.Operation != answer.Operation {
			continue
		}
		answer.At = call.At
		t.calls[i] = answer
		if i > 0 && i == len(t.calls)-1 {
			if answer.At = t.calls[i-1].At; answer == t.calls[i-1] {
				t.calls = t.calls[:i] // a poll or a retry with the same answer
			}
		}
		return
	}
	t.doubted = true
}
