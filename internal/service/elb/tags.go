package elb

import (
	"context"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
)

func sdkTags(m tags.Map) []types.Tag {
	return tags.Slice(m, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
}

func listTags(ctx context.Context, call resourcekit.Call, _ *balancer) (tags.Map, error) {
	out, err := call.Clients.ELB(call.Region).DescribeTags(ctx, &elb.DescribeTagsInput{LoadBalancerNames: []string{call.ID}})
	if err != nil || len(out.TagDescriptions) == 0 {
		return nil, err
	}
	return tags.FromSlice(out.TagDescriptions[0].Tags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value }), nil
}

func updateTags(ctx context.Context, call resourcekit.Call, _ *balancer, diff tags.Diff) error {
	client, names := call.Clients.ELB(call.Region), []string{call.ID}
	return diff.Send(func() error {
		input := &elb.RemoveTagsInput{LoadBalancerNames: names}
		for _, key := range diff.Remove {
			input.Tags = append(input.Tags, types.TagKeyOnly{Key: &key})
		}
		_, err := client.RemoveTags(ctx, input)
		return err
	}, func() error {
		_, err := client.AddTags(ctx, &elb.AddTagsInput{LoadBalancerNames: names, Tags: sdkTags(diff.Set)})
		return err
	})
}
