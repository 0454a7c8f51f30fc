package awsclient

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// advise names the provider's setting that bears on a final error.
func (c *Clients) advise(e *retry.Error) string {
	var sentences []string
	switch code := e.Failure.Code; {
	case code == retry.CodeUntrustedTLS:
		sentences = append(sentences, fmt.Sprintf(
			"If a private authority signed the certificate of %s, set custom_ca_bundle in the provider block, or AWS_CA_BUNDLE, to its PEM file.",
			hostOf(e.Err)))
	case slices.Contains([]string{retry.CodeUnknownHost, retry.CodeConnectionRefused, retry.CodeTimeout}, code):
		sentences = append(sentences, c.explainAddress(e))
	case aboutCredentials(&e.Failure), aboutAccount(e.Rule.Family):
		sentences = append(sentences, fmt.Sprintf("The credentials come from %s.", c.source))
	}

	switch e.Stop {
	case retry.StopMaxTries:
		sentences = append(sentences, fmt.Sprintf("To allow more tries, set max_retries = %d in the provider block.", 2*c.maxTries))
	case retry.StopBudget:
		if block := ruleconfig.Lengthen(e.Rule); block != "" {
			sentences = append(sentences, "To wait longer, put this in the provider block:\n\n"+indent(block))
		}
	default:
	}
	return strings.Join(sentences, " ")
}

func (c *Clients) explainAddress(e *retry.Error) string {
	if custom, ok := c.endpoints[e.Failure.Service]; ok {
		return fmt.Sprintf("The address %s comes from %s; the provider's endpoints block outranks every other source.",
			custom.url.Host, custom.origin)
	}
	if host := hostOf(e.Err); e.Failure.Code == retry.CodeUnknownHost && strings.Contains(host, "-fips.") {
		return fmt.Sprintf("Unless DNS is failing, %s has no FIPS endpoint in this region: %s does not exist. Use a region that has one, "+
			"give the service an address in the provider's endpoints block, or unset use_fips_endpoint in the provider block "+
			"and the profile, and AWS_USE_FIPS_ENDPOINT.", e.Failure.Service, host)
	}
	return fmt.Sprintf("The address %s follows from the region. To use another, set it in the provider's endpoints block; "+
		"to go through a proxy, set https_proxy.", hostOf(e.Err))
}

func hostOf(err error) string {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		if u, err := url.Parse(failed.URL); err == nil {
			return u.Host
		}
	}
	return "the endpoint"
}

// aboutCredentials cannot go by the status alone: the JSON APIs refuse with 400.
func aboutCredentials(f *retry.Failure) bool {
	return f.Status == http.StatusUnauthorized || f.Status == http.StatusForbidden ||
		slices.Contains([]string{
			"AccessDenied", "ExpiredToken", "IncompleteSignature", "InvalidClientTokenId", "InvalidIdentityToken",
			"InvalidSignature", "NotAuthorized", "RequestExpired", "UnrecognizedClient",
		}, strings.TrimSuffix(f.Code, "Exception"))
}

// aboutAccount includes quotas, which belong to the account that the credentials are for.
func aboutAccount(family retry.Family) bool {
	return family == awsretry.FamilyAccess || family == awsretry.FamilyCredentials || family == awsretry.FamilyQuota
}

// indent keeps Terraform from wrapping the lines as prose.
func indent(block string) string { return "  " + strings.ReplaceAll(block, "\n", "\n  ") }
