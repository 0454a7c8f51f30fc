package retrytest_test

import (
	"io"
	"net/http"
	"net/http/httputil"
	"strings"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry/retrytest"
)

func TestCredentialsAreNotKept(t *testing.T) {
	secret := func(req *http.Request) bool {
		dump, _ := httputil.DumpRequest(req, true)
		return strings.Contains(string(dump)+req.URL.String(), "hunter2")
	}
	in := retrytest.New(retrytest.Rule{On: secret, Fault: retrytest.Status(418)})
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://me:hunter2@api.test/teams?page=2&access_token=hunter2", nil)
	for _, name := range []string{"Authorization", "Cookie", "X-Api-Key", "X-Amz-Security-Token"} {
		req.Header.Set(name, "hunter2")
	}
	if resp, err := inProcess(in, http.NotFoundHandler()).Do(req); err != nil || resp.StatusCode != http.StatusTeapot {
		t.Fatalf("a rule did not see the whole request: %v, %v", resp, err)
	}
	second := func(req *http.Request) bool { return req.URL.Query().Get("page") == "2" }
	if in.Calls(secret) != 0 || in.Calls(second) != 1 {
		t.Errorf("%d calls kept a credential, and %d their page", in.Calls(secret), in.Calls(second))
	}
}

func TestOlderCallsAreOnlyCounted(t *testing.T) {
	for calls, padding := range map[int]int{1001: 0, 3: 1 << 19} {
		in := retrytest.New()
		for range calls {
			body := strings.NewReader("Action=Tag&Value=" + strings.Repeat("x", padding))
			if _, err := inProcess(in, http.NotFoundHandler()).Post("http://api.test/teams/a%2Fb", "application/x-www-form-urlencoded", body); err != nil {
				t.Fatal(err)
			}
		}
		for i, match := range []retrytest.Matcher{nil, retrytest.Route("POST api.test/teams/{id}"), retrytest.AWS("Tag")} {
			if got := in.Calls(match); got != calls {
				t.Errorf("matcher %d counts %d of %d calls", i, got, calls)
			}
		}
		if got := in.Calls(retrytest.AWS("Untag")); got != 0 {
			t.Errorf("%d calls of another operation", got)
		}
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("the bodies of all %d calls could be read", calls)
				}
			}()
			in.Calls(func(req *http.Request) bool { _, err := io.ReadAll(req.Body); return err == nil })
		}()
	}
}
