package simulator_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	v1types "github.com/aws/aws-sdk-go-v2/service/apigateway/types"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	v2types "github.com/aws/aws-sdk-go-v2/service/apigatewayv2/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	beanstalktypes "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const host = "www.example.com"

func classicBalancer(certificate string) *elb.CreateLoadBalancerInput {
	return &elb.CreateLoadBalancerInput{
		LoadBalancerName: new("web"), AvailabilityZones: []string{"us-east-1a"},
		Listeners: []elbtypes.Listener{{Protocol: new("https"), LoadBalancerPort: 443, InstancePort: new(int32(80)), SSLCertificateId: &certificate}},
	}
}

func regionalDomain(certificate string) *apigateway.CreateDomainNameInput {
	return &apigateway.CreateDomainNameInput{
		DomainName: new(host), RegionalCertificateArn: &certificate,
		EndpointConfiguration: &v1types.EndpointConfiguration{Types: []v1types.EndpointType{"REGIONAL"}},
	}
}

func domainV2(certificate string) *apigatewayv2.CreateDomainNameInput {
	return &apigatewayv2.CreateDomainNameInput{DomainName: new(host), DomainNameConfigurations: []v2types.DomainNameConfiguration{{CertificateArn: &certificate}}}
}

func setting(namespace, name, value string) beanstalktypes.ConfigurationOptionSetting {
	return beanstalktypes.ConfigurationOptionSetting{Namespace: &namespace, OptionName: &name, Value: &value}
}

func certificateSetting(certificate string) []beanstalktypes.ConfigurationOptionSetting {
	return []beanstalktypes.ConfigurationOptionSetting{setting("aws:elbv2:listener:443", "SSLCertificateArns", certificate)}
}

func environment(certificate string) *beanstalk.CreateEnvironmentInput {
	return &beanstalk.CreateEnvironmentInput{
		ApplicationName: new("shop"), EnvironmentName: new("shop-live"), SolutionStackName: new("stack"), OptionSettings: certificateSetting(certificate),
	}
}

// consumers each create one object that serves host with the given certificate.
var consumers = []struct {
	kind                              simulator.Kind
	notYet, wrongRegion, names, again string // answers, in part
	create                            func(context.Context, aws.Config, string) string
}{
	{
		simulator.KindDistribution, "InvalidViewerCertificate: The specified SSL", "isn't in us-east-1", "doesn't cover", "DistributionAlreadyExists",
		func(ctx context.Context, cfg aws.Config, arn string) string {
			return answer(cloudfront.NewFromConfig(cfg).CreateDistribution(ctx, &cloudfront.CreateDistributionInput{DistributionConfig: distributionConfig("one", arn, host)}))
		},
	},
	{
		simulator.KindListener, "CertificateNotFound: Certificate 'arn", "ValidationError: Certificate ARN", "ok", "ok",
		func(ctx context.Context, cfg aws.Config, arn string) string {
			return answer(elbv2.NewFromConfig(cfg).CreateListener(ctx, httpsListener(arn)))
		},
	},
	{
		simulator.KindELB, "CertificateNotFound: Server Certificate not found for the key: arn", "CertificateNotFound", "ok", "ok",
		func(ctx context.Context, cfg aws.Config, arn string) string {
			return answer(elb.NewFromConfig(cfg).CreateLoadBalancer(ctx, classicBalancer(arn)))
		},
	},
	{
		simulator.KindDomainName, "BadRequestException: The provided certificate does not exist", "must be in 'us-east-1'", "not covered",
		"BadRequestException: The domain name you provided already exists",
		func(ctx context.Context, cfg aws.Config, arn string) string {
			return answer(apigateway.NewFromConfig(cfg).CreateDomainName(ctx, regionalDomain(arn)))
		},
	},
	{
		simulator.KindDomainNameV2, "not yet issued", "must be in 'us-east-1'", "not covered", "ConflictException",
		func(ctx context.Context, cfg aws.Config, arn string) string {
			return answer(apigatewayv2.NewFromConfig(cfg).CreateDomainName(ctx, domainV2(arn)))
		},
	},
	{
		simulator.KindEnvironment, "ConfigurationValidationException", "ConfigurationValidationException", "ok", "Environment shop-live already exists",
		func(ctx context.Context, cfg aws.Config, arn string) string {
			return answer(beanstalk.NewFromConfig(cfg).CreateEnvironment(ctx, environment(arn)))
		},
	},
}

func contains(t *testing.T, got, part string) {
	t.Helper()
	if got != part && (part == "ok" || !strings.Contains(got, part)) {
		t.Errorf("got %q, want %q", got, part)
	}
}

func TestConsumersLagThenHoldTheCertificate(t *testing.T) {
	for _, c := range consumers {
		t.Run(string(c.kind), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				sim := simulator.New(simulator.Config{Lag: simulator.Lag{For: time.Minute}, ReleaseLag: simulator.Delay{For: time.Minute}})
				cfg, ctx, arn := sim.AWSConfig(""), t.Context(), sim.Seed(simulator.Certificate{}).ARN
				time.Sleep(time.Hour) // the lag runs from the first call, not from the seeding
				contains(t, c.create(ctx, cfg, arn), c.notYet)
				time.Sleep(time.Minute - time.Millisecond)
				contains(t, c.create(ctx, cfg, arn), c.notYet)
				equal(t, len(sim.Objects(c.kind)), 0)
				time.Sleep(time.Millisecond)
				contains(t, c.create(ctx, cfg, arn), "ok")
				contains(t, c.create(ctx, cfg, arn), c.again)
				equal(t, sim.Writes()[0].Certificates, []string{arn})

				objects := sim.Objects(c.kind)
				equal(t, []int{len(objects), len(sim.Census())}, []int{1, 2})
				equal(t, objects[0].Certificates, []string{arn})
				remove := func() string {
					return answer(acm.NewFromConfig(cfg).DeleteCertificate(ctx, &acm.DeleteCertificateInput{CertificateArn: &arn}))
				}
				time.Sleep(time.Hour)
				expect(t, remove(), "ResourceInUseException")
				equal(t, sim.Remove(c.kind, objects[0].ID), true)
				expect(t, remove(), "ResourceInUseException")
				time.Sleep(time.Minute)
				expect(t, remove(), "ok")
				equal(t, len(sim.Census()), 0)
			})
		})
	}
}

func TestConsumersCheckTheCertificate(t *testing.T) {
	for _, c := range consumers {
		t.Run(string(c.kind), func(t *testing.T) {
			sim := simulator.New(simulator.Config{})
			try := func(spec simulator.Certificate) string {
				return c.create(t.Context(), sim.AWSConfig(""), sim.Seed(spec).ARN)
			}
			for _, got := range []string{
				try(simulator.Certificate{Status: "PENDING_VALIDATION"}), try(simulator.Certificate{Status: "REVOKED"}),
				try(simulator.Certificate{NotAfter: time.Now().Add(-time.Hour)}),
				c.create(t.Context(), sim.AWSConfig(""), "arn:aws:acm:us-east-1:123456789012:certificate/none"),
			} {
				contains(t, got, "ertificate")
			}
			contains(t, try(simulator.Certificate{Region: "eu-west-1"}), c.wrongRegion)
			contains(t, try(simulator.Certificate{Names: []string{"example.com", "*.com", "*." + host}}), c.names)
		})
	}
}
