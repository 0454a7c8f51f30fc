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

	// EngineFrom finds the engine whose rules Rerun follows. It is not needed if
	// the provider's data is an [EngineSource].
	EngineFrom EngineFinder

	// Engine, if set, is used instead. Terraform asks for a provider's resources
	// before it calls Configure, so this cannot be an engine that is made there.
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

// Wrap returns the resources with phases, timeouts, logs and reruns added.
// They keep every optional interface of the framework. A resource that is
// already wrapped is left as it is, with its own options.
func Wrap(options Options, resources ...func() resource.Resource) []func() resource.Resource {
	return wrapEach(resources, func(inner resource.Resource) resource.Resource {
		w := wrapper{inner: inner, runner: runner{options: options}}
		if identified, ok := inner.(resource.ResourceWithIdentity); ok {
			return &identityWrapper{wrapper: w, identified: identified}
		}
		return &w
	})
}

func wrapEach[T any](builders []func() T, wrap func(T) T) []func() T {
	wrapped := make([]func() T, len(builders))
	for i, build := range builders {
		wrapped[i] = func() T {
			inner := build()
			switch any(inner).(type) {
			case *wrapper, *identityWrapper, *dataSourceWrapper, *ephemeralWrapper, *actionWrapper:
				return inner
			}
			return wrap(inner)
		}
	}
	return wrapped
}
