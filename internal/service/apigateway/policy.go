package apigateway

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	policies "github.com/hashicorp/awspolicyequivalence"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

func validPolicy(policy string) error {
	if !json.Valid([]byte(policy)) {
		return errors.New("must be a JSON document")
	}
	return nil
}

// unescapePolicy undoes the extra level of escaping that API Gateway gives a policy: it returns the inside
// of a JSON string.
func unescapePolicy(policy string) string {
	var plain string
	if json.Valid([]byte(policy)) || json.Unmarshal([]byte(`"`+policy+`"`), &plain) != nil {
		return policy
	}
	return plain
}

// samePolicy reports whether two values of one domain have policies that grant the same.
func samePolicy(a, b *domain) bool {
	if a.Policy == nil || b.Policy == nil {
		return false
	}
	self := aws.ToString(cmp.Or(a.DomainNameArn, b.DomainNameArn))
	x, y := abbreviate(*a.Policy, self), abbreviate(*b.Policy, self)
	if field.SameJSON(x, y) {
		return true
	}
	same, err := policies.PoliciesAreEquivalent(x, y)
	return same && err == nil
}

// abbreviate restores the shorthand for the domain itself, which AWS writes out in full.
func abbreviate(policy, domainARN string) string {
	policy = unescapePolicy(policy)
	if domainARN == "" {
		return policy
	}
	const shorthand = `"execute-api:/*"`
	self := `"` + strings.Replace(domainARN, ":apigateway:", ":execute-api:", 1)
	return strings.NewReplacer(self+`"`, shorthand, self+`/*"`, shorthand).Replace(policy)
}
