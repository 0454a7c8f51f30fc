package elbv2

import (
	"fmt"
	"reflect"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/fieldtest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

const arnPrefix = "arn:aws:elasticloadbalancing:us-east-1:123456789012:"

func tlsListener(certificate, mutual string) string {
	return fmt.Sprintf(`{"load_balancer_arn": %q, "port": 443, "protocol": "TLS", "certificate_arn": %q,
		"default_action": [{"type": "forward", "target_group_arn": %q}], "mutual_authentication": [%s]}`,
		arnPrefix+"loadbalancer/net/web/1", certificate, arnPrefix+"targetgroup/web/1", mutual)
}

func TestIdentityFiltersOutliveAChangeOfMutualAuthentication(t *testing.T) {
	kittest.InWorld(t, "unless it is switched off", Resources()[0], simulator.Config{}, func(w *kittest.World) {
		outside, certificate := elb.NewFromConfig(w.Sim.AWSConfig("")), w.Sim.Seed(simulator.Certificate{}).ARN
		verify := func(store string) string {
			return tlsListener(certificate, `{"mode": "verify", "trust_store_arn": "`+arnPrefix+"truststore/"+store+`"}`)
		}
		current := func() *types.MutualAuthenticationAttributes {
			out, err := outside.DescribeListeners(w.Ctx, &elb.DescribeListenersInput{ListenerArns: []string{w.Text("arn")}})
			w.Must(err)
			return out.Listeners[0].MutualAuthentication
		}
		w.Must(w.Apply(w.Ctx, verify("old")))
		filtered := current()
		filtered.ClientCertificateIdentityFilters = []types.ClientCertificateIdentityFilter{
			{Action: "accept", Field: "subject-cn", MatchType: "exact", Value: new("billing")},
		}
		_, err := outside.ModifyListener(w.Ctx, &elb.ModifyListenerInput{ListenerArn: new(w.Text("arn")), MutualAuthentication: filtered})
		w.Must(err)

		w.Must(w.Apply(w.Ctx, verify("new")))
		if got := current(); len(got.ClientCertificateIdentityFilters) != 1 || *got.TrustStoreArn != arnPrefix+"truststore/new" {
			w.T.Errorf("AWS has %+v, want the new trust store and the filter", got)
		}
		w.Must(w.Apply(w.Ctx, tlsListener(certificate, `{"mode": "off"}`)))
	})
}

// A newer SDK that adds a setting fails this test until the setting has an argument or is inherited.
func TestUpdateKeepsEverySetting(t *testing.T) {
	fields := field.NewObject(listenerFields()...)
	current := listener{Listener: *fieldtest.Filled[types.Listener]()}
	current.MutualAuthentication.Mode = new("verify")
	current.MutualAuthentication.TrustStoreAssociationStatus = "" // only AWS sets it

	// An action has the configuration of its own type, and no other.
	all := current.DefaultActions[0]
	all.AuthenticateOidcConfig.UseExistingClientSecret = nil // stands in for the secret
	current.DefaultActions = nil
	var kept types.Action
	for _, kind := range all.Type.Values() {
		action := all
		action.Type = kind
		planned := fields.Decode(fields.Encode(&listener{Listener: types.Listener{DefaultActions: []types.Action{action}}}))
		for member, value := range reflect.ValueOf(actionsToSend(planned.DefaultActions)[0]).Fields() {
			if member.IsExported() && !value.IsZero() {
				reflect.ValueOf(&kept).Elem().FieldByIndex(member.Index).Set(value)
			}
		}
	}
	kept.Type = all.Type
	fieldtest.WantSame(t, kept, all)

	planned := fields.Decode(fields.Encode(&current))
	planned.inherit(current.Listener)
	fieldtest.WantSame(t, planned.MutualAuthentication, current.MutualAuthentication)
}

// These creates succeed on somebody else's object, so they cannot go on unchecked. The lookup is the call that
// every refresh makes, here and in the official provider.
func TestCreateWithTheLookupDenied(t *testing.T) {
	kittest.InWorld(t, "writes nothing", Resources()[0], simulator.Config{}, func(w *kittest.World) {
		certificate := w.Sim.Seed(simulator.Certificate{}).ARN
		attachment := kittest.New(w.T, Resources()[1], w.Sim)
		for _, test := range []struct {
			instance *kittest.Instance
			lookup   string
			config   func() string
		}{
			{w.Instance, "DescribeListeners", func() string { return tlsListener(certificate, "") }},
			{attachment, "DescribeListenerCertificates", func() string {
				return fmt.Sprintf(`{"listener_arn": %q, "certificate_arn": %q}`, w.Text("arn"), certificate)
			}},
		} {
			w.Sim.ResetCalls()
			w.Inject(test.lookup, simulator.Denied)
			w.WantError(test.instance.Apply(w.Ctx, test.config()), "not authorized")
			w.WantWrites()
			w.Must(test.instance.Apply(w.Ctx, test.config()))
			w.Inject(test.lookup, simulator.Denied)
			w.WantError(test.instance.Refresh(w.Ctx), "not authorized")
		}
	})
}
