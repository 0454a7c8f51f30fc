package diagnose

import (
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// helm is the dialect of hashicorp/helm, whose errors quote the API server's.
var helm = &Dialect{
	Provider: "hashicorp/helm", prefixes: []string{"helm_"}, neverWaits: true,
	telltale: func(text string) bool { return helmHeading().MatchString(text) },
	rules:    kubernetesRules, split: splitKubernetes, parse: parseKubernetes, decide: decideHelm, recent: recentInCluster,
}

var (
	helmHeading = lazy(`\A(?:installation failed|Helm release error|Error upgrading chart)`)

	// Version 3 of the provider gives these headings to the reads after an install,
	// and drops the install's own error for them.
	readAfterInstall = lazy(`\A(?:Error checking release existence|(?:Build|Visit|Client|Kube Client) Error)`)

	// Helm says this before it has recorded a revision, or once it has undone one.
	nothingPending = lazy(`Kubernetes cluster unreachable|query: failed to query|unable to build kubernetes objects|Unable to continue with|` +
		`could not get (?:server version|apiVersions)|due to atomic being set`)
	notUndone  = lazy(`an error occurred while (?:uninstalling|rolling back|cleaning up|finding last)|unable to find a previously successful release`)
	hookFailed = lazy(`failed (?:pre|post)-install: `)
)

func decideHelm(t *Try, f *fault) Decision {
	// The heading is not in every error of a list.
	text := strings.Join(strings.Fields(t.Errors[0]), " ")
	isSet := func(argument string) bool { return t.Fields.Get(argument) == "true" }

	// Version 3 heads an error so if the failed release is still in the cluster.
	left := strings.HasPrefix(text, "Helm release error")
	upgrading := t.Phase == retry.Update || strings.HasPrefix(text, "Error upgrading chart")
	cutOff := f.Failure.Outcome != retry.Refused && noAnswer().MatchString(f.Failure.Message)
	switch {
	case t.Phase == retry.Delete, strings.HasPrefix(text, "Error uninstalling release"), strings.HasPrefix(text, "Error getting release"):
		return stop(StopIncomplete, "the provider takes a release that it cannot reach for one that is gone, so a second try could drop it from the state")
	case t.Phase == retry.Read:
		return Decision{Action: Resend}
	case t.HasState:
		return stop(StopIncomplete, "the failed release is in the state, and the next apply will replace it")
	case notUndone().MatchString(text):
		return stop(StopIncomplete, "Helm could not undo the failed release")
	case readAfterInstall().MatchString(text), cutOff && (left || upgrading && !nothingPending().MatchString(text)):
		// Helm could not record the failure either, and refuses to touch a pending release.
		return unknownOutcome(t, "the release")
	case left && isSet("upgrade_install") && (isSet("wait_for_jobs") || hookFailed().MatchString(text)):
		return stop(StopIncomplete, "with upgrade_install a second try is an upgrade, which runs no install hook and waits for no job; set atomic to allow a retry")
	case left && !isSet("replace") && !isSet("upgrade_install"):
		return stop(StopIncomplete, "the failed release still holds its name, so a second install would be refused; "+
			"set atomic, replace or upgrade_install to allow a retry")
	}
	return Decision{Action: Resend, Unsure: f.Failure.Outcome == retry.Unknown && !nothingPending().MatchString(text)}
}
