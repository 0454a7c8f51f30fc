//go:build linux || darwin

package cluster

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// Each obstacle is in force when its function returns. What it returns removes it.

func named(name string) string { return fmt.Sprintf(`{"metadata": {"name": %q}}`, name) }

func (s *server) namespaces(t *testing.T, names ...string) {
	for _, name := range names {
		s.do(t, http.MethodPost, "/api/v1/namespaces", named(name))
	}
}

// awaitRefusal waits for the server's caches, until it refuses a config map with these words.
func (s *server) awaitRefusal(t *testing.T, namespace, words string) {
	t.Helper()
	eventually(t, namespace+" says "+words, func() bool {
		_, answer := s.send(http.MethodPost, in(namespace, "configmaps?dryRun=All"), named("trial"))
		return strings.Contains(answer, words)
	})
}

// webhook admits everything, or denies everything if it has a reason.
func webhook(reason string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var review struct{ Request struct{ UID string } }
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
			"response": {"uid": %q, "allowed": %t, "status": {"message": %q}}}`, review.Request.UID, reason == "", reason)
	}
}

// guard puts a webhook before the config maps of a namespace.
func (s *server) guard(t *testing.T, namespace, client, says string) (remove func()) {
	const configurations = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
	s.do(t, http.MethodPost, configurations, fmt.Sprintf(`{"metadata": {"name": %[1]q}, "webhooks": [{
		"name": "guard.example.com", "admissionReviewVersions": ["v1"], "sideEffects": "None", "clientConfig": %[2]s,
		"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": %[1]q}},
		"rules": [{"operations": ["CREATE", "UPDATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}]}`, namespace, client))
	s.awaitRefusal(t, namespace, says)
	return func() { s.do(t, http.MethodDelete, configurations+"/"+namespace, "") }
}

func (s *server) trusting(url string) string {
	return fmt.Sprintf(`{"url": %q, "caBundle": %q}`, url, base64.StdEncoding.EncodeToString([]byte(s.ca)))
}

func (s *server) webhookNotListening(t *testing.T, namespace string) func() {
	url, start := s.serveLater(t, webhook(""))
	s.guard(t, namespace, s.trusting(url), "connection refused")
	return start
}

func (s *server) webhookWithoutCA(t *testing.T, namespace string) func() {
	return s.guard(t, namespace, fmt.Sprintf(`{"url": %q}`, s.serve(t, webhook(""))), "unknown authority")
}

func (s *server) webhookWithoutEndpoints(t *testing.T, namespace string) func() {
	s.do(t, http.MethodPost, in(namespace, "services"), `{"metadata": {"name": "guard"}, "spec": {"ports": [{"port": 443}]}}`)
	return s.guard(t, namespace, fmt.Sprintf(`{"service": {"name": "guard", "namespace": %q}}`, namespace), "no endpoints available")
}

func (s *server) webhookDenying(t *testing.T, namespace, reason string) {
	s.guard(t, namespace, s.trusting(s.serve(t, webhook(reason))), "denied the request")
}

func (s *server) noDefaultAccount(t *testing.T, namespace string) func() {
	return func() { s.do(t, http.MethodPost, in(namespace, "serviceaccounts"), named("default")) }
}

func (s *server) terminating(t *testing.T, namespace string) func() {
	s.do(t, http.MethodDelete, "/api/v1/namespaces/"+namespace, "")
	return func() { s.do(t, http.MethodPut, in(namespace, "finalize"), named(namespace)) }
}

// quotaNotComputed returns what finds that none of the quota is used.
func (s *server) quotaNotComputed(t *testing.T, namespace string, limit int) func() {
	hard, status := fmt.Sprintf(`{"hard": {"configmaps": "%d"}}`, limit), in(namespace, "resourcequotas/limit/status")
	s.do(t, http.MethodPost, in(namespace, "resourcequotas"), `{"metadata": {"name": "limit"}, "spec": `+hard+`}`)
	s.do(t, http.MethodPatch, status, `{"status": `+hard+`}`)
	s.awaitRefusal(t, namespace, "status unknown for quota")
	return func() { s.do(t, http.MethodPatch, status, `{"status": {"used": {"configmaps": "0"}}}`) }
}

// roleMissing returns what makes the role that a binding refers to.
func (s *server) roleMissing(t *testing.T, namespace, rule string) func() {
	return func() {
		s.do(t, http.MethodPost, "/apis/rbac.authorization.k8s.io/v1/namespaces/"+namespace+"/roles", `{"metadata": {"name": "guest"}, "rules": [`+rule+`]}`)
	}
}

// shortNameTaken keeps the server from serving a new definition in a group, if its short name is "gd".
func (s *server) shortNameTaken(t *testing.T, group string) func() {
	const definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
	s.do(t, http.MethodPost, definitions, fmt.Sprintf(`{"metadata": {"name": "guards.%[1]s"}, "spec": {
		"group": %[1]q, "scope": "Namespaced", "names": {"kind": "Guard", "plural": "guards", "shortNames": ["gd"]},
		"versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}}]}}`, group))
	eventually(t, group+" is served", func() bool {
		status, _ := s.send(http.MethodGet, "/apis/"+group+"/v1/guards", "")
		return status == http.StatusOK
	})
	return func() { s.do(t, http.MethodDelete, definitions+"/guards."+group, "") }
}
