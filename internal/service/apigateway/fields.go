package apigateway

import (
	"slices"
	"time"

	api "github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/apidomain"
)

// domain is a domain name, with the certificate that was uploaded for it if there is one.
type domain struct {
	api.GetDomainNameOutput
	truststore apidomain.Truststore

	body, chain, key, writeOnlyKey *string
	keyVersion                     *int64
}

// endpointType is "" while the endpoint_configuration block is omitted or not known.
func (d *domain) endpointType() types.EndpointType {
	if d.EndpointConfiguration == nil || len(d.EndpointConfiguration.Types) == 0 {
		return ""
	}
	return d.EndpointConfiguration.Types[0]
}

// hasEndpoint goes by the DNS targets while the state has no endpoint_configuration block.
func (d *domain) hasEndpoint(kind types.EndpointType) bool {
	if d.EndpointConfiguration != nil {
		return slices.Contains(d.EndpointConfiguration.Types, kind)
	}
	return kind == types.EndpointTypeEdge && d.DistributionDomainName != nil || kind == types.EndpointTypeRegional && d.RegionalDomainName != nil
}

func (d *domain) private() bool {
	return d.DomainNameId != nil || d.hasEndpoint(types.EndpointTypePrivate)
}

const endpointTypes = "endpoint_configuration.types"

func domainFields() []field.Field[domain] {
	type endpoint = types.EndpointConfiguration
	return []field.Field[domain]{
		field.String("domain_name", "The host name that clients call.",
			func(d *domain) **string { return &d.DomainName }).Required().Replace(),
		field.Block("endpoint_configuration", "The endpoint that serves the name. Without the block, a new domain is edge-optimized.",
			func(d *domain) **endpoint { return &d.EndpointConfiguration },
			field.List("types", "The one kind of endpoint. Between `EDGE` and `REGIONAL`, the new endpoint is added and then the old one removed. "+
				"A change replaces the domain if it is to or from `PRIVATE`, the certificate is uploaded, or the access mode stays `STRICT`.",
				func(e *endpoint) *[]types.EndpointType { return &e.Types }).Required().Items(1, 1).OneOf(field.Values[types.EndpointType]()...),
			field.Enum("ip_address_type", "Whether clients can connect over IPv6 too. A private domain is always `dualstack`.",
				func(e *endpoint) *types.IpAddressType { return &e.IpAddressType }).Computed(),
		).Unmanaged(),
		field.Enum("security_policy", "The TLS versions and ciphers that clients may use.",
			func(d *domain) *types.SecurityPolicy { return &d.SecurityPolicy }).Computed(),
		field.Enum("endpoint_access_mode", "How strictly requests are checked against the endpoint. Set it with a policy whose name starts with `SecurityPolicy_`.",
			func(d *domain) *types.EndpointAccessMode { return &d.EndpointAccessMode }),
		field.Enum("routing_mode", "Whether base path mappings, routing rules or both direct requests. AWS's default is `BASE_PATH_MAPPING_ONLY`.",
			func(d *domain) *types.RoutingMode { return &d.RoutingMode }).Computed().AnyCase(),
		field.String("policy", "Who may call a private domain, as a JSON resource policy.",
			func(d *domain) **string { return &d.Policy }).Validate(validPolicy).SameWhen(samePolicy),
		apidomain.TruststoreField(func(d *domain) *apidomain.Truststore { return &d.truststore }),
		certificateFields(),
		uploadFields(),
		attributeFields(),
	}
}

