package simulator_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func distributionConfig(reference, certificate string, aliases ...string) *types.DistributionConfig {
	config := &types.DistributionConfig{
		CallerReference: &reference, Comment: new("<a & b>"), Enabled: new(true),
		Aliases: &types.Aliases{Quantity: new(int32(len(aliases))), Items: aliases},
		Origins: &types.Origins{Quantity: new(int32(1)), Items: []types.Origin{{
			Id: new("web"), DomainName: new("origin.example.com"),
			CustomOriginConfig: &types.CustomOriginConfig{HTTPPort: new(int32(80)), HTTPSPort: new(int32(443)), OriginProtocolPolicy: "https-only"},
		}}},
		DefaultCacheBehavior: &types.DefaultCacheBehavior{TargetOriginId: new("web"), ViewerProtocolPolicy: "allow-all", CachePolicyId: new("policy")},
	}
	switch {
	case certificate == "":
	case certificate[0] == 'A':
		config.ViewerCertificate = &types.ViewerCertificate{IAMCertificateId: &certificate, SSLSupportMethod: "sni-only"}
	default:
		config.ViewerCertificate = &types.ViewerCertificate{ACMCertificateArn: &certificate, SSLSupportMethod: "sni-only"}
	}
	return config
}

func TestDistributionLifecycle(t *testing.T) {
	sim := simulator.New(simulator.Config{Transition: simulator.Delay{Calls: 1}})
	client, ctx := cloudfront.NewFromConfig(sim.AWSConfig("eu-west-1")), t.Context()
	cert := sim.Seed(simulator.Certificate{IAM: true, Path: "/cloudfront/"})
	create := &cloudfront.CreateDistributionWithTagsInput{DistributionConfigWithTags: &types.DistributionConfigWithTags{
		DistributionConfig: distributionConfig("one", cert.ID, "a.example.com", "b.example.com"),
		Tags:               &types.Tags{Items: []types.Tag{{Key: new("team"), Value: new("web")}}},
	}}
	created := must(client.CreateDistributionWithTags(ctx, create))
	id, arn := created.Distribution.Id, created.Distribution.ARN
	expect(t, answer(client.CreateDistributionWithTags(ctx, create)), "DistributionAlreadyExists", "Already exists: "+*id)
	expect(t, answer(client.CreateDistribution(ctx, &cloudfront.CreateDistributionInput{DistributionConfig: distributionConfig("two", cert.ID, "a.example.com")})), "CNAMEAlreadyExists")

	status := func() string {
		return *must(client.GetDistribution(ctx, &cloudfront.GetDistributionInput{Id: id})).Distribution.Status
	}
	equal(t, []string{status(), status()}, []string{"InProgress", "Deployed"})
	config := must(client.GetDistributionConfig(ctx, &cloudfront.GetDistributionConfigInput{Id: id})).DistributionConfig
	equal(t, config.Aliases.Items, []string{"b.example.com", "a.example.com"})
	equal(t, *config.Comment, "<a & b>")
	equal(t, *config.Origins.Items[0].CustomOriginConfig.OriginReadTimeout, 30)
	equal(t, must(client.ListDistributions(ctx, nil)).DistributionList.Items[0].Id, id)

	must(client.TagResource(ctx, &cloudfront.TagResourceInput{Resource: arn, Tags: &types.Tags{Items: []types.Tag{{Key: new("env"), Value: new("")}}}}))
	must(client.UntagResource(ctx, &cloudfront.UntagResourceInput{Resource: arn, TagKeys: &types.TagKeys{Items: []string{"team"}}}))
	equal(t, must(client.ListTagsForResource(ctx, &cloudfront.ListTagsForResourceInput{Resource: arn})).Tags.Items, []types.Tag{{Key: new("env"), Value: new("")}})

	update := func(config *types.DistributionConfig, etag *string) (*cloudfront.UpdateDistributionOutput, error) {
		return client.UpdateDistribution(ctx, &cloudfront.UpdateDistributionInput{Id: id, IfMatch: etag, DistributionConfig: config})
	}
	remove := func(etag *string) string {
		return answer(client.DeleteDistribution(ctx, &cloudfront.DeleteDistributionInput{Id: id, IfMatch: etag}))
	}
	expect(t, remove(created.ETag), "DistributionNotDisabled")
	expect(t, answer(update(config, nil)), "InvalidIfMatchVersion")
	expect(t, answer(update(distributionConfig("one", cert.ID), created.ETag)), "IllegalUpdate", "required for updates")
	expect(t, answer(update(distributionConfig("other", cert.ID), created.ETag)), "IllegalUpdate", "CallerReference")
	config.Enabled = new(false)
	updated := must(update(config, created.ETag))
	expect(t, answer(update(config, created.ETag)), "PreconditionFailed")
	expect(t, remove(updated.ETag), "DistributionNotDisabled")
	expect(t, remove(updated.ETag), "ok")
	expect(t, remove(updated.ETag), "NoSuchDistribution")
}

