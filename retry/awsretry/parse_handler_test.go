package awsretry_test

import (
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// A handler hides the service's code, and some text has none. A rule must still find its error, and
// must not mistake the caller's own denial for it.
func TestErrorsWithoutTheirCode(t *testing.T) {
	const denied = "User: arn:aws:sts::111122223333:assumed-role/deploy/ci is not authorized to perform: sts:AssumeRole"
	from := func(message, code string) string {
		return `Resource handler returned message: "` + message + `" (RequestToken: t, HandlerErrorCode: ` + code + `)`
	}
	engine := catalogWith(t, "")
	for text, want := range map[string]string{
		from("Request failed: [security_exception] (Service: BedrockAgent, Status Code: 400)", "InvalidRequest"): "bedrock-permission-not-propagated",
		from("Request failed: [security_exception] (Service: Pipes, Status Code: 400)", "InvalidRequest"):        "",
		from("Unable to assume the role.", "GeneralServiceException"):                                            "aws-role-not-assumable",
		from("Rate exceeded", "ServiceLimitExceeded"):                                                            "aws-rate-limit",
		from("The account has too many runtimes.", "ServiceLimitExceeded"):                                       "",

		"You must enable a service-linked role.\n\nwith aws_opensearch_domain.a,":   "opensearch-role-not-assumable",
		"You must enable a service-linked role.\n\nwith terraform_data.a,":          "",
		"waiting for OpenSearch Domain (a): you must enable a service-linked role.": "",

		from("Invalid request provided: "+denied, "InvalidRequest"):          "",
		from(denied+" (Service: Pipes, Status Code: 400)", "InvalidRequest"): "",
		from(denied+" (Service: Glue, Status Code: 400)", "InvalidRequest"):  "",
		from(denied, "GeneralServiceException"):                              "",
		"creating Widget: AccessDeniedException: " + denied:                  "",
		"could not make it AccessDeniedException: " + denied:                 "",
	} {
		got, ok := retried(engine, awsretry.Parse(text), retry.Create)
		if ok != (want != "") || ok && got != want {
			t.Errorf("%s\nis retried: %t, under %q, want %q", text, ok, got, want)
		}
	}
}
