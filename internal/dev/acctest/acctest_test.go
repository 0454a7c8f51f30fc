package acctest

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func TestLeakFindsEncodedSecrets(t *testing.T) {
	key := simulator.SelfSigned("example.com").PrivateKey
	quoted, _ := json.Marshal(key)
	for name, form := range map[string]string{
		"in JSON": string(quoted), "in a query": url.QueryEscape(key), "in base64": base64.StdEncoding.EncodeToString([]byte(key)),
		"one line": strings.Split(key, "\n")[3],
	} {
		if line, found := leak([]byte("before\nbody="+form+"\nafter"), key); !found || !strings.HasPrefix(string(line), "body=") {
			t.Errorf("%s: found %v in %q", name, found, line)
		}
	}
	if line, found := leak([]byte("attribute private_key, a PRIVATE KEY"), key); found {
		t.Errorf("found a secret in %q", line)
	}
}

func TestFailsAcceptsOnlyTheExpectedFailure(t *testing.T) {
	afterwards := errors.New("the check afterwards ran")
	for _, tc := range []struct {
		got    error
		passes bool
	}{
		{errors.New("the budget\nran out"), true},
		{errors.New("access denied"), false},
		{errSucceeded, false},
	} {
		h := &Harness{t: t}
		h.Fails(resource.TestStep{}, `budget ran|succeeded`, func() error { return afterwards }).PreConfig()
		if err := h.judge(tc.got); err == nil || errors.Is(err, afterwards) != tc.passes {
			t.Errorf("%q was judged %v", tc.got, err)
		}
		if err := h.judge(tc.got); !errors.Is(err, tc.got) {
			t.Errorf("the next step's error became %v", err)
		}
	}
}

func TestRepointChangesOnlyGeneratedValues(t *testing.T) {
	var recorded, current any
	if err := errors.Join(
		json.Unmarshal([]byte(`{"arn":"arn:a/1","block":[{"x":"arn:b/1"}],"body":"`+elidedPEM+`","id":"old_format","port":"80","zone_id":"Z1"}`), &recorded),
		json.Unmarshal([]byte(`{"arn":"arn:a/2","block":[{"x":"arn:b/2"}],"body":"PEM\n","id":"new/format","port":"81","zone_id":"Z2"}`), &current),
	); err != nil {
		t.Fatal(err)
	}
	got, _ := json.Marshal(repoint("", recorded, current))
	if want := `{"arn":"arn:a/2","block":[{"x":"arn:b/2"}],"body":"PEM","id":"old_format","port":"80","zone_id":"Z2"}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}
