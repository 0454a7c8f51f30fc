package storm

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			_ = os.Unsetenv(name) // fails only on a name that could not have been set
		}
	}
	debug.SetGCPercent(800) // the live heap is small, and the garbage plenty
	m.Run()
}

func setting(t *testing.T, name string) (n uint64, set bool) {
	t.Helper()
	text := os.Getenv(name)
	if text == "" {
		return 0, false
	}
	n, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		t.Fatalf("%s must be a whole number, not %q", name, text)
	}
	return n, true
}

func TestStorm(t *testing.T) {
	if seed, set := setting(t, "SETTLE_STORM_SEED"); set {
		s := play(t, seed, nil)
		if t.Logf("\n%s", s); s.broken != nil {
			t.Error(s.broken)
		}
		return
	}
	seeds, set := setting(t, "SETTLE_STORM_SEEDS")
	if !set {
		seeds = 2 * uint64(len(stacks()))
	}
	var next atomic.Uint64
	sum := tally{weathers: map[weather]int{}, struck: map[operation]bool{}}
	t.Cleanup(func() { sum.report(t, seeds) })
	for range runtime.GOMAXPROCS(0) {
		t.Run("lane", func(t *testing.T) {
			t.Parallel()
			for seed := next.Add(1) - 1; seed < seeds; seed = next.Add(1) - 1 {
				s := play(t, seed, nil)
				if sum.add(s); s.broken != nil {
					t.Errorf("SETTLE_STORM_SEED=%d: %v", seed, s.broken)
				}
			}
		})
	}
}

type operation struct {
	kind simulator.Kind
	verb verb
}

type tally struct {
	mu                         sync.Mutex
	weathers                   map[weather]int
	struck                     map[operation]bool
	seeds                      uint64
	calls, failed, twins, lost int
}

func (sum *tally) add(s story) {
	sum.mu.Lock()
	defer sum.mu.Unlock()
	sum.seeds++
	for _, step := range s.steps {
		sum.weathers[step.weather]++
		sum.calls += len(step.calls)
		if step.weather != calm {
			sum.struck[operation{step.kind, step.verb}] = true
		}
		if step.name == "twin" && step.verb == create {
			sum.twins++
		}
		if step.err != nil && !step.weather.mild() {
			sum.failed++
		}
		if step.lost {
			sum.lost++
		}
	}
}

// report also makes sure that the storm struck every operation that calls AWS.
func (sum *tally) report(t *testing.T, seeds uint64) {
	t.Logf("%d seeds, %d calls, %d look-alikes. Steps: %d calm, %d in a squall, %d interrupted, %d in an outage.",
		sum.seeds, sum.calls, sum.twins, sum.weathers[calm], sum.weathers[squall], sum.weathers[interrupt], sum.weathers[outage])
	t.Logf("An interrupt or outage failed %d steps. In %d it defeated recovery, and the error said that an object may exist.", sum.failed, sum.lost)
	if seeds < 2*uint64(len(stacks())) {
		return
	}
	for _, s := range append(stacks(), stack{requested, validation}) {
		for _, p := range []*part{s.source, s.consumer} {
			for _, v := range []verb{create, read, update, remove} {
				noCall := v == update && p == listenerCertificate || (v == update || v == remove) && p == validation
				if op := (operation{p.kind, v}); !noCall && !sum.struck[op] {
					sum.struck[op] = true
					t.Errorf("no fault struck a %s of %s", v, p.kind)
				}
			}
		}
	}
}

func TestASeedRepeatsItsRun(t *testing.T) {
	for seed := uint64(0); seed < uint64(len(stacks())); seed += 5 {
		if first, second := play(t, seed, nil).String(), play(t, seed, nil).String(); first != second {
			t.Errorf("seed %d ran as\n%s\nand then as\n%s", seed, first, second)
		}
	}
}

// resender sends a call again when its connection breaks, as a careless retry loop would.
type resender struct{ next http.RoundTripper }

func (r resender) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body == nil {
		return r.next.RoundTrip(request)
	}
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, fmt.Errorf("reading the request: %w", err)
	}
	send := func() (*http.Response, error) {
		again := request.Clone(request.Context())
		again.Body = io.NopCloser(bytes.NewReader(body))
		return r.next.RoundTrip(again)
	}
	if response, err := send(); err == nil {
		return response, nil
	}
	return send()
}

func TestTheStormCatchesABlindRetry(t *testing.T) {
	const imports = 1 // the first stack whose certificates are imported
	count := uint64(len(stacks()))
	for seed := uint64(imports); seed < 50*count; seed += count {
		s := play(t, seed, func(next http.RoundTripper) http.RoundTripper { return resender{next} })
		if s.broken != nil && strings.Contains(s.broken.Error(), "orphaned or doubled") {
			return
		}
	}
	t.Error("no seed noticed a certificate that was imported twice")
}
