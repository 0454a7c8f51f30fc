// Package provider is the Settle Terraform provider: its schema, its
// configuration and its list of resources.
package provider

import (
	"context"
	"os"
	"slices"

	awsbase "github.com/hashicorp/aws-sdk-go-base/v2"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/awsclient"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
)

// New returns a constructor of the provider, as providerserver.Serve takes it.
// The version appears in the provider's metadata and User-Agent header.
//
// Unless TF_LOG_SDK_FRAMEWORK is set, New sets it so that the plugin framework
// logs only errors.
func New(version string) func() provider.Provider {
	quietFramework()
	return func() provider.Provider { return &settle{version: version} }
}

// quietFramework keeps secrets out of debug and trace logs. The framework logs the
// path of each attribute it visits, and a path into a set spells out the whole
// element, such as an origin with its headers. It has no other switch or filter.
func quietFramework() {
	const level = "TF_LOG_SDK_FRAMEWORK"
	if os.Getenv(level) == "" {
		_ = os.Setenv(level, "ERROR") // fails only for a malformed name
	}
}

type settle struct{ version string }

func (p *settle) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "settle", p.version
}

func (*settle) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = providerSchema()
}

func (*settle) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p *settle) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	m, unknown := decode(ctx, req.Config, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	data := &resourcekit.Provider{Tags: m.tagSettings()}
	data.Tags.Unknown = slices.Contains(unknown, "default_tags") || slices.Contains(unknown, "ignore_tags")
	resp.ResourceData = data

	// Reading an unknown value as unset would plan against the runner's own
	// account or region. Terraform configures the provider again for the apply.
	if unknown = slices.DeleteFunc(unknown, canPlanWithout); len(unknown) > 0 {
		tflog.Info(ctx, "Making no AWS calls until the provider's configuration is known", map[string]any{"unknown": unknown})
		if req.ClientCapabilities.DeferralAllowed {
			resp.Deferred = &provider.Deferred{Reason: provider.DeferredReasonProviderConfigUnknown}
		}
		return
	}

	cfg := m.clientConfig(&resp.Diagnostics)
	cfg.UserAgent = append(awsbase.UserAgentProducts{
		{Name: "Terraform", Version: req.TerraformVersion},
		{Name: "terraform-provider-settle", Version: p.version},
	}, cfg.UserAgent...)
	settings, diags := ruleconfig.Decode(ctx, m.Retry)
	cfg.Rules, cfg.PollPace = settings.Rules, settings.PollPace
	data.Rules = settings.Rules
	resp.Diagnostics.Append(diags...)
	if resp.Diagnostics.HasError() {
		return
	}

	var err error
	if data.Clients, err = awsclient.New(ctx, cfg); err != nil {
		resp.Diagnostics.AddError("Cannot configure the provider", err.Error())
	}
}

// canPlanWithout reports whether a setting has no bearing on where calls go, or
// as whom.
func canPlanWithout(name string) bool {
	return slices.Contains([]string{
		"default_tags", "ignore_tags", "retry", "max_retries", "user_agent",
		"retry_mode", "token_bucket_rate_limiter_capacity", "s3_use_path_style", "s3_us_east_1_regional_endpoint",
	}, name)
}

// decode reads the provider block. Arguments and blocks with an unknown value
// anywhere in them are left null, and named in order.
func decode(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) (m model, unknown []string) {
	known, err := tftypes.Transform(config.Raw, func(at *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if name, ok := at.LastStep().(tftypes.AttributeName); ok && len(at.Steps()) == 1 && !v.IsFullyKnown() {
			unknown = append(unknown, string(name))
			return tftypes.NewValue(v.Type(), nil), nil
		}
		return v, nil
	})
	if err != nil {
		diags.AddError("Cannot read the provider block", err.Error())
		return m, nil
	}
	config.Raw = known
	diags.Append(config.Get(ctx, &m)...)
	slices.Sort(unknown)
	return m, unknown
}
