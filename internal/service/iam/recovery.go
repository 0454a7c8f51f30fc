package iam

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// sendOnce sends an upload or a rename. After a lost reply it reads the name, and own reports whether the
// certificate there is this call's. IAM can be slow to show it, so the lookup waits if no try will follow: after
// an interrupt, or when a second try gets the error that repeated recognises.
func sendOnce(ctx context.Context, call resourcekit.Call, name string, repeated func(error) bool,
	send func(context.Context) (*certificate, error), own func(*certificate) bool,
) (*certificate, error) {
	var last error
	engine := call.Clients.Engine()
	return retry.DoOrRecover(ctx, engine, retry.Call{},
		func(ctx context.Context) (made *certificate, err error) {
			made, last = send(ctx)
			return made, last
		},
		func(lookupCtx context.Context) (*certificate, bool, error) {
			wait := retry.Wait[bool]{Subject: "server certificate " + name, Target: []bool{true}, Budget: max(call.ReadLag(), time.Minute)}
			if ctx.Err() != nil || repeated(last) {
				wait.NotFoundBudget = call.ReadLag()
			}
			found, err := retry.Poll(lookupCtx, engine, wait, func(ctx context.Context) (*certificate, bool, error) {
				found, err := get(ctx, call, name)
				// A policy for one path denies the lookup of a missing name. Sending again is safe: names are unique.
				if notFound(err) || resourcekit.Denied(err) {
					err = fmt.Errorf("%w: %w", retry.ErrNotFound, err)
				}
				return found, true, err
			})
			if errors.Is(err, retry.ErrNotFound) {
				return nil, false, nil
			}
			return found, err == nil && own(found), err
		})
}

// uploadedAs reports whether a certificate has all that an upload sent and that IAM returns.
func uploadedAs(found, sent *certificate, sentTags tags.Map) bool {
	return field.SamePEM(found.body, sent.body) && field.SamePEM(found.chain, sent.chain) &&
		aws.ToString(found.Path) == aws.ToString(sent.Path) && tags.Same(found.tags, sentTags)
}
