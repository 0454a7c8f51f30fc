package apigatewayv2

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/aws"
	api "github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/apidomain"
)

func createInput(d *domain, all tags.Map) *api.CreateDomainNameInput {
	in := updateInput(&domain{}, d)
	create := &api.CreateDomainNameInput{
		DomainName: in.DomainName, DomainNameConfigurations: in.DomainNameConfigurations,
		MutualTlsAuthentication: in.MutualTlsAuthentication, RoutingMode: in.RoutingMode,
	}
	if len(all) > 0 {
		create.Tags = all
	}
	return create
}

// updateInput always carries the whole endpoint, which AWS takes as one value.
func updateInput(old, d *domain) *api.UpdateDomainNameInput {
	e := d.endpoint
	in := &api.UpdateDomainNameInput{
		DomainName: &d.name,
		DomainNameConfigurations: []endpoint{{
			CertificateArn: e.CertificateArn, EndpointType: e.EndpointType, SecurityPolicy: e.SecurityPolicy,
			IpAddressType: e.IpAddressType, OwnershipVerificationCertificateArn: e.OwnershipVerificationCertificateArn,
		}},
	}
	if d.routingMode != old.routingMode {
		in.RoutingMode = d.routingMode
	}
	if d.truststore != old.truststore {
		uri, version := d.truststore.Request(old.truststore)
		in.MutualTlsAuthentication = &types.MutualTlsAuthenticationInput{TruststoreUri: uri, TruststoreVersion: version}
	}
	return in
}

func fromReply(call resourcekit.Call, asked string, out *api.GetDomainNameOutput) *domain {
	name := cmp.Or(aws.ToString(out.DomainName), asked)
	d := &domain{
		name: name, arn: cmp.Or(aws.ToString(out.DomainNameArn), apidomain.ARN(call, name)),
		selection: aws.ToString(out.ApiMappingSelectionExpression), routingMode: out.RoutingMode, tags: out.Tags,
	}
	// A domain that is migrating from an edge endpoint has both kinds.
	for i, e := range out.DomainNameConfigurations {
		if i == 0 || e.EndpointType == types.EndpointTypeRegional {
			d.endpoint = e
		}
	}
	if m := out.MutualTlsAuthentication; m != nil {
		d.truststore = apidomain.NewTruststore(m.TruststoreUri, m.TruststoreVersion)
	}
	return d
}

// fulfils reports whether d has every setting that want asks for.
func (d *domain) fulfils(want *domain) bool {
	have, wanted := d.endpoint, want.endpoint
	return d.truststore == want.truststore && meets(d.routingMode, want.routingMode) &&
		meets(have.EndpointType, wanted.EndpointType) && meets(have.SecurityPolicy, wanted.SecurityPolicy) &&
		meets(have.IpAddressType, wanted.IpAddressType) &&
		meets(aws.ToString(have.CertificateArn), aws.ToString(wanted.CertificateArn)) &&
		meets(aws.ToString(have.OwnershipVerificationCertificateArn), aws.ToString(wanted.OwnershipVerificationCertificateArn))
}

func meets[S ~string](have, want S) bool { return want == "" || have == want }
