package beanstalk

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

type (
	description = types.EnvironmentDescription
	status      = types.EnvironmentStatus
)

const (
	ready       = types.EnvironmentStatusReady
	terminating = types.EnvironmentStatusTerminating
	terminated  = types.EnvironmentStatusTerminated

	// launchFailed is no status of AWS's. It stands for a Launching that will never end.
	launchFailed status = "LaunchFailed"
)

// A session is one operation on one environment.
type session struct {
	resourcekit.Call
	client *beanstalk.Client
	env    *environment
}

func newSession(call resourcekit.Call, env *environment) *session {
	return &session{Call: call, client: call.Clients.Beanstalk(call.Region), env: env}
}

// notFound includes the error of the tagging calls, since a termination can end in the middle of a refresh.
func notFound(err error) bool {
	return errors.Is(err, retry.ErrNotFound) || resourcekit.Refused(err, "InvalidParameterValue", "No Environment found") ||
		resourcekit.Is[*types.ResourceNotFoundException](err)
}

// find returns the first environment of a listing that is wanted, or [retry.ErrNotFound].
func (s *session) find(ctx context.Context, input beanstalk.DescribeEnvironmentsInput, wanted func(description) bool) (description, error) {
	for {
		page, err := s.client.DescribeEnvironments(ctx, &input)
		if err != nil {
			return description{}, err
		}
		if i := slices.IndexFunc(page.Environments, wanted); i >= 0 {
			return page.Environments[i], nil
		}
		if input.NextToken = page.NextToken; aws.ToString(input.NextToken) == "" {
			return description{}, retry.ErrNotFound
		}
	}
}

// describe also finds an environment that was terminated a short while ago.
func (s *session) describe(ctx context.Context) (description, error) {
	return s.find(ctx, beanstalk.DescribeEnvironmentsInput{EnvironmentIds: []string{s.ID}},
		func(d description) bool { return aws.ToString(d.EnvironmentId) == s.ID })
}

// wait describes a wait that wait_for_ready_timeout bounds and poll_interval paces. Both were validated.
func (s *session) wait(target ...status) retry.Wait[status] {
	timeout, _ := time.ParseDuration(cmp.Or(s.env.readyTimeout, defaultReadyTimeout))
	pause, _ := time.ParseDuration(s.env.pollInterval)
	return retry.Wait[status]{
		Subject: "environment " + s.env.name, Target: target, Budget: max(timeout, time.Nanosecond), Pace: retry.Pace{Min: pause, Max: pause},
	}
}

func (s *session) poll(ctx context.Context, wait retry.Wait[status], lookup func(context.Context) (description, status, error)) (description, error) {
	d, err := retry.Poll(ctx, s.Clients.Engine(), wait, lookup)
	if stopped, ok := errors.AsType[*retry.Error](err); ok && stopped.Stop == retry.StopBudget && stopped.Rule.Name == "" {
		stopped.Advice = strings.TrimSpace(stopped.Advice + " To wait longer, raise wait_for_ready_timeout.")
	}
	return d, err
}

// awaitIdle waits until the environment is Ready, is being terminated or has failed to launch. A Ready that is
// older than the reply which began the change comes from before it, and does not count.
func (s *session) awaitIdle(ctx context.Context, began *time.Time) (description, error) {
	return s.poll(ctx, s.wait(ready), func(ctx context.Context) (description, status, error) {
		d, err := s.describe(ctx)
		switch {
		case ending(d):
			return d, ready, err
		case d.Status == types.EnvironmentStatusLaunching:
			var failures []string
			if failures, err = s.errorsAfter(ctx, nil, ""); slices.ContainsFunc(failures, stackFailed) {
				d.Status = launchFailed
				return d, ready, nil
			}
		case d.Status == ready && began != nil && d.DateUpdated != nil && d.DateUpdated.Before(*began):
			return d, types.EnvironmentStatusUpdating, err
		}
		return d, d.Status, err
	})
}

// stackFailed recognises the event for a CloudFormation stack that could not be created.
func stackFailed(event string) bool { return strings.Contains(event, "Current state: 'CREATE_FAILED'") }

func ending(d description) bool { return d.Status == terminating || d.Status == terminated }
