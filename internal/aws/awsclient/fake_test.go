package awsclient

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	awsbase "github.com/hashicorp/aws-sdk-go-base/v2"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

const (
	account  = "123456789012"
	emulator = "http://127.0.0.1:4566"
)

type request struct {
	*http.Request
	form url.Values
}

// key returns the access key that signed the request.
func (r request) key() string {
	if m := regexp.MustCompile(`Credential=([^/]+)/`).FindStringSubmatch(r.Header.Get("Authorization")); m != nil {
		return m[1]
	}
	return ""
}

// fakeAWS stands in for the network, so no test here opens a socket.
type fakeAWS struct {
	// answer overrides the usual reply, unless it returns nil, nil.
	answer func(request) (*http.Response, error)

	mu   sync.Mutex
	seen []request
}

func (f *fakeAWS) RoundTrip(req *http.Request) (*http.Response, error) {
	r := request{Request: req}
	if req.Body != nil {
		body, _ := io.ReadAll(req.Body)
		r.form, _ = url.ParseQuery(string(body))
	}
	f.mu.Lock()
	f.seen = append(f.seen, r)
	f.mu.Unlock()
	if f.answer != nil {
		if resp, err := f.answer(r); resp != nil || err != nil {
			return resp, err
		}
	}

	expiry := time.Now().Add(time.Hour).UTC().Format(time.RFC3339)
	switch action := r.form.Get("Action"); {
	case action == "GetCallerIdentity":
		return result(action, "<Account>"+account+"</Account>"), nil
	case strings.HasPrefix(action, "AssumeRole"):
		return session(action, "as-"+filepath.Base(r.form.Get("RoleArn"))), nil
	case action != "":
		return result(action, ""), nil
	case req.URL.Path == "/latest/api/token":
		resp := reply(200, "metadata-token")
		resp.Header.Set("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "300")
		return resp, nil
	case strings.HasSuffix(req.URL.Path, "/security-credentials/"):
		return reply(200, "role"), nil
	case strings.HasSuffix(req.URL.Path, "/role"):
		return reply(200, `{"Code":"Success","AccessKeyId":"machine","SecretAccessKey":"s","Token":"t","Expiration":"`+expiry+`"}`), nil
	case strings.HasSuffix(req.URL.Path, "/document"):
		return reply(200, `{"region":"eu-north-1"}`), nil
	}
	return reply(200, "{}"), nil
}

func (f *fakeAWS) last() request { return f.seen[len(f.seen)-1] }

func reply(status int, body string) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}
}

func result(action, body string) *http.Response {
	return reply(200, fmt.Sprintf("<%[1]sResponse><%[1]sResult>%s</%[1]sResult></%[1]sResponse>", action, body))
}

func session(action, key string) *http.Response {
	return result(action, fmt.Sprintf(`<Credentials><AccessKeyId>%s</AccessKeyId><SecretAccessKey>assumed-secret</SecretAccessKey>
		<SessionToken>assumed-session-token</SessionToken><Expiration>%s</Expiration></Credentials>`,
		key, time.Now().Add(time.Hour).UTC().Format(time.RFC3339)))
}

func refusal(status int, code, message string) *http.Response {
	return reply(status, fmt.Sprintf("<ErrorResponse><Error><Code>%s</Code><Message>%s</Message></Error></ErrorResponse>", code, message))
}

// setUp empties the AWS environment, and returns a configuration with static
// keys that makes no call of its own.
func setUp(t *testing.T) (Config, *fakeAWS) {
	t.Helper()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.Contains(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("AWS_CONFIG_FILE", file(t, ""))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", file(t, ""))
	fake := &fakeAWS{}
	return Config{
		Config: awsbase.Config{
			Region: "us-east-1", AccessKey: "static", SecretKey: "static-secret",
			SkipCredsValidation: true, SkipRequestingAccountId: true,
		},
		Rules:     awsretry.Rules(),
		Transport: fake,
	}, fake
}

func file(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustNew(t *testing.T, cfg Config) *Clients {
	t.Helper()
	c, err := New(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func callELBv2(t *testing.T, c *Clients) error {
	t.Helper()
	_, err := c.ELBv2("").DescribeListeners(t.Context(), nil)
	return err
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q:\n%v", part, err)
		}
	}
}

func roleARN(name string) string { return "arn:aws:iam::" + account + ":role/" + name }
