package cloudfront

import (
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

// attributeFields declares what only CloudFront can set.
func attributeFields() field.Field[distribution] {
	return field.Group(
		field.String("arn", "The distribution's ARN.", func(d *distribution) **string { return &d.ARN }).ReadOnly(),
		field.String("caller_reference", "The value that made the request to create the distribution unique.",
			func(d *distribution) **string { return &d.config().CallerReference }).ReadOnly(),
		field.String("domain_name", "The distribution's own domain name, such as `d111111abcdef8.cloudfront.net`.",
			func(d *distribution) **string { return &d.DomainName }).ReadOnly(),
		field.String("hosted_zone_id", "The Route 53 zone to name in an alias record that points at `domain_name`.",
			func(d *distribution) **string { return &d.hostedZoneID }).ReadOnly(),
		field.String("etag", "The version of the distribution's configuration.",
			func(d *distribution) **string { return &d.etag }).ReadOnly().Volatile(),
		field.String("status", "`Deployed` once every edge location has the configuration, and `InProgress` until then.",
			func(d *distribution) **string { return &d.Status }).ReadOnly().Volatile(),
		field.Int("in_progress_validation_batches", "How many invalidations are under way.",
			func(d *distribution) **int32 { return &d.InProgressInvalidationBatches }).ReadOnly().Volatile(),
		field.StringFunc("last_modified_time", "When the distribution last changed, as in `2026-01-02 15:04:05.678 +0000 UTC`.",
			func(d *distribution) *string {
				if d.LastModifiedTime == nil {
					return nil
				}
				return new(d.LastModifiedTime.String())
			}, nil).ReadOnly().Volatile(),
		field.BoolFunc("logging_v1_enabled", "Whether legacy standard logs go to an S3 bucket.",
			func(d *distribution) *bool {
				return new(d.config().Logging != nil && aws.ToBool(d.config().Logging.Enabled))
			}, nil).ReadOnly().ChangesWith("logging_config"),
		activeKeyGroupsField(), activeSignersField(),
	)
}

func activeKeyGroupsField() field.Field[distribution] {
	type (
		groups = types.ActiveTrustedKeyGroups
		group  = types.KGKeyPairIds
	)
	return field.Block("trusted_key_groups", "The key groups that can sign URLs and cookies.",
		func(d *distribution) **groups { return &d.ActiveTrustedKeyGroups },
		field.Bool("enabled", "Whether any of them has a public key.", func(g *groups) **bool { return &g.Enabled }),
		field.BlockList("items", "The groups.", func(g *groups) *[]group { return &g.Items },
			field.String("key_group_id", "The group.", func(g *group) **string { return &g.KeyGroupId }),
			field.Set("key_pair_ids", "Its public keys.", func(g *group) *[]string { return &field.Ensure(&g.KeyPairIds).Items })),
	).ReadOnly().ChangesWith("default_cache_behavior.trusted_key_groups", "ordered_cache_behavior.trusted_key_groups")
}

func activeSignersField() field.Field[distribution] {
	type (
		signers = types.ActiveTrustedSigners
		signer  = types.Signer
	)
	return field.Block("trusted_signers", "The accounts that can sign URLs and cookies.",
		func(d *distribution) **signers { return &d.ActiveTrustedSigners },
		field.Bool("enabled", "Whether any of them has an active key pair.", func(s *signers) **bool { return &s.Enabled }),
		field.BlockList("items", "The accounts.", func(s *signers) *[]signer { return &s.Items },
			field.String("aws_account_number", "The account, or `self`.", func(s *signer) **string { return &s.AwsAccountNumber }),
			field.Set("key_pair_ids", "Its active key pairs.", func(s *signer) *[]string { return &field.Ensure(&s.KeyPairIds).Items })),
	).ReadOnly().ChangesWith("default_cache_behavior.trusted_signers", "ordered_cache_behavior.trusted_signers")
}
