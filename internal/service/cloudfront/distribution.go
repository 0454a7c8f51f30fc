package cloudfront

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

func distributionDefinition() resourcekit.Definition[distribution] {
	validID := field.Matches(`^[A-Za-z0-9]+$`, "be a distribution's id, such as E2QWRUHEXAMPLE")
	return resourcekit.Definition[distribution]{
		Name:        "cloudfront_distribution",
		Noun:        "distribution",
		Description: "A CloudFront distribution. It waits for a certificate that CloudFront cannot see yet.",
		Version:     1,
		Global:      true,
		Fields:      distributionFields(),
		ID:          func(d *distribution) string { return aws.ToString(d.Id) },
		ParseID:     func(id string, d *distribution) error { d.Id = &id; return validID(id) },
		Identity:    []string{"id"},
		// A delete waits for the change under way, and then for its own.
		Waits:   resourcekit.Waits{Create: deploymentTime, Update: deploymentTime, Delete: 2 * deploymentTime},
		Tags:    &resourcekit.Tagging[distribution]{List: listTags, Update: updateTags},
		Secrets: originHeaders,
		Create:  createDistribution,
		Read:    readDistribution,
		Update:  updateDistribution,
		Delete:  deleteDistribution,
		Gone:    isGone,
	}
}

// isGone includes the error that the tagging calls give for a missing distribution.
func isGone(err error) bool {
	return resourcekit.Is[*types.NoSuchDistribution](err) || resourcekit.Is[*types.NoSuchResource](err)
}

func readDistribution(ctx context.Context, call resourcekit.Call, known *distribution) (*distribution, error) {
	d, err := getDistribution(ctx, call)
	if err != nil {
		return nil, err
	}
	if d.config().ConnectionMode == types.ConnectionModeTenantOnly {
		return nil, errors.New("it is a multi-tenant distribution, which this resource cannot manage; use aws_cloudfront_multitenant_distribution")
	}
	d.restoreOwners(known.config())
	return d, nil
}

// restoreOwners fills in the owner of each VPC origin for which known names the distribution's own account.
// CloudFront accepts that account and does not return it.
func (d *distribution) restoreOwners(known *config) {
	own, _ := arn.Parse(aws.ToString(d.ARN)) // without an ARN, no account matches
	owners := map[string]*string{}
	for _, o := range orZero(known.Origins).Items {
		owners[aws.ToString(o.Id)] = orZero(o.VpcOriginConfig).OwnerAccountId
	}
	for _, o := range orZero(d.config().Origins).Items {
		vpc, owner := o.VpcOriginConfig, owners[aws.ToString(o.Id)]
		if vpc != nil && aws.ToString(vpc.OwnerAccountId) == "" && aws.ToString(owner) == own.AccountID {
			vpc.OwnerAccountId = owner
		}
	}
}

func getDistribution(ctx context.Context, call resourcekit.Call) (*distribution, error) {
	out, err := call.Clients.CloudFront().GetDistribution(ctx, &cloudfront.GetDistributionInput{Id: &call.ID})
	if err != nil {
		return nil, err
	}
	if orZero(out.Distribution).DistributionConfig == nil {
		return nil, fmt.Errorf("the reply to GetDistribution for %s holds no configuration", call.ID)
	}
	return &distribution{Distribution: *out.Distribution, etag: out.ETag, hostedZoneID: new(call.Clients.CloudFrontZoneID())}, nil
}

// shortestSecret keeps header values such as "1", "true" and "https" from garbling AWS's own words.
const shortestSecret = 6

// originHeaders returns the values of the origins' headers, since origins often admit requests by one.
func originHeaders(d *distribution) []string {
	var secrets []string
	for _, origin := range orZero(d.config().Origins).Items {
		for _, header := range orZero(origin.CustomHeaders).Items {
			// A stray line break is a likely reason for a refusal, and need not be quoted with the rest.
			for line := range strings.Lines(aws.ToString(header.HeaderValue)) {
				if line = strings.TrimSpace(line); len(line) >= shortestSecret {
					secrets = append(secrets, line)
				}
			}
		}
	}
	return secrets
}
