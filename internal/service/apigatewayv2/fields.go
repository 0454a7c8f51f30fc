package apigatewayv2

import (
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/apidomain"
)

type endpoint = types.DomainNameConfiguration

// domain is a domain name with the one endpoint that the resource manages.
type domain struct {
	name, arn, selection string
	routingMode          types.RoutingMode
	endpoint             endpoint
	truststore           apidomain.Truststore
	tags                 map[string]string
}

func domainFields() []field.Field[domain] {
	return []field.Field[domain]{
		field.Text("domain_name", "The host name that clients call.",
			func(d *domain) *string { return &d.name }).Required().Replace().Validate(field.Length(1, 512)),
		field.Text("arn", "The domain name's ARN.", func(d *domain) *string { return &d.arn }).ReadOnly(),
		field.Text("api_mapping_selection_expression", "The part of a request that selects an API mapping.",
			func(d *domain) *string { return &d.selection }).ReadOnly(),
		field.Enum("routing_mode", "Whether API mappings, routing rules or both direct requests. AWS's default is `API_MAPPING_ONLY`.",
			func(d *domain) *types.RoutingMode { return &d.routingMode }).Computed().AnyCase(),
		field.BlockFunc("domain_name_configuration", "The endpoint that serves the name.",
			func(d *domain) *endpoint { return &d.endpoint },
			func(d *domain, e *endpoint) { d.endpoint = *field.Ensure(&e) },
			endpointFields()...).Required(),
		apidomain.TruststoreField(func(d *domain) *apidomain.Truststore { return &d.truststore }),
	}
}

func endpointFields() []field.Field[endpoint] {
	return []field.Field[endpoint]{
		field.String("certificate_arn", "The ACM certificate to serve. It must cover the name and be in the domain's region.",
			func(e *endpoint) **string { return &e.CertificateArn }).Required().Validate(field.ARN).Certificate(field.CertificateUse{}),
		field.Text("endpoint_type", "The kind of endpoint.",
			func(e *endpoint) *types.EndpointType { return &e.EndpointType }).Required().OneOf(string(types.EndpointTypeRegional)).AnyCase(),
		field.Text("security_policy", "The oldest TLS version that clients may use.",
			func(e *endpoint) *types.SecurityPolicy { return &e.SecurityPolicy }).Required().OneOf(string(types.SecurityPolicyTls12)).AnyCase(),
		field.Enum("ip_address_type", "Whether clients can connect over IPv6 too. AWS's default is `ipv4`.",
			func(e *endpoint) *types.IpAddressType { return &e.IpAddressType }).Computed(),
		field.String("ownership_verification_certificate_arn",
			"A certificate issued by ACM that proves the name is yours. Mutual TLS needs it if `certificate_arn` is imported or private.",
			func(e *endpoint) **string { return &e.OwnershipVerificationCertificateArn },
		).Computed().Validate(field.ARN).Certificate(field.CertificateUse{}),
		field.String("target_domain_name", "The host name to point DNS at.",
			func(e *endpoint) **string { return &e.ApiGatewayDomainName }).ReadOnly(),
		field.String("hosted_zone_id", "The Route 53 zone of `target_domain_name`, for an alias record.",
			func(e *endpoint) **string { return &e.HostedZoneId }).ReadOnly(),
	}
}
