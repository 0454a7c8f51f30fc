package iam

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
)

func sdkTags(m tags.Map) []types.Tag {
	return tags.Slice(m, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
}

func ownTags(list []types.Tag) tags.Map {
	return tags.FromSlice(list, func(t types.Tag) (_, _ *string) { return t.Key, t.Value })
}

func listTags(_ context.Context, _ resourcekit.Call, c *certificate) (tags.Map, error) {
	return c.tags, nil
}

func updateTags(ctx context.Context, call resourcekit.Call, c *certificate, diff tags.Diff) error {
	client, name := call.Clients.IAM(), c.name()
	return diff.Send(func() error {
		_, err := client.UntagServerCertificate(ctx, &iam.UntagServerCertificateInput{ServerCertificateName: &name, TagKeys: diff.Remove})
		return err
	}, func() error {
		_, err := client.TagServerCertificate(ctx, &iam.TagServerCertificateInput{ServerCertificateName: &name, Tags: sdkTags(diff.Set)})
		return err
	})
}
