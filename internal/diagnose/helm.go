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

var helmHeading = lazy(`\A(?:installation failed|Helm release error|Error upgrading chart)`)

func decideHelm(t *Try, f *fault) Decision {
	// Version 3 of the provider heads an error so if the failed release is still in the cluster.
	left := strings.HasPrefix(f.text, "Helm release error")
	takesOver := t.Fields.Get("replace") == "true" || t.Fields.Get("upgrade_install") == "true"
	switch {
	case t.Phase == retry.Read:
		return Decision{Action: Resend}
	case t.Phase == retry.Delete:
		return stop(StopIncomplete, "the provider takes a release that it cannot find or reach for one that is gone, so a second uninstall would prove nothing")
	case f.Failure.Outcome == retry.Unknown:
		return unknownOutcome(t, "the release")
	case t.HasState:
		return stop(StopIncomplete, "the failed release is in the state, and the next apply will replace it")
	case left && !takesOver:
		return stop(StopIncomplete, "the failed release still holds its name, so a second install would be refused; "+
			"set atomic, replace or upgrade_install to allow a retry")
	}
	return Decision{Action: Resend}
}