func certificateFields() field.Field[domain] {
	// AWS can report an ARN of its own making for an uploaded certificate.
	fromACM := func(d *domain) bool { return d.body == nil }
	upload := []string{"certificate_body", "certificate_chain", "certificate_private_key", "certificate_private_key_wo"}
	names := []string{"certificate_name", "regional_certificate_name"}
	return field.Group(
		field.String("certificate_arn", "The ACM certificate of an edge-optimized domain, in us-east-1, or of a private domain, in its own region.",
			func(d *domain) **string { return &d.CertificateArn },
		).OnlyWhen(fromACM).ConflictsWith(slices.Concat(upload, names, []string{"regional_certificate_arn"})...),
		field.String("regional_certificate_arn", "The ACM certificate of a regional domain, in its own region.",
			func(d *domain) **string { return &d.RegionalCertificateArn },
		).OnlyWhen(fromACM).ConflictsWith(slices.Concat(upload, names)...).Certificate(field.CertificateUse{}),
		field.String("ownership_verification_certificate_arn",
			"A certificate issued by ACM that proves the name is yours. Mutual TLS needs it if the served certificate is imported or private.",
			func(d *domain) **string { return &d.OwnershipVerificationCertificateArn },
		).Computed().Validate(field.ARN).Certificate(field.CertificateUse{}),
	)
}

func uploadFields() field.Field[domain] {
	return field.Group(
		field.String("certificate_name", "A name for the uploaded certificate of an edge-optimized domain.",
			func(d *domain) **string { return &d.CertificateName }).ConflictsWith("regional_certificate_name"),
		field.String("regional_certificate_name", "A name for the uploaded certificate of a regional domain.",
			func(d *domain) **string { return &d.RegionalCertificateName }),
		field.String("certificate_body", "A PEM certificate to upload, in place of one from ACM.",
			func(d *domain) **string { return &d.body }).Secret().Replace().Equivalent(field.SamePEM),
		field.String("certificate_chain", "The PEM certificates of the authorities above `certificate_body`.",
			func(d *domain) **string { return &d.chain }).Secret().Replace().Equivalent(field.SamePEM),
		field.String("certificate_private_key", "The PEM private key of `certificate_body`. It is kept in the state. A different key replaces the domain.",
			func(d *domain) **string { return &d.key }).Secret().Sensitive().ReplaceIfSet().Equivalent(field.SamePEM),
		field.String("certificate_private_key_wo", "Like `certificate_private_key`, but kept in no plan or state. Switching between the two changes nothing in AWS.",
			func(d *domain) **string { return &d.writeOnlyKey }).WriteOnly().Sensitive().ConflictsWith("certificate_private_key"),
		field.Int("certificate_private_key_wo_version", "Change this number to replace the domain and send `certificate_private_key_wo` again. A new `certificate_body` does that too.",
			func(d *domain) **int64 { return &d.keyVersion }).Secret().ReplaceIfSet().RequiredWith("certificate_private_key_wo"),
	)
}

func attributeFields() field.Field[domain] {
	return field.Group(
		field.String("arn", "The domain name's ARN.", func(d *domain) **string { return &d.DomainNameArn }).ReadOnly(),
		field.String("domain_name_id", "The id of a private domain.", func(d *domain) **string { return &d.DomainNameId }).ReadOnly(),
		field.Time("certificate_upload_date", "When the domain got its certificate.",
			func(d *domain) **time.Time { return &d.CertificateUploadDate },
		).ChangesWith("certificate_arn", "certificate_name", "regional_certificate_arn", "regional_certificate_name"),
		field.String("cloudfront_domain_name", "The host name to point DNS at, for an edge-optimized domain.",
			func(d *domain) **string { return &d.DistributionDomainName }).ReadOnly().ChangesWith(endpointTypes),
		field.String("cloudfront_zone_id", "The Route 53 zone of `cloudfront_domain_name`, for an alias record.",
			func(d *domain) **string { return &d.DistributionHostedZoneId }).ReadOnly(),
		field.String("regional_domain_name", "The host name to point DNS at, for a regional domain.",
			func(d *domain) **string { return &d.RegionalDomainName }).ReadOnly().ChangesWith(endpointTypes),
		field.String("regional_zone_id", "The Route 53 zone of `regional_domain_name`, for an alias record.",
			func(d *domain) **string { return &d.RegionalHostedZoneId }).ReadOnly().ChangesWith(endpointTypes),
	)
}
