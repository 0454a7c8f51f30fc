package elbv2

import (
	"context"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
)

func sdkTags(m tags.Map) []types.Tag {
	return tags.Slice(m, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
}

func listTags(ctx context.Context, call resourcekit.Call, _ *listener) (tags.Map, error) {
	out, err := call.Clients.ELBv2(call.Region).DescribeTags(ctx, &elb.DescribeTagsInput{ResourceArns: []string{call.ID}})
	if err != nil {
		return nil, err
	}
	return tags.FromSlice(first(out.TagDescriptions).Tags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value }), nil
}

func updateTags(ctx context.Context, call resourcekit.Call, _ *listener, diff tags.Diff) error {
	client, arns := call.Clients.ELBv2(call.Region), []string{call.ID}
	return diff.Send(func() error {
		_, err := client.RemoveTags(ctx, &elb.RemoveTagsInput{ResourceArns: arns, TagKeys: diff.Remove})
		return err
	}, func() error {
		_, err := client.AddTags(ctx, &elb.AddTagsInput{ResourceArns: arns, Tags: sdkTags(diff.Set)})
		return err
	})
}
