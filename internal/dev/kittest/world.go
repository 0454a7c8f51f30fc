package kittest

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

// World is one resource instance and its AWS, on a clock that moves only when everything waits.
type World struct {
	*Instance
	T   *testing.T
	Sim *simulator.Simulator
	// Ctx is the context to give to the instance's methods.
	Ctx context.Context
	// Transport carries the instance's calls. It starts as Sim, and a test may put its own in front of that.
	Transport http.RoundTripper
}

// InWorld runs a subtest in a new world.
func InWorld(t *testing.T, name string, constructor func() resource.Resource, settings simulator.Config, test func(*World)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			sim := simulator.New(settings)
			defer sim.Close()
			w := &World{T: t, Sim: sim, Ctx: t.Context(), Transport: sim}
			w.Instance = New(t, constructor, transportOf{w})
			test(w)
		})
	})
}

type transportOf struct{ *World }

func (t transportOf) RoundTrip(r *http.Request) (*http.Response, error) {
	return t.Transport.RoundTrip(r)
}

// Inject gives the next calls of an operation one effect each.
func (w *World) Inject(operation string, effects ...simulator.Effect) {
	for _, effect := range effects {
		w.Sim.Inject(simulator.Fault{Operation: operation, Times: 1, Effect: effect})
	}
}

// InterruptAfter makes Ctx a context that is canceled after d, as by Ctrl-C.
func (w *World) InterruptAfter(d time.Duration) {
	ctx, cancel := context.WithCancel(w.T.Context())
	time.AfterFunc(d, cancel)
	w.Ctx = ctx
}

// Text returns a top-level string of the state.
func (w *World) Text(name string) string { return w.State.Get(name).Text() }

// Must ends the test on an error.
func (w *World) Must(err error) {
	w.T.Helper()
	must(w.T, err)
}

// WantError ends the test unless err matches a regular expression, in which a dot matches line breaks too.
func (w *World) WantError(err error, pattern string) {
	w.T.Helper()
	if err == nil || !regexp.MustCompile("(?s)"+pattern).MatchString(err.Error()) {
		w.T.Fatalf("got the error %v, want /%s/", err, pattern)
	}
}

// WantText checks a top-level string of the state.
func (w *World) WantText(name, want string) {
	w.T.Helper()
	if got := w.Text(name); got != want {
		w.T.Errorf("the state has %s = %q, want %q", name, got, want)
	}
}

// WantWrites checks the writes that took effect since the simulator's log was reset.
func (w *World) WantWrites(want ...string) {
	w.T.Helper()
	var got []string
	for _, call := range w.Sim.Writes() {
		if call.Applied {
			got = append(got, call.Operation)
		}
	}
	if !slices.Equal(got, want) {
		w.T.Errorf("got the writes %v, want %v", got, want)
	}
}
