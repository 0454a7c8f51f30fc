package apidomain

import (
	"context"
	"errors"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// lastLookupTime is how long a failed or interrupted create waits for the domain that has the name to show.
const lastLookupTime = 5 * time.Second

// A Claim is the create of a domain name, of which T is one API's view.
type Claim[T any] struct {
	Name string
	// Send makes the one CreateDomainName call.
	Send func(context.Context) (*T, error)
	// Find returns the domain that has the name, or [retry.ErrNotFound].
	Find func(context.Context) (*T, error)
	// Ours reports whether a domain has the certificate and the tags that Send asks for.
	Ours func(*T) bool
	// ID returns a domain's import id.
	ID func(*T) string
}

// Make creates a public domain, whose name is unique. It never returns one that was there before.
func (claim Claim[T]) Make(ctx context.Context, c *resourcekit.Creation[T]) (*T, error) {
	existing, err := claim.Find(retry.Begin(ctx, retry.Read))
	switch {
	case err == nil:
		return nil, c.Exists(claim.ID(existing))
	case resourcekit.Denied(err):
		// AWS refuses a name that is taken, so the create can go on. But whatever has the name may be older.
		claim.Ours = func(*T) bool { return false }
	case !errors.Is(err, retry.ErrNotFound):
		return nil, err
	}

	unsure := false // a call may have taken effect without saying so
	made, err := retry.DoOrRecover(ctx, c.Clients.Engine(), retry.Call{}, claim.Send, func(ctx context.Context) (*T, bool, error) {
		unsure = true
		found, err := claim.lookup(ctx)
		if errors.Is(err, retry.ErrNotFound) {
			return nil, false, nil
		}
		return found, err == nil && claim.Ours(found), err
	})
	if err == nil {
		return made, nil
	}

	// A new domain holds its name before reads show it, whoever made it.
	var holder *T
	taken := nameTaken(err)
	if taken && unsure {
		holder = claim.await(ctx, c.Call)
	}
	if holder == nil && (taken || unsure) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastLookupTime)
		defer cancel()
		holder = claim.await(ctx, c.Call)
	}
	switch {
	case holder == nil:
		return nil, err
	case unsure && claim.Ours(holder):
		return holder, nil
	}
	return nil, c.Exists(claim.ID(holder))
}

// lookup takes a denial for "not found", which is how a policy that asks for a tag answers for a missing domain.
func (claim Claim[T]) lookup(ctx context.Context) (*T, error) {
	found, err := claim.Find(retry.Begin(ctx, retry.Read))
	if resourcekit.Denied(err) {
		return nil, retry.ErrNotFound
	}
	return found, err
}

// await returns nil if the domain does not show. The create's own error says more than this wait's would.
func (claim Claim[T]) await(ctx context.Context, call resourcekit.Call) *T {
	found, err := resourcekit.Visible(ctx, call, subject(claim.Name), claim.lookup)
	if err != nil {
		return nil
	}
	return found
}

// nameTaken goes by the text, since the code is BadRequestException or ConflictException and both have
// other uses.
func nameTaken(err error) bool {
	return resourcekit.Refused(err, "", "already exists")
}
