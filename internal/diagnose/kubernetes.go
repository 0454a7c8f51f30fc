package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// kubernetes is the dialect of hashicorp/kubernetes. It has no record, but nearly
// every change is one write, and the API server's words say whether it was admitted.
var kubernetes = &Dialect{
	Provider: "hashicorp/kubernetes", prefixes: []string{"kubernetes_"}, neverWaits: true,
	telltale: func(text string) bool { return fromAPIServer().MatchString(text) },
	rules:    kubernetesRules, split: splitKubernetes, parse: parseKubernetes, decide: decideKubernetes, recent: recentInCluster,
}

const kubernetesService = "Kubernetes"

var (
	fromAPIServer = lazy(`(?:calling|admission) webhook "|" is (?:forbidden|invalid): |Kubernetes (?:API Error|cluster unreachable)|etcdserver: |` +
		`Operation cannot be fulfilled on |object is being deleted: |no matches for kind |API response status: |"https?://[^/"]+/apis?/`)

	// notAdmitted finds the answers with which the server stores nothing.
	notAdmitted = lazy(`(?i)webhook|is forbidden: |is invalid: |already exists|Operation cannot be fulfilled|too many requests`)
	notSent     = lazy(`(?i)dial tcp|TLS handshake timeout|apiserver (?:is )?not ready`)
	serverFault = lazy(`(?i)etcdserver: |unable to handle the request|an error on the server|rpc error: `)

	listItem   = lazy(`(?m)(?:^|\s)\* `)
	deniedUser = lazy(`User "([^"]+)" cannot `)
)

// splitKubernetes leaves out the heading that kubernetes_manifest adds to an
// error, and the causes after it, which the error has given already. It splits a
// list of errors.
func splitKubernetes(diagnostics []string) []string {
	if i := slices.IndexFunc(diagnostics, func(text string) bool { return strings.HasPrefix(text, "Kubernetes API Error: ") }); i >= 0 {
		diagnostics = diagnostics[:i]
	}
	var texts []string
	for _, text := range diagnostics {
		lead, list, several := strings.Cut(text, " errors occurred:")
		items := listItem().Split(list, -1)
		if !several || len(items) < 2 {
			texts = append(texts, text)
			continue
		}
		for _, item := range items[1:] {
			texts = append(texts, lead+" errors occurred: "+item)
		}
	}
	return texts
}

func parseKubernetes(text, _ string) retry.Failure {
	f := retry.Failure{Service: kubernetesService, Message: strings.Join(strings.Fields(text), " "), Outcome: retry.Refused}
	switch words := prose(f.Message); {
	case notAdmitted().MatchString(words):
	case notSent().MatchString(words):
		f.Outcome = retry.NotSent
	case serverFault().MatchString(words), lostReply().MatchString(words):
		f.Outcome = retry.Unknown
	}
	return f
}

func decideKubernetes(t *Try, f *fault) Decision {
	manifest, unsure := t.Type == "kubernetes_manifest", f.Failure.Outcome == retry.Unknown
	// A read that fails may be the one after the write.
	reading := getRequest().MatchString(f.text) && !notAdmitted().MatchString(prose(f.text))
	again := Decision{Action: Resend, Unsure: unsure, NewProcess: unknownKind().MatchString(f.Failure.Message)}
	switch {
	case t.Phase == retry.Read, t.Phase == retry.Delete:
		again.Unsure = false
		return again
	case f.waitedForStatus(), strings.Contains(f.text, "after wait conditions"):
		return statusWait()
	case t.HasState:
		return stop(StopIncomplete, "the object was made, and the provider failed while it waited for it or read it back")
	case t.Phase&retry.Create != 0 && (unsure || reading) && t.Fields.Get("metadata.generate_name") != "":
		return stop(StopUnknownOutcome, "the create may have taken effect, so the object may exist, and with generate_name a second create would make another")
	case t.Phase&retry.Create != 0, manifest:
		// A second create of a name is refused, and a manifest is applied as a whole.
		return again
	case unsure, reading:
		return unknownOutcome(t, "the update")
	}
	return again
}

// recentInCluster knows what a cluster's errors do not name.
func recentInCluster(view ledger.View, message string, found *recent) {
	found.granted = nil
	if user := deniedUser().FindStringSubmatch(message); user != nil {
		found.granted = cmp.Or(view.GrantedTo(user[1]), view.GrantedTo(ledger.Everyone))
	}
	switch {
	case unknownKind().MatchString(message):
		found.created = view.Latest("custom resource definition", "release")
	case unreachable().MatchString(message):
		found.created = view.Latest("eks cluster", "kubernetes cluster", "container cluster")
	}
}
