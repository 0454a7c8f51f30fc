package awsretry

import (
	"net/http"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func deniedCodes() list {
	return list{
		"AccessDenied", "AccessDeniedException", "AccessDeniedFault", "UnauthorizedOperation", "UnauthorizedException",
		"AuthorizationError", "AuthorizationErrorException", "NotAuthorized", "Forbidden", "ForbiddenException",
	}
}

const keyDenied = `KMS key (\S+ )?(does not exist or )?is not (allowed to be used|accessible)`

// finalRules explain failures that waiting cannot cure. Some come with a status
// that would otherwise be retried, such as a quota's 429.
func finalRules() []retry.Rule {
	const (
		errorCodes   = "https://docs.amazonaws.cn/AWSEC2/latest/APIReference/errors-overview.html"
		commonErrors = "https://docs.amazonaws.cn/AWSEC2/latest/APIReference/CommonErrors.html"
	)
	return sharing(retry.Rule{Final: true}, []retry.Rule{{
		Name: "aws-credentials-expired", Family: FamilyCredentials,
		Codes:  list{"ExpiredToken", "ExpiredTokenException", "RequestExpired", "TokenRefreshRequired"},
		Reason: "The AWS credentials have expired.",
		Advice: "Sign in again or renew them. If they are fresh, check the system clock.",
		Source: commonErrors,
	}, {
		Name: "aws-credentials-invalid", Family: FamilyCredentials,
		Codes: list{
			"InvalidClientTokenId", "UnrecognizedClientException", "InvalidAccessKeyId", "InvalidToken", "AuthFailure",
			"SignatureDoesNotMatch", "InvalidSignatureException", "IncompleteSignature", "IncompleteSignatureException",
			"MissingAuthenticationToken", "MissingAuthenticationTokenException",
		},
		Reason: "AWS does not accept the credentials.",
		Advice: "Check the access key, secret key and session token, and that the region is enabled for the account.",
		Source: errorCodes,
	}, {
		Name: "aws-key-denied", Family: FamilyAccess, Codes: deniedCodes(), Message: keyDenied,
		Reason: "The service may not use the KMS key, or cannot find it.",
		Advice: "Check the key's ARN and region, and that the key's own policy lets the service use it.",
		Source: awsProvider + "issues/29282",
	}, {
		Name: "aws-service-denied", Family: FamilyAccess, Codes: deniedCodes(),
		Message: anyOf(`
			principal does not have permission
			\S+\.amazonaws\.com\S* is not authorized`),
		Reason: "An AWS service, not the caller, is denied the use of something that the request names.",
		Advice: "Grant the service access in that object's own policy, and make this resource depend on the grant.",
		Source: github + "terraform-aws-modules/terraform-aws-alb/issues/210",
	}, {
		Name: "aws-access-denied", Family: FamilyAccess, Codes: deniedCodes(),
		Reason: "The caller is not allowed to do this.",
		Advice: "Grant the action to the caller, and check its permissions boundary, service control policies and the resource's own policy.",
		Source: commonErrors,
	}, {
		Name: "aws-quota-exceeded", Family: FamilyQuota,
		Codes: list{
			"LimitExceeded", "LimitExceededException", "ServiceQuotaExceededException", "QuotaExceededException",
			"ResourceLimitExceeded", "ResourceLimitExceededException", "ServiceLimitExceeded", "ServiceLimitExceededException",
			"AddressLimitExceeded", "VpcLimitExceeded", "VcpuLimitExceeded", "InstanceLimitExceeded", "NatGatewayLimitExceeded",
			"RulesPerSecurityGroupLimitExceeded", "CodeStorageExceededException", "TooManyBuckets", "TooManyTagsException",
			"TooManyCertificates", "TooManyDistributions", "TooManyDistributionCNAMEs", "TooManyListeners",
			"TooManyLoadBalancers", "TooManyTargetGroups", "TooManyRules", "TooManyEnvironmentsException",
		},
		Reason: "An AWS quota is used up.",
		Advice: "Remove what is no longer needed, or ask for more in Service Quotas.",
		Source: errorCodes,
	}, {
		Name: "aws-forbidden", Family: FamilyAccess, Statuses: []int{http.StatusUnauthorized, http.StatusForbidden},
		Reason: "AWS, or a proxy on the way to it, turned the caller down.",
		Advice: "Check the credentials and their permissions, the endpoint, and any proxy or VPC endpoint policy.",
		Source: commonErrors,
	}})
}
