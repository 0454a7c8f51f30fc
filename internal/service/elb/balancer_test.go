package elb

import (
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

func TestCreate(t *testing.T) {
	slowToShow := simulator.Config{ReadLag: simulator.Delay{For: 5 * time.Second}}
	for _, effect := range []simulator.Effect{simulator.LostReply, simulator.TruncatedReply, simulator.ServerErrorAfter, simulator.Reset} {
		inWorld(t, effect.String(), slowToShow, func(w *world) {
			w.Inject("CreateLoadBalancer", effect)
			w.Must(w.apply(`"name_prefix": "web",`, plain(80, 80)))
			w.WantText("name_prefix", "web")
			w.wantTrueState()
		})
	}
	inWorld(t, "interrupted after a lost reply", slowToShow, func(w *world) {
		w.Inject("CreateLoadBalancer", simulator.LostReply)
		w.InterruptAfter(time.Millisecond)
		w.WantError(w.apply(named, plain(80, 80)), "interrupted|canceled")
		w.WantText("id", "web")
	})
	inWorld(t, "denied after a lost reply", slowToShow, func(w *world) {
		w.Inject("CreateLoadBalancer", simulator.LostReply)
		w.Inject("CreateLoadBalancer", simulator.Denied)
		w.Must(w.apply(named, plain(80, 80)))
		w.wantTrueState()
	})
	inWorld(t, "a generated name is kept while the outcome is unknown", simulator.Config{}, func(w *world) {
		w.Inject("CreateLoadBalancer", simulator.LostReply)
		w.Sim.Inject(simulator.Fault{Operation: "DescribeLoadBalancers", Skip: 1, Effect: simulator.Denied})
		w.WantError(w.apply("", plain(80, 80)), "may exist")
		w.WantText("id", w.Sim.Objects(simulator.KindELB)[0].ID)
	})
	inWorld(t, "a later failure keeps the id", simulator.Config{}, func(w *world) {
		w.Inject("ModifyLoadBalancerAttributes", simulator.Denied)
		w.WantError(w.apply(named, plain(80, 80)), "not authorized")
		w.WantText("id", "web")
	})
	inWorld(t, "an empty name is generated", simulator.Config{}, func(w *world) {
		w.Must(w.apply(`"name": "",`, plain(80, 80), listener(80, "HTTP", 80, "HTTP", "")))
		if id := w.State.Get("id").Text(); !strings.HasPrefix(id, defaultPrefix) || len(id) != 32 {
			w.T.Errorf("the name is %q", id)
		}
	})
	inWorld(t, "somebody else's that does not show yet", simulator.Config{}, func(w *world) {
		w.Must(w.apply(named, plain(80, 80)))
		w.Instance = kittest.New(w.T, newBalancer, w.Sim)
		w.Inject("DescribeLoadBalancers", simulator.Refuse(400, "LoadBalancerNotFound", "not yet"))
		w.Inject("CreateLoadBalancer", simulator.Reset)
		w.WantError(w.apply(named, plain(81, 81)), `import.*id = "web"`)
		w.WantText("id", "")
	})
}

func TestSourceSecurityGroupWithoutEC2(t *testing.T) {
	for _, effect := range []simulator.Effect{simulator.Denied, simulator.Hang, simulator.ServerError} {
		inWorld(t, effect.String(), simulator.Config{}, func(w *world) {
			w.Sim.Inject(simulator.Fault{Service: simulator.EC2, Effect: effect})
			w.Must(w.apply(named+`"security_groups": ["sg-a"],`, plain(80, 80)))
			w.WantText("source_security_group_id", "sg-a")
			w.Must(w.apply(named+`"security_groups": ["sg-b", "sg-c"],`, plain(80, 80)))
			w.WantText("source_security_group_id", "")

			w.Sim.ClearFaults()
			w.Must(w.Refresh(w.Ctx))
			w.Sim.Inject(simulator.Fault{Service: simulator.EC2, Effect: effect})
			w.Must(w.Refresh(w.Ctx))
			w.WantText("source_security_group_id", "sg-b")
		})
	}
}

func TestUpdate(t *testing.T) {
	const health = `"health_check": [{"target": "tcp:81", "interval": 9, "timeout": 2, "healthy_threshold": 2, "unhealthy_threshold": 2}],`
	inWorld(t, "an omitted health check is left alone", simulator.Config{}, func(w *world) {
		w.Must(w.apply(named+health, plain(80, 80)))
		w.Must(w.apply(named, plain(80, 80)))
		w.WantWrites()
		w.Must(w.apply(named+health, plain(80, 80)))
		w.WantWrites()
	})
	inWorld(t, "AWS's default health check can be asked for", simulator.Config{}, func(w *world) {
		w.Must(w.apply(named+health, plain(80, 80)))
		w.Must(w.apply(named, plain(80, 80)))
		w.Must(w.apply(named+`"health_check": [{"target": "TCP:80", "interval": 30, "timeout": 5, "healthy_threshold": 10, "unhealthy_threshold": 2}],`, plain(80, 80)))
		w.WantWrites("ConfigureHealthCheck")
		w.wantTrueState()
	})
	inWorld(t, "every zone changes", simulator.Config{}, func(w *world) {
		w.Must(w.apply(named+`"availability_zones": ["us-east-1a"], "subnets": [],`, plain(80, 80)))
		w.Must(w.apply(named+`"availability_zones": ["us-east-1b"], "subnets": null,`, plain(80, 80)))
		w.WantWrites("EnableAvailabilityZonesForLoadBalancer", "DisableAvailabilityZonesForLoadBalancer")
		w.wantTrueState()
	})
	inWorld(t, "access logs lose their prefix, and are turned off", simulator.Config{}, func(w *world) {
		for _, block := range []string{`"bucket_prefix": "web",`, "", `"enabled": false,`} {
			w.Must(w.apply(named+`"access_logs": [{`+block+`"bucket": "logs"}],`, plain(80, 80)))
			w.wantTrueState()
		}
	})
	for _, operation := range []string{
		"CreateLoadBalancerListeners", "DeleteLoadBalancerListeners", "ModifyLoadBalancerAttributes", "ConfigureHealthCheck",
		"RegisterInstancesWithLoadBalancer", "DeregisterInstancesFromLoadBalancer",
	} {
		inWorld(t, "the state is true after failing at "+operation, simulator.Config{}, func(w *world) {
			w.Must(w.apply(named+`"instances": ["i-a"],`, plain(80, 80)))
			next := named + health + `"instances": ["i-b"], "connection_draining_timeout": 20,`
			w.Inject(operation, simulator.Denied)
			w.WantError(w.apply(next, plain(81, 81)), "not authorized")
			w.wantTrueState()
			w.Must(w.apply(next, plain(81, 81)))
			w.wantTrueState()
		})
	}
	inWorld(t, "an import writes nothing", simulator.Config{}, func(w *world) {
		w.Must(w.apply(named, plain(80, 80)))
		w.State = shape.Null()
		w.Must(w.Import(w.Ctx, "web"))
		w.Must(w.apply(named, plain(80, 80)))
		w.WantWrites()
	})
}

// A create succeeds on somebody else's load balancer, so it cannot go on unchecked. The lookup is the call that
// every refresh makes, here and in the official provider.
func TestCreateWithTheLookupDenied(t *testing.T) {
	inWorld(t, "writes nothing", simulator.Config{}, func(w *world) {
		w.Inject("DescribeLoadBalancers", simulator.Denied)
		w.WantError(w.apply(named, plain(80, 80)), "not authorized")
		w.WantWrites()
	})
}