func TestDistributionRefusals(t *testing.T) {
	sim := simulator.New(simulator.Config{})
	client := cloudfront.NewFromConfig(sim.AWSConfig(""))
	type config = types.DistributionConfig
	for part, change := range map[string]func(*config){
		"InconsistentQuantities": func(c *config) { c.Origins.Quantity = new(int32(2)) },
		"NoSuchOrigin":           func(c *config) { c.DefaultCacheBehavior.TargetOriginId = new("other") },
		"InvalidOrigin":          func(c *config) { c.Origins.Items[0].CustomOriginConfig = nil },
		"ForwardedValues":        func(c *config) { c.DefaultCacheBehavior.CachePolicyId = nil },
		"trusted certificate":    func(c *config) { *c = *distributionConfig("one", "", host) },
		"doesn't exist":          func(c *config) { *c = *distributionConfig("one", sim.Seed(simulator.Certificate{IAM: true}).ID) },
		"isn't valid": func(c *config) {
			*c = *distributionConfig("one", sim.Seed(simulator.Certificate{Key: "EC_secp521r1"}).ARN)
		},
	} {
		c := distributionConfig("one", "")
		change(c)
		contains(t, answer(client.CreateDistribution(t.Context(), &cloudfront.CreateDistributionInput{DistributionConfig: c})), part)
	}
}

func TestStagingDistribution(t *testing.T) {
	client, ctx := cloudfront.NewFromConfig(simulator.New(simulator.Config{}).AWSConfig("")), t.Context()
	config := distributionConfig("staging", "")
	config.Staging = new(true)
	config.ViewerCertificate = &types.ViewerCertificate{CloudFrontDefaultCertificate: new(true), MinimumProtocolVersion: "TLSv1.2_2021"}
	staging := must(client.CreateDistribution(ctx, &cloudfront.CreateDistributionInput{DistributionConfig: config})).Distribution
	equal(t, staging.DistributionConfig.ViewerCertificate.MinimumProtocolVersion, "TLSv1")
	rules := &types.ContinuousDeploymentPolicyConfig{
		Enabled: new(true), StagingDistributionDnsNames: &types.StagingDistributionDnsNames{Quantity: new(int32(1)), Items: []string{*staging.DomainName}},
	}
	policy := must(client.CreateContinuousDeploymentPolicy(ctx, &cloudfront.CreateContinuousDeploymentPolicyInput{ContinuousDeploymentPolicyConfig: rules})).ContinuousDeploymentPolicy.Id
	primary := must(client.CreateDistribution(ctx, &cloudfront.CreateDistributionInput{DistributionConfig: distributionConfig("primary", "")})).Distribution
	update := func(id *string, change func(*types.DistributionConfig)) string {
		got := must(client.GetDistributionConfig(ctx, &cloudfront.GetDistributionConfigInput{Id: id}))
		change(got.DistributionConfig)
		return answer(client.UpdateDistribution(ctx, &cloudfront.UpdateDistributionInput{Id: id, IfMatch: got.ETag, DistributionConfig: got.DistributionConfig}))
	}
	detach := func(c *types.DistributionConfig) { c.ContinuousDeploymentPolicyId = nil }
	disable := func(c *types.DistributionConfig) { c.Enabled = new(false) }
	expect(t, update(primary.Id, func(c *types.DistributionConfig) { c.ContinuousDeploymentPolicyId = policy }), "ok")
	expect(t, update(staging.Id, detach), "IllegalUpdate")
	expect(t, update(staging.Id, disable), "IllegalUpdate")

	rules.Enabled = new(false)
	etag := must(client.GetContinuousDeploymentPolicy(ctx, &cloudfront.GetContinuousDeploymentPolicyInput{Id: policy})).ETag
	etag = must(client.UpdateContinuousDeploymentPolicy(ctx, &cloudfront.UpdateContinuousDeploymentPolicyInput{Id: policy, IfMatch: etag, ContinuousDeploymentPolicyConfig: rules})).ETag
	expect(t, update(staging.Id, disable), "ok")
	remove := &cloudfront.DeleteContinuousDeploymentPolicyInput{Id: policy, IfMatch: etag}
	expect(t, answer(client.DeleteContinuousDeploymentPolicy(ctx, remove)), "ContinuousDeploymentPolicyInUse")
	expect(t, update(primary.Id, detach), "ok")
	expect(t, answer(client.DeleteContinuousDeploymentPolicy(ctx, remove)), "ok")
}
