package cloudfront

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
)

func sdkTags(m tags.Map) *types.Tags {
	items := tags.Slice(m, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
	// The list is spelled out even if it is empty: moto fails on a Tags element that has none.
	return &types.Tags{Items: append([]types.Tag{}, items...)}
}

func listTags(ctx context.Context, call resourcekit.Call, d *distribution) (tags.Map, error) {
	out, err := call.Clients.CloudFront().ListTagsForResource(ctx, &cloudfront.ListTagsForResourceInput{Resource: d.ARN})
	if err != nil {
		return nil, err
	}
	return tags.FromSlice(orZero(out.Tags).Items, func(t types.Tag) (_, _ *string) { return t.Key, t.Value }), nil
}

func updateTags(ctx context.Context, call resourcekit.Call, d *distribution, diff tags.Diff) error {
	client := call.Clients.CloudFront()
	return diff.Send(func() error {
		_, err := client.UntagResource(ctx, &cloudfront.UntagResourceInput{Resource: d.ARN, TagKeys: &types.TagKeys{Items: diff.Remove}})
		return err
	}, func() error {
		_, err := client.TagResource(ctx, &cloudfront.TagResourceInput{Resource: d.ARN, Tags: sdkTags(diff.Set)})
		return err
	})
}
