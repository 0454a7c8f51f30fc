package diagnose

import (
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// FamilyKubernetes holds the rules for a cluster that is still settling.
const FamilyKubernetes retry.Family = "kubernetes"

var (
	noSuchKind = anyOf(
		`no matches for kind`,
		`could not find the requested resource`,
		`did not recognize GroupVersionKind`,
		`ensure CRDs are installed`,
		`cannot select exact GV from REST mapper`,
	)
	cannotReach = anyOf(`no such host`, `i/o timeout`, `no route to host`)

	unknownKind = lazy(noSuchKind)
	unreachable = lazy(cannotReach)

	aboutChart   = lazy(`(?i)` + chartWords)
	aboutWebhook = lazy(webhookWords)

	// No definition adds to a group of Kubernetes' own, so such a kind is misspelt, or has been removed.
	builtInKind = lazy(`for kind "\w+" in (?:version|group) "(?:\w*|(?:admissionregistration|apiextensions|apiregistration|certificates|coordination|` +
		`discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|scheduling|storage)\.k8s\.io)[/"]`)
)

const (
	chartWords   = `(download|locat|fetch|load)\w* chart|chart repository|chart "[^"]+" (version "[^"]+" )?not found|OCI registry`
	webhookWords = `webhook "|webhook for `
)

// kubernetesRules quote phrases of several words, which no name in a cluster can hold.
func kubernetesRules() []retry.Rule {
	const (
		writing = retry.Create | retry.Update
		webhook = `(failed calling( admission)? webhook|conversion webhook for) .*`

		// A failure to reach these is not the API server's.
		otherHosts = webhookWords + `|` + chartWords + `|proxyconnect|getting credentials|oauth2: `
	)
	quick := retry.Pace{Min: 500 * time.Millisecond, Max: 5 * time.Second, Growth: 0.2}
	rules := []retry.Rule{{
		Name: "kubernetes-webhook-denied", Final: true,
		Message: anyOf(`denied the request`, `denied request:`),
		Reason:  "An admission webhook or policy turned the object down.",
		Advice:  "Change the object, or the policy.",
		Source:  source + "cloudnative-pg/charts/pull/822",
	}, {
		Name: "kubernetes-provider-not-configured", Final: true,
		Message: anyOf(
			`https?://localhost(:80|:8080)?[/"]`,
			`dial tcp (127\.0\.0\.1|\[::1\]):(80|8080): `,
			`no configuration has been provided`,
			`client: no client config`,
		),
		Except: otherHosts,
		Reason: "The provider has no cluster configured, and fell back to localhost.",
		Advice: "Check the provider block. Its host may be unknown because the cluster is to be made or replaced in the same run.",
		Source: source + "hashicorp/terraform-provider-kubernetes/issues/1272",
	}, {
		Name: "kubernetes-object-invalid", Final: true, Message: `" is invalid: `,
		Reason: "The API server does not accept the object.",
		Advice: "Correct the field that the error names.",
		Source: source + "kubernetes/ingress-nginx/issues/9515",
	}, {
		Name: "kubernetes-quota-exceeded", Family: awsretry.FamilyQuota, Final: true, Message: `(exceeded|failed) quota: `,
		Reason: "The object does not fit the namespace's quota.",
		Advice: "Raise the quota, or ask for less.",
		Source: source + "kubernetes/kubernetes/issues/96634",
	}, {
		Name: "kubernetes-webhook-not-serving", Budget: 3 * time.Minute,
		Message: webhook + `(` + anyOf(
			`connection refused`,
			`no endpoints available`,
			`certificate signed by unknown authority`,
			`unable to load root certificates`,
		) + `)`,
		Reason: "A webhook is registered, but is not serving yet.",
		Advice: "Check the webhook's pods and its CA bundle, and that it is not left over from a removed release.",
		Source: source + "maddevsio/aws-eks-base/issues/360",
	}, {
		Name: "kubernetes-default-account-missing", Phases: writing, Budget: time.Minute,
		Message: anyOf(
			`serviceaccounts? "default" not found`,
			`service account \S+/default was not found`,
			`no API token found for service account "default"`,
		),
		Reason: "The namespace has no default service account yet.",
		Advice: "Check that the controller manager is running.",
		Source: source + "kubernetes/kubernetes/issues/66689",
	}, {
		Name: "kubernetes-still-terminating", Budget: 3 * time.Minute,
		Message: anyOf(`object is being deleted: `, `because it is being terminated`, `while custom resource definition is terminating`),
		Reason:  "An object of that name, or its namespace, is still being deleted.",
		Advice:  "Look for a finalizer that holds it.",
		Source:  source + "hashicorp/terraform-provider-kubernetes/issues/970",
	}, {
		Name: "kubernetes-write-conflict", Budget: time.Minute, Pace: quick,
		Message: `the object has been modified; please apply your changes`,
		Reason:  "Something else wrote to the object, or to its quota, at the same time.",
		Advice:  "Look for a controller that keeps changing it.",
		Source:  source + "helm/helm/issues/9710",
	}, {
		Name: "kubernetes-quota-not-computed", Phases: writing, Budget: time.Minute,
		Message: `status unknown for quota`,
		Reason:  "The use of a new quota has not been computed yet.",
		Advice:  "Check that the controller manager is running.",
		Source:  source + "kubernetes/kubernetes/issues/73698",
	}, {
		Name: "kubernetes-binding-not-in-effect", Family: FamilyThisRun, Recently: retry.Granted, Budget: 2 * time.Minute,
		Message: `forbidden: User "[^"]+" cannot `,
		Reason:  "A role binding that this run has just made has not taken effect yet.",
		Advice:  "Check that the bound role allows the verb on this resource.",
		Source:  source + "cert-manager/approver-policy/pull/832",
	}, {
		Name: "kubernetes-kind-not-served", Family: FamilyThisRun, Recently: retry.Created, Budget: time.Minute,
		Phases: writing | retry.Read, Message: noSuchKind, Except: otherHosts, Pace: retry.Pace{Min: 2 * time.Second},
		Reason: "A kind that this run may just have defined is not served yet.",
		Advice: "Check the kind and its API version, and that its definition is installed.",
		Source: source + "hashicorp/terraform-provider-helm/issues/496",
	}, {
		Name: "kubernetes-new-cluster-not-reachable", Family: FamilyThisRun, Recently: retry.Created, Budget: 3 * time.Minute,
		Message: cannotReach, Except: otherHosts,
		Reason: "The cluster that this run has just made cannot be reached yet.",
		Advice: "Check that its endpoint is open to this network.",
		Source: source + "terraform-aws-modules/terraform-aws-eks/issues/621",
	}, {
		Name: "kubernetes-server-not-up", Family: retry.FamilyNetwork, Budget: 2 * time.Minute, Pace: quick,
		Message: anyOf(
			`connection refused`,
			`target machine actively refused it`,
			`TLS handshake timeout`,
			`apiserver (is )?(not ready|shutting down)`,
			`connection reset by peer`,
			`http2: (client connection lost|server sent GOAWAY)`,
			`": (unexpected )?EOF`,
		),
		Except: otherHosts,
		Reason: "The API server is not up.",
		Advice: "Check the provider's host, and that the cluster is running.",
		Source: source + "hashicorp/terraform-provider-kubernetes/issues/1002",
	}, {
		Name: "kubernetes-server-error", Family: retry.FamilyServerError, Budget: time.Minute, Pace: quick,
		Message: anyOf(
			`etcdserver: (leader changed|no leader|request timed out|too many requests)`,
			`the server is currently unable to handle the request`,
		),
		Except: anyOf(otherHosts, `complete list of server APIs`),
		Reason: "The API server or its etcd is failing over.",
		Advice: "Check the health of the control plane.",
		Source: source + "NetApp/ez-rancher/issues/51",
	}, {
		Name: "kubernetes-throttled", Family: retry.FamilyThrottling, Budget: 5 * time.Minute,
		Pace:    retry.Pace{Min: time.Second, Max: 20 * time.Second, Growth: 1, Burst: 1},
		Message: anyOf(`the server has received too many requests`, `too many requests, please try again later`),
		Reason:  "The API server is limiting the rate of requests.",
		Advice:  "Run fewer changes at once.",
		Source:  source + "kubernetes/kubernetes/issues/15372",
	}, {
		Name: "kubernetes-forbidden", Family: awsretry.FamilyAccess, Final: true, Message: ` is forbidden: `,
		Reason: "The API server does not allow this.",
		Advice: "Check the caller's role bindings, and the namespace's admission rules.",
		Source: source + "terraform-aws-modules/terraform-aws-eks/issues/1148",
	}, {
		Name: "kubernetes-already-exists", Final: true, Message: anyOf(`" already exists`, `cannot re-use a name`),
		Reason: "The cluster already has an object or a release of that name.",
		Advice: "Import it, or remove it.",
		Source: source + "terraform-aws-modules/terraform-aws-eks/issues/852",
	}}
	for i := range rules {
		if rules[i].Services = []string{kubernetesService}; rules[i].Family == "" {
			rules[i].Family = FamilyKubernetes
		}
	}
	return rules
}
