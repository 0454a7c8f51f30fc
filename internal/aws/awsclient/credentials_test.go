package awsclient

import (
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	awsbase "github.com/hashicorp/aws-sdk-go-base/v2"
)

func TestCredentialPrecedence(t *testing.T) {
	cfg, fake := setUp(t)
	want := func(key, source string) *Clients {
		t.Helper()
		c := mustNew(t, cfg)
		if err := callELBv2(t, c); err != nil {
			t.Fatal(err)
		}
		if got := fake.last().key(); got != key || !strings.Contains(c.source, source) {
			t.Errorf("signed by %q from %s, want %q from %s", got, c.source, key, source)
		}
		return c
	}
	cfg.AccessKey, cfg.SecretKey, cfg.Region = "", "", ""
	cfg.EC2MetadataServiceEndpoint = "http://metadata.test"
	if c := want("machine", "instance"); c.Region() != "eu-north-1" {
		t.Errorf("region = %q, want the instance's", c.Region())
	}

	cfg.Region = "us-east-1"
	cfg.SharedCredentialsFiles = []string{file(t, "[default]\naws_access_key_id = usual\naws_secret_access_key = s\n"+
		"[work]\naws_access_key_id = named\naws_secret_access_key = s\n")}
	want("usual", `profile "default"`)
	t.Setenv("AWS_ACCESS_KEY_ID", "variable")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "s")
	want("variable", "AWS_ACCESS_KEY_ID")
	cfg.Profile = "work"
	want("named", `profile "work"`)
	cfg.AssumeRoleWithWebIdentity = &awsbase.AssumeRoleWithWebIdentity{RoleARN: roleARN("web"), WebIdentityTokenFile: file(t, "jwt")}
	want("as-web", "assume_role_with_web_identity")
	cfg.AccessKey, cfg.SecretKey = "static", "s"
	want("static", "access_key")
}

func TestRoleChainIsAssumedOnceAndRenewedThroughTheEngine(t *testing.T) {
	cfg, fake := setUp(t)
	cfg.SkipCredsValidation, cfg.StsRegion = false, "eu-west-1"
	cfg.AssumeRole = []awsbase.AssumeRole{
		{RoleARN: roleARN("first"), ExternalID: "external", Tags: map[string]string{"team": "edge"}},
		{RoleARN: roleARN("second"), Duration: time.Hour},
	}
	synctest.Test(t, func(t *testing.T) {
		c := mustNew(t, cfg)
		var got []string
		for _, r := range fake.seen {
			got = append(got, r.form.Get("Action")+" by "+r.key())
		}
		if want := []string{"AssumeRole by static", "AssumeRole by as-first", "GetCallerIdentity by as-second"}; !slices.Equal(got, want) {
			t.Fatalf("calls = %q, want %q", got, want)
		}
		first := fake.seen[0]
		if first.URL.Host != "sts.eu-west-1.amazonaws.com" || first.form.Get("ExternalId") != "external" ||
			first.form.Get("Tags.member.1.Value") != "edge" || fake.seen[1].form.Get("DurationSeconds") != "3600" {
			t.Errorf("sent %v to %s, then %v", first.form, first.URL.Host, fake.seen[1].form)
		}
		if c.AccountID() != account || c.Partition() != "aws" {
			t.Errorf("account %q in partition %q", c.AccountID(), c.Partition())
		}

		time.Sleep(2 * time.Hour)
		throttles := 5 // more than the SDK's own retryer would sit through
		fake.answer = func(request) (*http.Response, error) {
			if throttles--; throttles >= 0 {
				return refusal(400, "Throttling", "Rate exceeded"), nil
			}
			return nil, nil
		}
		if err := callELBv2(t, c); err != nil {
			t.Fatal(err)
		}
		if got, want := len(fake.seen), 3+5+2+1; got != want {
			t.Errorf("%d requests, want %d", got, want)
		}
	})
}

func TestWebIdentityOutlastsAnIdentityProviderFault(t *testing.T) {
	for way, arrange := range map[string]func(*testing.T, *Config){
		"the provider block": func(_ *testing.T, cfg *Config) {
			cfg.AssumeRoleWithWebIdentity = &awsbase.AssumeRoleWithWebIdentity{RoleARN: roleARN("web"), WebIdentityToken: "jwt"}
		},
		"the environment": func(t *testing.T, _ *Config) {
			t.Setenv("AWS_ROLE_ARN", roleARN("web"))
			t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", file(t, "jwt"))
		},
	} {
		for _, code := range []string{"InvalidIdentityToken", "IDPCommunicationError"} {
			t.Run(way+"/"+code, func(t *testing.T) {
				cfg, fake := setUp(t)
				cfg.AccessKey, cfg.SecretKey = "", ""
				arrange(t, &cfg)
				synctest.Test(t, func(t *testing.T) {
					recovers := time.Now().Add(10 * time.Second)
					fake.answer = func(request) (*http.Response, error) {
						if time.Now().Before(recovers) {
							return refusal(400, code, "Couldn't retrieve verification key from your identity provider"), nil
						}
						return nil, nil
					}
					mustNew(t, cfg)
					recovers = time.Now().Add(time.Minute)
					_, err := New(t.Context(), cfg)
					wantError(t, err, code)
				})
			})
		}
	}
}

