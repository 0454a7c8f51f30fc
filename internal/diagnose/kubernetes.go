package diagnose

import (
	"cmp"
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
	fromAPIServer = lazy(`(?:calling|admission) webhook "|\w"? is forbidden: |" is invalid: |Kubernetes (?:API Error|cluster unreachable)|etcdserver: |` +
		`Operation cannot be fulfilled on |object is being deleted: |no matches for kind |API response status: |` +
		`the server (?:is currently unable to handle|has received too many requests|could not find the requested)|` +
		`https?://localhost/|https?://[^/"\s]+/(?:api/v1/(?:namespaces|nodes|persistentvolumes)|apis[/"]|(?:apis?|version)\?timeout=)`)

	// notAdmitted finds the answers with which the server stores nothing.
	notAdmitted = lazy(`(?i)(?:calling|admission|conversion) webhook|is forbidden: |is invalid: |already exists|Operation cannot be fulfilled|too many requests`)
	notSent     = lazy(`(?i)dial tcp|TLS handshake timeout|apiserver (?:is )?not ready`)
	serverFault = lazy(`(?i)etcdserver: |unable to handle the request|an error on the server|rpc error: |internal error occurred|http2: `)
	noAnswer    = lazy(`\b(?:Get|Post|Put|Patch|Delete) \\?"?https?://`)

	// failedRead finds a read in a network error, a denial or a generic answer.
	failedRead = lazy(`\bGet \\?"?https?://|" cannot (?:get|list|watch) |\(get [\w.]+`)

	listItem   = lazy(`(?:^|\s)\* `)
	event      = lazy(`\s\* \S+ \([A-Z]\w+\): \w+: `)
	deniedUser = lazy(`User "([^"]+)" cannot `)
)

// splitKubernetes leaves out the heading that kubernetes_manifest adds to an error,
// the causes after it, which the error has given already, and an object's events,
// which quote the faults of other programs. It splits a list of errors.
func splitKubernetes(diagnostics []string) []string {
	var texts []string
	for _, text := range diagnostics {
		if strings.HasPrefix(text, "Kubernetes API Error: ") {
			break
		}
		text = event().Split(text, 2)[0]
		lead, list, _ := strings.Cut(text, " errors occurred:")
		items := listItem().Split(list, -1)[1:]
		if len(items) == 0 {
			texts = append(texts, strings.Split(text, " && ")...) // as Helm joins those of an upgrade
		}
		for _, item := range items {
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
	case serverFault().MatchString(words), lostReply().MatchString(words), noAnswer().MatchString(f.Message):
		f.Outcome = retry.Unknown
	}
	return f
}

var (
	// These types apply fields to an object that something else has made.
	appliesFields = lazy(`^kubernetes_(?:labels|annotations|env|node_taint|\w+_data)$`)

	// These types wait for their new object before they set its id, so they can fail
	// after the write and return no state. createRefused finds the errors of the write.
	setsIDLate    = lazy(`^kubernetes_(?:daemon_?set|persistent_volume|certificate_signing_request)(?:_v1)?$`)
	createRefused = lazy(`\A(?:Failed to create |Post |Internal error occurred: failed calling |object is being deleted: |.*" cannot create )`)

	// kubernetes_manifest and its data sources keep the outcome of these calls, even an error.
	cachedError = lazy(`Invalid configuration for API client|failed get OpenAPI spec|among available CRDs`)
)

func decideKubernetes(t *Try, f *fault) Decision {
	message, unsure := f.Failure.Message, f.Failure.Outcome == retry.Unknown
	reading := failedRead().MatchString(message) // it may be the read after the write
	again := Decision{Action: Resend, NewProcess: unknownKind().MatchString(message) || cachedError().MatchString(message)}
	switch {
	case t.Phase == retry.Delete && appliesFields().MatchString(t.Type):
		return stop(StopIncomplete, "the provider can take an object that it cannot read for one that is gone, so a second delete would prove nothing")
	case t.Phase == retry.Read, t.Phase == retry.Delete:
		return again
	case f.waitedForStatus(), strings.Contains(message, "after wait conditions"):
		return statusWait()
	case t.HasState:
		return stop(StopIncomplete, "the object was made, and the provider failed while it waited for it or read it back")
	case t.Phase == retry.Create && setsIDLate().MatchString(t.Type) && !createRefused().MatchString(message):
		return stop(StopUnknownOutcome, "the provider may have failed after the create, and returned no state, so the object may exist")
	case t.Phase == retry.Create && (unsure || reading) && t.Fields.Get("metadata.generate_name") != "":
		return stop(StopUnknownOutcome, "the create may have taken effect, so the object may exist, and with generate_name a second create would make another")
	case t.Phase&retry.Create != 0, t.Type == "kubernetes_manifest", appliesFields().MatchString(t.Type):
		// A second create of a name is refused, and a server-side apply can be repeated.
		again.Unsure = unsure && !reading
	case unsure, reading:
		return unknownOutcome(t, "the update")
	}
	return again
}

// recentInCluster knows what a cluster's errors do not name.
func recentInCluster(view ledger.View, message string, found *recent) {
	found.granted = nil
	if user := deniedUser().FindStringSubmatch(message); user != nil && user[1] != "system:anonymous" {
		found.granted = cmp.Or(view.GrantedTo(user[1]), view.GrantedTo(ledger.Everyone))
	}
	switch {
	case aboutChart().MatchString(message), builtInKind().MatchString(message):
		found.created = nil // a chart often shares its name with a new namespace
	case aboutWebhook().MatchString(message):
	case unknownKind().MatchString(message):
		found.created = view.Latest("custom resource definition", "release")
	case unreachable().MatchString(message):
		found.created = view.Latest("eks cluster", "kubernetes cluster", "container cluster")
	}
}
