package apigateway

import (
	"context"

	api "github.com/aws/aws-sdk-go-v2/service/apigateway"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
)

func listTags(_ context.Context, _ resourcekit.Call, d *domain) (tags.Map, error) { return d.Tags, nil }

func updateTags(ctx context.Context, call resourcekit.Call, d *domain, diff tags.Diff) error {
	client := call.Clients.APIGateway(call.Region)
	return diff.Send(func() error {
		_, err := client.UntagResource(ctx, &api.UntagResourceInput{ResourceArn: d.DomainNameArn, TagKeys: diff.Remove})
		return err
	}, func() error {
		_, err := client.TagResource(ctx, &api.TagResourceInput{ResourceArn: d.DomainNameArn, Tags: diff.Set})
		return err
	})
}
