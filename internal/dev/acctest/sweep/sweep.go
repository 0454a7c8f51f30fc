package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	cloudfronttypes "github.com/aws/aws-sdk-go-v2/service/cloudfront/types"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	beanstalktypes "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/awsclient"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest/live"
)

const deploymentTimeout = 90 * time.Minute

type sweeper struct {
	aws      *awsclient.Clients
	balancer string
	deleted  func(what string)
}

// A leftover is an object to delete. Listing ends before deleting starts, so
// that no page shifts.
type leftover struct {
	name   string
	remove func() error
}

// sweep goes on past failures, and takes certificates last, once nothing uses them.
func (s sweeper) sweep(ctx context.Context) error {
	var failures error
	for _, list := range []func(context.Context) ([]leftover, error){
		s.environments, s.listeners, s.balancers, s.domainsV2, s.domains, s.distributions, s.iamCertificates, s.acmCertificates,
	} {
		found, err := list(ctx)
		failures = errors.Join(failures, err)
		for _, l := range found {
			if err := l.remove(); err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", l.name, err))
			} else {
				s.deleted(l.name)
			}
		}
	}
	return failures
}

func ours(name *string) bool { return strings.HasPrefix(aws.ToString(name), live.Mark+"-") }

func marks(key *string) bool { return aws.ToString(key) == live.Mark }

func errorOf[T any](_ T, err error) error { return err }

func (s sweeper) environments(ctx context.Context) (found []leftover, err error) {
	client := s.aws.Beanstalk("")
	for in := (elasticbeanstalk.DescribeEnvironmentsInput{}); ; {
		page, err := client.DescribeEnvironments(ctx, &in)
		if err != nil {
			return found, err
		}
		for _, e := range page.Environments {
			going := e.Status == beanstalktypes.EnvironmentStatusTerminated || e.Status == beanstalktypes.EnvironmentStatusTerminating
			if ours(e.EnvironmentName) && !going {
				found = append(found, leftover{"environment " + *e.EnvironmentName, func() error {
					return errorOf(client.TerminateEnvironment(ctx, &elasticbeanstalk.TerminateEnvironmentInput{EnvironmentId: e.EnvironmentId}))
				}})
			}
		}
		if in.NextToken = page.NextToken; aws.ToString(in.NextToken) == "" {
			return found, nil
		}
	}
}

func (s sweeper) listeners(ctx context.Context) (found []leftover, err error) {
	client := s.aws.ELBv2("")
	pages := elbv2.NewDescribeListenersPaginator(client, &elbv2.DescribeListenersInput{LoadBalancerArn: &s.balancer})
	for s.balancer != "" && pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return found, err
		}
		for _, l := range page.Listeners {
			tags, err := client.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: []string{*l.ListenerArn}})
			if err != nil {
				return found, err
			}
			if len(tags.TagDescriptions) == 1 && slices.ContainsFunc(tags.TagDescriptions[0].Tags, func(t elbv2types.Tag) bool { return marks(t.Key) }) {
				found = append(found, leftover{*l.ListenerArn, func() error {
					return errorOf(client.DeleteListener(ctx, &elbv2.DeleteListenerInput{ListenerArn: l.ListenerArn}))
				}})
			}
		}
	}
	return found, nil
}

func (s sweeper) balancers(ctx context.Context) (found []leftover, err error) {
	client := s.aws.ELB("")
	for pages := elb.NewDescribeLoadBalancersPaginator(client, nil); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return found, err
		}
		for _, b := range page.LoadBalancerDescriptions {
			if ours(b.LoadBalancerName) {
				found = append(found, leftover{"load balancer " + *b.LoadBalancerName, func() error {
					return errorOf(client.DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerName: b.LoadBalancerName}))
				}})
			}
		}
	}
	return found, nil
}

func (s sweeper) domains(ctx context.Context) (found []leftover, err error) {
	client := s.aws.APIGateway("")
	for pages := apigateway.NewGetDomainNamesPaginator(client, nil); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return found, err
		}
		for _, d := range page.Items {
			if ours(d.DomainName) {
				found = append(found, leftover{"domain " + *d.DomainName, func() error {
					return errorOf(client.DeleteDomainName(ctx, &apigateway.DeleteDomainNameInput{DomainName: d.DomainName, DomainNameId: d.DomainNameId}))
				}})
			}
		}
	}
	return found, nil
}

