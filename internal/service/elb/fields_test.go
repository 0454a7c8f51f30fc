package elb

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/fieldtest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func TestFieldsRoundTrip(t *testing.T) {
	fieldtest.RoundTrip(t, balancerFields(), func(b *balancer) *balancer {
		sent := b.attributes.request()
		sent.ConnectionDraining.Timeout = b.attributes.drainingTimeout // has a call of its own while draining is off
		b.attributes, b.listeners = attributesFrom(sent), byPort(b.listeners)
		return b
	})
}

// A newer SDK that adds a setting fails this test until the setting has an argument or is inherited.
func TestUpdateKeepsEverySetting(t *testing.T) {
	current := fieldtest.Filled[types.LoadBalancerAttributes]()
	current.AdditionalAttributes[0].Key = new(desyncKey)
	listener, health := fieldtest.Filled[types.Listener](), fieldtest.Filled[types.HealthCheck]()
	planned := schema.Decode(schema.Encode(&balancer{attributes: attributesFrom(current), listeners: []types.Listener{*listener}, health: health}))
	fieldtest.WantSame(t, planned.attributes.request(), current)
	fieldtest.WantSame(t, &planned.listeners[0], listener)
	fieldtest.WantSame(t, planned.health, health)
}

func TestValidation(t *testing.T) {
	health := func(target string) string {
		return `"health_check": [{"target": "` + target + `", "interval": 9, "timeout": 2, "healthy_threshold": 2, "unhealthy_threshold": 2}],`
	}
	inWorld(t, "refused before any write", simulator.Config{}, func(w *world) {
		for members, want := range map[string]string{
			`"name": "web-",`:                                   "no hyphen first or last",
			`"name_prefix": "toolong",`:                         "1 to 6",
			`"name": "web", "name_prefix": "w",`:                "together with name_prefix",
			`"access_logs": [{"bucket": "b", "interval": 10}],`: "5 or 60",
			health("HTTP:80"):                                   "must be TCP:PORT",
			health("TCP:80/"):                                   "must be TCP:PORT",
			health("SSL:65536"):                                 "port from 1 to 65535",
		} {
			w.WantError(w.apply(members, plain(80, 80)), want)
		}
		w.WantError(w.apply("", plain(80, 80), plain(80, 81)), "two different listeners have the lb_port 80")
		w.WantError(w.apply("", listener(443, "https", 80, "http", "")), "must be set on an HTTPS")
		w.WantError(w.apply("", listener(80, "http", 80, "http", w.certificate())), "only on an HTTPS")
		w.WantError(w.apply("", tls(80, w.Sim.Seed(simulator.Certificate{Region: "eu-west-1"}).ARN)), "eu-west-1.*us-east-1")
		w.WantWrites()
	})
}
