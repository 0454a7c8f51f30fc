package cloudfront

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func updateDistribution(ctx context.Context, c *resourcekit.Change[distribution]) error {
	complete(c.New.config())
	// The first read is made outside the step, where a missing distribution would pass for one that is slow to show.
	current, err := getDistribution(ctx, c.Call)
	if err != nil {
		return err
	}
	var sent *config
	_, err = retry.DoOrRecover(ctx, c.Clients.Engine(), retry.Call{Effect: retry.Idempotent},
		func(ctx context.Context) (_ struct{}, err error) {
			if sent != nil {
				if current, err = getDistribution(ctx, c.Call); err != nil {
					return struct{}{}, err
				}
			}
			sent = inherit(c.New.config(), current.config())
			if !c.Changed("continuous_deployment_policy_id") {
				// A staging distribution is given its policy by an update of the primary, perhaps since the plan.
				sent.ContinuousDeploymentPolicyId = new(aws.ToString(current.config().ContinuousDeploymentPolicyId))
			}
			if !c.ChangedExcept("origin") && current.has(sent) {
				return struct{}{}, nil // after an import or a move, only the state lacks a VPC origin's owner
			}
			return struct{}{}, putConfig(ctx, c.Call, current.etag, sent)
		},
		// Sending again is safe, so a lookup that fails is no error. One that succeeds saves a deployment, and
		// keeps the state true if there is no next try.
		func(ctx context.Context) (struct{}, bool, error) {
			now, err := getDistribution(ctx, c.Call)
			return struct{}{}, err == nil && now.has(sent), nil
		})
	if err != nil {
		return err
	}
	c.Applied()
	if aws.ToBool(c.New.waitForDeployment) {
		_, err = waitDeployed(ctx, c.Call)
	}
	return err
}

func putConfig(ctx context.Context, call resourcekit.Call, etag *string, c *config) error {
	_, err := call.Clients.CloudFront().UpdateDistribution(ctx,
		&cloudfront.UpdateDistributionInput{Id: &call.ID, IfMatch: etag, DistributionConfig: c})
	return err
}

// has compares in both directions, because an empty computed list is never a change in itself.
func (d *distribution) has(wanted *config) bool {
	d.restoreOwners(wanted)
	fields := field.NewObject(configFields()...)
	x, y := fields.Encode(d.config()), fields.Encode(wanted)
	return !fields.ChangedExcept(x, y) && !fields.ChangedExcept(y, x)
}
