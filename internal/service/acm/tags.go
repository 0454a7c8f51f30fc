package acm

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
)

func sdkTags(m tags.Map) []types.Tag {
	return tags.Slice(m, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
}

func listTags(ctx context.Context, call resourcekit.Call, _ *certificate) (tags.Map, error) {
	return tagsOf(ctx, call, call.ID)
}

func updateTags(ctx context.Context, call resourcekit.Call, _ *certificate, diff tags.Diff) error {
	return changeTags(ctx, call, call.ID, diff)
}

func tagsOf(ctx context.Context, call resourcekit.Call, arn string) (tags.Map, error) {
	out, err := call.Clients.ACM(call.Region).ListTagsForCertificate(ctx, &acm.ListTagsForCertificateInput{CertificateArn: &arn})
	if err != nil {
		return nil, err
	}
	return tags.FromSlice(out.Tags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value }), nil
}

func changeTags(ctx context.Context, call resourcekit.Call, arn string, diff tags.Diff) error {
	client := call.Clients.ACM(call.Region)
	return diff.Send(func() error {
		input := &acm.RemoveTagsFromCertificateInput{CertificateArn: &arn}
		for _, key := range diff.Remove {
			input.Tags = append(input.Tags, types.Tag{Key: &key}) // without a value, it is removed whatever its value
		}
		_, err := client.RemoveTagsFromCertificate(ctx, input)
		return err
	}, func() error {
		_, err := client.AddTagsToCertificate(ctx, &acm.AddTagsToCertificateInput{CertificateArn: &arn, Tags: sdkTags(diff.Set)})
		return err
	})
}
