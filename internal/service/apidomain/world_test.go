package apidomain_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/apigateway"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/apigatewayv2"
)

const host = "api.example.com"

// flavour is one way to have a domain name.
type flavour struct {
	name      string
	resources []func() resource.Resource
	kind      simulator.Kind
	arguments string // with a verb for the certificate
}

var flavours = []flavour{
	{"edge", apigateway.Resources(), simulator.KindDomainName, `"certificate_arn": %q`},
	{"regional", apigateway.Resources(), simulator.KindDomainName, `"regional_certificate_arn": %q, "endpoint_configuration": [{"types": ["REGIONAL"]}]`},
	{"private", apigateway.Resources(), simulator.KindDomainName, `"certificate_arn": %q, "endpoint_configuration": [{"types": ["PRIVATE"]}]`},
	{
		"v2", apigatewayv2.Resources(), simulator.KindDomainNameV2,
		`"domain_name_configuration": [{"certificate_arn": %q, "endpoint_type": "REGIONAL", "security_policy": "TLS_1_2"}]`,
	},
}

// world is one domain name in an AWS with the real rate limits, on a fake clock.
type world struct {
	flavour
	*kittest.Instance
	t             *testing.T
	sim           *simulator.Simulator
	first, second string // certificates
}

func inEachWorld(t *testing.T, name string, test func(*testing.T, *world)) {
	t.Helper()
	inWorlds(t, flavours, name, test)
}

func inPublicWorlds(t *testing.T, name string, test func(*testing.T, *world)) {
	t.Helper()
	inWorlds(t, slices.DeleteFunc(slices.Clone(flavours), flavour.private), name, test)
}

func inPrivateWorld(t *testing.T, name string, test func(*testing.T, *world)) {
	t.Helper()
	inWorlds(t, []flavour{flavours[slices.IndexFunc(flavours, flavour.private)]}, name, test)
}

func (f flavour) private() bool { return f.name == "private" }

func inWorlds(t *testing.T, flavours []flavour, name string, test func(*testing.T, *world)) {
	t.Helper()
	for _, f := range flavours {
		t.Run(name+"/"+f.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				sim := simulator.New(simulator.Config{RateLimits: true})
				test(t, &world{
					flavour: f, Instance: kittest.New(t, f.resources[0], sim), t: t, sim: sim,
					first: sim.Seed(simulator.Certificate{}).ARN, second: sim.Seed(simulator.Certificate{}).ARN,
				})
			})
		})
	}
}

func (w *world) config(certificate, team string) string {
	return fmt.Sprintf(`{"domain_name": %q, "tags": {%q: "yes"}, `+w.arguments+`}`, host, team, certificate)
}

func (w *world) apply(certificate string) error {
	return w.Apply(w.t.Context(), w.config(certificate, "ours"))
}

// create makes the domain, and lets the quota refill.
func (w *world) create() {
	w.t.Helper()
	w.must(w.apply(w.first))
	time.Sleep(time.Minute)
	w.sim.ResetCalls()
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) wantError(err error, parts ...string) {
	w.t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			w.t.Fatalf("got %v, want an error with %q", err, part)
		}
	}
}

func (w *world) wantWrites(want ...string) {
	w.t.Helper()
	var got []string
	for _, call := range w.sim.Writes() {
		got = append(got, call.Operation)
	}
	if !slices.Equal(got, want) {
		w.t.Errorf("the writes were %v, want %v", got, want)
	}
}

// wantServed checks that there is one domain, that the state has it, and that both name the certificate.
func (w *world) wantServed(certificate string) {
	w.t.Helper()
	objects := w.sim.Objects(w.kind)
	if len(objects) != 1 || objects[0].ID != w.State.Get("id").Text() ||
		!slices.Equal(objects[0].Certificates, []string{certificate}) || !strings.Contains(w.State.String(), certificate) {
		w.t.Fatalf("AWS has %+v and the state %v, want one domain with %s", objects, w.State, certificate)
	}
}
