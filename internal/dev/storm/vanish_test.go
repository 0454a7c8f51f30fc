package storm

import (
	"slices"
	"testing"
	"testing/synctest"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

// A refresh takes several calls, and a delete that an earlier run began can end between any two of them.
func TestAnObjectThatVanishesDuringARefreshLeavesTheState(t *testing.T) {
	for _, p := range []*part{imported, uploaded, distribution, listener, balancer, edgeDomain, domainV2, environment} {
		t.Run(string(p.kind), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				sim := simulator.New(simulator.Config{})
				w := &world{provider: kittest.NewProvider(t, sim, p.resources...)}
				b, config := w.newBlock("test", p), p.config(inputs{name: "test", certificate: sim.Seed(simulator.Certificate{}).ARN})
				for at := 0; !b.exists(); at++ {
					if err := b.Apply(t.Context(), config); err != nil {
						t.Fatal(err)
					}
					id := b.id()
					sim.ResetCalls()
					sim.SetHook(func(simulator.Call) simulator.Effect {
						if sim.Count("", "") == at {
							sim.Remove(p.kind, id)
						}
						return simulator.Effect{}
					})
					err := b.Refresh(t.Context())
					sim.ClearFaults()
					left := slices.ContainsFunc(sim.Objects(p.kind), func(o simulator.Object) bool { return o.ID == id })
					if err != nil || b.exists() != left {
						t.Fatalf("removed before call %d: in AWS %t, in the state %t, error %v", at+1, left, b.exists(), err)
					}
				}
			})
		})
	}
}
