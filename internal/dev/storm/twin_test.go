package storm

import (
	"errors"
	"math/rand/v2"
	"testing"
	"testing/synctest"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

// Few seeds give any one resource a twin, so the quick run would miss some.
func TestNoResourceAdoptsItsTwin(t *testing.T) {
	for _, p := range []*part{
		requested, imported, uploaded, distribution, distributionUnnamed, listener, listenerCertificate,
		balancer, edgeDomain, privateDomain, domainV2, environment,
	} {
		t.Run(string(p.kind), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := &world{t: t, dice: dice{rand.New(rand.NewPCG(1, 0))}, sim: simulator.New(simulator.Config{}), stormy: true}
				if p == listenerCertificate {
					w.addListener()
				}
				in := inputs{name: "test", listener: w.listener}
				if p != requested && p != imported && p != uploaded {
					in.certificate = w.sim.Seed(simulator.Certificate{}).ARN
				}
				w.given, w.provider = w.sim.Census(), kittest.NewProvider(t, w.sim, p.resources...)
				b := w.newBlock("test", p)
				w.blocks = []*block{b}
				plan, err := w.plan(b, in)
				if err == nil {
					err = w.createBesideTwin(b, in, plan)
				}
				if err != nil && !errors.Is(err, errStopped) {
					t.Fatal(err)
				}
			})
		})
	}
}
