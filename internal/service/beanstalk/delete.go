package beanstalk

import (
	"context"

	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func deleteEnvironment(ctx context.Context, call resourcekit.Call, known *environment) error {
	s := newSession(call, known)
	// One that is not listed may only be new, so it is still sent the call.
	d, err := s.awaitIdle(ctx, nil)
	if err != nil && !notFound(err) || d.Status == terminated {
		return err
	}
	mark, err := s.bookmark(ctx)
	if err != nil {
		return err
	}
	var sent receipt
	if d.Status != terminating {
		if sent, err = s.terminate(ctx); err != nil {
			return err
		}
	}

	_, err = s.poll(ctx, s.wait(), func(ctx context.Context) (description, status, error) {
		switch d, err = s.describe(ctx); {
		case err != nil:
			return d, "", err
		case d.Status == terminated:
			return d, "", retry.ErrNotFound
		case d.Status != ready:
			return d, d.Status, nil
		}
		// Either the termination has not begun to show, or it failed.
		failures, err := s.errorsAfter(ctx, mark, sent.request)
		if len(failures) > 0 {
			err = eventFailure("TerminateEnvironment", codeErrorEvent, sent, failures)
		}
		return d, d.Status, err
	})
	return err
}

func (s *session) terminate(ctx context.Context) (receipt, error) {
	out, err := s.client.TerminateEnvironment(ctx, &beanstalk.TerminateEnvironmentInput{EnvironmentId: &s.ID, TerminateResources: new(true)})
	if err == nil {
		return receiptOf(out.ResultMetadata, nil), nil
	}
	// A call that is sent again after a lost reply is refused, because the first is being carried out.
	if d, lookupErr := s.describe(ctx); lookupErr == nil && ending(d) {
		return receipt{}, nil
	}
	return receipt{}, err
}
