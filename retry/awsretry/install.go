package awsretry

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go/middleware"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Options adjusts [Install]. The zero value is ready to use.
type Options struct {
	// Engine runs the calls. The default is a new engine with [Rules]. Make your
	// own to change the rules, or to use it for steps and polls too.
	Engine *retry.Engine

	// Idempotent reports further calls that are safe to send twice. The service is
	// named by its SDK ServiceID.
	Idempotent func(service, operation string) bool

	// Inspect tells what a call depends on. It may return zero values.
	Inspect func(Request) (subject string, evidence retry.Evidence)
}

// Request is an SDK call that is about to be made.
type Request struct {
	Service   string // the SDK's ServiceID
	Operation string
	Region    string

	// Input is the call's input struct, such as *acm.DeleteCertificateInput. It
	// must not be changed.
	Input any
}

// Install makes every client that is later built from cfg send its calls
// through the engine, and switches off the SDK's own retries. A second Install
// on the same configuration replaces the first.
//
// The middleware is named "SettleRetry". It sits in the finalize step, just
// outside the SDK's "Retry", so credentials, endpoint and signature are worked
// out for each try. A call that AWS refuses because temporary credentials
// have expired is sent once more, in case they have been renewed.
func Install(cfg *aws.Config, options Options) {
	if options.Engine == nil {
		engine, err := retry.New(Rules(), retry.Options{Describe: Describe})
		if err != nil {
			panic(fmt.Sprintf("awsretry: the built-in catalog is invalid: %v", err))
		}
		options.Engine = engine
	}
	cfg.Retryer = func() aws.Retryer { return aws.NopRetryer{} }
	cfg.RetryMaxAttempts = 0
	credentials := cfg.Credentials
	// Copies of cfg share the slice, and must not see this addition.
	cfg.APIOptions = append(slices.Clip(cfg.APIOptions), func(stack *middleware.Stack) error {
		return addTo(stack, &options, credentials)
	})
}

func addTo(stack *middleware.Stack, options *Options, credentials aws.CredentialsProvider) error {
	if installed, ok := stack.Finalize.Get(middlewareID); ok {
		if m, ok := installed.(*callMiddleware); ok {
			m.options, m.credentials = options, credentials
			return nil
		}
	}
	m := &callMiddleware{options: options, credentials: credentials}
	if err := stack.Initialize.Add(m, middleware.After); err != nil {
		return err
	}
	if _, ok := stack.Finalize.Get(sdkRetryID); ok {
		return stack.Finalize.Insert(m, sdkRetryID, middleware.Before)
	}
	return stack.Finalize.Add(m, middleware.Before)
}
