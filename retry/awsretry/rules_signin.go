package awsretry

import (
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// signInRules stand in for the retries that the SDK adds to STS calls, which [Install] switches off.
func signInRules() []retry.Rule {
	return []retry.Rule{{
		Name: "sts-identity-provider-fault", Family: retry.FamilyServerError, Services: []string{"STS"},
		Codes:  []string{"InvalidIdentityToken", "IDPCommunicationError"},
		Except: `incorrect token audience`,
		Budget: 30 * time.Second, Pace: retry.Pace{Min: 500 * time.Millisecond, Max: 5 * time.Second, Growth: 1},
		Reason: "STS could not check the token with the identity provider.",
		Advice: "Check the token, the account's OIDC provider, and the identity provider's status page.",
		Source: "https://github.com/aws/aws-sdk-go-v2/blob/main/credentials/stscreds/web_identity_provider.go",
	}}
}
