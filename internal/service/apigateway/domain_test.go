package apigateway

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	api "github.com/aws/aws-sdk-go-v2/service/apigateway"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

type object = map[string]any

func endpointOf(kind string) []object { return []object{{"types": []string{kind}}} }

func apply(t *testing.T, i *kittest.Instance, config object) error {
	t.Helper()
	config["domain_name"] = "api.example.com"
	text, err := json.Marshal(config)
	must(t, err)
	return i.Apply(t.Context(), string(text))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPatches(t *testing.T) {
	sim := simulator.New(simulator.Config{})
	certificate, i := sim.Seed(simulator.Certificate{}).ARN, kittest.New(t, Resources()[0], sim)
	regional := func(mutual ...object) object {
		return object{"regional_certificate_arn": certificate, "endpoint_configuration": endpointOf("REGIONAL"), "mutual_tls_authentication": mutual}
	}
	const uri, version = "/mutualTlsAuthentication/truststoreUri=", "/mutualTlsAuthentication/truststoreVersion="
	for n, step := range []struct {
		config object
		want   []string
	}{
		{object{"regional_certificate_arn": certificate, "endpoint_configuration": endpointOf("REGIONAL"), "routing_mode": "routing_rule_only"}, nil},
		{object{"regional_certificate_arn": certificate, "policy": ""}, nil},
		{regional(), nil},
		{regional(object{"truststore_uri": "s3://a/b"}), []string{uri + "s3://a/b"}},
		{regional(object{"truststore_uri": "s3://a/b", "truststore_version": "1"}), []string{version + "1"}},
		{regional(object{"truststore_uri": "s3://a/c"}), []string{uri + "s3://a/c", version}},
		{regional(object{"truststore_uri": "s3://a/c", "truststore_version": "2"}), []string{version + "2"}},
		{regional(), []string{uri}},
		{object{"regional_certificate_arn": certificate}, nil},
	} {
		sim.ResetCalls()
		must(t, apply(t, i, step.config))
		var got []string
		inputs := simulator.Inputs[api.UpdateDomainNameInput](sim)
		for _, in := range inputs {
			for _, op := range in.PatchOperations {
				got = append(got, *op.Path+"="+*op.Value)
			}
		}
		if len(inputs) != min(1, len(step.want)) || !slices.Equal(got, step.want) {
			t.Errorf("step %d sent %v in %d calls, want %v", n, got, len(inputs), step.want)
		}
	}
}

func TestCertificateRegionFollowsEndpointType(t *testing.T) {
	sim := simulator.New(simulator.Config{})
	local, virginia := sim.Seed(simulator.Certificate{Region: "eu-west-1"}).ARN, sim.Seed(simulator.Certificate{}).ARN
	for _, test := range []struct{ kind, certificate, want string }{
		{"EDGE", local, "must be in us-east-1"},
		{"EDGE", "arn:aws:iam::123456789012:server-certificate/x", "only an ACM certificate"},
		{"PRIVATE", virginia, "must be in eu-west-1"},
		// These two also show that a public and a private domain can share a name.
		{"EDGE", virginia, ""},
		{"PRIVATE", local, ""},
	} {
		err := apply(t, kittest.New(t, Resources()[0], sim),
			object{"region": "eu-west-1", "certificate_arn": test.certificate, "endpoint_configuration": endpointOf(test.kind)})
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s with %s: got %v, want %q", test.kind, test.certificate, err, test.want)
		}
	}
	if writes := sim.Writes(); len(writes) != 2 {
		t.Errorf("%d writes, want 2", len(writes))
	}
}

func TestUploadedCertificate(t *testing.T) {
	sim, pair := simulator.New(simulator.Config{}), simulator.SelfSigned("api.example.com")
	config := object{
		"certificate_name": "first", "certificate_body": pair.Certificate, "certificate_chain": pair.Certificate,
		"certificate_private_key": pair.PrivateKey,
	}
	sim.Inject(simulator.Fault{Operation: "CreateDomainName", Times: 1, Effect: simulator.LostReply})
	created, imported := kittest.New(t, Resources()[0], sim), kittest.New(t, Resources()[0], sim)
	must(t, apply(t, created, config))
	must(t, imported.Import(t.Context(), "api.example.com"))
	for _, i := range []*kittest.Instance{created, imported} {
		must(t, i.Refresh(t.Context()))
		must(t, apply(t, i, config))
	}
	sent := simulator.Inputs[api.CreateDomainNameInput](sim)
	if len(sim.Writes()) != 1 || *sent[0].CertificateChain != pair.Certificate || *sent[0].CertificateName != "first" {
		t.Errorf("got the writes %+v, want one create with the chain and the name", sim.Writes())
	}

	config["certificate_name"] = "second"
	must(t, apply(t, created, config))
	must(t, created.Refresh(t.Context()))
	if name := created.State.Get("certificate_name").Text(); name != "second" {
		t.Errorf("the name is %q", name)
	}
}
