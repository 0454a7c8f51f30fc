package acctest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

// Dependent describes a resource that serves a certificate, for the suite that
// every such resource must pass.
type Dependent struct {
	// Kind gives the resource's type. Config must call it "test".
	Kind simulator.Kind
	// Config returns the HCL, without a provider block, that serves a certificate.
	// Apart from that it must be the same on every call.
	Config func(h *Harness, certificate Certificate) string
	// IAM says that the service takes IAM certificates as well as ACM's.
	IAM bool

	// Create and Swap are the operations that hand the certificate to the service.
	// They are the same if a new certificate replaces the resource.
	Service      simulator.Service
	Create, Swap string
	// Refusal is a regular expression for what the service says of a certificate
	// that it cannot see yet.
	Refusal string

	// ImportIgnore lists the attributes that an import cannot restore.
	ImportIgnore []string
	// NoIdentity says that the service lets two identical objects exist, so the
	// same configuration in another state makes a second one instead of failing.
	NoIdentity bool
}

const (
	refusals    = 3
	shortBudget = 300 * time.Millisecond
)

// Run runs the suite. With ACM certificates it checks, in one sequence, that:
//
//   - a permanent error costs one call;
//   - a budget that runs out reports the service's last error and leaves the state
//     true, on create and on a swap;
//   - lag is outlasted on create and on a swap, and the next plan is empty;
//   - an import gives the same state;
//   - an object deleted outside Terraform is made again, and a lost reply leaves
//     exactly one object, which is in the state;
//   - an object that another state owns is not adopted.
//
// With IAM certificates it repeats the lag and import steps. A live run injects
// no faults: it creates, imports, swaps, and meets a foreign object.
func (d Dependent) Run(t *testing.T) {
	t.Helper()
	t.Parallel()
	sources := []Source{ACM}
	if d.IAM {
		sources = append(sources, IAM)
	}
	for _, source := range sources {
		t.Run(string(source), func(t *testing.T) {
			h := Portable(t)
			s := &suite{Dependent: d, h: h, address: "settle_" + string(d.Kind) + ".test"}
			first, second := h.Certificate(source), h.Certificate(source)
			create, swap := s.outlastsLag(first, d.Create), s.outlastsLag(second, d.Swap)
			switch {
			case h.Sim == nil:
				t.Log("skipping the steps that need the simulator: denial, lag, budgets, lost replies and outside deletion")
				h.Run(create, s.imports(), swap, s.meetsForeignObject(second))
			case source == IAM:
				h.Run(create, s.imports(), swap)
			default:
				h.Run(
					s.isDenied(first), s.runsOut(first, d.Create), create, s.imports(),
					s.runsOut(second, d.Swap), swap, s.losesReplyAfterDeletion(second), s.meetsForeignObject(second),
				)
			}
		})
	}
}

type suite struct {
	Dependent
	h       *Harness
	address string
}

// step applies the configuration, once the simulator is cleared and arranged.
func (s *suite) step(certificate Certificate, arrange func(*simulator.Simulator)) resource.TestStep {
	return resource.TestStep{
		Config: s.Config(s.h, certificate),
		PreConfig: func() {
			if sim := s.h.Sim; sim != nil {
				sim.ClearFaults()
				sim.ResetCalls()
				arrange(sim)
			}
		},
	}
}

func (s *suite) isDenied(certificate Certificate) resource.TestStep {
	step := s.step(certificate, func(sim *simulator.Simulator) {
		sim.Inject(simulator.Fault{Service: s.Service, Operation: s.Create, Effect: simulator.Denied})
	})
	return s.h.Fails(step, `not authorized.*The credentials come from access_key`, func() error {
		return errors.Join(s.h.WantCalls(s.Service, s.Create, 1), s.wantNothing())
	})
}

func (s *suite) runsOut(certificate Certificate, operation string) resource.TestStep {
	var before []Instance
	var objects []simulator.Object
	step := s.step(certificate, func(sim *simulator.Simulator) {
		before, objects = s.h.Instances(s.address), sim.Objects(s.Kind)
		sim.SetLag(certificate.ARN, simulator.Lag{Forever: true})
	})
	step.Config = s.h.Provider(Provider{CertificateBudget: shortBudget}) + step.Config
	return s.h.Fails(step, `(`+s.Refusal+`).*budget of 300ms ran out.*retry \{`, func() error {
		if calls := s.h.Sim.Count(s.Service, operation); calls < 2 {
			return fmt.Errorf("%d calls to %s, want a retry", calls, operation)
		}
		// Without create_before_destroy, a replacement has already deleted the old object.
		if len(before) == 0 || s.Swap == s.Create && len(s.h.Sim.Objects(s.Kind)) == 0 {
			return s.wantNothing()
		}
		if now := s.h.Sim.Objects(s.Kind); len(now) != 1 || !slices.Equal(now[0].Certificates, objects[0].Certificates) {
			return fmt.Errorf("after a failed swap the simulator has %+v, want %+v", now, objects)
		}
		after := s.h.Instances(s.address)
		if len(after) != 1 || after[0].Status != "" || after[0].Text("id") != before[0].Text("id") {
			return fmt.Errorf("after a failed swap the state has %s, want %s", after, before)
		}
		if mentions(after[0], certificate) {
			return fmt.Errorf("the state holds %s, which the service refused", certificate.ARN)
		}
		return nil
	})
}

