package beanstalk

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	"github.com/aws/smithy-go/middleware"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// codeErrorEvent is the code under which rules match the text of events.
const codeErrorEvent = "ErrorEvent"

// confirmTime is how long a Ready environment may show neither a change nor an error.
const confirmTime = time.Minute

// A change is a call that sets off a rollout.
type change struct {
	operation string
	send      func(context.Context) (receipt, error)

	// What the environment must show afterwards, as far as the call sets it.
	version  string
	settings settings
	// opaque is set if the call also changes something that version and settings do not show.
	opaque bool
}

// A receipt identifies a call that Beanstalk accepted. It is zero if the reply was lost.
type receipt struct {
	request string
	began   *time.Time // by AWS's clock
}

func receiptOf(metadata middleware.Metadata, began *time.Time) receipt {
	request, _ := awsmiddleware.GetRequestIDMetadata(metadata)
	return receipt{request, began}
}

// roll hands the engine a whole rollout as one step, so that its rules can repeat one that was rolled back.
func (s *session) roll(ctx context.Context, c change) error {
	_, err := retry.Do(ctx, s.Clients.Engine(), retry.Call{}, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, s.try(ctx, c)
	})
	return err
}

func (s *session) try(ctx context.Context, c change) error {
	d, err := s.awaitIdle(ctx, nil)
	if err != nil {
		return err
	}
	if ending(d) {
		return fmt.Errorf("environment %s is %s", s.env.name, d.Status)
	}
	if d.Status == launchFailed {
		failures, err := s.errorsAfter(ctx, nil, "")
		return cmp.Or(err, eventFailure(c.operation, "Environment"+string(d.Status), receipt{},
			append(failures, "An environment that failed to launch can only be replaced.")))
	}
	mark, err := s.bookmark(ctx)
	if err != nil {
		return err
	}
	sent, err := retry.DoOrRecover(ctx, s.Clients.Engine(), retry.Call{}, c.send, func(ctx context.Context) (receipt, bool, error) {
		taken, err := s.wasAccepted(ctx, c, mark)
		return receipt{}, taken, err
	})
	if err != nil {
		return err
	}
	return s.conclude(ctx, c, mark, sent)
}

// wasAccepted reports whether a call whose reply was lost took effect. If not it is sent again, which at worst
// deploys the same thing twice.
func (s *session) wasAccepted(ctx context.Context, c change, mark bookmark) (bool, error) {
	d, err := s.describe(ctx)
	if err != nil || d.Status != ready {
		return err == nil, err
	}
	failures, err := s.errorsAfter(ctx, mark, "")
	if err != nil || len(failures) > 0 || c.opaque {
		return len(failures) > 0, err
	}
	reported, err := s.deployed(ctx, d)
	lacks := func(want setting) bool { return !c.settings.heldBy(reported, want.option()) }
	return err == nil && c.hasVersion(d) && !slices.ContainsFunc(c.settings, lacks), err
}

func (c change) hasVersion(d description) bool {
	return c.version == "" || c.version == aws.ToString(d.VersionLabel)
}

// conclude waits for a rollout to end and returns its errors. Ready does not mean success, and error events can
// come late, so success also needs the change to show in the environment.
func (s *session) conclude(ctx context.Context, c change, mark bookmark, sent receipt) error {
	wait := s.wait(ready)
	wait.Budget = min(wait.Budget, confirmTime)
	d, err := s.awaitIdle(ctx, sent.began)
	if err != nil {
		return s.withEvents(ctx, err, mark, sent)
	}
	var failures []string
	_, err = retry.Poll(ctx, s.Clients.Engine(), wait, func(context.Context) (description, status, error) { // confirmTime must not bound awaitIdle
		if failures, err = s.errorsAfter(ctx, mark, sent.request); err != nil || len(failures) > 0 || ending(d) {
			return d, ready, err
		}
		missing, err := s.missing(ctx, c, d)
		if err != nil || missing == "" {
			return d, ready, err
		}
		d, err = s.awaitIdle(ctx, sent.began)
		return d, status("without the new " + missing), err
	})
	switch {
	case err != nil:
		return err
	case ending(d):
		return eventFailure(c.operation, "Environment"+string(d.Status), sent, append(failures, "The environment is "+string(d.Status)+"."))
	case len(failures) > 0:
		return eventFailure(c.operation, codeErrorEvent, sent, failures)
	}
	return nil
}

// missing names a part of the change that the environment lacks. It goes by the version and by certificates,
// since AWS rewrites other values and leaves out options that do not apply.
func (s *session) missing(ctx context.Context, c change, d description) (string, error) {
	if !c.hasVersion(d) {
		return "version_label", nil
	}
	certificates := slices.DeleteFunc(slices.Clone(c.settings), func(s setting) bool { return !s.holdsCertificate() || s.value == "" })
	if len(certificates) == 0 {
		return "", nil
	}
	reported, err := s.deployed(ctx, d)
	for _, want := range certificates {
		if value, _ := reported.value(want.option()); value != "" && !certificates.heldBy(reported, want.option()) {
			return want.name, nil
		}
	}
	return "", err
}

// withEvents adds to a wait's error the events that may say why the rollout is stuck.
func (s *session) withEvents(ctx context.Context, err error, mark bookmark, sent receipt) error {
	if failures, _ := s.errorsAfter(ctx, mark, sent.request); len(failures) > 0 {
		return fmt.Errorf("%w\n\nElastic Beanstalk has reported:\n%w", err, resourcekit.Quote(strings.Join(failures, "\n")))
	}
	return err
}

func eventFailure(operation, code string, sent receipt, messages []string) error {
	return &retry.Failure{
		Service: beanstalk.ServiceID, Operation: operation, Code: code, Message: strings.Join(messages, "\n"),
		RequestID: sent.request, Outcome: retry.Refused,
	}
}
