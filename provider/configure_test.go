package provider

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
)

// offline is a provider block, as JSON members, that makes no call.
const offline = `"region": "eu-west-1", "access_key": "a", "secret_key": "s",
	"skip_credentials_validation": true, "skip_requesting_account_id": true`

// request decodes a provider block from JSON members. The string "?" is unknown.
func request(t *testing.T, members string) provider.ConfigureRequest {
	t.Helper()
	schema := providerSchema()
	raw, err := tftypes.ValueFromJSONWithOpts([]byte("{"+members+"}"), schema.Type().TerraformType(t.Context()), tftypes.ValueFromJSONOpts{})
	if err != nil {
		t.Fatal(err)
	}
	raw, err = tftypes.Transform(raw, func(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if v.Type().Is(tftypes.String) && v.Equal(tftypes.NewValue(tftypes.String, "?")) {
			return tftypes.NewValue(tftypes.String, tftypes.UnknownValue), nil
		}
		return v, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return provider.ConfigureRequest{Config: tfsdk.Config{Schema: schema, Raw: raw}}
}

func configure(t *testing.T, req provider.ConfigureRequest) (*resourcekit.Provider, *provider.ConfigureResponse) {
	t.Helper()
	// Should a test make a call after all, it is refused on this machine.
	t.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:0")
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	resp := &provider.ConfigureResponse{}
	New("test")().Configure(t.Context(), req, resp)
	data, _ := resp.ResourceData.(*resourcekit.Provider)
	return data, resp
}

func TestUnknownSettingsNeverFallBackToTheEnvironment(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", "runner")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "runner")
	t.Setenv("AWS_REGION", "us-east-1")
	for _, members := range []string{
		`"region": "?"`, `"profile": "?"`, `"access_key": "?", "secret_key": "s"`, `"allowed_account_ids": ["?"]`,
		`"assume_role": [{"role_arn": "?"}]`, `"endpoints": [{"acm": "?"}]`,
	} {
		req := request(t, members)
		data, resp := configure(t, req)
		if len(resp.Diagnostics) > 0 || data.Clients != nil || resp.Deferred != nil {
			t.Errorf("%s: clients %v, deferred %v, diagnostics %v", members, data.Clients, resp.Deferred, resp.Diagnostics)
		}
		req.ClientCapabilities.DeferralAllowed = true
		if _, resp := configure(t, req); resp.Deferred == nil {
			t.Errorf("%s: not deferred", members)
		}
	}
}

func TestUnknownTagsAndRetrySettingsStillAllowARefresh(t *testing.T) {
	data, resp := configure(t, request(t, offline+`, "default_tags": [{"tags": {"run": "?"}}], "retry": {"max_wait": "?"}`))
	if resp.Diagnostics.HasError() || data.Clients == nil || data.Clients.Region() != "eu-west-1" || !data.Tags.Unknown {
		t.Errorf("got %+v, %v", data, resp.Diagnostics)
	}
}

func TestTagsMergeWithTheEnvironment(t *testing.T) {
	t.Setenv("TF_AWS_DEFAULT_TAGS_Team", "a=b")
	t.Setenv("TF_AWS_DEFAULT_TAGS_Stage", "loses")
	t.Setenv("TF_AWS_IGNORE_TAGS_KEYS", "one, two")
	t.Setenv("TF_AWS_IGNORE_TAGS_KEY_PREFIXES", "k8s/,")
	data, _ := configure(t, request(t, offline+`, "default_tags": [{"tags": {"Stage": "wins", "Empty": "", "Null": null}}],
		"ignore_tags": [{"keys": ["three"], "key_prefixes": [""]}]`))
	got := data.Tags
	if !maps.Equal(got.Default, tags.Map{"Team": "a=b", "Stage": "wins", "Empty": ""}) || got.Unknown ||
		!slices.Equal(got.IgnoreKeys, []string{"one", "two", "three"}) || !slices.Equal(got.IgnorePrefixes, []string{"k8s/"}) {
		t.Errorf("got %+v", got)
	}
}

func TestConfigureDiagnostics(t *testing.T) {
	t.Setenv("AWS_ROLE_ARN", "")
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", "")
	t.Setenv("TF_AWS_WEB_IDENTITY_TOKEN", "")
	for members, want := range map[string]string{
		`"endpoints": [{"elb": "http://a.test"}, {"elasticloadbalancing": "http://a.test", "acm": ""}]`: "",
		`"endpoints": [{"elb": "http://a.test", "elasticloadbalancing": "http://b.test"}]`:              "Error: Conflicting endpoints",
		`"assume_role": [{"role_arn": ""}]`:                                   "Warning: No role is assumed",
		`"assume_role": [{}, {"role_arn": "arn:aws:iam::1:role/r"}]`:          "Error: Missing role ARN",
		`"assume_role_with_web_identity": [{"web_identity_token": "t"}]`:      "Error: Missing role ARN",
		`"assume_role_with_web_identity": [{"role_arn": "arn:aws:iam::1:r"}]`: "Error: Web identity needs one token",
		`"allowed_account_ids": [""]`:                                         "Error: Empty account id",
		`"allowed_account_ids": ["1"], "forbidden_account_ids": ["2"]`:        "Error: Conflicting account lists",
		`"allowed_account_ids": [], "forbidden_account_ids": ["2"]`:           "Warning: forbidden_account_ids is not checked",
		`"retry": {"disable": ["no-such-rule"]}`:                              "Error: Unknown rule or family",
		`"custom_ca_bundle": "absent.pem"`:                                    "Error: Cannot configure the provider",
	} {
		wantDiagnostics(t, members, want)
	}
}

func wantDiagnostics(t *testing.T, members, want string) {
	t.Helper()
	_, resp := configure(t, request(t, offline+", "+members))
	var got []string
	for _, d := range resp.Diagnostics {
		got = append(got, d.Severity().String()+": "+d.Summary())
	}
	if strings.Join(got, "; ") != want {
		t.Errorf("%s: got %v, want %q", members, resp.Diagnostics, want)
	}
}

func TestOfficialArgumentsWithNoEffectSaySo(t *testing.T) {
	for members, want := range map[string]string{
		`"retry_mode": "adaptive"`:                     "Warning: retry_mode has no effect",
		`"token_bucket_rate_limiter_capacity": 500`:    "Warning: token_bucket_rate_limiter_capacity has no effect",
		`"s3_use_path_style": true`:                    "Warning: s3_use_path_style has no effect",
		`"s3_us_east_1_regional_endpoint": "regional"`: "Warning: s3_us_east_1_regional_endpoint has no effect",
		`"retry_mode": "", "s3_use_path_style": false, "token_bucket_rate_limiter_capacity": 0`: "",
	} {
		wantDiagnostics(t, members, want)
	}
}

func TestTagPolicyComplianceIsNeverIgnoredInSilence(t *testing.T) {
	const unchecked = ": Tag policies are not checked"
	for severity, want := range map[string]string{"": "", "disabled": "", "warning": "Warning" + unchecked, "error": "Error" + unchecked} {
		t.Setenv("TF_AWS_TAG_POLICY_COMPLIANCE", "")
		wantDiagnostics(t, `"tag_policy_compliance": "`+severity+`"`, want)
		t.Setenv("TF_AWS_TAG_POLICY_COMPLIANCE", severity)
		wantDiagnostics(t, `"tag_policy_compliance": null`, want)
		wantDiagnostics(t, `"tag_policy_compliance": "disabled"`, "")
	}
}

func TestWebIdentityTokenPrecedence(t *testing.T) {
	t.Setenv("AWS_ROLE_ARN", "arn:aws:iam::1:role/r")
	t.Setenv("TF_AWS_WEB_IDENTITY_TOKEN", "variable")
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", "absent")
	path := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(path, []byte("file"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, members := range map[string]string{
		"variable": ``, "block": `"web_identity_token": "block"`, "file": fmt.Sprintf(`"web_identity_token_file": %q`, path),
	} {
		var diags diag.Diagnostics
		m, _ := decode(t.Context(), request(t, `"assume_role_with_web_identity": [{`+members+`}]`).Config, &diags)
		if got, err := m.webIdentity(&diags).GetIdentityToken(); string(got) != want || len(diags) > 0 {
			t.Errorf("got the token %q, want %q: %v %v", got, want, err, diags)
		}
	}
}

func TestEveryResourceGoesThroughTheRetryWrapper(t *testing.T) {
	constructors := New("test")().Resources(t.Context())
	if len(constructors) == 0 {
		t.Fatal("no resources")
	}
	for _, construct := range constructors {
		if kind := fmt.Sprintf("%T", construct()); !strings.Contains(kind, "tfretry.") {
			t.Errorf("a %s is not wrapped", kind)
		}
	}
}

func TestDurationBetween(t *testing.T) {
	for value, valid := range map[string]bool{"": true, "15m": true, "12h": true, "14m59s": false, "12h1s": false, "3600": false} {
		var resp validator.StringResponse
		durationBetween{15 * time.Minute, 12 * time.Hour}.ValidateString(t.Context(), validator.StringRequest{ConfigValue: types.StringValue(value)}, &resp)
		if resp.Diagnostics.HasError() == valid {
			t.Errorf("%q: %v", value, resp.Diagnostics)
		}
	}
}