func (s *suite) outlastsLag(certificate Certificate, operation string) resource.TestStep {
	step := s.step(certificate, func(sim *simulator.Simulator) {
		sim.SetLag(certificate.ARN, simulator.Lag{Calls: refusals})
	})
	step.Check = Check(func() error {
		if s.h.Sim == nil {
			return s.wantOne(certificate)
		}
		return errors.Join(s.h.WantCalls(s.Service, operation, refusals+1), s.wantOne(certificate))
	})
	return step
}

func (s *suite) imports() resource.TestStep {
	return resource.TestStep{ResourceName: s.address, ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: s.ImportIgnore}
}

func (s *suite) losesReplyAfterDeletion(certificate Certificate) resource.TestStep {
	step := s.step(certificate, func(sim *simulator.Simulator) {
		sim.Remove(s.Kind, sim.Objects(s.Kind)[0].ID)
		sim.Inject(simulator.Fault{Service: s.Service, Operation: s.Create, Times: 1, Effect: simulator.LostReply})
	})
	step.ConfigPlanChecks.PreApply = []plancheck.PlanCheck{plancheck.ExpectResourceAction(s.address, plancheck.ResourceActionCreate)}
	step.Check = Check(func() error {
		if calls := s.h.Sim.Calls(s.Service, s.Create); len(calls) == 0 || !calls[0].Applied || calls[0].Outcome == simulator.OK {
			return fmt.Errorf("no reply was lost: %+v", calls)
		}
		return s.wantOne(certificate)
	})
	return step
}

// meetsForeignObject applies with a state that has forgotten the object, then
// gives the object back to the state for the final destroy.
func (s *suite) meetsForeignObject(certificate Certificate) resource.TestStep {
	var owner []byte
	var objects []simulator.Object
	step := resource.TestStep{
		Config:   s.Config(s.h, certificate),
		SkipFunc: func() (bool, error) { return s.NoIdentity, nil },
	}
	if s.NoIdentity {
		return step
	}
	step.PreConfig = func() {
		if s.h.Sim != nil {
			objects = s.h.Sim.Objects(s.Kind)
		}
		owner = s.h.ReadState()
		s.h.WriteState(s.h.without(owner, s.address))
	}
	return s.h.Fails(step, `(?i)import`, func() error {
		defer s.h.WriteState(owner)
		if adopted := s.h.Instances(s.address); len(adopted) > 0 {
			return fmt.Errorf("the state adopted %s", adopted[0].Text("id"))
		}
		if s.h.Sim != nil && !reflect.DeepEqual(s.h.Sim.Objects(s.Kind), objects) {
			return fmt.Errorf("the foreign object changed from %+v to %+v", objects, s.h.Sim.Objects(s.Kind))
		}
		return nil
	})
}

func (s *suite) wantNothing() error {
	if objects, state := s.h.Sim.Objects(s.Kind), s.h.Instances(s.address); len(objects)+len(state) > 0 {
		return fmt.Errorf("a failed create left %d objects, and %d in the state", len(objects), len(state))
	}
	return nil
}

func (s *suite) wantOne(certificate Certificate) error {
	state := s.h.Instances(s.address)
	if len(state) != 1 || !mentions(state[0], certificate) {
		return fmt.Errorf("the state has %s, want one instance with %s", state, certificate.ARN)
	}
	if s.h.Sim == nil {
		return nil
	}
	objects := s.h.Sim.Objects(s.Kind)
	if len(objects) != 1 || objects[0].ID != state[0].Text("id") || !slices.ContainsFunc(objects[0].Certificates, certificate.namedIn) {
		return fmt.Errorf("the simulator has %+v, want only %s, serving %s", objects, state[0].Text("id"), certificate.ARN)
	}
	return nil
}

func mentions(instance Instance, certificate Certificate) bool {
	for value := range maps.Values(instance.Attributes) {
		if certificate.namedIn(string(value)) {
			return true
		}
	}
	return false
}

func (c Certificate) namedIn(text string) bool {
	return strings.Contains(text, c.ARN) || strings.Contains(text, cmp.Or(c.ID, c.ARN))
}
