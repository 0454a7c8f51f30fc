package awsretry

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// The families of the catalog, beside [retry.FamilyThrottling],
// [retry.FamilyServerError] and [retry.FamilyNetwork].
const (
	FamilyCertificate           retry.Family = "certificate"            // a service cannot see a new certificate
	FamilyCertificateValidation retry.Family = "certificate-validation" // a call is held until its certificate is issued
	FamilyIAM                   retry.Family = "iam"                    // a role, profile or policy has not propagated
	FamilyReadAfterWrite        retry.Family = "read-after-write"       // a new object is not visible everywhere
	FamilyInUse                 retry.Family = "in-use"                 // an object has not been released
	FamilyConcurrentChange      retry.Family = "concurrent-change"      // another change is under way
	FamilyClock                 retry.Family = "clock"                  // the signature's time is off

	FamilyAccess      retry.Family = "access"      // final: the caller lacks a permission
	FamilyCredentials retry.Family = "credentials" // final: the credentials are expired or invalid
	FamilyQuota       retry.Family = "quota"       // final: a quota is used up
)

// Rules returns a new copy of the catalog, in the order in which rules are
// tried. Put your own rules before it.
//
// Services are named by their SDK ServiceID. A rule whose codes belong to one
// service leaves the service out, so that it also matches text that names none.
// Rules named "aws-..." apply to every service. Opt-in rules are
// [retry.Rule.Disabled]: their failures are more often permanent than not.
func Rules() []retry.Rule {
	rules := slices.Concat(
		certificateRules(),
		roleRules(),
		permissionRules(),
		principalRules(),
		unfilteredIAMRules(),
		readAfterWriteRules(),
		referenceRules(),
		namedReferenceRules(),
		organizationRules(),
		inUseRules(),
		concurrentChangeRules(),
		replacementRules(),
		throttlingRules(),
		faultRules(),
		signInRules(),
		sharedIAMRules(),
		sharedStateRules(),
		finalRules(), // after the rules that share their codes, before those that match a bare status
		retry.TransportRules(),
	)
	for i := range rules {
		rules[i].WholeWords = rules[i].Message != "" || rules[i].Except != ""
	}
	return rules
}

type list = []string

const (
	writing = retry.Create | retry.Update

	// A rule whose service and message are proof enough also lists these codes.
	fromHandler = codeInvalidRequest // what the awscc provider reports in place of the service's code
	noCode      = retry.CodeNone
)

// anyOf joins patterns that are written one a line.
func anyOf(phrases ...string) string {
	lines := strings.FieldsFunc(strings.Join(phrases, "\n"), func(r rune) bool { return r == '\n' || r == '\t' })
	return strings.Join(lines, "|")
}

// inState matches the states where a message calls them that, since only then
// is a quoted or hyphenated word not a name.
func inState(states string) string {
	return anyOf(`((state|status)( is)?|current status of|currently):? ['"\[]?(`+states+`)`, `in (an? |the )?['"]?(`+states+`)['"]? (state|status)`)
}

// sharing fills in what the rules leave unset from what they have in common.
// The common exceptions apply as well as a rule's own.
func sharing(common retry.Rule, rules []retry.Rule) []retry.Rule {
	for i := range rules {
		r := &rules[i]
		r.Family = cmp.Or(r.Family, common.Family)
		r.Phases = cmp.Or(r.Phases, common.Phases)
		r.Budget = cmp.Or(r.Budget, common.Budget)
		r.Pace = cmp.Or(r.Pace, common.Pace)
		r.Except = anyOf(r.Except, common.Except)
		r.Reason = cmp.Or(r.Reason, common.Reason)
		r.Advice = cmp.Or(r.Advice, common.Advice)
		r.AfterWrite = r.AfterWrite || common.AfterWrite
		r.Final = r.Final || common.Final
	}
	return rules
}

// The places that most rules cite.
const (
	github      = "https://github.com/"
	awsProvider = github + "hashicorp/terraform-provider-aws/"
	awsService  = awsProvider + "blob/v6.46.0/internal/service/"
	alchemy     = github + "alchemy-run/alchemy/blob/"
	sdkRetryer  = github + "aws/aws-sdk-go-v2/blob/main/aws/retry/standard.go"
)