func (s sweeper) domainsV2(ctx context.Context) (found []leftover, err error) {
	client := s.aws.APIGatewayV2("")
	for in := (apigatewayv2.GetDomainNamesInput{}); ; {
		page, err := client.GetDomainNames(ctx, &in)
		if err != nil {
			return found, err
		}
		for _, d := range page.Items {
			if ours(d.DomainName) {
				found = append(found, leftover{"domain " + *d.DomainName, func() error {
					return errorOf(client.DeleteDomainName(ctx, &apigatewayv2.DeleteDomainNameInput{DomainName: d.DomainName}))
				}})
			}
		}
		if in.NextToken = page.NextToken; aws.ToString(in.NextToken) == "" {
			return found, nil
		}
	}
}

func (s sweeper) distributions(ctx context.Context) (found []leftover, err error) {
	client := s.aws.CloudFront()
	for pages := cloudfront.NewListDistributionsPaginator(client, nil); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return found, err
		}
		for _, d := range page.DistributionList.Items {
			tags, err := client.ListTagsForResource(ctx, &cloudfront.ListTagsForResourceInput{Resource: d.ARN})
			if err != nil {
				return found, err
			}
			if slices.ContainsFunc(tags.Tags.Items, func(t cloudfronttypes.Tag) bool { return marks(t.Key) }) {
				found = append(found, leftover{*d.ARN, func() error { return deleteDistribution(ctx, client, d.Id) }})
			}
		}
	}
	return found, nil
}

func deleteDistribution(ctx context.Context, client *cloudfront.Client, id *string) error {
	current, err := client.GetDistribution(ctx, &cloudfront.GetDistributionInput{Id: id})
	if err != nil {
		return err
	}
	if config := current.Distribution.DistributionConfig; aws.ToBool(config.Enabled) {
		config.Enabled = aws.Bool(false)
		if _, err := client.UpdateDistribution(ctx, &cloudfront.UpdateDistributionInput{Id: id, IfMatch: current.ETag, DistributionConfig: config}); err != nil {
			return err
		}
	}
	current, err = cloudfront.NewDistributionDeployedWaiter(client).WaitForOutput(ctx, &cloudfront.GetDistributionInput{Id: id}, deploymentTimeout)
	if err != nil {
		return err
	}
	return errorOf(client.DeleteDistribution(ctx, &cloudfront.DeleteDistributionInput{Id: id, IfMatch: current.ETag}))
}

func (s sweeper) iamCertificates(ctx context.Context) (found []leftover, err error) {
	client := s.aws.IAM()
	for pages := iam.NewListServerCertificatesPaginator(client, nil); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return found, err
		}
		for _, c := range page.ServerCertificateMetadataList {
			if ours(c.ServerCertificateName) {
				found = append(found, leftover{*c.Arn, func() error {
					return errorOf(client.DeleteServerCertificate(ctx, &iam.DeleteServerCertificateInput{ServerCertificateName: c.ServerCertificateName}))
				}})
			}
		}
	}
	return found, nil
}

func (s sweeper) acmCertificates(ctx context.Context) (found []leftover, err error) {
	client := s.aws.ACM("")
	// Unasked, ACM lists only small RSA keys.
	in := &acm.ListCertificatesInput{Includes: &acmtypes.Filters{KeyTypes: acmtypes.KeyAlgorithm("").Values()}}
	for pages := acm.NewListCertificatesPaginator(client, in); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return found, err
		}
		for _, c := range page.CertificateSummaryList {
			tags, err := client.ListTagsForCertificate(ctx, &acm.ListTagsForCertificateInput{CertificateArn: c.CertificateArn})
			if err != nil {
				return found, err
			}
			if slices.ContainsFunc(tags.Tags, func(t acmtypes.Tag) bool { return marks(t.Key) }) {
				found = append(found, leftover{*c.CertificateArn, func() error {
					return errorOf(client.DeleteCertificate(ctx, &acm.DeleteCertificateInput{CertificateArn: c.CertificateArn}))
				}})
			}
		}
	}
	return found, nil
}
