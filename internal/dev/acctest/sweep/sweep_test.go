package main

import (
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	v2types "github.com/aws/aws-sdk-go-v2/service/apigatewayv2/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	cftypes "github.com/aws/aws-sdk-go-v2/service/cloudfront/types"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	awsbase "github.com/hashicorp/aws-sdk-go-base/v2"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/awsclient"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest/live"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const (
	elbPrefix = "arn:aws:elasticloadbalancing:us-east-1:" + simulator.DefaultAccountID
	balancer  = elbPrefix + ":loadbalancer/app/a/1"
)

// populate makes one object of each kind, marked with owner.
func populate(t *testing.T, sim *simulator.Simulator, c *awsclient.Clients, owner string, port int32) {
	t.Helper()
	ctx, name := t.Context(), owner+"-1"
	sim.Seed(simulator.Certificate{IAM: true, Name: name})
	sim.Seed(simulator.Certificate{Key: "EC_prime256v1", Tags: map[string]string{owner: name}})
	certificate := sim.Seed(simulator.Certificate{Tags: map[string]string{owner: name}}).ARN
	err := errors.Join(
		errorOf(c.Beanstalk("").CreateEnvironment(ctx, &elasticbeanstalk.CreateEnvironmentInput{
			ApplicationName: new("app"), EnvironmentName: &name, SolutionStackName: new("stack"),
		})),
		errorOf(c.ELBv2("").CreateListener(ctx, &elbv2.CreateListenerInput{
			LoadBalancerArn: new(balancer), Port: &port, Protocol: "HTTPS",
			Certificates:   []elbv2types.Certificate{{CertificateArn: &certificate}},
			DefaultActions: []elbv2types.Action{{Type: "forward", TargetGroupArn: new(elbPrefix + ":targetgroup/a/1")}},
			Tags:           []elbv2types.Tag{{Key: &owner, Value: &name}},
		})),
		errorOf(c.ELB("").CreateLoadBalancer(ctx, &elb.CreateLoadBalancerInput{
			LoadBalancerName: &name, AvailabilityZones: []string{"us-east-1a"},
			Listeners: []elbtypes.Listener{{Protocol: new("http"), LoadBalancerPort: 80, InstancePort: &port}},
		})),
		errorOf(c.APIGateway("").CreateDomainName(ctx, &apigateway.CreateDomainNameInput{
			DomainName: new(name + "-edge.example.com"), CertificateArn: &certificate,
		})),
		errorOf(c.APIGatewayV2("").CreateDomainName(ctx, &apigatewayv2.CreateDomainNameInput{
			DomainName: new(name + ".example.com"), DomainNameConfigurations: []v2types.DomainNameConfiguration{{CertificateArn: &certificate}},
		})),
		errorOf(c.CloudFront().CreateDistributionWithTags(ctx, &cloudfront.CreateDistributionWithTagsInput{
			DistributionConfigWithTags: &cftypes.DistributionConfigWithTags{
				Tags: &cftypes.Tags{Items: []cftypes.Tag{{Key: &owner, Value: &name}}},
				DistributionConfig: &cftypes.DistributionConfig{
					CallerReference: &name, Comment: new(""), Enabled: new(true),
					Origins: &cftypes.Origins{Quantity: new(int32(1)), Items: []cftypes.Origin{{
						Id: new("o"), DomainName: new("b.s3.amazonaws.com"), S3OriginConfig: &cftypes.S3OriginConfig{OriginAccessIdentity: new("")},
					}}},
					DefaultCacheBehavior: &cftypes.DefaultCacheBehavior{
						TargetOriginId: new("o"), ViewerProtocolPolicy: "allow-all", CachePolicyId: new("658327ea-f89d-4fab-a63d-7e88639e58f6"),
					},
				},
			},
		})),
	)
	if err != nil {
		t.Fatal(err)
	}
}

func TestSweepTakesOnlyWhatTheTestsMade(t *testing.T) {
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_PROFILE", "")
	sim := simulator.New(simulator.Config{PageSize: 1})
	clients, err := awsclient.New(t.Context(), awsclient.Config{
		Config:    awsbase.Config{Region: simulator.DefaultRegion, AccessKey: "a", SecretKey: "s"},
		Transport: sim, AllowMixedEndpoints: true,
	})
	if err != nil {
		t.Fatal(err)
	}
	census := func() (arns []string) {
		for _, object := range sim.Census() {
			arns = append(arns, object.ARN)
		}
		return arns
	}
	populate(t, sim, clients, "production", 443)
	want := census()
	populate(t, sim, clients, live.Mark, 8443)

	if err := (sweeper{aws: clients, balancer: balancer, deleted: func(string) {}}).sweep(t.Context()); err != nil {
		t.Fatal(err)
	}
	if got := census(); !slices.Equal(got, want) {
		t.Errorf("left %q\nwant %q", got, want)
	}
}
