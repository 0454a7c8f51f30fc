package awsclient

import (
	"net/url"
	"testing"

	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	awsbase "github.com/hashicorp/aws-sdk-go-base/v2"
)

func TestEndpointPrecedence(t *testing.T) {
	cfg, fake := setUp(t)
	want := func(host string) {
		t.Helper()
		if err := callELBv2(t, mustNew(t, cfg)); err != nil {
			t.Fatal(err)
		}
		if got := fake.last().URL.Host; got != host {
			t.Errorf("the call went to %s, want %s", got, host)
		}
	}
	want("elasticloadbalancing.us-east-1.amazonaws.com")
	cfg.UseFIPSEndpoint = true
	want("elasticloadbalancing-fips.us-east-1.amazonaws.com")

	profile := "[default]\nendpoint_url = https://profile.test\n"
	cfg.SharedConfigFiles = []string{file(t, profile)}
	want("profile.test")
	cfg.SharedConfigFiles = []string{file(t, profile+
		"services = s\n[services s]\nelastic_load_balancing_v2 =\n  endpoint_url = https://services.test\n")}
	want("services.test")
	t.Setenv("AWS_ENDPOINT_URL", "https://all.test")
	want("all.test")
	t.Setenv("AWS_ENDPOINT_URL_ELASTIC_LOAD_BALANCING_V2", "https://one.test")
	want("one.test")
	cfg.Endpoints = map[string]string{"elasticloadbalancingv2": "https://block.test"}
	want("block.test")

	t.Setenv("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "true")
	want("block.test")
	cfg.Endpoints = nil
	want("elasticloadbalancing-fips.us-east-1.amazonaws.com")
}

func TestClientsAreCachedByRegion(t *testing.T) {
	cfg, _ := setUp(t)
	c := mustNew(t, cfg)
	if c.ACM("") != c.ACM("us-east-1") {
		t.Error("the provider's region has two clients")
	}
	if got := c.ACM("eu-west-1").Options().Region; got != "eu-west-1" {
		t.Errorf("region = %s", got)
	}
}

func TestIsEmulator(t *testing.T) {
	for host, want := range map[string]bool{
		"localhost": true, "LOCALHOST.": true, "aws.localhost": true, "127.0.0.1:1": true, "127.9.9.9": true,
		"[::1]:4566": true, "[::ffff:127.0.0.1]": true, "0.0.0.0": true, "localstack:4566": true,
		"localhost.localstack.cloud": true, "localstack-main": true, "localstack.ci.svc.cluster.local": true,
		"acm.us-east-1.amazonaws.com": false, "localhost.example.com": false, "127.0.0.1.example.com": false, "10.0.0.1": false,
	} {
		if got := isEmulator(&url.URL{Host: host}); got != want {
			t.Errorf("isEmulator(%s) = %v", host, got)
		}
	}
}

func TestIsolationRefusesStrayCalls(t *testing.T) {
	const profile = "[default]\nrole_arn = arn:aws:iam::1:role/r\nsource_profile = base\n" +
		"[profile base]\naws_access_key_id = a\naws_secret_access_key = b\n"
	noKeys := func(cfg *Config) { cfg.AccessKey, cfg.SecretKey = "", "" }
	for name, tc := range map[string]struct {
		change func(*testing.T, *Config)
		call   func(*testing.T, *Clients) error
		remedy string
	}{
		"another service": {call: callELBv2, remedy: `endpoints { elbv2 = "` + emulator + `" }`},
		"security groups": {call: func(t *testing.T, c *Clients) error {
			_, err := c.SecurityGroups(t.Context(), "", SecurityGroupFilter{Name: "default"})
			return err
		}, remedy: "endpoints { ec2 ="},
		"credential check": {change: func(_ *testing.T, cfg *Config) { cfg.SkipCredsValidation = false }, remedy: "endpoints { sts ="},
		"assume_role": {change: func(_ *testing.T, cfg *Config) {
			cfg.AssumeRole = []awsbase.AssumeRole{{RoleARN: roleARN("r")}}
		}, remedy: "endpoints { sts ="},
		"a profile's role": {change: func(t *testing.T, cfg *Config) {
			noKeys(cfg)
			cfg.SharedConfigFiles = []string{file(t, profile)}
		}, remedy: "endpoints { sts ="},
		"instance metadata": {change: func(_ *testing.T, cfg *Config) {
			noKeys(cfg)
			cfg.EC2MetadataServiceEnableState = imds.ClientEnabled
			cfg.EC2MetadataServiceEndpoint = "http://metadata.test"
		}, remedy: "Set access_key"},
		"container credentials": {change: func(t *testing.T, cfg *Config) {
			noKeys(cfg)
			t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", "https://container.test/role")
		}, remedy: "Set access_key"},
	} {
		t.Run(name, func(t *testing.T) {
			cfg, fake := setUp(t)
			cfg.Endpoints = map[string]string{"acm": emulator}
			if tc.change != nil {
				tc.change(t, &cfg)
			}
			run := func() error {
				c, err := New(t.Context(), cfg)
				if err != nil || tc.call == nil {
					return err
				}
				return tc.call(t, c)
			}
			wantError(t, run(), "endpoints.acm points at an emulator", tc.remedy, "allow_mixed_endpoints")
			if len(fake.seen) > 0 {
				t.Fatalf("a request went to %s", fake.last().URL)
			}

			cfg.AllowMixedEndpoints = true
			if err := run(); err != nil || len(fake.seen) == 0 {
				t.Errorf("with mixing allowed: %d requests, error %v", len(fake.seen), err)
			}
		})
	}
}

func TestGlobalEndpointReachesAProfilesRole(t *testing.T) {
	cfg, fake := setUp(t)
	t.Setenv("AWS_ENDPOINT_URL", emulator)
	cfg.AccessKey, cfg.SecretKey = "", ""
	cfg.SharedConfigFiles = []string{file(t, "[default]\nrole_arn = "+roleARN("r")+
		"\nsource_profile = base\n[profile base]\naws_access_key_id = a\naws_secret_access_key = b\n")}
	mustNew(t, cfg)
	if got := fake.last(); got.URL.Host != "127.0.0.1:4566" || got.form.Get("Action") != "AssumeRole" {
		t.Errorf("got %s at %s", got.form.Get("Action"), got.URL)
	}
}
