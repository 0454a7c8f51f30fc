package sdktest_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

const someCertificate = "arn:aws:acm:us-east-1:123456789012:certificate/0001"

type answer func(*http.Request) (*http.Response, error)

func answerWith(status int, body io.Reader, header ...string) answer {
	return func(*http.Request) (*http.Response, error) {
		reply := &http.Response{StatusCode: status, Body: io.NopCloser(body), Header: http.Header{"X-Amzn-Requestid": {"req-1"}}}
		for i := 0; i < len(header); i += 2 {
			reply.Header.Set(header[i], header[i+1])
		}
		return reply, nil
	}
}

func refusal(status int, code, message string, header ...string) answer {
	return func(r *http.Request) (*http.Response, error) {
		return answerWith(status, strings.NewReader(fmt.Sprintf(`{"__type":%q,"message":%q}`, code, message)), header...)(r)
	}
}

func netFault(err error) answer {
	return func(*http.Request) (*http.Response, error) { return nil, err }
}

// wire gives its answers in turn, then accepts every call.
type wire struct {
	answers            []answer
	bodies, signatures []string
}

func (w *wire) Do(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	w.bodies, w.signatures = append(w.bodies, string(body)), append(w.signatures, r.Header.Get("Authorization"))
	if len(w.bodies) <= len(w.answers) {
		return w.answers[len(w.bodies)-1](r)
	}
	return answerWith(http.StatusOK, strings.NewReader(`{"CertificateArn":"made"}`))(r)
}

func (w *wire) config() aws.Config {
	return aws.Config{Region: "us-east-1", HTTPClient: w, Credentials: credentials.NewStaticCredentialsProvider("id", "secret", "")}
}

func (w *wire) client(options awsretry.Options) *acm.Client {
	cfg := w.config()
	awsretry.Install(&cfg, options)
	return acm.NewFromConfig(cfg)
}

func request(ctx context.Context, client *acm.Client, token *string) error {
	_, err := client.RequestCertificate(ctx, &acm.RequestCertificateInput{DomainName: aws.String("example.com"), IdempotencyToken: token})
	return err
}

func TestOneLoopSignsEachTryAnewAndKeepsItsBody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &wire{answers: []answer{
			refusal(400, "ThrottlingException", "Rate exceeded", "Retry-After", "2"),
			refusal(503, "ServiceUnavailable", "", "X-Amz-Retry-After", "2000"),
		}}
		start := time.Now()
		if err := request(t.Context(), w.client(awsretry.Options{}), aws.String("token")); err != nil {
			t.Fatal(err)
		}
		if len(w.bodies) != 3 || w.bodies[0] != w.bodies[2] || !strings.Contains(w.bodies[2], "token") {
			t.Errorf("bodies: %q", w.bodies)
		}
		if w.signatures[0] == w.signatures[1] || w.signatures[1] == w.signatures[2] {
			t.Errorf("signatures: %q", w.signatures)
		}
		if waited := time.Since(start); waited < 4*time.Second {
			t.Errorf("waited %v, less than the service asked", waited)
		}
	})
}

func TestWhatIsSentAgain(t *testing.T) {
	truncated := func(r *http.Request) (*http.Response, error) {
		return answerWith(200, io.MultiReader(strings.NewReader(`{"Certi`), iotest.ErrReader(io.ErrUnexpectedEOF)))(r)
	}
	garbled := func(r *http.Request) (*http.Response, error) { return answerWith(200, strings.NewReader(`{"Certi`))(r) }
	gateway := func(r *http.Request) (*http.Response, error) { return answerWith(502, strings.NewReader("<html>"))(r) }
	for name, c := range map[string]struct {
		fault   answer
		unknown bool
	}{
		"throttled": {refusal(400, "ThrottlingException", "Rate exceeded"), false},
		"refused":   {netFault(&net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}), false},
		"reset":     {netFault(&net.OpError{Op: "read", Err: syscall.ECONNRESET}), true},
		"5xx":       {refusal(500, "InternalFailure", ""), true},
		"gateway":   {gateway, true},
		"truncated": {truncated, true},
		"garbled":   {garbled, true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client := func(o awsretry.Options) *acm.Client { return (&wire{answers: []answer{c.fault}}).client(o) }
				err := request(t.Context(), client(awsretry.Options{}), nil)
				if final, _ := errors.AsType[*retry.Error](err); c.unknown != (final != nil && final.MayHaveSucceeded) || !c.unknown && err != nil {
					t.Errorf("with no token: %v", err)
				}
				if err := request(t.Context(), client(awsretry.Options{}), aws.String("token")); err != nil {
					t.Errorf("with a token: %v", err)
				}
				known := awsretry.Options{Idempotent: func(service, operation string) bool { return service+operation == "ACMRequestCertificate" }}
				if err := request(t.Context(), client(known), nil); err != nil {
					t.Errorf("known to be idempotent: %v", err)
				}
				if _, err := client(awsretry.Options{}).ListCertificates(t.Context(), nil); err != nil {
					t.Errorf("a read: %v", err)
				}
			})
		})
	}
}

