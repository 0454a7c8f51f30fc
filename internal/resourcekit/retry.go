package resourcekit

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/awsclient"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/tfretry"
)

// leastRetryTime keeps a default timeout generous when budgets are short or rules are switched off.
const leastRetryTime = 20 * time.Minute

func wrap[T any](r *managed[T]) resource.Resource {
	return tfretry.Wrap(tfretry.Options{}, func() resource.Resource {
		if len(r.def.Identity) > 0 {
			return identified[T]{r}
		}
		return r
	})[0]()
}

// DefaultTimeouts allows for three budgets in a row, as when a certificate is validated, then seen, and the
// call is throttled.
func (r *managed[T]) DefaultTimeouts(context.Context) tfretry.Timeouts {
	retries := func(phase retry.Phase) time.Duration {
		return max(leastRetryTime, 3*r.longestBudget(func(rule retry.Rule) bool { return rule.Phases == 0 || rule.Phases&phase != 0 }))
	}
	return tfretry.Timeouts{
		Create: r.def.Waits.Create + retries(retry.Create),
		Read:   retries(retry.Read),
		Update: r.def.Waits.Update + retries(retry.Update),
		Delete: r.def.Waits.Delete + retries(retry.Delete),
	}
}

func (r *managed[T]) longestBudget(applies func(retry.Rule) bool) time.Duration {
	rules := r.provider.Rules
	if rules == nil {
		rules = awsretry.Rules()
	}
	var longest time.Duration
	for _, rule := range rules {
		if !rule.Disabled && applies(rule) && !otherServices()[rule.Name] {
			longest = max(longest, rule.Budget)
		}
	}
	return longest
}

// otherServices returns the names of the built-in rules for services that the provider never calls. A rule that
// lists no service, because its codes belong to one, starts with that service's name.
var otherServices = sync.OnceValue(func() map[string]bool {
	called := []string{"aws"}
	for _, service := range awsclient.Services() {
		called = append(append(called, service.ID), service.Keys...)
	}
	other := map[string]bool{}
	for _, rule := range awsretry.Rules() {
		prefix, _, _ := strings.Cut(rule.Name, "-")
		other[rule.Name] = !rule.Hold && !slices.ContainsFunc(append(rule.Services, prefix), func(name string) bool { return slices.Contains(called, name) })
	}
	for _, rule := range retry.TransportRules() {
		delete(other, rule.Name)
	}
	return other
})

func (r *managed[T]) readLag() time.Duration {
	return r.longestBudget(func(rule retry.Rule) bool { return rule.Family == awsretry.FamilyReadAfterWrite && rule.AfterWrite })
}

// readBack reads an object that was just written.
func (r *managed[T]) readBack(ctx context.Context, call Call, known *T) (*T, error) {
	return Visible(ctx, call, r.def.Noun+" "+call.ID, func(ctx context.Context) (*T, error) { return r.def.Read(ctx, call, known) })
}

// Visible repeats the lookup of an object that was just written while it returns [retry.ErrNotFound]. Rules see
// a service that answers "not found"; one that leaves the object out of a listing gets the same time here.
func Visible[T any](ctx context.Context, call Call, subject string, lookup func(context.Context) (T, error)) (T, error) {
	const visible = "visible"
	wait := retry.Wait[string]{
		Subject: subject, Target: []string{visible}, NotFoundBudget: call.readLag, Budget: max(call.readLag, leastRetryTime),
	}
	return retry.Poll(ctx, call.Clients.Engine(), wait, func(ctx context.Context) (T, string, error) {
		object, err := lookup(ctx)
		return object, visible, err
	})
}

// failure reports that an operation on the object in state went wrong.
func (r *managed[T]) failure(verb string, state shape.Value, err error) diag.Diagnostic {
	summary := strings.TrimSpace("Cannot " + verb + " " + r.def.Noun + " " + state.Get(attrID).Text())
	if _, ok := errors.AsType[*existsError](err); ok {
		summary = "The " + r.def.Noun + " already exists"
	}
	if blamed, ok := errors.AsType[*shape.FieldError](err); ok {
		return tfretry.AttributeDiagnostic(path.Root(blamed.Name), summary, err)
	}
	return tfretry.Diagnostic(summary, err)
}

// ReadLag is how long a new object may stay out of reads, for a wait that [Visible] does not fit.
func (c Call) ReadLag() time.Duration { return c.readLag }
