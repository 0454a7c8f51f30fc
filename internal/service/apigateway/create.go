package apigateway

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	api "github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/apidomain"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func createDomain(ctx context.Context, c *resourcekit.Creation[domain]) error {
	claim := apidomain.Claim[domain]{
		Name: aws.ToString(c.New.DomainName),
		ID:   domainID,
		Send: func(ctx context.Context) (*domain, error) {
			out, err := c.Clients.APIGateway(c.Region).CreateDomainName(ctx, createInput(c.New, c.Tags))
			if err != nil {
				return nil, err
			}
			return fromReply(c.Call, c.New, (*api.GetDomainNameOutput)(out)), nil
		},
		Find: func(ctx context.Context) (*domain, error) { return findDomain(ctx, c.Call, c.New) },
		Ours: func(d *domain) bool { return sameCertificate(c.New, d) && tags.Same(c.Tags, d.Tags) },
	}
	var made *domain
	var err error
	if c.New.private() {
		made, err = createPrivate(ctx, c, claim)
	} else {
		made, err = claim.Make(ctx, c)
	}
	if err != nil {
		return err
	}
	*c.New = *made
	c.Created()
	return apidomain.AwaitAvailable(ctx, c.Call, lookup(c.Call, made))
}

func createInput(d *domain, all tags.Map) *api.CreateDomainNameInput {
	in := &api.CreateDomainNameInput{
		DomainName: d.DomainName, EndpointConfiguration: d.EndpointConfiguration, EndpointAccessMode: d.EndpointAccessMode,
		SecurityPolicy: d.SecurityPolicy, RoutingMode: d.RoutingMode, Policy: d.Policy,
		CertificateArn: d.CertificateArn, CertificateName: d.CertificateName,
		RegionalCertificateArn: d.RegionalCertificateArn, RegionalCertificateName: d.RegionalCertificateName,
		CertificateBody: d.body, CertificateChain: d.chain, CertificatePrivateKey: cmp.Or(d.key, d.writeOnlyKey),
		OwnershipVerificationCertificateArn: d.OwnershipVerificationCertificateArn,
	}
	if d.truststore.URI != "" {
		uri, version := d.truststore.Request(apidomain.Truststore{})
		in.MutualTlsAuthentication = &types.MutualTlsAuthenticationInput{TruststoreUri: uri, TruststoreVersion: version}
	}
	if len(all) > 0 {
		in.Tags = all
	}
	return in
}

func findDomain(ctx context.Context, call resourcekit.Call, key *domain) (*domain, error) {
	found, err := readDomain(ctx, call, key)
	if notFound(err) {
		return nil, retry.ErrNotFound
	}
	return found, err
}

// sameCertificate compares as much as AWS returns. Of an uploaded certificate, that is at most its name.
func sameCertificate(wanted, found *domain) bool {
	same := func(a, b *string) bool { return aws.ToString(a) == aws.ToString(b) }
	if wanted.body != nil {
		return same(wanted.CertificateName, found.CertificateName) && same(wanted.RegionalCertificateName, found.RegionalCertificateName)
	}
	return same(wanted.CertificateArn, found.CertificateArn) && same(wanted.RegionalCertificateArn, found.RegionalCertificateArn)
}
