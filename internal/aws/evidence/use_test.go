package evidence_test

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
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

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

func distribution(aliases ...string) func(simulator.Seeded) any {
	return func(c simulator.Seeded) any {
		viewer := &cloudfronttypes.ViewerCertificate{ACMCertificateArn: &c.ARN}
		if c.ID != "" {
			viewer = &cloudfronttypes.ViewerCertificate{IAMCertificateId: &c.ID}
		}
		return &cloudfront.UpdateDistributionInput{DistributionConfig: &cloudfronttypes.DistributionConfig{
			Aliases: &cloudfronttypes.Aliases{Items: aliases}, ViewerCertificate: viewer,
		}}
	}
}

func listenerOn(kind string) func(simulator.Seeded) any {
	return func(c simulator.Seeded) any {
		return &elbv2.AddListenerCertificatesInput{
			ListenerArn: aws.String(prefix + "listener/" + kind + "/shop/1/2"), Certificates: []elbv2types.Certificate{{CertificateArn: &c.ARN}},
		}
	}
}

func domain(kind apigatewaytypes.EndpointType) func(simulator.Seeded) any {
	return func(c simulator.Seeded) any {
		return &apigateway.CreateDomainNameInput{
			DomainName: aws.String("api.example.com"), CertificateArn: &c.ARN,
			EndpointConfiguration: &apigatewaytypes.EndpointConfiguration{Types: []apigatewaytypes.EndpointType{kind}},
		}
	}
}

func TestWhatEachConsumerNeeds(t *testing.T) {
	type cert = simulator.Certificate
	wildcard, ireland := cert{Names: []string{"*.example.com"}}, cert{Region: "eu-west-1"}
	revoked := cert{Status: acmtypes.CertificateStatusRevoked}
	for name, c := range map[string]struct {
		cert   cert
		input  func(simulator.Seeded) any
		region string
		never  string // empty if the certificate will do
	}{
		"wildcard":        {cert: wildcard, input: distribution("WWW.example.com", "*.example.com")},
		"apex and deeper": {cert: wildcard, input: distribution("example.com", "a.example.com", "a.b.example.com"), never: "cover example.com, a.b.example.com."},
		"pending, no use": {cert: cert{Status: acmtypes.CertificateStatusPendingValidation}, input: distribution("example.org"), never: "cover"},
		"P-384":           {cert: cert{Key: acmtypes.KeyAlgorithmEcSecp384r1}, input: distribution()},
		"P-521":           {cert: cert{Key: acmtypes.KeyAlgorithmEcSecp521r1}, input: distribution(), never: "EC_secp521r1 key"},
		"P-521 on an NLB": {cert: cert{Key: acmtypes.KeyAlgorithmEcSecp521r1}, input: listenerOn("net")},
		"large on an ALB": {cert: cert{Key: acmtypes.KeyAlgorithmRsa4096}, input: listenerOn("app")},
		"large on an NLB": {cert: cert{Key: acmtypes.KeyAlgorithmRsa4096}, input: listenerOn("net"), never: "RSA_4096 key"},
		"CloudFront":      {cert: ireland, input: distribution(), region: "eu-west-1", never: "in eu-west-1, but CloudFront needs one in us-east-1"},
		"IAM":             {cert: cert{IAM: true, Path: "/cloudfront/a/"}, input: distribution("example.com")},
		"IAM path":        {cert: cert{IAM: true}, input: distribution(), never: "the path /,"},
		"IAM names":       {cert: cert{IAM: true, Path: "/cloudfront/"}, input: distribution("example.org"), never: "cover"},
		"edge domain":     {cert: ireland, input: domain(apigatewaytypes.EndpointTypeEdge), region: "eu-west-1", never: "us-east-1"},
		"private domain":  {cert: ireland, input: domain(apigatewaytypes.EndpointTypePrivate), region: "eu-west-1"},
		"patched domain": {cert: wildcard, never: "cover", input: func(c simulator.Seeded) any {
			return &apigateway.UpdateDomainNameInput{DomainName: aws.String("example.com"), PatchOperations: []apigatewaytypes.PatchOperation{
				{Op: apigatewaytypes.OpReplace, Path: aws.String("/regionalCertificateArn"), Value: &c.ARN},
			}}
		}},
		"v2 domain": {cert: wildcard, never: "cover", input: func(c simulator.Seeded) any {
			return &apigatewayv2.CreateDomainNameInput{
				DomainName: aws.String("example.com"), DomainNameConfigurations: []apigatewayv2types.DomainNameConfiguration{{CertificateArn: &c.ARN}},
			}
		}},
		"classic": {cert: revoked, never: "revoked", input: func(c simulator.Seeded) any {
			return &elb.CreateLoadBalancerInput{Listeners: []elbtypes.Listener{{}, {SSLCertificateId: &c.ARN}}}
		}},
		"Beanstalk list": {cert: revoked, never: "revoked", input: func(c simulator.Seeded) any {
			return &elasticbeanstalk.UpdateEnvironmentInput{OptionSettings: []beanstalktypes.ConfigurationOptionSetting{{
				Namespace: aws.String("aws:elbv2:listener:443"), OptionName: aws.String("SSLCertificateArns"),
				Value: aws.String("arn:aws:iam::123456789012:server-certificate/other, " + c.ARN),
			}}}
		}},
	} {
		inWorld(t, name, func(t *testing.T, w world) {
			if c.region == "" {
				c.region = region
			}
			_, ask := w.inspector.Inspect(awsretry.Request{Region: c.region, Input: c.input(w.Seed(c.cert))})
			f := ask(t.Context(), retry.Question{Rule: retry.Rule{Family: awsretry.FamilyCertificate}, FirstRefusal: time.Now()})
			if (f.Verdict == retry.Never) != (c.never != "") || !strings.Contains(f.Cause, c.never) {
				t.Errorf("got %+v, want never: %q", f, c.never)
			}
			if f := ask(t.Context(), retry.Question{Rule: retry.Rule{Family: "other"}, FirstRefusal: time.Now()}); f != (retry.Finding{}) {
				t.Errorf("a refusal of another kind drew %+v", f)
			}
		})
	}
}
