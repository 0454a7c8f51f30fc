package diagnose_test

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// These errors are model-written, around the phrases of the server and its clients.
const (
	clusterURL = `"https://api.cluster.example:6443/api/v1/namespaces/shop/configmaps"`

	hookCall    = `Internal error occurred: failed calling webhook "guard.example.com": failed to call webhook: Post "https://guard.tools.svc:443/check?timeout=10s": `
	hookDown    = hookCall + `no endpoints available for service "guard"`
	postRefused = `Post ` + clusterURL + `: dial tcp 192.0.2.7:6443: connect: connection refused`
	getRefused  = `Get ` + clusterURL + `: dial tcp 192.0.2.7:6443: connect: connection refused`
	postLost    = `Post ` + clusterURL + `: EOF`
	mayNotMake  = `configmaps is forbidden: User "deployer" cannot create resource "configmaps" in API group "" in the namespace "shop"`
	mayNotGet   = `daemonsets.apps "agent" is forbidden: User "deployer" cannot get resource "daemonsets" in API group "apps" in the namespace "shop"`
	noGadgets   = `no matches for kind "Gadget" in version "parts.example.com/v1"`
	newLeader   = `etcdserver: leader changed`
)

var clusterJudge = sync.OnceValues(func() (*diagnose.Judge, error) { return diagnose.New(nil, diagnose.Rules()) })

// judgeInRun judges a try in a run that has just made some objects.
func judgeInRun(t *testing.T, try diagnose.Try, made ...ledger.Change) diagnose.Verdict {
	t.Helper()
	judge, err := clusterJudge()
	if err != nil {
		t.Fatal(err)
	}
	try.Dialect, try.Ledger, try.Began = diagnose.ForError(try.Type, ""), &ledger.Ledger{}, time.Now()
	for _, change := range made {
		try.Ledger.Add(change)
	}
	return judge.Verdict(try)
}

// settings turns "path=text" into fields.
func settings(pairs ...string) (fields ledger.Fields) {
	for _, pair := range pairs {
		path, text, _ := strings.Cut(pair, "=")
		fields = append(fields, ledger.Field{Path: path, Text: text})
	}
	return fields
}

func justMade(resourceType string, pairs ...string) ledger.Change {
	return ledger.Change{Type: resourceType, Phase: retry.Create, After: settings(pairs...), At: time.Now()}
}

// wholeCluster is a run that gives every rule about the run its chance.
func wholeCluster() []ledger.Change {
	return []ledger.Change{
		justMade("aws_eks_cluster", "name=main"),
		justMade("kubernetes_namespace_v1", "metadata.name=shop"),
		justMade("helm_release", "name=operator"),
		justMade("kubernetes_role_binding_v1", "metadata.name=deploy", "subject.kind=User", "subject.name=deployer"),
	}
}

func failedCreate(text string) diagnose.Try {
	return diagnose.Try{Type: "kubernetes_config_map_v1", Phase: retry.Create, Errors: []string{text}}
}

