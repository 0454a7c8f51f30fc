package elb

import (
	"slices"
	"testing"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const (
	swap   = "SetLoadBalancerListenerSSLCertificate"
	add    = "CreateLoadBalancerListeners"
	remove = "DeleteLoadBalancerListeners"
)

func (w *world) lagging(lag simulator.Lag) string {
	certificate := w.certificate()
	w.Sim.SetLag(certificate, lag)
	return certificate
}

func TestListenerChanges(t *testing.T) {
	inWorld(t, "take down as little as they can", simulator.Config{}, func(w *world) {
		w.Must(w.apply(named, tls(80, w.certificate())))
		second, third := w.lagging(simulator.Lag{For: time.Minute}), w.lagging(simulator.Lag{For: time.Minute})
		for _, step := range []struct{ listeners, writes []string }{
			{[]string{tls(80, second)}, []string{swap}},
			{[]string{listener(443, "HTTPS", 80, "Http", second)}, nil},
			{[]string{tls(81, third)}, []string{swap, remove, add}},
			{[]string{plain(80, 81)}, []string{add, remove}},
			{[]string{listener(82, "tcp", 81, "tcp", "")}, []string{add, remove}},
			// One instance port cannot be both secure and plain, so the old listener has to go first.
			{[]string{listener(83, "http", 81, "https", "")}, []string{remove, add}},
			{[]string{listener(84, "tcp", 81, "ssl", "")}, []string{add, remove}},
		} {
			w.Must(w.apply(named, step.listeners...))
			w.WantWrites(step.writes...)
			w.wantTrueState()
		}
	})
}

func TestFailedReplacement(t *testing.T) {
	inWorld(t, "puts the listener back with its policies", simulator.Config{}, func(w *world) {
		w.Must(w.apply(named, plain(443, 80)))
		policies := []string{"sticky"}
		_, err := w.outside.SetLoadBalancerPoliciesOfListener(w.Ctx,
			&elb.SetLoadBalancerPoliciesOfListenerInput{LoadBalancerName: new("web"), LoadBalancerPort: 443, PolicyNames: policies})
		w.Must(err)
		w.WantError(w.apply(named, tls(80, w.lagging(simulator.Lag{Forever: true}))), `CertificateNotFound.*back on port \[443\]`)
		w.wantTrueState()
		described, err := describe(w.Ctx, w.outside, "web")
		w.Must(err)
		if got := described.ListenerDescriptions[0]; *got.Listener.Protocol != "HTTP" || !slices.Equal(got.PolicyNames, policies) {
			w.T.Errorf("the port speaks %s with the policies %v", *got.Listener.Protocol, got.PolicyNames)
		}
	})
	inWorld(t, "puts it back after an interrupt", simulator.Config{}, func(w *world) {
		w.Must(w.apply(named, plain(443, 80)))
		w.InterruptAfter(10 * time.Second)
		w.WantError(w.apply(named, tls(80, w.lagging(simulator.Lag{Forever: true}))), `interrupted.*back on port`)
		w.WantWrites(remove, add)
		w.wantTrueState()
	})
	inWorld(t, "puts it back if the removal's outcome is unknown", simulator.Config{}, func(w *world) {
		w.Must(w.apply(named, plain(80, 80)))
		w.Inject(remove, simulator.HangAfter)
		w.InterruptAfter(time.Second)
		w.WantError(w.apply(named, plain(80, 81)), `back on port`)
		w.WantWrites(remove, add)
		w.wantTrueState()
	})
	inWorld(t, "keeps a new listener whose reply was lost", simulator.Config{}, func(w *world) {
		w.Must(w.apply(named, plain(80, 80)))
		w.Inject(add, simulator.LostReply)
		w.Inject(add, simulator.Denied)
		w.Must(w.apply(named, plain(80, 81)))
		w.wantTrueState()
	})
	inWorld(t, "says when the port is dark", simulator.Config{}, func(w *world) {
		w.Must(w.apply(named, plain(80, 80), plain(90, 90)))
		w.Sim.Inject(simulator.Fault{Operation: add, Effect: simulator.Denied})
		w.WantError(w.apply(named, plain(80, 81), plain(90, 90)), `Nothing may be listening on port \[80\]`)
		w.wantTrueState()
	})
}
