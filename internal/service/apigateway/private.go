package apigateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	api "github.com/aws/aws-sdk-go-v2/service/apigateway"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/apidomain"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// createPrivate makes a private domain. Those can share a name, so none is in the way, and a second call makes a
// second domain. After a lost reply, ours is the one that was not listed before.
func createPrivate(ctx context.Context, c *resourcekit.Creation[domain], claim apidomain.Claim[domain]) (*domain, error) {
	older, err := listPrivate(retry.Begin(ctx, retry.Read), c.Call, claim.Name)
	switch {
	case resourcekit.Denied(err):
		return claim.Send(ctx) // the official provider does not list, so the create goes on without recovery
	case err != nil:
		return nil, err
	}
	lookup := func(ctx context.Context) (*domain, error) { return findPrivate(ctx, c, claim, older) }
	return retry.DoOrRecover(ctx, c.Clients.Engine(), retry.Call{}, claim.Send, func(ctx context.Context) (*domain, bool, error) {
		found, err := resourcekit.Visible(ctx, c.Call, "domain name "+claim.Name, lookup)
		if errors.Is(err, retry.ErrNotFound) && ctx.Err() == nil {
			return nil, false, nil
		}
		return found, err == nil, err
	})
}

// findPrivate returns the one domain that is as requested and not among the older ids, or [retry.ErrNotFound].
func findPrivate(ctx context.Context, c *resourcekit.Creation[domain], claim apidomain.Claim[domain], older []string) (*domain, error) {
	ids, err := listPrivate(ctx, c.Call, claim.Name)
	if err != nil {
		return nil, err
	}
	var own *domain
	var candidates []string
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(older, id) }) {
		key := *c.New
		key.DomainNameId = &id
		found, err := findDomain(ctx, c.Call, &key)
		if err != nil {
			return nil, err
		}
		if claim.Ours(found) {
			own, candidates = found, append(candidates, domainID(found))
		}
	}
	switch len(candidates) {
	case 0:
		return nil, retry.ErrNotFound
	case 1:
		return own, nil
	}
	return nil, fmt.Errorf("%s are all new and alike. Import the one that no other resource has", strings.Join(candidates, " and "))
}

// listPrivate returns the ids of the private domains of a name.
func listPrivate(ctx context.Context, call resourcekit.Call, name string) ([]string, error) {
	const largestPage = 500
	var ids []string
	pages := api.NewGetDomainNamesPaginator(call.Clients.APIGateway(call.Region), &api.GetDomainNamesInput{Limit: aws.Int32(largestPage)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, d := range page.Items {
			if id := aws.ToString(d.DomainNameId); id != "" && aws.ToString(d.DomainName) == name && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids, nil
}
