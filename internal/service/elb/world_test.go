package elb

import (
	"fmt"
	"strings"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

const named = `"name": "web",`

var newBalancer = Resources()[0]

// world is one load balancer and its AWS, with a client for what happens outside Terraform.
type world struct {
	*kittest.World
	outside *elb.Client
}

func inWorld(t *testing.T, name string, settings simulator.Config, test func(w *world)) {
	t.Helper()
	kittest.InWorld(t, name, newBalancer, settings, func(w *kittest.World) {
		test(&world{w, elb.NewFromConfig(w.Sim.AWSConfig(simulator.DefaultRegion))})
	})
}

func listener(port int, protocol string, instancePort int, instanceProtocol, certificate string) string {
	return fmt.Sprintf(`{"lb_port": %d, "lb_protocol": %q, "instance_port": %d, "instance_protocol": %q, "ssl_certificate_id": %q}`,
		port, protocol, instancePort, instanceProtocol, certificate)
}

func plain(port, instancePort int) string { return listener(port, "http", instancePort, "http", "") }

func tls(instancePort int, certificate string) string {
	return listener(443, "https", instancePort, "http", certificate)
}

func (w *world) certificate() string { return w.Sim.Seed(simulator.Certificate{}).ARN }

func (w *world) apply(members string, listeners ...string) error {
	w.Sim.ResetCalls()
	if !strings.Contains(members, "availability_zones") {
		members += `"subnets": ["subnet-a"],`
	}
	return w.Apply(w.Ctx, `{`+members+`"listener": [`+strings.Join(listeners, ",")+`]}`)
}

// wantTrueState checks that AWS has just the load balancer in the state, and that a refresh changes nothing.
func (w *world) wantTrueState() {
	w.T.Helper()
	w.Sim.ClearFaults()
	w.Sim.CatchUp()
	before := w.State
	w.Must(w.Refresh(w.T.Context()))
	objects := w.Sim.Objects(simulator.KindELB)
	if len(objects) != 1 || objects[0].ID != before.Get("id").Text() || !schema.Identical(before, w.State) {
		w.T.Errorf("AWS has %+v\nstate:     %v\nrefreshed: %v", objects, before, w.State)
	}
}

var schema = field.NewObject(balancerFields()...)
