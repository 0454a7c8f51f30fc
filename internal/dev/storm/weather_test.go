package storm

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

type weather string

const (
	calm      weather = "calm"
	squall    weather = "squall"
	interrupt weather = "interrupt"
	outage    weather = "outage"
)

// mild weather is no excuse for a step to fail.
func (w weather) mild() bool { return w == calm || w == squall }

// A squall must fit in the shortest budget, which six quick faults do. Slower ones count for more: a hang
// takes 30 s, and each lost import is searched for.
const (
	mostFaults = 6
	hangCost   = 3
	importCost = 2
)

type dice struct{ *rand.Rand }

func (d dice) chance(p float64) bool { return d.Float64() < p }

// upTo favours short times, and is zero one time in four.
func (d dice) upTo(limit time.Duration) time.Duration {
	if d.chance(0.25) {
		return 0
	}
	return time.Duration(d.Float64() * d.Float64() * float64(limit))
}

func oneOf[T any](d dice, values ...T) T { return values[d.IntN(len(values))] }

// climate draws how slow AWS is. Every delay fits in the budget that waits for it.
func climate(d dice) simulator.Config {
	return simulator.Config{
		Lag: simulator.Lag{
			For: d.upTo(90 * time.Second), Calls: d.IntN(3), Flap: oneOf(d, 0, 0.2, 0.5), Unsupported: d.chance(0.5), Events: d.chance(0.5),
		},
		Validation: simulator.Delay{For: d.upTo(time.Minute)},
		Records:    simulator.Delay{For: d.upTo(10 * time.Second)},
		ReadLag:    simulator.Delay{For: d.upTo(oneOf(d, 5*time.Second, 45*time.Second))},
		ReleaseLag: simulator.Delay{For: d.upTo(2 * time.Minute), Calls: d.IntN(2)},
		Transition: simulator.Delay{For: d.upTo(30 * time.Second), Calls: d.IntN(2)},
		RateLimits: d.chance(0.5),
		PageSize:   d.IntN(3),
		Latency:    d.upTo(200 * time.Millisecond),
		Seed:       d.Uint64(),
	}
}

// A front is the weather of one step. It chooses the fate of each call.
type front struct {
	mu     sync.Mutex
	dice   dice
	faults int // how many more a squall may strike
	hung   bool

	// disaster is an interrupt or an outage that is to come, if the step makes enough calls.
	disaster weather
	cancel   context.CancelFunc
	timer    *time.Timer
	until    time.Time // when the outage ends
	met      weather   // the worst that the step has met so far
}

func newFront(d dice, w weather, cancel context.CancelFunc) *front {
	f := &front{dice: d, cancel: cancel, met: calm}
	if w != calm {
		f.faults = 1 + d.IntN(mostFaults)
	}
	if !w.mild() {
		f.disaster = w
	}
	return f
}

func (f *front) effect(call simulator.Call) simulator.Effect {
	f.mu.Lock()
	defer f.mu.Unlock()
	// Reads are many, and it is writes that get lost or doubled.
	odds := 0.15
	if call.Write {
		odds = 0.55
	}
	if f.disaster != "" && f.dice.chance(odds) {
		if hangs := f.strike(); hangs {
			return oneOf(f.dice, simulator.Hang, simulator.HangAfter)
		}
	}
	cost := 1
	if call.Operation == "ImportCertificate" {
		cost = importCost
	}
	switch {
	case time.Now().Before(f.until):
		return f.fault()
	case f.faults < cost || !f.dice.chance(odds):
		return simulator.Effect{}
	}
	if f.faults -= cost; f.met == calm {
		f.met = squall
	}
	if !f.hung && f.faults >= hangCost-1 && f.dice.chance(0.1) {
		f.hung, f.faults = true, f.faults-(hangCost-1)
		return oneOf(f.dice, simulator.Hang, simulator.HangAfter)
	}
	return f.fault()
}

func (f *front) fault() simulator.Effect {
	return oneOf(f.dice, simulator.Throttled, simulator.ServerError, simulator.Reset,
		simulator.ServerErrorAfter, simulator.LostReply, simulator.TruncatedReply)
}

// strike starts the disaster, and reports whether the present call is left without an answer.
func (f *front) strike() (hangs bool) {
	disaster := f.disaster
	f.disaster = ""
	if disaster == outage {
		f.met, f.until = outage, time.Now().Add(oneOf(f.dice, 30*time.Second, 2*time.Minute, 24*time.Hour))
		return false
	}
	f.timer = time.AfterFunc(time.Microsecond+f.dice.upTo(5*time.Second), func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		// The seconds that are left for recovery are calm, so that it has no excuse.
		f.met, f.faults = interrupt, 0
		f.cancel()
	})
	return f.dice.chance(0.3)
}

// pass ends the front, and returns the worst weather that the step met.
func (f *front) pass() weather {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.timer != nil {
		f.timer.Stop()
	}
	return f.met
}
