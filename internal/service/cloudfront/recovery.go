package cloudfront

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

var existingID = regexp.MustCompile(`Already exists: ([A-Z0-9]+)\b`)

// idInRefusal returns the distribution that CloudFront says has the caller reference already, or "".
func idInRefusal(err error) string {
	if refusal, ok := errors.AsType[*types.DistributionAlreadyExists](err); ok {
		if match := existingID.FindStringSubmatch(refusal.ErrorMessage()); match != nil {
			return match[1]
		}
	}
	return ""
}

// readIfOwn returns nil for a distribution that this create did not make.
func readIfOwn(ctx context.Context, c *creation, id string) (*types.Distribution, error) {
	d, err := getDistribution(ctx, resourcekit.Call{Clients: c.Clients, ID: id})
	if err != nil || aws.ToString(d.config().CallerReference) != *c.New.config().CallerReference {
		return nil, err
	}
	return &d.Distribution, nil
}

// findOwn returns the distribution that this create made, or nil if another one holds an alias and so it
// made none, or else [retry.ErrNotFound]. A listing omits caller references, so each likely entry is read.
func findOwn(ctx context.Context, c *creation) (*types.Distribution, error) {
	wanted := c.New.config()
	candidates, err := listDistributions(ctx, c.Call, func(s types.DistributionSummary) bool {
		return sharedAlias(s, wanted) != "" || hasOriginsOf(s, wanted)
	})
	if err != nil {
		return nil, err
	}
	outcome := retry.ErrNotFound
	for _, candidate := range candidates {
		switch own, err := readIfOwn(ctx, c, aws.ToString(candidate.Id)); {
		case own != nil:
			return own, nil
		case isGone(err):
		case err != nil:
			return nil, err
		case sharedAlias(candidate, wanted) != "":
			outcome = nil
		}
	}
	return nil, outcome
}

// lastLookupTime is how long a create that has failed or was interrupted waits for its distribution to show.
const lastLookupTime = 10 * time.Second

// awaitOwn waits, after the last try has failed, for a distribution that an earlier one may have made.
func awaitOwn(ctx context.Context, c *creation, failure error) *types.Distribution {
	await := func(ctx context.Context) *types.Distribution {
		own, _ := resourcekit.Visible(retry.Begin(ctx, retry.Read), c.Call, "the new distribution", // failure says that it may exist
			func(ctx context.Context) (*types.Distribution, error) { return findOwn(ctx, c) })
		return own
	}
	// The distribution that already exists is most likely ours, so it gets the whole read-after-write budget.
	if resourcekit.Is[*types.CNAMEAlreadyExists](failure) || resourcekit.Is[*types.DistributionAlreadyExists](failure) {
		if own := await(ctx); own != nil || ctx.Err() == nil {
			return own
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastLookupTime)
	defer cancel()
	return await(ctx)
}

func listDistributions(ctx context.Context, call resourcekit.Call, keep func(types.DistributionSummary) bool) ([]types.DistributionSummary, error) {
	var kept []types.DistributionSummary
	for pages := cloudfront.NewListDistributionsPaginator(call.Clients.CloudFront(), nil); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return kept, err
		}
		for _, summary := range orZero(page.DistributionList).Items {
			if keep(summary) {
				kept = append(kept, summary)
			}
		}
	}
	return kept, nil
}

// sharedAlias returns an alias of c that the listed distribution has, or "".
func sharedAlias(s types.DistributionSummary, c *config) string {
	for _, alias := range c.Aliases.Items {
		if slices.ContainsFunc(orZero(s.Aliases).Items, func(other string) bool { return strings.EqualFold(alias, other) }) {
			return alias
		}
	}
	return ""
}

func hasOriginsOf(s types.DistributionSummary, c *config) bool {
	return !slices.ContainsFunc(c.Origins.Items, func(wanted types.Origin) bool {
		return !slices.ContainsFunc(orZero(s.Origins).Items, func(o types.Origin) bool { return aws.ToString(o.Id) == *wanted.Id })
	})
}
