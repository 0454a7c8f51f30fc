// Package awsclient makes the AWS SDK clients of one provider instance.
//
// Every request, including those that fetch credentials, passes through the
// retry engine, emulator isolation and a per-try timeout. No request or
// response body is ever logged.
package awsclient

import (
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	awsendpoints "github.com/hashicorp/aws-sdk-go-base/v2/endpoints"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Clients hands out SDK clients, each made on first use. It is safe for
// concurrent use. Wherever a method takes a region, "" means the provider's.
type Clients struct {
	base      aws.Config
	endpoints endpoints
	gate      gate
	accountID string
	source    string // where the credentials come from, in words
	maxTries  int
	engine    *retry.Engine

	made sync.Map // clientKey to that service's client
}

type clientKey struct{ service, region string }

// Region returns the provider's region.
func (c *Clients) Region() string { return c.base.Region }

// AccountID returns the caller's account, or "" when it is unknown.
func (c *Clients) AccountID() string { return c.accountID }

// Partition returns the partition of the provider's region, such as "aws-cn".
func (c *Clients) Partition() string { return partitionOf(c.base.Region).ID() }

// CloudFrontZoneID returns the Route 53 zone of every CloudFront host name in the partition.
func (c *Clients) CloudFrontZoneID() string {
	if c.Partition() == awsendpoints.AwsCnPartitionID {
		return "Z3RFFRIM2A3IF5"
	}
	return "Z2FDTNDATAQYW2"
}

// Engine returns the engine that every call goes through.
func (c *Clients) Engine() *retry.Engine { return c.engine }

// ACM returns the Certificate Manager client for a region.
func (c *Clients) ACM(region string) *acm.Client {
	return client(c, acm.ServiceID, region, acm.NewFromConfig)
}

// IAM returns the IAM client.
func (c *Clients) IAM() *iam.Client {
	return client(c, iam.ServiceID, "", iam.NewFromConfig)
}

// CloudFront returns the CloudFront client.
func (c *Clients) CloudFront() *cloudfront.Client {
	return client(c, cloudfront.ServiceID, "", cloudfront.NewFromConfig)
}

// ELB returns the Classic Load Balancer client for a region.
func (c *Clients) ELB(region string) *elasticloadbalancing.Client {
	return client(c, elasticloadbalancing.ServiceID, region, elasticloadbalancing.NewFromConfig)
}

// ELBv2 returns the Elastic Load Balancing v2 client for a region.
func (c *Clients) ELBv2(region string) *elasticloadbalancingv2.Client {
	return client(c, elasticloadbalancingv2.ServiceID, region, elasticloadbalancingv2.NewFromConfig)
}

// APIGateway returns the API Gateway (REST) client for a region.
func (c *Clients) APIGateway(region string) *apigateway.Client {
	return client(c, apigateway.ServiceID, region, apigateway.NewFromConfig)
}

// APIGatewayV2 returns the API Gateway v2 client for a region.
func (c *Clients) APIGatewayV2(region string) *apigatewayv2.Client {
	return client(c, apigatewayv2.ServiceID, region, apigatewayv2.NewFromConfig)
}

// Beanstalk returns the Elastic Beanstalk client for a region.
func (c *Clients) Beanstalk(region string) *elasticbeanstalk.Client {
	return client(c, elasticbeanstalk.ServiceID, region, elasticbeanstalk.NewFromConfig)
}

func client[C, O any](c *Clients, service, region string, build func(aws.Config, ...func(*O)) *C) *C {
	if region == "" {
		region = c.base.Region
	}
	key := clientKey{service, region}
	made, ok := c.made.Load(key)
	if !ok {
		made, _ = c.made.LoadOrStore(key, build(c.configFor(service, region)))
	}
	return made.(*C)
}

func (c *Clients) configFor(service, region string) aws.Config {
	cfg := c.base.Copy()
	if region != "" {
		cfg.Region = region
	}
	if endpoint, ok := c.endpoints[service]; ok {
		// The SDK looks in its sources for an endpoint again, and refuses to
		// combine a custom one with the FIPS or dual-stack settings there.
		cfg.BaseEndpoint = aws.String(endpoint.url.String())
		cfg.ConfigSources = []any{config.LoadOptions{}}
	}
	return cfg
}

// partitionOf takes a region that it does not recognise for a commercial one,
// as the SDK does.
func partitionOf(region string) awsendpoints.Partition {
	all := awsendpoints.DefaultPartitions()
	partition, ok := awsendpoints.PartitionForRegion(all, region)
	if !ok {
		partition, _ = awsendpoints.PartitionForRegion(all, awsendpoints.UsEast1RegionID)
	}
	return partition
}
