package awsretry

import (
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func certificateRules() []retry.Rule {
	return sharing(retry.Rule{
		Family: FamilyCertificate, Phases: writing, Budget: 5 * time.Minute,
		Advice: "Check that the certificate is issued, and is in the same region and account.",
	}, []retry.Rule{{
		Name: "certificate-pending-validation", Family: FamilyCertificateValidation, Hold: true, Budget: 10 * time.Minute,
		Reason: "The certificate is still pending validation.",
		Advice: "Create its validation records, and take the ARN from the certificate validation resource so that Terraform waits for it.",
		Source: awsProvider + "issues/9338",
	}, {
		Name: "cloudfront-certificate-not-visible", Services: list{"CloudFront"}, Codes: list{"InvalidViewerCertificate", noCode},
		Message: anyOf(`
			certificate (doesn't|does not) exist
			certificate (isn't|is not) valid`),
		Pace:   cloudFrontPace(),
		Reason: "CloudFront cannot see the certificate yet.",
		Advice: "Check that the certificate is issued, is in us-east-1 and has a complete chain.",
		Source: awsService + "cloudfront/distribution.go",
	}, {
		Name: "elb-certificate-not-visible", Services: list{"Elastic Load Balancing"}, Codes: list{"CertificateNotFound", noCode},
		Message: certificateARN, // not an id or a name, given in place of the ARN
		Reason:  "The load balancer cannot see the certificate yet.",
		Source:  awsService + "elb/load_balancer.go",
	}, {
		Name: "elbv2-certificate-not-visible", Services: list{"Elastic Load Balancing v2"}, Codes: list{"CertificateNotFound"},
		Message: anyOf(`
			^$
			one or more certificates
			^certificate not found\.?$`,
			certificateARN),
		Reason: "The load balancer cannot see the certificate yet.",
		Source: awsService + "elbv2/listener.go",
	}, {
		Name: "elbv2-certificate-not-issued", Services: list{"Elastic Load Balancing v2"}, Codes: list{"UnsupportedCertificate", noCode},
		Message: `fully.qualified domain name|^$`,
		Reason:  "The load balancer does not see the certificate as issued yet.",
		Advice:  "Check that the certificate is issued, names a fully qualified domain and has a key that the load balancer supports.",
		Source:  awsProvider + "issues/41789",
	}, {
		Name: "apigateway-certificate-not-visible", Services: list{"API Gateway"}, Codes: list{"BadRequestException", noCode},
		Message: certificateUnseen, Except: certificateUnfit, Pace: domainNamePace(),
		Reason: "API Gateway cannot see the certificate yet.",
		Advice: "Check that the certificate is issued, and is in the domain's region, or in us-east-1 for an edge domain.",
		Source: github + "aws/aws-cdk/issues/3612",
	}, {
		Name: "apigatewayv2-certificate-not-visible", Services: list{"ApiGatewayV2"}, Codes: list{"BadRequestException", noCode},
		Message: certificateUnseen, Except: certificateUnfit, Pace: domainNamePace(),
		Reason: "API Gateway cannot see the certificate yet.",
		Source: awsProvider + "issues/32025",
	}, {
		// Assumed: Beanstalk passes on its load balancer's words. The source shows no such retry.
		Name: "elasticbeanstalk-certificate-not-visible", Services: list{"Elastic Beanstalk"},
		Codes: list{"ConfigurationValidationException", "InvalidParameterValue", codeErrorEvent},
		Message: anyOf(`
			certificate not found for the key: ` + certificateARN + `
			certificate ` + certificateARN + ` not found
			must have a fully.qualified domain name`),
		Reason: "The environment's load balancer cannot see the certificate yet.",
		Source: awsService + "elasticbeanstalk/environment.go",
	}, {
		Name: "cognito-certificate-not-visible", Services: list{"Cognito Identity Provider"}, Codes: list{"InvalidParameterException", noCode},
		Message: certificateUnseen, Except: certificateUnfit, Pace: cloudFrontPace(),
		Reason: "The distribution behind the custom domain cannot see the certificate yet.",
		Advice: "Check that the certificate is issued and is in us-east-1.",
		Source: awsProvider + "issues/20297",
	}, {
		Name: "appsync-certificate-not-issued", Services: list{"AppSync"}, Codes: list{"BadRequestException"},
		Message: anyOf(`certificate is invalid`, certificateUnseen), Except: certificateUnfit,
		Reason: "AppSync does not see the certificate as issued yet.",
		Advice: "Check that the certificate is issued, is in us-east-1 and covers the domain name.",
		Source: github + "crossplane-contrib/provider-upjet-aws/issues/150",
	}, {
		Name: "acm-certificate-not-issued", Services: list{"ACM"}, Operations: list{"GetCertificate", "ExportCertificate"},
		Codes: list{"RequestInProgressException"}, Message: `not yet issued`,
		Reason: "ACM has not issued the certificate yet.",
		Advice: "Check the certificate's validation records.",
		Source: awsProvider + "issues/32025",
	}, {
		Name: "acmpca-certificate-not-issued", Services: list{"ACM PCA"}, Codes: list{"RequestInProgressException", "InvalidStateException"},
		Message: anyOf(`
			in progress
			not in a valid state for issuing`),
		Reason: "The certificate authority has not issued the certificate yet.",
		Advice: "Check that the authority is active and has its own certificate installed.",
		Source: awsService + "acmpca/certificate.go",
	}})
}

// certificateARN matches only a well-formed ARN, since no wait mends another. It
// allows for the x that people put over digits.
const certificateARN = `'?arn:[\w-]+:(acm:[\w-]+:[\dx]{12}:certificate/[\da-fx-]+|iam::[\dx]{12}:server-certificate/\S+)'?`

// What services say of a certificate that they looked up in ACM or handed to
// CloudFront, and the words that show the fault to be a lasting one.
var (
	certificateUnseen = anyOf(`
		certificate (doesn't|does not) exist
		certificate (isn't|is not) valid or
		not yet issued
		RequestInProgressException
		could not find certificate
		certificate ` + certificateARN + ` (was not found|not found|does not exist)`)

	certificateUnfit = anyOf(`
		must be (in|owned)
		(doesn't|does not) cover
		invalid certificate ARN`)
)
