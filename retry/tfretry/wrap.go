package tfretry

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Options adjusts [Wrap]. The zero value is ready to use.
type Options struct {
	// Timeouts applies where neither the user nor the resource sets one.
	Timeouts Timeouts

	// Rerun lists the methods to run again while their errors match waiting
	// rules, as in retry.Create|retry.Delete. Here zero means none.
	Rerun retry.Phase

	// Engine holds the rules for Rerun. If it is nil, the provider's resource
	// data must be an [EngineSource].
	Engine *retry.Engine
}

// Timeouts bounds the methods of a resource. A zero field sets no bound.
type Timeouts struct {
	Create, Read, Update, Delete time.Duration
}

// ResourceWithTimeouts is a resource with default timeouts of its own.
type ResourceWithTimeouts interface {
	resource.Resource

	// DefaultTimeouts is called after Configure, so it may depend on the
	// provider's settings. Zero fields fall back on [Options.Timeouts].
	DefaultTimeouts(context.Context) Timeouts
}

// ResourceWithRerun is a resource that chooses which of its methods are run again.
type ResourceWithRerun interface {
	resource.Resource

	// RerunPhases replaces [Options.Rerun] for this resource.
	RerunPhases(context.Context) retry.Phase
}

// EngineSource is provider data that holds the provider instance's engine. The
// framework builds a resource anew for each request, so an engine that depends
// on the provider's settings has to live there.
type EngineSource interface {
	RetryEngine() *retry.Engine
}

// Wrap returns the resources with phases, timeouts, logs and reruns added.
// They keep every optional interface of the framework. A resource that is
// already wrapped is left as it is, with its own options.
func Wrap(options Options, resources ...func() resource.Resource) []func() resource.Resource {
	wrapped := make([]func() resource.Resource, len(resources))
	for i, build := range resources {
		wrapped[i] = func() resource.Resource { return wrap(options, build()) }
	}
	return wrapped
}

func wrap(options Options, inner resource.Resource) resource.Resource {
	switch inner := inner.(type) {
	case *wrapper, *identityWrapper:
		return inner
	case resource.ResourceWithIdentity:
		return &identityWrapper{wrapper: wrapper{inner: inner, options: options}, identified: inner}
	default:
		return &wrapper{inner: inner, options: options}
	}
}
