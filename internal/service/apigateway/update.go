package apigateway

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	api "github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/apidomain"
)

// A setting is an argument that a patch can replace. The value "" clears it.
type setting struct {
	argument, path string
	value          func(*domain) string
}

var settings = []setting{
	{"certificate_arn", "/certificateArn", func(d *domain) string { return aws.ToString(d.CertificateArn) }},
	{"certificate_name", "/certificateName", func(d *domain) string { return aws.ToString(d.CertificateName) }},
	{"endpoint_configuration.ip_address_type", "/endpointConfiguration/ipAddressType", func(d *domain) string {
		if d.EndpointConfiguration == nil {
			return ""
		}
		return string(d.EndpointConfiguration.IpAddressType)
	}},
	{"regional_certificate_arn", "/regionalCertificateArn", func(d *domain) string { return aws.ToString(d.RegionalCertificateArn) }},
	{"regional_certificate_name", "/regionalCertificateName", func(d *domain) string { return aws.ToString(d.RegionalCertificateName) }},
	{"ownership_verification_certificate_arn", "/ownershipVerificationCertificateArn", func(d *domain) string {
		return aws.ToString(d.OwnershipVerificationCertificateArn)
	}},
	{truststoreURI, "/mutualTlsAuthentication/truststoreUri", func(d *domain) string { return d.truststore.URI }},
	{truststoreVersion, "/mutualTlsAuthentication/truststoreVersion", func(d *domain) string { return d.truststore.Version }},
	{"security_policy", "/securityPolicy", func(d *domain) string { return string(d.SecurityPolicy) }},
	{"endpoint_access_mode", "/endpointAccessMode", func(d *domain) string { return string(d.EndpointAccessMode) }},
	{"routing_mode", "/routingMode", func(d *domain) string { return string(d.RoutingMode) }},
	{"policy", "/policy", func(d *domain) string { return aws.ToString(d.Policy) }},
}

const (
	truststoreURI     = "mutual_tls_authentication.truststore_uri"
	truststoreVersion = "mutual_tls_authentication.truststore_version"
)

func (s setting) same(a, b *domain) bool {
	return s.value(a) == s.value(b) || s.argument == "policy" && samePolicy(a, b)
}

// A patch is one operation of an update.
type patch struct {
	op       types.Op
	argument string
	path     string
	value    *string
	// done reports whether a domain shows the patch's effect.
	done func(*domain) bool
}

func updateDomain(ctx context.Context, c *resourcekit.Change[domain]) error {
	var patches []patch
	for _, s := range settings {
		// Clearing the truststore switches mutual TLS off, and then there is no version to patch.
		if c.Changed(s.argument) && (s.argument != truststoreVersion || c.New.truststore.URI != "") {
			patches = append(patches, patch{types.OpReplace, s.argument, s.path, new(s.value(c.New)), func(d *domain) bool { return s.same(d, c.New) }})
		}
	}
	calls := [][]patch{patches}
	if c.Changed(endpointTypes) {
		calls = migration(c.Old, c.New, patches)
	}
	calls = slices.DeleteFunc(calls, func(call []patch) bool { return len(call) == 0 })
	for i, call := range calls {
		if i == len(calls)-1 {
			return edit(c, call).Apply(ctx, c)
		}
		if err := edit(c, call).ApplyPart(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

func edit(c *resourcekit.Change[domain], patches []patch) apidomain.Edit[domain] {
	input := &api.UpdateDomainNameInput{DomainName: c.Old.DomainName, DomainNameId: c.Old.DomainNameId}
	for _, p := range patches {
		input.PatchOperations = append(input.PatchOperations, types.PatchOperation{Op: p.op, Path: &p.path, Value: p.value})
	}
	return apidomain.Edit[domain]{
		Send: func(ctx context.Context) error {
			_, err := c.Clients.APIGateway(c.Region).UpdateDomainName(ctx, input)
			return err
		},
		Lookup: lookup(c.Call, c.Old),
		Done:   func(d *domain) bool { return !slices.ContainsFunc(patches, func(p patch) bool { return !p.done(d) }) },
	}
}
