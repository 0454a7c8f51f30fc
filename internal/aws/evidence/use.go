package evidence

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	apigatewaytypes "github.com/aws/aws-sdk-go-v2/service/apigateway/types"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	apigatewayv2types "github.com/aws/aws-sdk-go-v2/service/apigatewayv2/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	cloudfronttypes "github.com/aws/aws-sdk-go-v2/service/cloudfront/types"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	beanstalktypes "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// consumer is a kind of thing that serves a certificate, as errors name it.
type consumer string

const (
	cloudFront      consumer = "CloudFront"
	edgeDomain      consumer = "an edge-optimized API Gateway domain"
	regionalDomain  consumer = "API Gateway"
	loadBalancer    consumer = "the load balancer"
	networkBalancer consumer = "a network load balancer"
	beanstalk       consumer = "Elastic Beanstalk"
)

// use is one certificate in one call, with what its consumer needs of it.
type use struct {
	certificate string // an ARN, or an IAM certificate's id
	consumer    consumer
	region      string   // of the call
	names       []string // that it must cover
}

// usesIn lists the certificates that a call hands to a service.
func usesIn(request awsretry.Request) []use {
	u := useList{region: request.Region}
	switch in := request.Input.(type) {
	case *cloudfront.CreateDistributionInput:
		u.distribution(in.DistributionConfig)
	case *cloudfront.CreateDistributionWithTagsInput:
		if in.DistributionConfigWithTags != nil {
			u.distribution(in.DistributionConfigWithTags.DistributionConfig)
		}
	case *cloudfront.UpdateDistributionInput:
		u.distribution(in.DistributionConfig)
	case *elbv2.CreateListenerInput:
		u.listener(in.LoadBalancerArn, in.Certificates)
	case *elbv2.ModifyListenerInput:
		u.listener(in.ListenerArn, in.Certificates)
	case *elbv2.AddListenerCertificatesInput:
		u.listener(in.ListenerArn, in.Certificates)
	case *elb.CreateLoadBalancerInput:
		u.classicListeners(in.Listeners)
	case *elb.CreateLoadBalancerListenersInput:
		u.classicListeners(in.Listeners)
	case *elb.SetLoadBalancerListenerSSLCertificateInput:
		u.add(in.SSLCertificateId, loadBalancer)
	case *apigateway.CreateDomainNameInput:
		u.newDomain(in)
	case *apigateway.UpdateDomainNameInput:
		u.patchedDomain(in)
	case *apigatewayv2.CreateDomainNameInput:
		u.domainV2(in.DomainName, in.DomainNameConfigurations)
	case *apigatewayv2.UpdateDomainNameInput:
		u.domainV2(in.DomainName, in.DomainNameConfigurations)
	case *elasticbeanstalk.CreateEnvironmentInput:
		u.environment(in.OptionSettings)
	case *elasticbeanstalk.UpdateEnvironmentInput:
		u.environment(in.OptionSettings)
	}
	return u.uses
}

type useList struct {
	region string
	uses   []use
}

func (u *useList) add(certificate *string, by consumer, names ...string) {
	id := strings.TrimSpace(aws.ToString(certificate))
	for _, known := range u.uses {
		if known.certificate == id {
			return
		}
	}
	if id != "" {
		u.uses = append(u.uses, use{certificate: id, consumer: by, region: u.region, names: names})
	}
}

func (u *useList) distribution(config *cloudfronttypes.DistributionConfig) {
	if config == nil || config.ViewerCertificate == nil {
		return
	}
	var aliases []string
	if config.Aliases != nil {
		aliases = config.Aliases.Items
	}
	u.add(config.ViewerCertificate.ACMCertificateArn, cloudFront, aliases...)
	u.add(config.ViewerCertificate.IAMCertificateId, cloudFront, aliases...)
}

func (u *useList) listener(parentARN *string, certificates []elbv2types.Certificate) {
	by := loadBalancer
	if strings.Contains(aws.ToString(parentARN), "/net/") {
		by = networkBalancer
	}
	for _, c := range certificates {
		u.add(c.CertificateArn, by)
	}
}

func (u *useList) classicListeners(listeners []elbtypes.Listener) {
	for _, l := range listeners {
		u.add(l.SSLCertificateId, loadBalancer)
	}
}

// A private domain takes its regional certificate in the edge certificate's field.
func domainKind(private bool) consumer {
	if private {
		return regionalDomain
	}
	return edgeDomain
}

func (u *useList) newDomain(in *apigateway.CreateDomainNameInput) {
	name, endpoint := aws.ToString(in.DomainName), in.EndpointConfiguration
	private := endpoint != nil && len(endpoint.Types) > 0 && endpoint.Types[0] == apigatewaytypes.EndpointTypePrivate
	u.add(in.CertificateArn, domainKind(private), name)
	u.add(in.RegionalCertificateArn, regionalDomain, name)
	u.add(in.OwnershipVerificationCertificateArn, regionalDomain)
}

func (u *useList) patchedDomain(in *apigateway.UpdateDomainNameInput) {
	name := aws.ToString(in.DomainName)
	for _, patch := range in.PatchOperations {
		if patch.Op == apigatewaytypes.OpRemove {
			continue
		}
		switch aws.ToString(patch.Path) {
		case "/certificateArn":
			u.add(patch.Value, domainKind(aws.ToString(in.DomainNameId) != ""), name)
		case "/regionalCertificateArn":
			u.add(patch.Value, regionalDomain, name)
		case "/ownershipVerificationCertificateArn":
			u.add(patch.Value, regionalDomain)
		}
	}
}

func (u *useList) domainV2(name *string, configurations []apigatewayv2types.DomainNameConfiguration) {
	for _, c := range configurations {
		u.add(c.CertificateArn, regionalDomain, aws.ToString(name))
		u.add(c.OwnershipVerificationCertificateArn, regionalDomain)
	}
}

func (u *useList) environment(settings []beanstalktypes.ConfigurationOptionSetting) {
	for _, s := range settings {
		option := aws.ToString(s.OptionName)
		if strings.HasPrefix(aws.ToString(s.Namespace), "aws:elb") && (option == "SSLCertificateArns" || option == "SSLCertificateId") {
			for id := range strings.SplitSeq(aws.ToString(s.Value), ",") {
				u.add(&id, beanstalk)
			}
		}
	}
}
