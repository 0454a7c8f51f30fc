package apigatewayv2

import (
	"fmt"
	"testing"

	api "github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/awsclient"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/fieldtest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

var call = resourcekit.Call{Clients: &awsclient.Clients{}, Region: "eu-west-1"}

func TestFieldsRoundTrip(t *testing.T) {
	fieldtest.RoundTrip(t, domainFields(), func(d *domain) *domain {
		in := createInput(d, nil)
		out := &api.GetDomainNameOutput{DomainName: in.DomainName, DomainNameConfigurations: in.DomainNameConfigurations, RoutingMode: in.RoutingMode}
		if m := in.MutualTlsAuthentication; m != nil {
			out.MutualTlsAuthentication = &types.MutualTlsAuthentication{TruststoreUri: m.TruststoreUri, TruststoreVersion: m.TruststoreVersion}
		}
		return fromReply(call, "", out)
	})
}

// A newer SDK that adds a setting fails this test until the setting has an argument or is inherited.
func TestUpdateKeepsEverySetting(t *testing.T) {
	current, fields := fieldtest.Filled[api.GetDomainNameOutput](), field.NewObject(domainFields()...)
	sent := updateInput(&domain{}, fields.Decode(fields.Encode(fromReply(call, "", current))))
	fieldtest.WantSame(t, sent.MutualTlsAuthentication, fieldtest.Filled[types.MutualTlsAuthenticationInput]())

	// Leave out what AWS reports, and the name of an uploaded certificate, which certificate_arn replaces.
	want := current.DomainNameConfigurations[0]
	want.ApiGatewayDomainName, want.HostedZoneId, want.DomainNameStatus, want.DomainNameStatusMessage = nil, nil, "", nil
	want.CertificateUploadDate, want.CertificateName = nil, nil
	fieldtest.WantSame(t, sent.DomainNameConfigurations[0], want)
}

func TestSparseReplyOfMigratingDomain(t *testing.T) {
	d := fromReply(call, "api.example.com", &api.GetDomainNameOutput{
		DomainNameConfigurations: []endpoint{{EndpointType: types.EndpointTypeEdge}, {EndpointType: types.EndpointTypeRegional}},
	})
	if d.endpoint.EndpointType != types.EndpointTypeRegional || d.arn != "arn:aws:apigateway:eu-west-1::/domainnames/api.example.com" {
		t.Errorf("got %+v", d)
	}
}

func TestMutualTLSOnAndOff(t *testing.T) {
	sim := simulator.New(simulator.Config{})
	certificate, i := sim.Seed(simulator.Certificate{}).ARN, kittest.New(t, Resources()[0], sim)
	for _, block := range []string{
		``,
		`{"truststore_uri": "s3://a/b", "truststore_version": "1"}`,
		`{"truststore_uri": "s3://a/c"}`,
		`{"truststore_uri": "s3://a/c", "truststore_version": "2"}`,
		``,
	} {
		// With the reply lost, the update also has to recognise its own result.
		sim.Inject(simulator.Fault{Operation: "UpdateDomainName", Times: 1, Effect: simulator.LostReply})
		sim.ResetCalls()
		if err := i.Apply(t.Context(), fmt.Sprintf(`{"domain_name": "api.example.com", "mutual_tls_authentication": [%s],
			"domain_name_configuration": [{"certificate_arn": %q, "endpoint_type": "regional", "security_policy": "tls_1_2"}]}`, block, certificate)); err != nil {
			t.Fatal(err)
		}
		applied := i.State.Get("mutual_tls_authentication").At(0).String()
		if err := i.Refresh(t.Context()); err != nil {
			t.Fatal(err)
		}
		if read := i.State.Get("mutual_tls_authentication").At(0).String(); read != applied || len(sim.Writes()) != 1 {
			t.Errorf("%d writes left %s, want one that leaves %s", len(sim.Writes()), read, applied)
		}
	}
}
