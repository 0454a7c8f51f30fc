//go:build linux || darwin

package cluster

import (
	"slices"
	"strings"
	"testing"
)

func testRescued(t *testing.T, s *server) {
	s.namespaces(t, "not-listening", "no-endpoints", "no-ca", "no-account", "terminating", "new-quota", "new-binding", "conflict",
		"atomic", "replace", "upgrade-install", "upgrade", "kinds", "late")
	w := newWorkspace(t, s, "rescued")
	lateHost, startLateHost := s.serveLater(t, w.proxy)
	w.env = append(w.env, "TF_VAR_late_host="+lateHost)

	w.arm(map[string]func(){
		"not-listening":   s.webhookNotListening(t, "not-listening"),
		"no-endpoints":    s.webhookWithoutEndpoints(t, "no-endpoints"),
		"no-account":      s.noDefaultAccount(t, "no-account"),
		"namespaces":      s.terminating(t, "terminating"),
		"new-quota":       s.quotaNotComputed(t, "new-quota", 5),
		"new-binding":     s.roleMissing(t, "new-binding", `{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["*"]}`),
		"atomic":          s.webhookWithoutEndpoints(t, "atomic"),
		"replace":         s.webhookWithoutEndpoints(t, "replace"),
		"upgrade-install": s.webhookWithoutEndpoints(t, "upgrade-install"),
	}, "", "")
	got := w.apply(t, map[string]func(){
		"kubernetes-server-not-up":   startLateHost,
		"kubernetes-kind-not-served": s.shortNameTaken(t, "defined.example.com"),
	})
	got.rescued(t,
		"helm_release create kubernetes-webhook-not-serving",
		"helm_release create kubernetes-webhook-not-serving",
		"helm_release create kubernetes-webhook-not-serving",
		"kubernetes_config_map_v1 create kubernetes-binding-not-in-effect",
		"kubernetes_config_map_v1 create kubernetes-quota-not-computed",
		"kubernetes_config_map_v1 create kubernetes-webhook-not-serving",
		"kubernetes_manifest create kubernetes-webhook-not-serving",
		"kubernetes_namespace_v1 create kubernetes-still-terminating",
		"kubernetes_namespace_v1 read kubernetes-server-not-up",
		"kubernetes_pod_v1 create kubernetes-default-account-missing",
		"kubernetes_resources read kubernetes-kind-not-served",
	)

	lateHost, startLateHost = s.serveLater(t, w.proxy)
	w.env = append(w.env, "TF_VAR_late_host="+lateHost, "TF_VAR_revision=2")
	w.arm(map[string]func(){
		"no-ca":   s.webhookWithoutCA(t, "no-ca"),
		"upgrade": s.webhookWithoutEndpoints(t, "upgrade"),
	}, "conflict", "")
	got = w.apply(t, map[string]func(){
		"kubernetes-server-not-up":   startLateHost,
		"kubernetes-kind-not-served": s.shortNameTaken(t, "released.example.com"),
	})
	got.rescued(t,
		"helm_release create kubernetes-kind-not-served",
		"helm_release update kubernetes-webhook-not-serving",
		"kubernetes_config_map_v1 update kubernetes-write-conflict",
		"kubernetes_manifest read kubernetes-server-not-up",
		"kubernetes_manifest update kubernetes-webhook-not-serving",
	)

	for revision, collections := range map[int][]string{
		1: {
			in("not-listening", "configmaps"), in("no-endpoints", "configmaps"), in("new-quota", "configmaps"), in("new-binding", "configmaps"),
			in("no-account", "pods"), "/api/v1/namespaces",
			in("atomic", "configmaps"), in("replace", "configmaps"), in("upgrade-install", "configmaps"),
			in("atomic", "serviceaccounts"), in("replace", "serviceaccounts"), in("upgrade-install", "serviceaccounts"),
		},
		2: {
			in("no-ca", "configmaps"), in("conflict", "configmaps"), in("upgrade", "configmaps"), in("upgrade", "serviceaccounts"),
			in("late", "configmaps"), "/apis/released.example.com/v1/gadgets",
		},
	} {
		for _, collection := range collections {
			if n := s.count(t, collection, revision); n != 1 {
				t.Errorf("%s has %d objects at revision %d, want 1", collection, n, revision)
			}
		}
	}
	w.succeed(t, "plan", "-detailed-exitcode")
}

// rescued checks that the apply succeeded, after exactly these waits.
func (o outcome) rescued(t *testing.T, want ...string) {
	t.Helper()
	for i := range want {
		want[i] += " succeeded"
	}
	if len(o.errors) > 0 || !slices.Equal(o.waits, want) {
		t.Fatalf("errors: %v\nwaits:\n%s\nwant:\n%s\n%s", o.errors, strings.Join(o.waits, "\n"), strings.Join(want, "\n"), o.said)
	}
}
