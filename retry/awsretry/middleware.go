package awsretry

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const (
	middlewareID = "SettleRetry"
	sdkRetryID   = "Retry"

	// createGrace is how long a create in flight may outlast an interrupt, so that
	// the new object's id is not lost.
	createGrace = 10 * time.Second
)

// callMiddleware serves one call: the SDK builds a new stack for each.
type callMiddleware struct {
	options     *Options
	credentials aws.CredentialsProvider
	input       any
}

func (*callMiddleware) ID() string { return middlewareID }

// HandleInitialize keeps the input, which the finalize step is not given.
func (m *callMiddleware) HandleInitialize(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (
	middleware.InitializeOutput, middleware.Metadata, error,
) {
	m.input = in.Parameters
	return next.HandleInitialize(ctx, in)
}

// HandleFinalize runs the rest of the stack once for each try.
func (m *callMiddleware) HandleFinalize(ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler) (
	middleware.FinalizeOutput, middleware.Metadata, error,
) {
	var (
		metadata middleware.Metadata
		last     error
	)
	call := m.call(ctx)
	out, err := retry.Do(ctx, m.options.Engine, call, func(ctx context.Context) (out middleware.FinalizeOutput, err error) {
		if last != nil {
			if err := rewind(in); err != nil {
				return out, &retry.Failure{
					Code: "BodyNotRewindable", Outcome: retry.NotSent,
					Err: fmt.Errorf("%w (not sent again, as its body cannot be rewound: %w)", last, err),
				}
			}
		}
		if out, metadata, last = next.HandleFinalize(ctx, in); m.mayRenew(ctx, last) && rewind(in) == nil {
			out, metadata, last = next.HandleFinalize(ctx, in)
		}
		if last != nil {
			failure := describeTyped(last)
			if failure.Service == "" {
				failure.Service, failure.Operation = call.Service, call.Operation
			}
			return out, &failure
		}
		return out, nil
	})
	return out, metadata, err
}

// mayRenew reports whether AWS refused the credentials as expired, and there may be fresh ones. Newer SDK
// clients have marked them for renewal by now. No rule can do this: for fixed keys the error is final.
func (m *callMiddleware) mayRenew(ctx context.Context, err error) bool {
	// A modelled error of this code is about a token in the input.
	refusal, ok := errors.AsType[*smithy.GenericAPIError](err)
	if !ok || strings.TrimSuffix(refusal.Code, "Exception") != "ExpiredToken" || m.credentials == nil || describeTyped(err).Outcome != retry.Refused {
		return false
	}
	fresh, err := m.credentials.Retrieve(ctx)
	return err == nil && fresh.CanExpire
}

func (m *callMiddleware) call(ctx context.Context) retry.Call {
	request := Request{
		Service:   awsmiddleware.GetServiceID(ctx),
		Operation: awsmiddleware.GetOperationName(ctx),
		Region:    awsmiddleware.GetRegion(ctx),
		Input:     m.input,
	}
	call := retry.Call{
		Service: request.Service, Operation: request.Operation, Scope: request.Region,
		Effect: effectOf(request), Phase: phaseOf(request.Operation), Verbatim: true,
	}
	if call.Effect == retry.Write && m.options.Idempotent != nil && m.options.Idempotent(request.Service, request.Operation) {
		call.Effect = retry.Idempotent
	}
	// Only creates get a grace: its context ends with the try, which would cut off a streamed reply.
	if creates(request.Operation) {
		call.Grace = createGrace
	}
	if m.options.Inspect != nil {
		call.Subject, call.Evidence = m.options.Inspect(request)
	}
	return call
}

func rewind(in middleware.FinalizeInput) error {
	if request, ok := in.Request.(*smithyhttp.Request); ok {
		return request.RewindStream()
	}
	return nil
}
