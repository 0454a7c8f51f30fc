package beanstalk

import (
	"context"

	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
)

func sdkTags(m tags.Map) []types.Tag {
	return tags.Slice(m, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
}

func listTags(ctx context.Context, call resourcekit.Call, env *environment) (tags.Map, error) {
	out, err := call.Clients.Beanstalk(call.Region).ListTagsForResource(ctx, &beanstalk.ListTagsForResourceInput{ResourceArn: &env.arn})
	if err != nil {
		return nil, err
	}
	return tags.FromSlice(out.ResourceTags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value }), nil
}

// updateTags is a rollout too, since Beanstalk passes tags on to everything in the environment.
func updateTags(ctx context.Context, call resourcekit.Call, env *environment, diff tags.Diff) error {
	s := newSession(call, env)
	input := &beanstalk.UpdateTagsForResourceInput{ResourceArn: &env.arn, TagsToAdd: sdkTags(diff.Set), TagsToRemove: diff.Remove}
	return s.roll(ctx, change{operation: "UpdateTagsForResource", opaque: true, send: func(ctx context.Context) (receipt, error) {
		out, err := s.client.UpdateTagsForResource(ctx, input)
		if err != nil {
			return receipt{}, err
		}
		return receiptOf(out.ResultMetadata, nil), nil
	}})
}
