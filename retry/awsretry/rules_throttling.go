package awsretry

import (
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// domainNamePace keeps to API Gateway's quota of one domain name call in 30 s.
func domainNamePace() retry.Pace {
	return retry.Pace{Min: 30 * time.Second, Max: 30 * time.Second, Burst: 1, Spacing: 30 * time.Second}
}

// cloudFrontPace is slower than the default, since CloudFront allows few writes.
func cloudFrontPace() retry.Pace {
	return retry.Pace{Min: 2 * time.Second, Max: 15 * time.Second, Growth: 0.05, Burst: 5, Spacing: time.Second}
}

func throttlingRules() []retry.Rule {
	return sharing(retry.Rule{
		Family: retry.FamilyThrottling, Budget: 5 * time.Minute,
		Pace:   retry.Pace{Min: 500 * time.Millisecond, Max: 20 * time.Second, Growth: 1, Burst: 1},
		Advice: "Run fewer changes at once, or look for other clients that share the account's quota.",
	}, []retry.Rule{{
		Name: "apigateway-domain-throttled", Services: list{"API Gateway", "ApiGatewayV2"},
		Operations: list{"CreateDomainName", "UpdateDomainName", "DeleteDomainName"},
		Codes:      list{"TooManyRequestsException", "ThrottlingException"}, Budget: 10 * time.Minute, Pace: domainNamePace(),
		Reason: "API Gateway allows an account one domain name call every 30 seconds.",
		Source: github + "aws/chalice/issues/2043",
	}, {
		Name: "acm-import-throttled", Services: list{"ACM"}, Operations: list{"ImportCertificate"},
		Codes:  list{"ThrottlingException", "Throttling"},
		Pace:   retry.Pace{Min: time.Second, Max: 10 * time.Second, Growth: 0.1, Burst: 1, Spacing: time.Second},
		Reason: "ACM allows an account one import a second.",
		Source: "https://docs.aws.amazon.com/acm/latest/userguide/acm-limits.html",
	}, {
		Name: "aws-throttled",
		Codes: list{
			"Throttling", "ThrottlingException", "ThrottledException", "RequestThrottled", "RequestThrottledException",
			"TooManyRequestsException", "RequestLimitExceeded", "BandwidthLimitExceeded", "SlowDown", "EC2ThrottledException",
			"ProvisionedThroughputExceededException", "TransactionInProgressException", "PriorRequestNotComplete",
			"Throttled", "ThrottledClientException", "TooManyRequests", "RateLimitExceededException", "DependencyThrottle",
			"CallRateLimitExceededException", "APICallRateForCustomerExceeded", "APICallRateForCustomerExceededFault",
			"DependentServiceRequestThrottlingFault", "KMSThrottling", "KMSThrottlingException", "KMSThrottlingFault",
			"KmsThrottled", "EKSRequestThrottledException", "ThrottledRequestException",
		},
		Reason: "AWS is limiting the rate of requests.",
		Source: sdkRetryer,
	}, {
		Name: "aws-rate-limit",
		Codes: list{
			"LimitExceededException", "LimitExceeded", "ServiceLimitExceeded", "ServiceQuotaExceededException",
			"SnapshotCreationPerVolumeRateExceeded",
		},
		Message: anyOf(`
			rate exceeded
			rate limit exceeded
			request rate
			too many requests
			throttled`),
		Reason: "AWS is limiting the rate of requests.",
		Source: awsService + "kinesis/service_package.go",
	}, {
		Name: "aws-dependency-throttled", Codes: refusalCodes(),
		Message: anyOf(`
			throttled by
			been throttled
			was throttled
			rate exceeded
			rate limit exceeded
			error code: (Throttling(Exception)?|RequestLimitExceeded)`),
		Reason: "A service that this one calls is limiting the rate of requests.",
		Source: awsProvider + "issues/2942",
	}})
}
