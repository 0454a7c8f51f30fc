package storm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

// A world is one seed's AWS and Terraform state.
type world struct {
	t        *testing.T
	dice     dice
	climate  simulator.Config
	sim      *simulator.Simulator
	provider *kittest.Provider

	blocks   []*block           // each after those that it may depend on
	twin     *block             // in somebody else's state
	given    []simulator.Object // there from the start
	listener string             // for a listener certificate

	stormy bool
	story  story
}

// A story is what happened under one seed.
type story struct {
	steps  []step
	broken error
}

func (s story) String() string {
	var text strings.Builder
	for _, step := range s.steps {
		fmt.Fprintf(&text, "%s %s (%s), %s\n", step.verb, step.name, step.kind, step.weather)
		for _, call := range step.calls {
			fmt.Fprintf(&text, "    %s %s: %s, applied: %t\n", call.Time.UTC().Format("15:04:05.000"), call.Operation, call.Outcome, call.Applied)
		}
	}
	return text.String()
}

// play runs one seed. network, if set, comes between the provider and the simulator.
func play(t *testing.T, seed uint64, network func(http.RoundTripper) http.RoundTripper) (s story) {
	synctest.Test(t, func(t *testing.T) {
		all := stacks()
		chosen := all[seed%uint64(len(all))]
		w := &world{t: t, dice: dice{rand.New(rand.NewPCG(seed, 0))}}
		w.climate = climate(w.dice)
		w.sim = simulator.New(simulator.Config{Seed: w.climate.Seed})
		defer w.sim.Close()
		if chosen.consumer == listenerCertificate {
			w.addListener()
		}
		w.given = w.sim.Census()
		w.sim.Configure(func(c *simulator.Config) { *c = w.climate })

		var aws http.RoundTripper = w.sim
		if network != nil {
			aws = network(aws)
		}
		keyPairs()
		time.Sleep(time.Duration(seed)) // the engine seeds its jitter from the clock
		w.provider = kittest.NewProvider(t, aws, slices.Concat(chosen.source.resources, chosen.consumer.resources)...)
		w.story.broken = w.live(w.goals(chosen))
		s = w.story
	})
	return s
}

func (w *world) addListener() {
	certificate := w.sim.Seed(simulator.Certificate{})
	out, err := elasticloadbalancingv2.NewFromConfig(w.sim.AWSConfig("")).CreateListener(w.t.Context(), &elasticloadbalancingv2.CreateListenerInput{
		LoadBalancerArn: new(balancerARN), Port: new(int32(443)), Protocol: types.ProtocolEnumHttps,
		Certificates:   []types.Certificate{{CertificateArn: &certificate.ARN}},
		DefaultActions: []types.Action{{Type: types.ActionTypeEnumForward, TargetGroupArn: new(targetsARN)}},
	})
	if err != nil {
		w.t.Fatal(err)
	}
	w.listener = *out.Listeners[0].ListenerArn
}

func (w *world) newBlock(name string, p *part) *block {
	return &block{Instance: w.provider.Instance("settle_" + string(p.kind)), part: p, name: name}
}

// goals returns the configurations to go through before the destroy.
func (w *world) goals(s stack) []goal {
	add := func(name string, p *part) *block {
		w.blocks = append(w.blocks, w.newBlock(name, p))
		return w.blocks[len(w.blocks)-1]
	}
	// Without a validation, it is the consumer that waits for the certificate to be issued. An edge domain
	// can wait only while ACM answers: its refusal of a pending certificate is also that of a wrong one, and final.
	validated := s.source == requested && (w.dice.chance(0.6) || s.consumer == edgeDomain)
	validate := func(certificate *block) goal {
		if !validated {
			return nil
		}
		return goal{{add(certificate.name+"-validation", validation), 0, certificate}}
	}
	blue := add("blue", s.source)
	blueIssued := validate(blue)
	green := add("green", s.source)
	greenIssued := validate(green)
	consumer := add("consumer", s.consumer)
	return []goal{
		{{blue, 0, nil}},
		slices.Concat(goal{{blue, 1, nil}}, blueIssued, goal{{consumer, 0, blue}}),
		slices.Concat(goal{{green, 0, nil}}, greenIssued, goal{{consumer, 1, green}}),
	}
}

func (w *world) live(goals []goal) error {
	for i, g := range goals {
		err := w.brave(g)
		if errors.Is(err, errStopped) {
			if w.dice.chance(0.1) {
				break // the user gives up, and destroys what is half done
			}
			if rotation := i == len(goals)-1; rotation && w.dice.chance(0.3) {
				// The user takes the change back, once AWS has finished with what it was sent.
				w.sim.CatchUp()
				g = goals[i-1]
			}
			err = w.finish(g)
		}
		if err == nil {
			err = w.expectNoChanges(g)
		}
		if err != nil {
			return err
		}
	}
	err := w.brave(nil)
	if errors.Is(err, errStopped) {
		err = w.apply(nil)
	}
	if left := w.sim.Census(); err == nil && len(left) != len(w.given) {
		return fmt.Errorf("the destroy left %+v", left)
	}
	return err
}

// finish applies a goal in calm weather. A launch that fails for a lag takes one more apply, once the lag is over.
func (w *world) finish(g goal) error {
	err := w.apply(g)
	if errors.Is(err, errStopped) && w.story.steps[len(w.story.steps)-1].failedToLaunch() {
		w.sim.CatchUp()
		return w.apply(g)
	}
	return err
}

// brave applies a goal in bad weather, and once more if that stops.
func (w *world) brave(g goal) error {
	w.stormy = true
	defer func() { w.stormy = false }()
	if err := w.apply(g); !errors.Is(err, errStopped) {
		return err
	}
	return w.apply(g)
}

func (w *world) forecast(a action) weather {
	switch {
	case !w.stormy || a.block == w.twin:
		return calm
	case a.verb == read && w.dice.chance(0.9):
		return squall
	}
	return oneOf(w.dice, squall, squall, squall, squall, interrupt, interrupt, outage)
}

// step runs one call of the plugin protocol, and checks what it leaves.
func (w *world) step(a action, do func(context.Context) error) error {
	ctx, cancel := context.WithCancel(w.t.Context())
	defer cancel()
	s := step{action: a, before: a.State, objectsBefore: w.sim.Census()}
	f := newFront(dice{rand.New(rand.NewPCG(w.dice.Uint64(), 0))}, w.forecast(a), cancel)
	w.sim.ResetCalls()
	w.sim.SetHook(f.effect)
	s.err = do(ctx)
	synctest.Wait()
	w.sim.ClearFaults()
	s.weather, s.calls = f.pass(), w.sim.Calls("", "")
	a.tainted = a.exists() && (a.tainted || a.verb == create && s.err != nil)
	if a.verb != read || a.State.String() != s.before.String() {
		a.settled = ""
	}

	broken := w.check(&s)
	w.story.steps = append(w.story.steps, s)
	switch {
	case broken != nil:
		return fmt.Errorf("%s of %s (%s), %s: %w\n\nThe step's error: %v", a.verb, a.name, a.kind, s.weather, broken, s.err) //nolint:errorlint // may be nil
	case s.err != nil || !s.weather.mild():
		return errStopped
	}
	return nil
}
