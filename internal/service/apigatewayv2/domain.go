package apigatewayv2

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	api "github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/apidomain"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

var notFound = resourcekit.Is[*types.NotFoundException]

func domainDefinition() resourcekit.Definition[domain] {
	return resourcekit.Definition[domain]{
		Name: "apigatewayv2_domain_name",
		Noun: "domain name",
		Description: "A custom domain name for API Gateway's HTTP and WebSocket APIs. It waits for a certificate that API Gateway " +
			"cannot see yet, at the pace of one call in 30 seconds that AWS allows.",
		Fields:   domainFields(),
		ID:       domainID,
		ParseID:  parseID,
		Identity: []string{"domain_name"},
		// The domain's own ARN names no account, but its certificate must be in the same one.
		ARNs:   []string{"arn", "domain_name_configuration.certificate_arn"},
		Waits:  resourcekit.Waits{Create: 10 * time.Minute, Update: 60 * time.Minute},
		Tags:   &resourcekit.Tagging[domain]{List: listTags, Update: updateTags},
		Create: createDomain,
		Read:   readDomain,
		Update: updateDomain,
		Delete: deleteDomain,
		Gone:   notFound,
	}
}

func domainID(d *domain) string { return d.name }

func parseID(id string, into *domain) error {
	if strings.ContainsAny(id, "/: ") {
		return errors.New("must be the domain name, as in api.example.com")
	}
	into.name = id
	return nil
}

func createDomain(ctx context.Context, c *resourcekit.Creation[domain]) error {
	made, err := apidomain.Claim[domain]{
		Name: c.New.name,
		ID:   domainID,
		Send: func(ctx context.Context) (*domain, error) {
			out, err := c.Clients.APIGatewayV2(c.Region).CreateDomainName(ctx, createInput(c.New, c.Tags))
			if err != nil {
				return nil, err
			}
			return fromReply(c.Call, c.New.name, (*api.GetDomainNameOutput)(out)), nil
		},
		Find: func(ctx context.Context) (*domain, error) {
			found, err := readDomain(ctx, c.Call, c.New)
			if notFound(err) {
				return nil, retry.ErrNotFound
			}
			return found, err
		},
		Ours: func(d *domain) bool {
			return aws.ToString(d.endpoint.CertificateArn) == aws.ToString(c.New.endpoint.CertificateArn) && tags.Same(c.Tags, d.tags)
		},
	}.Make(ctx, c)
	if err != nil {
		return err
	}
	*c.New = *made
	c.Created()
	return apidomain.AwaitAvailable(ctx, c.Call, lookup(c.Call, made))
}

func readDomain(ctx context.Context, call resourcekit.Call, known *domain) (*domain, error) {
	out, err := call.Clients.APIGatewayV2(call.Region).GetDomainName(ctx, &api.GetDomainNameInput{DomainName: &known.name})
	if err != nil {
		return nil, err
	}
	return fromReply(call, known.name, out), nil
}

func lookup(call resourcekit.Call, known *domain) apidomain.Lookup[domain] {
	return func(ctx context.Context) (*domain, apidomain.Status, error) {
		d, err := readDomain(ctx, call, known)
		if err != nil {
			return nil, apidomain.Status{}, err
		}
		return d, apidomain.Status{Code: string(d.endpoint.DomainNameStatus), Message: aws.ToString(d.endpoint.DomainNameStatusMessage)}, nil
	}
}

func updateDomain(ctx context.Context, c *resourcekit.Change[domain]) error {
	return apidomain.Edit[domain]{
		Send: func(ctx context.Context) error {
			_, err := c.Clients.APIGatewayV2(c.Region).UpdateDomainName(ctx, updateInput(c.Old, c.New))
			return err
		},
		Lookup: lookup(c.Call, c.Old),
		Done:   func(d *domain) bool { return d.fulfils(c.New) },
	}.Apply(ctx, c)
}

func deleteDomain(ctx context.Context, call resourcekit.Call, known *domain) error {
	_, err := call.Clients.APIGatewayV2(call.Region).DeleteDomainName(ctx, &api.DeleteDomainNameInput{DomainName: &known.name})
	return err
}