// A look-alike of a rule that waits must not be waited on under any rule.
var kubernetesExamples = map[string]struct{ matches, lookAlikes []string }{
	"kubernetes-webhook-denied": {
		matches: []string{
			`admission webhook "images.example.com" denied the request: Get "https://images.example/v2/": dial tcp 192.0.2.9:443: connect: connection refused`,
			`admission webhook "images.example.com" denied the request: ` + hookDown,
			"admission webhook \"images.example.com\" denied the request: 2 errors occurred:\n\t* " + getRefused + "\n\t* " + getRefused,
			`configmaps "app" is forbidden: ValidatingAdmissionPolicy 'owners' with binding 'all' denied request: an owner label is required`,
		},
		lookAlikes: []string{hookCall + "connection refused"},
	},
	"kubernetes-provider-not-configured": {
		matches: []string{
			`Post "http://localhost/api/v1/namespaces": dial tcp [::1]:80: connect: connection refused`,
			`Post http://localhost/api/v1/namespaces: dial tcp 127.0.0.1:80: connect: connection refused`,
			`Kubernetes cluster unreachable: Get "http://localhost:8080/version": dial tcp 127.0.0.1:8080: connect: connection refused`,
			`Get "https://localhost/apis/apps/v1": dial tcp [::1]:443: connect: connection refused`,
			`dial tcp 127.0.0.1:80: connect: connection refused`,
			`Kubernetes cluster unreachable: invalid configuration: no configuration has been provided`,
			"Failed to construct REST client\n\ncannot create REST client: no client config",
		},
		lookAlikes: []string{
			`Get "https://localhost:6443/version": dial tcp 127.0.0.1:6443: connect: connection refused`,
			`failed calling webhook "local.example.com": Post "https://localhost/check": connection refused`,
		},
	},
	"kubernetes-object-invalid": {
		matches:    []string{`ConfigMap "app" is invalid: data[note]: Invalid value: "connection refused": too long`},
		lookAlikes: []string{`the token is invalid: expired`},
	},
	"kubernetes-quota-exceeded": {
		matches: []string{
			`configmaps "app" is forbidden: exceeded quota: small, requested: configmaps=1, used: configmaps=2, limited: configmaps=2`,
			`pods "app" is forbidden: failed quota: small: must specify limits.cpu`,
		},
		lookAlikes: []string{`configmaps "app" is forbidden: status unknown for quota: small`},
	},
	"kubernetes-webhook-not-serving": {
		matches: []string{
			hookDown,
			hookCall + `dial tcp 192.0.2.8:443: connect: connection refused`,
			hookCall + `tls: failed to verify certificate: x509: certificate signed by unknown authority`,
			`Internal error occurred: failed calling webhook "guard.example.com": could not get REST client: unable to load root certificates: unable to parse bytes as PEM block`,
			`Internal error occurred: failed calling admission webhook "guard.example.com": Post https://guard.tools.svc:443/: dial tcp 192.0.2.8:443: getsockopt: connection refused`,
			`conversion webhook for parts.example.com/v1, Kind=Gadget failed: Post "https://parts.tools.svc:443/convert": no endpoints available for service "parts"`,
			"1 error occurred:\n\t* " + strings.ReplaceAll(hookDown, "no endpoints ", "no endpoints\n"),
		},
		lookAlikes: []string{
			hookCall + `context deadline exceeded`,
			hookCall + `dial tcp 192.0.2.8:443: i/o timeout`,
			hookCall + `service "guard" not found`,
			hookCall + `x509: certificate has expired or is not yet valid`,
			hookCall + `x509: certificate is valid for other.example, not guard.tools.svc`,
			hookCall + `the server could not find the requested resource`,
			`Post ` + clusterURL + `: x509: certificate signed by unknown authority`,
		},
	},
	"kubernetes-default-account-missing": {
		matches: []string{
			`pods "app" is forbidden: error looking up service account shop/default: serviceaccount "default" not found`,
			`pods "app" is forbidden: service account shop/default was not found, retry after the service account is created`,
			`No API token found for service account "default", retry after the token is automatically created`,
		},
		lookAlikes: []string{`pods "app" is forbidden: error looking up service account default/runner: serviceaccount "runner" not found`},
	},
	"kubernetes-still-terminating": {
		matches: []string{
			`object is being deleted: namespaces "old" already exists`,
			`secrets "app" is forbidden: unable to create new content in namespace old because it is being terminated`,
			`create not allowed while custom resource definition is terminating`,
		},
		lookAlikes: []string{`namespaces "terminating" already exists`},
	},
	"kubernetes-write-conflict": {
		matches: []string{
			`Operation cannot be fulfilled on resourcequotas "small": the object has been modified; please apply your changes to the latest version and try again`,
		},
		lookAlikes: []string{
			`Apply failed with 1 conflict: conflict with "kubectl" using v1: .data.size`,
			`Operation cannot be fulfilled on configmaps "app": StorageError: invalid object, Code: 4, Precondition failed: UID in precondition: 1`,
		},
	},
	"kubernetes-quota-not-computed": {
		matches:    []string{`configmaps "app" is forbidden: status unknown for quota: small, resources: configmaps`},
		lookAlikes: []string{`pods "app" is forbidden: insufficient quota to match these scopes: [{PriorityClass In [high]}]`},
	},
	"kubernetes-binding-not-in-effect": {
		matches: []string{mayNotMake, strings.ReplaceAll(mayNotMake, "deployer", "system:serviceaccount:shop:deployer")},
		lookAlikes: []string{
			strings.ReplaceAll(mayNotMake, "deployer", "visitor"),
			`roles.rbac.authorization.k8s.io "all" is forbidden: user "deployer" (groups=["staff"]) is attempting to grant RBAC permissions not currently held`,
		},
	},
	"kubernetes-kind-not-served": {
		matches: []string{
			noGadgets,
			`no matches for kind "Gateway" in version "gateway.networking.k8s.io/v1"`,
			`resource mapping not found for name: "one" namespace: "" from "": ` + noGadgets + "\nensure CRDs are installed first",
			"API did not recognize GroupVersionKind from manifest (CRD may not be installed)\n\nno matches for kind \"Gadget\" in group \"parts.example.com\"",
			"Failed to determine GroupVersionResource for manifest\n\ncannot select exact GV from REST mapper",
			`the server could not find the requested resource (post gadgets.parts.example.com)`,
		},
		lookAlikes: []string{
			`resource mapping not found for name: "shop" namespace: "" from "": no matches for kind "CronJob" in version "batch/v1beta1" ensure CRDs are installed first`,
			`no matches for kind "Ingress" in version "networking.k8s.io/v1beta1"`,
			`no matches for kind "ConfigMaps" in group ""`,
			`could not download chart: chart "shop" version "9.9.9" not found in https://charts.example repository`,
		},
	},
	"kubernetes-new-cluster-not-reachable": {
		matches: []string{
			`Post ` + clusterURL + `: dial tcp 192.0.2.7:6443: i/o timeout`,
			`Post ` + clusterURL + `: dial tcp: lookup api.cluster.example: no such host`,
		},
		lookAlikes: []string{`looks like "https://charts.example" is not a valid chart repository or cannot be reached: dial tcp: lookup charts.example: no such host`},
	},
	"kubernetes-server-not-up": {
		matches: []string{
			postRefused,
			postLost,
			`Kubernetes cluster unreachable: Get "https://192.0.2.7/version": net/http: TLS handshake timeout`,
			`Get ` + clusterURL + `: dial tcp 192.0.2.7:6443: connectex: No connection could be made because the target machine actively refused it.`,
			`an error on the server ("apiserver not ready") has prevented the request from succeeding`,
			`Post ` + clusterURL + `: read tcp 192.0.2.1:50000->192.0.2.7:6443: read: connection reset by peer`,
			`Post ` + clusterURL + `: http2: client connection lost`,
		},
		lookAlikes: []string{
			"Error locating chart\n\nUnable to locate chart app: Get \"https://charts.example/index.yaml\": dial tcp 192.0.2.9:443: connect: connection refused",
			`Post ` + clusterURL + `: proxyconnect tcp: dial tcp 127.0.0.1:3128: connect: connection refused`,
			`Post ` + clusterURL + `: getting credentials: decoding stdout: "token": unexpected EOF`,
			"context deadline exceeded\n   * app (Pod): Unhealthy: Readiness probe failed: dial tcp 192.0.2.20:9000: connect: connection refused",
			`Kubernetes cluster unreachable: the server has asked for the client to provide credentials`,
			`Unauthorized`,
		},
	},
	"kubernetes-server-error": {
		matches: []string{
			newLeader,
			`rpc error: code = Unavailable desc = etcdserver: request timed out, possibly due to previous leader failure`,
			`the server is currently unable to handle the request (post configmaps)`,
		},
		lookAlikes: []string{
			`etcdserver: request is too large`,
			`etcdserver: mvcc: database space exceeded`,
			`unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: the server is currently unable to handle the request`,
		},
	},
	"kubernetes-throttled": {
		matches:    []string{`the server has received too many requests and has asked us to try again later (post configmaps)`},
		lookAlikes: []string{`could not download chart: unexpected status 429 Too Many Requests`},
	},
	"kubernetes-forbidden": {
		matches:    []string{strings.ReplaceAll(mayNotMake, "deployer", "visitor"), `pods "app" is forbidden: violates PodSecurity "restricted:latest": privileged`},
		lookAlikes: []string{mayNotMake},
	},
	"kubernetes-already-exists": {
		matches:    []string{`configmaps "app" already exists`, "installation failed\n\ncannot re-use a name that is still in use"},
		lookAlikes: []string{`object is being deleted: configmaps "app" already exists`},
	},
}

