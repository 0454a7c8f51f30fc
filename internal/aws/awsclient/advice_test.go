package awsclient

import (
	"crypto/x509"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	awsbase "github.com/hashicorp/aws-sdk-go-base/v2"
)

// Each fault must end in time and with advice, whichever call meets it.
func TestFaultsThatWaitingCannotCure(t *testing.T) {
	fail := func(err error) func(request) (*http.Response, error) {
		return func(request) (*http.Response, error) { return nil, err }
	}
	refuse := func(status int, code, message string) func(request) (*http.Response, error) {
		return func(request) (*http.Response, error) { return refusal(status, code, message), nil }
	}
	faults := map[string]struct {
		answer func(request) (*http.Response, error)
		within time.Duration // zero means one call
		says   []string
	}{
		"untrusted": {answer: fail(x509.UnknownAuthorityError{}), says: []string{"custom_ca_bundle", "aws.test"}},
		"denied":    {answer: refuse(403, "AccessDenied", "User: u is not authorized to perform: it"), says: []string{"The credentials come from"}},
		"expired":   {answer: refuse(403, "ExpiredToken", "The security token included in the request is expired"), says: []string{"The credentials come from"}},
		"quota":     {answer: refuse(400, "LimitExceededException", "The limit is 5"), says: []string{"The credentials come from"}},
		"bare 403":  {answer: func(request) (*http.Response, error) { return reply(403, ""), nil }, says: []string{"The credentials come from"}},
		"refused": {
			answer: fail(&net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}),
			within: 15 * time.Second, says: []string{"aws.test comes from AWS_ENDPOINT_URL", "endpoints"},
		},
		"mute": {
			answer: func(r request) (*http.Response, error) { <-r.Context().Done(); return nil, r.Context().Err() },
			within: 120 * time.Second, says: []string{"aws.test comes from AWS_ENDPOINT_URL"},
		},
	}
	callers := map[string]func(*testing.T, *Config){
		"a resource":       func(*testing.T, *Config) {},
		"credential check": func(_ *testing.T, cfg *Config) { cfg.SkipCredsValidation = false },
		"assume_role":      func(_ *testing.T, cfg *Config) { cfg.AssumeRole = []awsbase.AssumeRole{{RoleARN: roleARN("r")}} },
		"a profile's role": func(t *testing.T, cfg *Config) {
			cfg.AccessKey, cfg.SecretKey = "", ""
			cfg.SharedConfigFiles = []string{file(t, "[default]\nrole_arn = "+roleARN("r")+
				"\nsource_profile = base\n[profile base]\naws_access_key_id = a\naws_secret_access_key = b\n")}
		},
	}
	for faultName, fault := range faults {
		for callerName, change := range callers {
			t.Run(faultName+"/"+callerName, func(t *testing.T) {
				cfg, fake := setUp(t)
				t.Setenv("AWS_ENDPOINT_URL", "https://aws.test")
				fake.answer = fault.answer
				change(t, &cfg)
				synctest.Test(t, func(t *testing.T) {
					start := time.Now()
					c, err := New(t.Context(), cfg)
					if err == nil {
						err = callELBv2(t, c)
					}
					wantError(t, err, fault.says...)
					if took := time.Since(start); took > fault.within || fault.within == 0 && len(fake.seen) != 1 {
						t.Errorf("ended after %s and %d calls", took, len(fake.seen))
					}
				})
			})
		}
	}
}

func TestAdviceNamesTheSettingForALongerWait(t *testing.T) {
	cfg, fake := setUp(t)
	fake.answer = func(request) (*http.Response, error) { return refusal(400, "Throttling", "Rate exceeded"), nil }
	t.Setenv("AWS_MAX_ATTEMPTS", "4")
	synctest.Test(t, func(t *testing.T) {
		wantError(t, callELBv2(t, mustNew(t, cfg)), "after 4 attempts", "max_retries = 8")
		cfg.MaxRetries = 1000
		wantError(t, callELBv2(t, mustNew(t, cfg)), "retry {", `budget = "10m"`)
	})
}

func TestAdviceForARegionWithoutFIPS(t *testing.T) {
	for _, fips := range []bool{true, false} {
		cfg, fake := setUp(t)
		cfg.Region, cfg.UseFIPSEndpoint, cfg.SkipCredsValidation = "eu-west-1", fips, false
		fake.answer = func(r request) (*http.Response, error) { return nil, &net.DNSError{Name: r.URL.Host, IsNotFound: true} }
		synctest.Test(t, func(t *testing.T) {
			_, err := New(t.Context(), cfg)
			wantError(t, err, ".eu-west-1.amazonaws.com")
			if strings.Contains(err.Error(), "STS has no FIPS endpoint in this region") != fips {
				t.Errorf("with use_fips_endpoint = %t, got: %v", fips, err)
			}
		})
	}
}
