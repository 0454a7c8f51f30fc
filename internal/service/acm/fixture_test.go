package acm_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/acm"
)

const (
	authority = "arn:aws:acm-pca:us-east-1:123456789012:certificate-authority/ca"
	requested = `{"domain_name": "example.com", "subject_alternative_names": ["*.example.com"], "validation_method": "DNS"}`
)

// world is a simulated AWS in which waiting takes no time.
type world struct {
	*testing.T
	sim *simulator.Simulator
}

func inWorld(t *testing.T, name string, config simulator.Config, test func(world)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(world{t, simulator.New(config)}) })
	})
}

func (w world) certificate() *kittest.Instance { return kittest.New(w.T, acm.Resources()[0], w.sim) }

func (w world) validation() *kittest.Instance { return kittest.New(w.T, acm.Resources()[1], w.sim) }

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) wantError(err error, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			w.Errorf("the error should say %q: %v", part, err)
		}
	}
}

func (w world) wantCalls(operation string, want int) {
	w.Helper()
	if got := w.sim.Count(simulator.ACM, operation); got != want {
		w.Errorf("%d calls to %s, want %d", got, operation, want)
	}
}

func (w world) inject(operation string, times int, effect simulator.Effect) {
	w.sim.Inject(simulator.Fault{Operation: operation, Times: times, Effect: effect})
}

// interruptAt returns a context that is canceled during the first call to an operation, whose reply is lost.
func (w world) interruptAt(operation string) context.Context {
	ctx, interrupt := context.WithCancel(w.Context())
	w.sim.SetHook(func(call simulator.Call) simulator.Effect {
		if call.Operation != operation || ctx.Err() != nil {
			return simulator.Effect{}
		}
		interrupt()
		return simulator.LostReply
	})
	return ctx
}

// wantOwned checks that each certificate in AWS is in exactly one of the states, and carries no marker.
func (w world) wantOwned(instances ...*kittest.Instance) {
	w.Helper()
	owners := map[string]int{}
	for _, i := range instances {
		owners[id(i)]++
	}
	objects := w.sim.Objects(simulator.KindACMCertificate)
	if len(objects) != len(instances) {
		w.Errorf("%d certificates for %d resources", len(objects), len(instances))
	}
	for _, o := range objects {
		if _, marked := o.Tags["settle-import-token"]; owners[o.ID] != 1 || marked {
			w.Errorf("%s is in %d states, and has the tags %v", o.ID, owners[o.ID], o.Tags)
		}
	}
}

func id(i *kittest.Instance) string { return i.State.Get("id").Text() }

func imported(pair simulator.KeyPair, more string) string {
	return fmt.Sprintf(`{"certificate_body": %q, "private_key": %q %s}`, pair.Certificate, pair.PrivateKey, more)
}