func TestKubernetesRules(t *testing.T) {
	for _, rule := range diagnose.Rules() {
		if !slices.Contains(rule.Services, "Kubernetes") {
			continue
		}
		t.Run(rule.Name, func(t *testing.T) {
			examples := kubernetesExamples[rule.Name]
			if len(examples.matches) == 0 || len(examples.lookAlikes) == 0 {
				t.Fatal("the rule needs examples and look-alikes")
			}
			for _, text := range examples.matches {
				if got := judgeInRun(t, failedCreate(text), wholeCluster()...); got.Rule.Name != rule.Name || (got.Action == diagnose.Stop) != rule.Final {
					t.Errorf("rule %q and action %d for %s", got.Rule.Name, got.Action, text)
				}
				if got := judgeInRun(t, failedCreate(text)); got.Curable() != (!rule.Final && rule.Recently == 0) {
					t.Errorf("rule %q in a run that has made nothing, for %s", got.Rule.Name, text)
				}
			}
			for _, text := range examples.lookAlikes {
				if got := judgeInRun(t, failedCreate(text), wholeCluster()...); got.Rule.Name == rule.Name || !rule.Final && got.Curable() {
					t.Errorf("rule %q for the look-alike %s", got.Rule.Name, text)
				}
			}
		})
	}
}

