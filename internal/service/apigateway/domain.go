package apigateway

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	api "github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/apidomain"
)

var notFound = resourcekit.Is[*types.NotFoundException]

func domainDefinition() resourcekit.Definition[domain] {
	return resourcekit.Definition[domain]{
		Name: "api_gateway_domain_name",
		Noun: "domain name",
		Description: "An edge-optimized, regional or private custom domain name for API Gateway's REST APIs. It waits for a " +
			"certificate that API Gateway cannot see yet, at the pace of one call in 30 seconds that AWS allows.",
		Fields:   domainFields(),
		ID:       domainID,
		ParseID:  parseID,
		Identity: []string{"id"},
		// A public domain's own ARN names no account, but its certificate must be in the same one.
		ARNs:   []string{"arn", "regional_certificate_arn", "certificate_arn"},
		Waits:  resourcekit.Waits{Create: 60 * time.Minute, Update: 60 * time.Minute},
		Tags:   &resourcekit.Tagging[domain]{List: listTags, Update: updateTags},
		Plan:   planDomain,
		Create: createDomain,
		Read:   readDomain,
		Update: updateDomain,
		Delete: deleteDomain,
		Gone:   notFound,
	}
}

func domainID(d *domain) string {
	if d.DomainNameId == nil {
		return aws.ToString(d.DomainName)
	}
	return aws.ToString(d.DomainName) + "/" + *d.DomainNameId
}

func parseID(id string, into *domain) error {
	name, privateID, private := strings.Cut(id, "/")
	if name == "" || strings.ContainsAny(id, ": ") || private && (privateID == "" || strings.Contains(privateID, "/")) {
		return errors.New("must be the domain name, as in api.example.com, or NAME/DOMAIN_NAME_ID for a private one")
	}
	if into.DomainName = &name; private {
		into.DomainNameId = &privateID
	}
	return nil
}

func readDomain(ctx context.Context, call resourcekit.Call, known *domain) (*domain, error) {
	out, err := call.Clients.APIGateway(call.Region).GetDomainName(ctx,
		&api.GetDomainNameInput{DomainName: known.DomainName, DomainNameId: known.DomainNameId})
	if err != nil {
		return nil, err
	}
	return fromReply(call, known, out), nil
}

func fromReply(call resourcekit.Call, known *domain, out *api.GetDomainNameOutput) *domain {
	d := &domain{GetDomainNameOutput: *out, body: known.body}
	d.DomainName = cmp.Or(d.DomainName, known.DomainName)
	d.DomainNameArn = cmp.Or(d.DomainNameArn, new(apidomain.ARN(call, aws.ToString(d.DomainName))))
	// Modules read it whatever the endpoint type, and an alias record refuses an empty zone.
	d.DistributionHostedZoneId = cmp.Or(d.DistributionHostedZoneId, new(call.Clients.CloudFrontZoneID()))
	if aws.ToString(d.DomainNameId) == "" {
		d.DomainNameId = nil
	}
	if d.Policy != nil {
		d.Policy = new(unescapePolicy(*d.Policy))
	}
	if m := d.MutualTlsAuthentication; m != nil {
		d.truststore = apidomain.NewTruststore(m.TruststoreUri, m.TruststoreVersion)
	}
	if known.body != nil {
		// AWS does not always repeat the name of an uploaded certificate.
		d.CertificateName = cmp.Or(d.CertificateName, known.CertificateName)
		d.RegionalCertificateName = cmp.Or(d.RegionalCertificateName, known.RegionalCertificateName)
	}
	if known.CertificateArn == nil && known.RegionalCertificateArn == nil {
		d.CertificateArn, d.RegionalCertificateArn = ifOwn(call, d.CertificateArn), ifOwn(call, d.RegionalCertificateArn)
	}
	return d
}

// ifOwn drops the ARN of a certificate in another account, which can only be where API Gateway keeps an
// uploaded one. In an imported state it would make the domain seem to belong to that account.
func ifOwn(call resourcekit.Call, certificate *string) *string {
	parsed, err := arn.Parse(aws.ToString(certificate))
	if caller := call.Clients.AccountID(); err == nil && caller != "" && parsed.AccountID != caller {
		return nil
	}
	return certificate
}

func lookup(call resourcekit.Call, known *domain) apidomain.Lookup[domain] {
	return func(ctx context.Context) (*domain, apidomain.Status, error) {
		d, err := readDomain(ctx, call, known)
		if err != nil {
			return nil, apidomain.Status{}, err
		}
		return d, apidomain.Status{Code: string(d.DomainNameStatus), Message: aws.ToString(d.DomainNameStatusMessage)}, nil
	}
}

func deleteDomain(ctx context.Context, call resourcekit.Call, known *domain) error {
	_, err := call.Clients.APIGateway(call.Region).DeleteDomainName(ctx,
		&api.DeleteDomainNameInput{DomainName: known.DomainName, DomainNameId: known.DomainNameId})
	return err
}
