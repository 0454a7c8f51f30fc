package awsretry

import (
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// serverErrorCodes lists the codes with which AWS reports a fault of its own.
// They matter where the status is unknown, as in the AWS CLI's wording.
func serverErrorCodes() list {
	return list{
		"InternalError", "InternalFailure", "InternalServerError", "InternalServerException", "InternalServerErrorException",
		"InternalErrorException", "InternalFailureException", "InternalServiceError", "InternalServiceException",
		"InternalServiceErrorException", "InternalException", "ServerException", "ServiceFailure", "KMSInternalException",
		"CloudHsmInternalFailureException", "ServiceTemporarilyUnavailableException", "WAFInternalErrorException",
		"ServiceUnavailable", "ServiceUnavailableException", "Unavailable", "RequestTimeout", "RequestTimeoutException",
	}
}

func faultRules() []retry.Rule {
	return []retry.Rule{{
		Name: "aws-server-error", Family: retry.FamilyServerError, Codes: serverErrorCodes(),
		Budget: time.Minute, Pace: retry.Pace{Min: 500 * time.Millisecond, Max: 10 * time.Second, Growth: 1},
		Reason: "AWS failed on its side.",
		Advice: "Check the AWS Health Dashboard.",
		Source: sdkRetryer,
	}, {
		Name: "aws-clock-skew", Family: FamilyClock,
		Codes: list{"RequestTimeTooSkewed", "RequestInTheFuture", "InvalidSignatureException", "SignatureDoesNotMatch"},
		Message: anyOf(`
			signature expired
			signature not yet current
			request time(stamp)?
			in the future`),
		Budget: 3 * time.Second, Pace: retry.Pace{Min: 250 * time.Millisecond, Growth: 1},
		Reason: "This machine's clock differs from AWS's. The SDK corrects for that on the next try.",
		Advice: "Set the system clock.",
		Source: github + "aws/aws-sdk-go-v2/blob/main/aws/retry/middleware.go",
	}}
}