func TestKubernetesErrorsAndTheRun(t *testing.T) {
	toGroup := justMade("kubernetes_cluster_role_binding_v1", "subject.kind=Group", "subject.name=staff")
	for name, c := range map[string]struct {
		made ledger.Change
		text string
		want bool
	}{
		"a definition":             {justMade("kubernetes_manifest", "manifest.kind=CustomResourceDefinition"), noGadgets, true},
		"a release":                {justMade("helm_release", "name=operator"), noGadgets, true},
		"another manifest":         {justMade("kubernetes_manifest", "manifest.kind=ConfigMap"), noGadgets, false},
		"a binding to a group":     {toGroup, mayNotMake, true},
		"a caller with no sign-in": {toGroup, strings.ReplaceAll(mayNotMake, "deployer", "system:anonymous"), false},
		"a database cluster":       {justMade("aws_rds_cluster", "id=main"), `Post ` + clusterURL + `: dial tcp 192.0.2.7:6443: i/o timeout`, false},
	} {
		if got := judgeInRun(t, failedCreate(c.text), c.made); got.Curable() != c.want {
			t.Errorf("%s: rule %q", name, got.Rule.Name)
		}
	}
}

// decisionCase is a failed try, and the word for why it stops, or "" if it is sent again.
type decisionCase struct {
	name, resourceType string
	phase              retry.Phase
	set                string
	hasState           bool
	text, stop         string
}

func checkDecisions(t *testing.T, cases []decisionCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			try := diagnose.Try{Type: c.resourceType, Phase: c.phase, Errors: []string{c.text}, HasState: c.hasState, Fields: settings(strings.Fields(c.set)...)}
			got := judgeInRun(t, try, wholeCluster()...)
			if got.Stop != c.stop || (got.Action == diagnose.Resend) != (c.stop == "") {
				t.Errorf("action %d, stop %q (%s) under rule %q; want stop %q", got.Action, got.Stop, got.Why, got.Rule.Name, c.stop)
			}
		})
	}
}

