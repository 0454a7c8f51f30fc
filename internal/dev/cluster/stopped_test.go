//go:build linux || darwin

package cluster

import (
	"net/http"
	"strings"
	"testing"
)

func testStopped(t *testing.T, s *server) {
	s.namespaces(t, "denied", "forbidden", "invalid", "exists", "full", "not-atomic", "no-kind", "lost", "blind")
	w := newWorkspace(t, s, "stopped")
	w.env = append(w.env, "TF_VAR_blind_token="+s.blindToken)

	s.webhookDenying(t, "denied", "no signature: dial tcp: connect: connection refused")
	s.do(t, http.MethodPost, in("exists", "configmaps"), named("app"))
	s.quotaNotComputed(t, "full", 0)()
	s.awaitRefusal(t, "full", "exceeded quota")
	s.roleMissing(t, "blind", `{"apiGroups": ["apps"], "resources": ["daemonsets"], "verbs": ["create"]}`)()
	w.arm(map[string]func(){"not-atomic": s.webhookWithoutEndpoints(t, "not-atomic")}, "", "lost")
	got := w.apply(t, nil)

	for _, c := range []struct {
		address, namespace string
		writes             int
		says               []string
	}{
		{"kubernetes_config_map_v1.denied", "denied", 1, []string{"denied the request"}},
		{"kubernetes_config_map_v1.forbidden", "forbidden", 1, []string{"cannot create resource"}},
		{"kubernetes_manifest.invalid", "invalid", 1, []string{"is invalid"}},
		{"kubernetes_config_map_v1.exists", "exists", 1, []string{"already exists"}},
		{"kubernetes_config_map_v1.full", "full", 1, []string{"exceeded quota"}},
		{"kubernetes_config_map_v1.lost", "lost", 1, []string{"EOF", "may exist", "generate_name"}},
		{"helm_release.not_atomic", "not-atomic", 2, []string{"no endpoints available", "atomic, replace or upgrade_install"}},
		{"helm_release.no_kind", "no-kind", 0, []string{"no matches for kind"}},
	} {
		t.Run(c.namespace, func(t *testing.T) {
			text := got.errors[c.address]
			for _, words := range c.says {
				if !strings.Contains(text, words) {
					t.Errorf("the error does not say %q: %s", words, text)
				}
			}
			if strings.Contains(text, "Settle stopped") && !strings.Contains(text, "after attempt 1,") {
				t.Errorf("it was tried again: %s", text)
			}
			if n := w.writesIn(c.namespace); n != c.writes {
				t.Errorf("%d writes, want %d", n, c.writes)
			}
		})
	}

	// Both objects were made, and neither is in the state. A second create would hide the first error.
	if text := got.errors["kubernetes_daemon_set_v1.blind"]; !strings.Contains(text, "cannot get resource") || strings.Contains(text, "already exists") {
		t.Errorf("the error of a daemon set that cannot be read back: %s", text)
	}
	for _, collection := range []string{in("lost", "configmaps"), "/apis/apps/v1/namespaces/blind/daemonsets"} {
		if n := s.count(t, collection, 1); n != 1 {
			t.Errorf("%s has %d objects, want 1", collection, n)
		}
	}
}
