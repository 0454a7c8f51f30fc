package elbv2_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/elbv2"
)

func TestAnInterruptedCreateKeepsAnObjectThatIsSlowToShow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const lag = 3 * time.Second
		sim := simulator.New(simulator.Config{ReadLag: simulator.Delay{For: lag}})
		provider := kittest.NewProvider(t, sim, elbv2.Resources()...)
		create := func(kind simulator.Kind, config string) string {
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			sim.SetHook(func(call simulator.Call) simulator.Effect {
				if !call.Write {
					return simulator.Effect{}
				}
				interrupt()
				return simulator.LostReply
			})
			instance := provider.Instance("settle_" + string(kind))
			err := instance.Apply(ctx, config)
			id := instance.State.Get("id").Text()
			if made := sim.Objects(kind); len(made) != 1 || made[0].ID != id {
				t.Fatalf("the state has %q and AWS has %+v, after: %v", id, made, err)
			}
			return id
		}
		listener := create(simulator.KindListener, fmt.Sprintf(`{
			"load_balancer_arn": "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/web/50dc6c495c0c9188",
			"port": 443, "certificate_arn": %q,
			"default_action": [{"type": "fixed-response", "fixed_response": [{"content_type": "text/plain", "status_code": "200"}]}]
		}`, sim.Seed(simulator.Certificate{}).ARN))
		create(simulator.KindListenerCertificate,
			fmt.Sprintf(`{"listener_arn": %q, "certificate_arn": %q}`, listener, sim.Seed(simulator.Certificate{}).ARN))
	})
}