func TestKubernetesDecisions(t *testing.T) {
	const (
		configMap, daemonSet, manifest = "kubernetes_config_map_v1", "kubernetes_daemon_set_v1", "kubernetes_manifest"
		named, generated               = "metadata.name=app", "metadata.generate_name=app-"
		create, update, destroy        = retry.Create, retry.Update, retry.Delete
		unknown                        = diagnose.StopUnknownOutcome
	)
	checkDecisions(t, []decisionCase{
		{"generated, not admitted", configMap, create, generated, false, hookDown, ""},
		{"generated, not sent", configMap, create, generated, false, postRefused, ""},
		{"generated, not allowed yet", configMap, create, generated, false, mayNotMake, ""},
		{"generated, reply lost", configMap, create, generated, false, postLost, unknown},
		{"generated, new leader", configMap, create, generated, false, newLeader, unknown},
		{"generated, server gone away", configMap, create, generated, false, `Post ` + clusterURL + `: http2: server sent GOAWAY and closed the connection`, unknown},
		{
			"generated, webhook only in the kind", "kubernetes_mutating_webhook_configuration_v1", create, generated, false,
			`the server is currently unable to handle the request (post mutatingwebhookconfigurations)`, unknown,
		},
		{"only the template's name is generated", "kubernetes_job_v1", create, named + " spec.template." + generated, false, postLost, ""},
		{"named, reply lost", configMap, create, named, false, postLost, ""},
		{"made, and not read back", configMap, create, named, true, getRefused, diagnose.StopIncomplete},

		{"late id, create refused", daemonSet, create, generated, false, "Failed to create daemonset: " + hookDown, ""},
		{"late id, create lost", daemonSet, create, generated, false, "Failed to create daemonset: " + postLost, unknown},
		{"late id, wait forbidden", daemonSet, create, generated, false, mayNotGet, unknown},
		{"late id, bare error", "kubernetes_daemonset", create, generated, false, "apiserver not ready", unknown},
		{"late id, approval refused", "kubernetes_certificate_signing_request_v1", create, generated, false, "CSR auto-approve update failed: " + hookDown, unknown},
		{"late id, named", "kubernetes_persistent_volume_v1", create, named, false, getRefused, unknown},
		{"late id, named and refused", "kubernetes_persistent_volume_v1", create, named, false, hookDown, ""},

		{"update not admitted", configMap, update, named, false, "Failed to update Config Map: " + hookDown, ""},
		{"update lost", configMap, update, named, false, strings.Replace(postLost, "Post", "Patch", 1), unknown},
		{"update not read back", configMap, update, named, false, getRefused, unknown},
		{"update, wait forbidden", daemonSet, update, named, false, mayNotGet, unknown},
		{"manifest update lost", manifest, update, "", false, newLeader, ""},
		{"manifest wait", manifest, create, "", false, "Error waiting for operation to complete\n\n" + getRefused, diagnose.StopStatusWait},
		{"manifest read after its wait", manifest, create, "", false, "Failed to read resource \"app\" after wait conditions\n\n" + getRefused, diagnose.StopStatusWait},
		{"fields applied", "kubernetes_config_map_v1_data", update, named, false, getRefused, ""},

		{"delete", configMap, destroy, named, false, newLeader, ""},
		{"delete of labels", "kubernetes_labels", destroy, named, false, postRefused, diagnose.StopIncomplete},
		{"delete of data", "kubernetes_secret_v1_data", destroy, named, false, postRefused, diagnose.StopIncomplete},
		{"refresh", configMap, retry.Read, named, false, getRefused, ""},
	})
}

func TestManifestHeadingAndCausesDecideNothing(t *testing.T) {
	try := diagnose.Try{Type: "kubernetes_manifest", Phase: retry.Create, Errors: []string{
		"API response status: Failure\n\n" + hookDown, "Kubernetes API Error: InternalError  []", "a cause",
	}}
	if got := judgeInRun(t, try); got.Action != diagnose.Resend {
		t.Errorf("stopped: %s", got.Why)
	}
}

func TestCachedFailuresNeedANewProcess(t *testing.T) {
	for text, want := range map[string]bool{
		noGadgets: true,
		"Invalid configuration for API client\n\n" + getRefused:        true,
		"failed get OpenAPI spec: " + getRefused:                       true,
		"failed to look up GVK [x] among available CRDs: " + mayNotGet: true,
		"Failed to get data source\n\n" + getRefused:                   false,
	} {
		try := diagnose.Try{Type: "kubernetes_resources", Phase: retry.Read, DataSource: true, Errors: []string{text}}
		if got := judgeInRun(t, try, wholeCluster()...); got.Action != diagnose.Resend || got.NewProcess != want {
			t.Errorf("action %d, new process %t for %s", got.Action, got.NewProcess, text)
		}
	}
}

func TestKubernetesErrorsInALogWithoutAddresses(t *testing.T) {
	judge, err := clusterJudge()
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		`Get "http://localhost/version?timeout=32s": dial tcp [::1]:80: connect: connection refused`: "kubernetes-provider-not-configured",
		`object is being deleted: services "app" already exists`:                                     "kubernetes-still-terminating",
		`the server is currently unable to handle the request`:                                       "kubernetes-server-error",
		postRefused: "kubernetes-server-not-up",
	} {
		dialect := diagnose.ForError("", text)
		got := judge.Verdict(diagnose.Try{Dialect: dialect, Phase: dialect.PhasesOf(text), Errors: []string{text}, FromLog: true})
		if got.Rule.Name != want || (got.Action == diagnose.Stop) != got.Rule.Final {
			t.Errorf("rule %q and action %d for %s", got.Rule.Name, got.Action, text)
		}
	}
}
