package cloudfront

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

type creation = resourcekit.Creation[distribution]

// createDistribution gives every try the same random caller reference. CloudFront makes one distribution
// for a reference at most, so sending again never doubles it, and the reference tells ours from any other.
func createDistribution(ctx context.Context, c *creation) error {
	wanted := c.New.config()
	wanted.CallerReference = new("settle-" + rand.Text())
	complete(wanted)

	unsure := false
	made, err := retry.DoOrRecover(ctx, c.Clients.Engine(), retry.Call{},
		func(ctx context.Context) (*types.Distribution, error) { return sendCreate(ctx, c) },
		func(ctx context.Context) (*types.Distribution, bool, error) {
			unsure = true
			own, _ := findOwn(ctx, c) // sending again is safe, even if a listing is not permitted
			return own, own != nil, nil
		})
	if err != nil && unsure {
		if own := awaitOwn(ctx, c, err); own != nil {
			made, err = own, nil
		}
	}
	if resourcekit.Is[*types.CNAMEAlreadyExists](err) {
		return explainTakenAlias(ctx, c, err)
	}
	if err != nil {
		return err
	}
	c.New.Distribution = *made
	c.New.DistributionConfig = wanted
	c.Created()

	if aws.ToBool(c.New.waitForDeployment) {
		_, err = waitDeployed(ctx, c.Call)
	}
	return err
}

func sendCreate(ctx context.Context, c *creation) (*types.Distribution, error) {
	out, err := c.Clients.CloudFront().CreateDistributionWithTags(ctx, &cloudfront.CreateDistributionWithTagsInput{
		DistributionConfigWithTags: &types.DistributionConfigWithTags{DistributionConfig: c.New.config(), Tags: sdkTags(c.Tags)},
	})
	if id := idInRefusal(err); id != "" {
		// The reference is taken, and only an earlier try can have taken it. So a read that fails changes nothing.
		if own, readErr := readIfOwn(retry.Begin(ctx, retry.Read), c, id); readErr != nil {
			return &types.Distribution{Id: &id}, nil //nolint:nilerr // the id must reach the state
		} else if own != nil {
			return own, nil
		}
		return nil, c.Exists(id)
	}
	switch {
	case err != nil:
		return nil, err
	case orZero(out.Distribution).Id == nil:
		return nil, resourcekit.MissingID("CreateDistributionWithTags")
	}
	return out.Distribution, nil
}

// explainTakenAlias adds to CloudFront's refusal, which names neither the alias nor who has it.
func explainTakenAlias(ctx context.Context, c *creation, refusal error) error {
	wanted := c.New.config()
	holders, _ := listDistributions(retry.Begin(ctx, retry.Read), c.Call, // the refusal stands without them
		func(s types.DistributionSummary) bool { return sharedAlias(s, wanted) != "" })
	if len(holders) == 0 {
		return field.Blame("aliases", refusal)
	}
	id := aws.ToString(holders[0].Id)
	return field.Blame("aliases", fmt.Errorf("%w\n\nDistribution %s has the alias %s. %w", refusal, id, sharedAlias(holders[0], wanted), c.Exists(id)))
}
