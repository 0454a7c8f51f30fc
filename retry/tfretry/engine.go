package tfretry

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// EngineSource is provider data that holds the provider instance's engine. For
// data that cannot have this method, see [ProviderData].
type EngineSource interface {
	RetryEngine() *retry.Engine
}

// EngineFinder gets the engine when a method is about to run. Make one with
// [ProviderData].
type EngineFinder struct {
	find *func(providerData any) *retry.Engine // a pointer keeps Options comparable
}

// ProviderData returns a value for [Options.EngineFrom]. D is the type of the
// data that the provider's Configure gives its resources. The function is called
// only after Configure, so it may also return an engine that the provider keeps.
func ProviderData[D any](engineOf func(D) *retry.Engine) EngineFinder {
	return EngineFinder{new(func(providerData any) *retry.Engine {
		if data, ok := providerData.(D); ok && engineOf != nil {
			return engineOf(data)
		}
		return nil
	})}
}

func (r *runner) engine() *retry.Engine {
	if r.options.Engine != nil || r.providerData == nil {
		return r.options.Engine
	}
	if find := r.options.EngineFrom.find; find != nil {
		return (*find)(r.providerData)
	}
	if source, ok := r.providerData.(EngineSource); ok {
		return source.RetryEngine()
	}
	return nil
}

// rerunEngine returns the engine to run a method under, or nil to run it once.
func (r *runner) rerunEngine(ctx context.Context, rerun, phase retry.Phase) (*retry.Engine, diag.Diagnostic) {
	if rerun == 0 {
		return nil, nil
	}
	engine, listed := r.engine(), rerun&phase != 0
	switch {
	case engine != nil && listed:
		return engine, nil
	case engine != nil:
		return nil, nil
	case r.providerData == nil:
		if listed { // Terraform can read a resource while the provider's settings are unknown
			tflog.Warn(ctx, "Running the method once only: there is no provider data to take a retry engine from")
		}
		return nil, nil
	}

	const summary = "Provider has no retry engine"
	detail := fmt.Sprintf("Some methods (%s) are set to be run again, but tfretry.Options.Engine is nil, as it is if the "+
		"provider's Configure makes it. Neither Options.EngineFrom nor a RetryEngine method gave an engine for the "+
		"provider's data, of type %T. This is a bug in the provider.", rerun, r.providerData)
	switch {
	case listed:
		return nil, diag.NewErrorDiagnostic(summary, detail)
	case phase == retry.Create: // or the first sign would be an object that cannot be destroyed
		return nil, diag.NewWarningDiagnostic(summary, detail)
	}
	return nil, nil
}
