package acctest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest/live"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/tfcli"
	"github.com/terraformprovidersettle/terraform-provider-settle/provider"
)

// A Harness is one test's AWS and Terraform working directory.
type Harness struct {
	// Sim is this test's own AWS. It is nil in a live run.
	Sim *simulator.Simulator

	t       *testing.T
	cli     tfcli.CLI
	dir     string
	id      string // sets the names of a live test apart
	port    int
	issued  int               // how many ACM certificates a live test has asked for
	moves   bool              // a step loads a state of hashicorp/aws
	failure func(error) error // judges the error of the step under way, if it should fail
}

// New starts a parallel test that needs the simulator.
func New(t *testing.T) *Harness {
	t.Helper()
	h := Serial(t)
	t.Parallel()
	return h
}

// Serial is [New] for a test that calls t.Setenv.
func Serial(t *testing.T) *Harness {
	t.Helper()
	if live.Enabled() {
		t.Skip("needs the simulator, to inject faults or to count calls")
	}
	return start(t)
}

// Portable starts a parallel test that can also run live. It must take names
// and prerequisites from the harness, and allow for a nil Sim.
func Portable(t *testing.T) *Harness {
	t.Helper()
	h := start(t)
	t.Parallel()
	return h
}

func start(t *testing.T) *Harness {
	t.Helper()
	if testing.Short() {
		t.Skip("acceptance tests are skipped with -short")
	}
	found, err := findCLI()
	if err != nil {
		t.Fatal(err)
	}
	h := &Harness{t: t, cli: found, dir: t.TempDir(), port: 443}
	if live.Enabled() {
		h.id, h.port = liveIdentity()
		return h
	}
	if h.Sim, err = simulator.Start(simulator.Config{}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Sim.Close)
	return h
}

var providerBlock = regexp.MustCompile(`(?m)^\s*provider\s+"settle"`)

// Run runs the steps, then destroys what the state holds and checks that it is
// gone. A step whose Config has no provider block gets the zero [Provider].
func (h *Harness) Run(steps ...resource.TestStep) {
	h.t.Helper()
	steps = slices.Clone(steps)
	for i, step := range steps {
		if step.Config != "" && !providerBlock.MatchString(step.Config) {
			steps[i].Config = h.Provider(Provider{}) + step.Config
		}
	}
	providers := map[string]func() (tfprotov6.ProviderServer, error){
		"settle": func() (tfprotov6.ProviderServer, error) {
			return providerserver.NewProtocol6WithError(provider.New("test")())()
		},
	}
	if h.moves {
		providers["aws"] = providerserver.NewProtocol6WithError(absentOfficial{})
	}
	resource.UnitTest(h.t, resource.TestCase{
		ProtoV6ProviderFactories: providers,
		WorkingDir:               h.workingDir(),
		Steps:                    steps,
		ErrorCheck:               h.judge,
		CheckDestroy:             h.checkDestroyed,
	})
}

var errSucceeded = errors.New("the apply succeeded, and should have failed")

// Fails makes an apply step one that must fail with an error matching pattern.
// Unlike ExpectError, it undoes the CLI's line wrapping first, and then runs
// after (if not nil) on the state and the simulator as the failure left them.
func (h *Harness) Fails(step resource.TestStep, pattern string, after func() error) resource.TestStep {
	want, before := regexp.MustCompile(pattern), step.PreConfig
	step.PreConfig = func() {
		if before != nil {
			before()
		}
		h.failure = func(err error) error {
			switch {
			case errors.Is(err, errSucceeded):
				return errSucceeded
			case !want.MatchString(strings.Join(strings.Fields(err.Error()), " ")):
				return fmt.Errorf("the error does not match /%s/: %w", want, err)
			case after != nil:
				return after()
			}
			return nil
		}
	}
	step.Check = func(*terraform.State) error { return errSucceeded }
	return step
}

// FailsWithout is [Harness.Fails] for an error that must hold no part of the secrets.
func (h *Harness) FailsWithout(step resource.TestStep, pattern string, secrets ...string) resource.TestStep {
	step = h.Fails(step, pattern, nil)
	expect := step.PreConfig
	step.PreConfig = func() {
		expect()
		matches := h.failure
		h.failure = func(err error) error {
			for _, secret := range secrets {
				if line, found := leak([]byte(err.Error()), secret); found {
					return fmt.Errorf("the error holds a secret: %s", line)
				}
			}
			return matches(err)
		}
	}
	return step
}

func (h *Harness) judge(err error) error {
	failure := h.failure
	if h.failure = nil; failure != nil {
		return failure(err)
	}
	return err
}

func (h *Harness) checkDestroyed(before *terraform.State) error {
	if h.Sim == nil {
		return nil
	}
	for _, object := range h.Sim.Census() {
		for address, r := range before.RootModule().Resources {
			retained := r.Primary.Attributes["retain_on_delete"] == "true"
			if r.Type == "settle_"+string(object.Kind) && r.Primary.ID == object.ID && !retained {
				return fmt.Errorf("%s (%s) still exists after the destroy", address, object.ID)
			}
		}
	}
	return nil
}

// Check adapts a function that needs no state, such as one that looks at the
// simulator, for a step's Check.
func Check(check func() error) resource.TestCheckFunc {
	return func(*terraform.State) error { return check() }
}

// WantCalls returns an error unless the simulator has logged so many calls to
// an operation.
func (h *Harness) WantCalls(service simulator.Service, operation string, want int) error {
	if got := h.Sim.Count(service, operation); got != want {
		return fmt.Errorf("%d calls to %s, want %d", got, operation, want)
	}
	return nil
}

func (h *Harness) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}
