package apigateway

import (
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/fieldtest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/apidomain"
)

func TestFieldsRoundTrip(t *testing.T) {
	fieldtest.RoundTrip(t, domainFields(), func(d *domain) *domain {
		in := createInput(d, nil)
		out := &domain{body: d.body}
		out.DomainName, out.EndpointConfiguration, out.EndpointAccessMode = in.DomainName, in.EndpointConfiguration, in.EndpointAccessMode
		out.SecurityPolicy, out.RoutingMode, out.Policy = in.SecurityPolicy, in.RoutingMode, in.Policy
		out.CertificateArn, out.CertificateName = in.CertificateArn, in.CertificateName
		out.RegionalCertificateArn, out.RegionalCertificateName = in.RegionalCertificateArn, in.RegionalCertificateName
		out.OwnershipVerificationCertificateArn = in.OwnershipVerificationCertificateArn
		if m := in.MutualTlsAuthentication; m != nil {
			out.truststore = apidomain.NewTruststore(m.TruststoreUri, m.TruststoreVersion)
		}
		return out
	})
}

func TestEveryArgumentIsPatchedOrReplaces(t *testing.T) {
	var check func(prefix string, object *shape.Object)
	check = func(prefix string, object *shape.Object) {
		for _, s := range object.Fields {
			switch {
			case s.Object != nil:
				check(s.Name+".", s.Object)
			case s.ReadOnly, s.Replace, s.Secret, s.WriteOnly, prefix+s.Name == endpointTypes:
			case !slices.ContainsFunc(settings, func(p setting) bool { return p.argument == prefix+s.Name }):
				t.Errorf("a change to %s%s would not be sent", prefix, s.Name)
			}
		}
	}
	check("", field.NewObject(domainFields()...).Object)
}

func TestSamePolicy(t *testing.T) {
	const self = "arn:aws:execute-api:us-east-1:123456789012:/domainnames/a.example.com+abc"
	with := func(policy string) *domain {
		d := &domain{}
		d.Policy, d.DomainNameArn = &policy, new(strings.Replace(self, "execute-api", "apigateway", 1))
		return d
	}
	statement := func(effect, resource string) string {
		return `{"Version":"2012-10-17","Statement":[{"Effect":"` + effect + `","Principal":"*","Action":"execute-api:Invoke","Resource":` + resource + `}]}`
	}
	written := statement("Allow", `["execute-api:/*"]`)
	for read, want := range map[string]bool{
		strings.ReplaceAll(written, ",", ",\n  "):                  true,
		strings.NewReplacer(`"`, `\"`, `/`, `\/`).Replace(written): true,
		statement("Allow", `"execute-api:/*"`):                     true,
		statement("Allow", `"`+self+`"`):                           true,
		statement("Allow", `"`+self+`/*"`):                         true,
		statement("Allow", `"`+self+`d"`):                          false,
		statement("Allow", `"`+self+`/v1/*"`):                      false,
		statement("Deny", `["execute-api:/*"]`):                    false,
		"{}":                                                       false,
		"[]":                                                       false,
		"not JSON":                                                 false,
	} {
		if got := samePolicy(with(written), with(read)); got != want {
			t.Errorf("got %v for %s", got, read)
		}
	}
	if samePolicy(with(written), &domain{}) {
		t.Error("a removed policy is no change")
	}
}

func TestParseID(t *testing.T) {
	for id, valid := range map[string]bool{
		"a.example.com": true, "*.example.com": true, "a.example.com/abc": true,
		"/abc": false, "a.example.com/": false, "a/b/c": false, "arn:aws:apigateway:us-east-1::/domainnames": false,
	} {
		var d domain
		if err := parseID(id, &d); (err == nil) != valid || valid && domainID(&d) != id {
			t.Errorf("%s: got %q, %v", id, domainID(&d), err)
		}
	}
}
