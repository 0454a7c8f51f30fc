package awsclient

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	awsbase "github.com/hashicorp/aws-sdk-go-base/v2"
)

func TestProxySettings(t *testing.T) {
	cfg, _ := setUp(t)
	cfg.HTTPProxy, cfg.HTTPSProxy, cfg.NoProxy = new("http://plain.test"), new("http://secure.test"), "direct.test"
	transport := mustNew(t, cfg).base.HTTPClient
	if client, ok := transport.(*http.Client); !ok || client.Timeout != tryTimeout {
		t.Errorf("the shared client is %#v, want one with a timeout", transport)
	}
	client, err := newHTTPClient(&cfg)
	if err != nil {
		t.Fatal(err)
	}
	for target, want := range map[url.URL]string{
		{Scheme: "http", Host: "aws.test"}:     "http://plain.test",
		{Scheme: "https", Host: "aws.test"}:    "http://secure.test",
		{Scheme: "https", Host: "direct.test"}: "<nil>",
	} {
		if got, err := client.GetTransport().Proxy(&http.Request{URL: &target}); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s goes through %v, %v; want %s", &target, got, err, want)
		}
	}
}

func TestUserAgent(t *testing.T) {
	cfg, fake := setUp(t)
	t.Setenv("TF_APPEND_USER_AGENT", "ci/7 (nightly)")
	cfg.UserAgent = awsbase.UserAgentProducts{{Name: "settle", Version: "1.0"}}
	if err := callELBv2(t, mustNew(t, cfg)); err != nil {
		t.Fatal(err)
	}
	if got := fake.last().UserAgent(); !strings.HasSuffix(got, " settle/1.0 ci/7 (nightly)") {
		t.Errorf("User-Agent: %s", got)
	}
}
