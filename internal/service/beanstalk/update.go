package beanstalk

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

// A revision is what one UpdateEnvironment call changes. What is nil stays as it is.
type revision struct {
	description, stack, platform, template, version *string
	set, remove                                     settings
}

// opaque reports whether the revision does something that neither the version nor the set options would show.
func (r revision) opaque() bool {
	return r.description != nil || r.stack != nil || r.platform != nil || r.template != nil || len(r.remove) > 0
}

func (r revision) configures() bool { return r.opaque() || len(r.set) > 0 }

func (s *session) update(r revision) change {
	input := &beanstalk.UpdateEnvironmentInput{
		EnvironmentId: &s.ID, Description: r.description, SolutionStackName: r.stack, PlatformArn: r.platform, TemplateName: r.template,
		VersionLabel: r.version, OptionSettings: r.set.toSet(), OptionsToRemove: r.remove.toRemove(),
	}
	return change{
		operation: "UpdateEnvironment", version: aws.ToString(r.version), settings: r.set, opaque: r.opaque(),
		send: func(ctx context.Context) (receipt, error) {
			out, err := s.client.UpdateEnvironment(ctx, input)
			if err != nil {
				return receipt{}, err
			}
			return receiptOf(out.ResultMetadata, out.DateUpdated), nil
		},
	}
}

func updateEnvironment(ctx context.Context, c *resourcekit.Change[environment]) error {
	if c.Changed("application") {
		return field.Blame("application", errors.New("an environment cannot move to another application; replace it with terraform apply -replace"))
	}
	s := newSession(c.Call, c.New)
	r, err := s.revise(ctx, c)
	if err != nil || !r.configures() && r.version == nil {
		return err
	}
	// One rollout is best, since the old version may not run under the new settings.
	err = s.roll(ctx, s.update(r))
	if r.version == nil || !r.configures() || !resourcekit.Refused(err, "InvalidParameterCombination", "") {
		return err
	}

	deploy := revision{version: r.version}
	r.version = nil
	if err := s.roll(ctx, s.update(r)); err != nil {
		return err
	}
	c.Old.description, c.Old.template, c.Old.settings = c.New.description, c.New.template, c.New.settings
	if r.stack != nil {
		c.Old.stack = *r.stack
	}
	if r.platform != nil {
		c.Old.platform = *r.platform
	}
	c.Partly()
	return s.roll(ctx, s.update(deploy))
}

// revise works out what to send. Every rollout can disturb the application, so it leaves out whatever the
// environment has already.
func (s *session) revise(ctx context.Context, c *resourcekit.Change[environment]) (revision, error) {
	d, err := s.awaitIdle(ctx, nil)
	if err != nil {
		return revision{}, err
	}
	differing := func(name, want string, have *string) *string {
		if !c.Changed(name) || want == aws.ToString(have) {
			return nil
		}
		return &want
	}
	r := revision{
		description: differing("description", c.New.description, d.Description),
		stack:       differing("solution_stack_name", c.New.stack, d.SolutionStackName),
		platform:    differing("platform_arn", c.New.platform, d.PlatformArn),
		version:     differing("version_label", c.New.version, d.VersionLabel),
	}
	if c.New.template != "" {
		r.template = differing("template_name", c.New.template, d.TemplateName)
	}
	if c.Changed("setting") {
		reported, err := s.deployed(ctx, d)
		if err != nil {
			return revision{}, err
		}
		r.set, r.remove = c.New.settings.changes(c.Old.settings, reported)
	}
	if r.template != nil {
		r.set = c.New.settings // or the template would override them
	}
	return r, nil
}
