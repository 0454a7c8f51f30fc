package beanstalk

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func createEnvironment(ctx context.Context, c *resourcekit.Creation[environment]) error {
	s := newSession(c.Call, c.New)
	// With the name free beforehand, an environment that has it after a lost reply is this one. A caller who
	// may not ask goes on all the same, since Beanstalk refuses a name that is taken.
	existing, err := s.findByName(ctx)
	free := !resourcekit.Denied(err)
	switch {
	case notFound(err), !free:
	case err != nil:
		return err
	case existing.Status != terminating:
		return c.Exists(aws.ToString(existing.EnvironmentId))
	default:
		_, err := s.poll(ctx, s.wait(), func(ctx context.Context) (description, status, error) {
			d, err := s.findByName(ctx)
			return d, d.Status, err
		})
		if err != nil {
			return err
		}
	}

	sent, err := s.launch(ctx, c.Tags, free)
	if nameTaken(err) {
		if existing, err := s.awaitByName(ctx); err == nil {
			return c.Exists(aws.ToString(existing.EnvironmentId))
		}
	}
	if err != nil {
		return err
	}
	c.Created()
	if _, err := resourcekit.Visible(ctx, s.Call, "environment "+s.env.name, s.describe); err != nil {
		return err
	}
	// A failed launch is not tried again: Beanstalk refuses to update an environment whose stack was not created.
	err = s.conclude(ctx, change{operation: "CreateEnvironment"}, nil, sent)
	if resourcekit.Is[*retry.Failure](err) && !resourcekit.Is[*retry.Error](err) {
		return fmt.Errorf("%w\n\nThe environment is in the state, and the next apply replaces it", err)
	}
	return err
}

func nameTaken(err error) bool {
	return resourcekit.Refused(err, "InvalidParameterValue", "already exists")
}

// findByName finds the live environment that has the name, in any application.
func (s *session) findByName(ctx context.Context) (description, error) {
	return s.find(ctx, beanstalk.DescribeEnvironmentsInput{EnvironmentNames: []string{s.env.name}, IncludeDeleted: new(false)},
		func(d description) bool { return d.Status != terminated })
}

func (s *session) awaitByName(ctx context.Context) (description, error) {
	return resourcekit.Visible(ctx, s.Call, "environment "+s.env.name, s.findByName)
}

// launch sends the create, and gives the session and its environment their id. free says that the name was seen
// to be free.
func (s *session) launch(ctx context.Context, all tags.Map, free bool) (receipt, error) {
	env := s.env
	input := &beanstalk.CreateEnvironmentInput{
		EnvironmentName: &env.name, ApplicationName: &env.application, Description: optional(env.description),
		Tier: &types.EnvironmentTier{Name: &env.tier, Type: new("Standard")}, CNAMEPrefix: optional(env.cnamePrefix),
		SolutionStackName: optional(env.stack), PlatformArn: optional(env.platform), TemplateName: optional(env.template),
		VersionLabel: optional(env.version), OptionSettings: env.settings.toSet(), Tags: sdkTags(all),
	}
	if env.tier == tierWorker {
		input.Tier.Type = new("SQS/HTTP")
	}
	own := func(id, arn *string) { s.ID, env.id, env.arn = aws.ToString(id), aws.ToString(id), aws.ToString(arn) }
	var refusal error
	unsure := false
	sent, err := retry.DoOrRecover(ctx, s.Clients.Engine(), retry.Call{},
		func(ctx context.Context) (receipt, error) {
			out, err := s.client.CreateEnvironment(ctx, input)
			if refusal = err; err != nil {
				return receipt{}, err
			}
			if aws.ToString(out.EnvironmentId) == "" {
				return receipt{}, resourcekit.MissingID("CreateEnvironment")
			}
			own(out.EnvironmentId, out.EnvironmentArn)
			return receiptOf(out.ResultMetadata, nil), nil
		},
		func(ctx context.Context) (receipt, bool, error) {
			if !free {
				return receipt{}, false, nil
			}
			unsure = true
			lookup := s.findByName
			if nameTaken(refusal) {
				lookup = s.awaitByName // it exists, and is slow to show
			}
			switch d, err := lookup(ctx); {
			case notFound(err):
				return receipt{}, false, nil
			case err != nil || !madeFrom(input, d):
				return receipt{}, false, err
			default:
				own(d.EnvironmentId, d.EnvironmentArn)
				return receipt{}, true, nil
			}
		})
	if err != nil && unsure {
		if d, found := resourcekit.LastLookup(ctx, s.Call, s.findByName); found && madeFrom(input, d) {
			own(d.EnvironmentId, d.EnvironmentArn)
			return receipt{}, nil
		}
	}
	return sent, err
}

// madeFrom tells the request's own environment from one that won a race for the name.
func madeFrom(input *beanstalk.CreateEnvironmentInput, d description) bool {
	agree := func(sent, found *string) bool { return sent == nil || found == nil || *sent == *found }
	return agree(input.ApplicationName, d.ApplicationName) && agree(input.Description, d.Description) &&
		agree(input.VersionLabel, d.VersionLabel) && (d.Tier == nil || agree(input.Tier.Name, d.Tier.Name))
}
