package diagnose

import (
	"slices"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// FamilyThisRun holds the rules that apply only to what the run has just done.
const FamilyThisRun retry.Family = "this-run"

// Rules returns a new copy of every built-in rule, in the order in which they are
// tried. The rules about the run come after those that know a service, and before
// those that call every denial final.
func Rules() []retry.Rule {
	aws, k8s := awsretry.Rules(), kubernetesRules()
	denials := func(rules []retry.Rule) int {
		return slices.IndexFunc(rules, func(r retry.Rule) bool {
			return r.Final && (r.Family == awsretry.FamilyAccess || r.Family == awsretry.FamilyCredentials)
		})
	}
	a, k := denials(aws), denials(k8s)
	return slices.Concat(aws[:a], k8s[:k], runRules(), aws[a:], k8s[k:])
}

const source = "https://github.com/"

// runRules are tied to no cloud.
func runRules() []retry.Rule {
	missing := anyOf(saidAfter, saidBefore)
	mistaken := anyOf(
		`already exists?`,
		`(limit|quota)( [a-z]+){0,2} (exceeded|reached)`,
		`exceed(s|ed)( [a-z]+){0,3} (limit|quota)`,
		`validation errors? detected`,
		`malformed`,
		`no such (host|file)`,
		`unknown (field|parameter|propert(y|ies)|attribute|type|value|error|authority)`,
	)
	return []retry.Rule{{
		Name: "written-object-not-readable", Family: awsretry.FamilyReadAfterWrite, Recently: retry.Created, AfterWrite: true,
		Operations: []string{"Describe*", "Get*", "List*", "Head*", "BatchGet*", "Search*"},
		Phases:     retry.Create | retry.Update, Budget: 2 * time.Minute, WholeWords: true,
		Message: missing, Except: mistaken,
		Reason: "The service does not show what the change has just written.",
		Advice: "Check whether something else deleted it.",
		Source: source + "hashicorp/terraform-provider-aws/blob/main/docs/retries-and-waiters.md",
	}, {
		Name: "new-object-not-visible", Family: FamilyThisRun, Recently: retry.Created,
		Phases: retry.Create | retry.Update | retry.Read, Budget: 2 * time.Minute, WholeWords: true,
		Message: missing, Except: mistaken,
		Reason: "An object that this run has just made is not visible yet.",
		Advice: "Check that both are in the same region and account.",
		Source: "https://docs.amazonaws.cn/en_us/ec2/latest/devguide/eventual-consistency.html",
	}, {
		Name: "deleted-object-not-gone", Family: FamilyThisRun, Recently: retry.Deleted,
		Phases: retry.Update | retry.Delete, Budget: 2 * time.Minute, WholeWords: true,
		Message: anyOf(
			`in use`,
			`(used|referenced|required|held|needed) by`,
			`(being|still) (used|referenced)`,
			`(attached|associated|bound|linked|assigned) (to|with)`,
			`depend(s|ent|ency|encies)`,
			`still (has|have|contain|exist|attached|associated|refer)`,
			`(refers|points) to`,
			`not empty`,
			`(cannot|can't|can not) (be )?(delete|deleted|remove|removed)`,
			`(delete|remove|detach)( [^ ]+){1,6} first`,
		),
		Except: anyOf(`protect(ed|ion)`, `not authorized`),
		Reason: "An object that this run has just deleted still stands in the way.",
		Advice: "Check what else uses the object.",
		Source: source + "hashicorp/terraform-provider-aws/pull/11475",
	}, {
		Name: "new-permission-not-in-effect", Family: FamilyThisRun, Recently: retry.Granted,
		Budget: 2 * time.Minute, WholeWords: true,
		Message: anyOf(
			`not (authori[sz]ed|permitted)`,
			`(has|have) no (permission|access)`,
			`(access|permission)( [^ ]+){0,2} denied`,
			`denied access`,
			`(does not|doesn't|do not) have( [a-z]+){0,3} (permission|access|authori[sz]ation)`,
			`(insufficient|missing|lacks)( [a-z]+){0,2} (permission|privilege)`,
			`(unable to|cannot|could not) access`,
			`unauthorized operation`,
			`authorization (error|failed)`,
			`does not allow acls`,
			`^forbidden`,
		),
		Except: anyOf(`explicit deny`, `service control polic(y|ies)`, `permissions boundary`, mistaken),
		Reason: "A permission that this run has just given has not taken effect yet.",
		Advice: "Check that the new policy allows the action on this object.",
		Source: source + "hashicorp/terraform-provider-aws/blob/main/docs/retries-and-waiters.md#iam-error-retries",
	}}
}