func TestASessionThatAWSCallsExpiredIsRenewedOnce(t *testing.T) {
	for way, arrange := range map[string]func(*testing.T, *Config){
		"assume_role": func(_ *testing.T, cfg *Config) { cfg.AssumeRole = []awsbase.AssumeRole{{RoleARN: roleARN("r")}} },
		"the SDK's chain": func(t *testing.T, cfg *Config) {
			cfg.AccessKey, cfg.SecretKey = "", ""
			t.Setenv("AWS_ROLE_ARN", roleARN("r"))
			t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", file(t, "jwt"))
		},
	} {
		t.Run(way, func(t *testing.T) {
			cfg, fake := setUp(t)
			arrange(t, &cfg)
			c, expired := mustNew(t, cfg), "as-r"
			fake.answer = func(r request) (*http.Response, error) {
				switch action := r.form.Get("Action"); {
				case strings.HasPrefix(action, "AssumeRole"):
					return session(action, fmt.Sprint("renewed", len(fake.seen))), nil
				case strings.HasPrefix(r.key(), expired):
					return refusal(403, "ExpiredToken", "The security token included in the request is expired"), nil
				}
				return nil, nil
			}
			if _, err := c.IAM().ListServerCertificates(t.Context(), nil); err != nil {
				t.Fatal(err)
			}
			expired, fake.seen = "renewed", nil
			_, err := c.IAM().ListServerCertificates(t.Context(), nil)
			if wantError(t, err, "credentials have expired"); len(fake.seen) != 3 {
				t.Errorf("%d requests, want the call, a renewal and the call again", len(fake.seen))
			}
		})
	}
}

func TestBadConfigurations(t *testing.T) {
	for says, change := range map[string]func(*Config){
		"must be set together":        func(cfg *Config) { cfg.SecretKey = "" },
		"no region is set":            func(cfg *Config) { cfg.Region = "" },
		"skip_region_validation":      func(cfg *Config) { cfg.Region = "us-east1" },
		"endpoints.acm must be a URL": func(cfg *Config) { cfg.Endpoints = map[string]string{"acm": "localhost:4566"} },
		"custom_ca_bundle":            func(cfg *Config) { cfg.CustomCABundle = "absent.pem" },
		"absent-profile":              func(cfg *Config) { cfg.Profile = "absent-profile" },
		"https_proxy is not a valid":  func(cfg *Config) { cfg.HTTPSProxy = new("http://user:hunter2@%") },
		"cannot be checked":           func(cfg *Config) { cfg.AllowedAccountIds = []string{account} },
		"not allowed: " + account: func(cfg *Config) {
			cfg.SkipRequestingAccountId, cfg.AllowedAccountIds = false, []string{"210987654321"}
		},
		"forbidden_account_ids": func(cfg *Config) {
			cfg.SkipCredsValidation, cfg.ForbiddenAccountIds = false, []string{account}
		},
	} {
		t.Run(says, func(t *testing.T) {
			cfg, _ := setUp(t)
			change(&cfg)
			_, err := New(t.Context(), cfg)
			wantError(t, err, says)
			if strings.Contains(err.Error(), "hunter2") {
				t.Errorf("the error holds a password: %v", err)
			}
		})
	}
}

func TestErrorsHoldNoSecrets(t *testing.T) {
	t.Run("a token that AWS quotes", func(t *testing.T) {
		cfg, fake := setUp(t)
		cfg.Token = "FwoGZXIvYXdzE/session+token=="
		fake.answer = func(r request) (*http.Response, error) {
			return refusal(403, "SignatureDoesNotMatch", "x-amz-security-token:"+r.Header.Get("X-Amz-Security-Token")), nil
		}
		wantError(t, callELBv2(t, mustNew(t, cfg)), "x-amz-security-token:[redacted]")
	})
	t.Run("the output of a credential process", func(t *testing.T) {
		if runtime.GOOS == "windows" {
			t.Skip("needs a POSIX shell")
		}
		cfg, _ := setUp(t)
		cfg.AccessKey, cfg.SecretKey = "", ""
		cfg.SharedConfigFiles = []string{file(t, "[default]\ncredential_process = echo SecretAccessKey=hunter2\n")}
		_, err := New(t.Context(), cfg)
		wantError(t, err, "credential_process is not valid JSON")
		if strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the error holds the secret: %v", err)
		}
	})
}