func TestFinalErrorsCostOneCallAndKeepTheirType(t *testing.T) {
	w := &wire{answers: []answer{refusal(400, "LimitExceededException", "Error: you have reached your limit of 20 certificates in the last year.")}}
	err := request(t.Context(), w.client(awsretry.Options{}), aws.String("token"))
	if _, typed := errors.AsType[*acmtypes.LimitExceededException](err); !typed || len(w.bodies) != 1 {
		t.Errorf("%d calls: %v", len(w.bodies), err)
	}
	f := awsretry.Describe(err)
	if f.Code != "LimitExceededException" || f.Status != 400 || f.RequestID != "req-1" || f.Outcome != retry.Refused ||
		f.Service != "ACM" || f.Operation != "RequestCertificate" {
		t.Errorf("described as %+v", f)
	}
}

func TestNotFoundIsWaitedOnOnlyAfterACreate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		notFound := refusal(400, "ResourceNotFoundException", "Could not find certificate "+someCertificate+".")
		describe := func(ctx context.Context, client *acm.Client) error {
			_, err := client.DescribeCertificate(ctx, &acm.DescribeCertificateInput{CertificateArn: aws.String(someCertificate)})
			return err
		}
		for name, ctx := range map[string]context.Context{
			"a bare read": t.Context(), "a refresh": retry.Begin(t.Context(), retry.Read), "a check": retry.Begin(t.Context(), retry.Create),
		} {
			err := describe(ctx, (&wire{answers: []answer{notFound}}).client(awsretry.Options{}))
			if subject := awsretry.Describe(err).Subject; subject != someCertificate {
				t.Errorf("%s: subject %q in %v", name, subject, err)
			}
		}
		ctx := retry.Begin(t.Context(), retry.Create)
		client := (&wire{answers: []answer{answerWith(200, strings.NewReader("{}")), notFound}}).client(awsretry.Options{})
		if err := errors.Join(request(ctx, client, nil), describe(ctx, client)); err != nil {
			t.Error(err)
		}
	})
}

func TestACreateInFlightOutlastsAnInterrupt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		w := &wire{answers: []answer{func(r *http.Request) (*http.Response, error) {
			cancel()
			time.Sleep(3 * time.Second)
			if err := r.Context().Err(); err != nil {
				return nil, err
			}
			return answerWith(200, strings.NewReader("{}"))(r)
		}}}
		if err := request(ctx, w.client(awsretry.Options{}), nil); err != nil {
			t.Error(err)
		}
	})
}

func TestFailingToGetCredentialsSendsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, fetches := &wire{}, 0
		cfg := w.config()
		cfg.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			if fetches++; fetches == 1 {
				return aws.Credentials{}, &net.OpError{Op: "read", Err: syscall.ECONNRESET}
			}
			return aws.Credentials{AccessKeyID: "id", SecretAccessKey: "secret"}, nil
		})
		awsretry.Install(&cfg, awsretry.Options{})
		if err := request(t.Context(), acm.NewFromConfig(cfg), nil); err != nil || len(w.bodies) != 1 {
			t.Errorf("%d calls: %v", len(w.bodies), err)
		}
	})
}

func TestASecondInstallReplacesTheFirst(t *testing.T) {
	noRules, err := retry.New(nil, retry.Options{})
	if err != nil {
		t.Fatal(err)
	}
	w := &wire{answers: []answer{refusal(400, "ThrottlingException", "Rate exceeded")}}
	cfg := w.config()
	awsretry.Install(&cfg, awsretry.Options{})
	var seen awsretry.Request
	awsretry.Install(&cfg, awsretry.Options{Engine: noRules, Inspect: func(r awsretry.Request) (string, retry.Evidence) {
		seen = r
		return "", nil
	}})
	if err := request(t.Context(), acm.NewFromConfig(cfg), nil); err == nil || len(w.bodies) != 1 {
		t.Errorf("%d calls: %v", len(w.bodies), err)
	}
	if _, ok := seen.Input.(*acm.RequestCertificateInput); !ok || seen.Region != "us-east-1" || seen.Operation != "RequestCertificate" {
		t.Errorf("inspected %+v", seen)
	}
}
