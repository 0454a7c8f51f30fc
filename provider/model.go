package provider

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	awsbase "github.com/hashicorp/aws-sdk-go-base/v2"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/awsclient"
)

// model is a provider block with no unknown value in it.
type model struct {
	unsupportedModel
	AccessKey              types.String   `tfsdk:"access_key"`
	SecretKey              types.String   `tfsdk:"secret_key"`
	Token                  types.String   `tfsdk:"token"`
	Profile                types.String   `tfsdk:"profile"`
	SharedConfigFiles      []types.String `tfsdk:"shared_config_files"`
	SharedCredentialsFiles []types.String `tfsdk:"shared_credentials_files"`
	Region                 types.String   `tfsdk:"region"`
	STSRegion              types.String   `tfsdk:"sts_region"`
	AllowedAccountIDs      []types.String `tfsdk:"allowed_account_ids"`
	ForbiddenAccountIDs    []types.String `tfsdk:"forbidden_account_ids"`
	AllowMixedEndpoints    types.Bool     `tfsdk:"allow_mixed_endpoints"`
	UseFIPSEndpoint        types.Bool     `tfsdk:"use_fips_endpoint"`
	UseDualStackEndpoint   types.Bool     `tfsdk:"use_dualstack_endpoint"`
	MetadataEndpoint       types.String   `tfsdk:"ec2_metadata_service_endpoint"`
	MetadataEndpointMode   types.String   `tfsdk:"ec2_metadata_service_endpoint_mode"`
	CustomCABundle         types.String   `tfsdk:"custom_ca_bundle"`
	Insecure               types.Bool     `tfsdk:"insecure"`
	HTTPProxy              types.String   `tfsdk:"http_proxy"`
	HTTPSProxy             types.String   `tfsdk:"https_proxy"`
	NoProxy                types.String   `tfsdk:"no_proxy"`
	UserAgent              []types.String `tfsdk:"user_agent"`
	MaxRetries             types.Int64    `tfsdk:"max_retries"`
	SkipCredentials        types.Bool     `tfsdk:"skip_credentials_validation"`
	SkipAccountID          types.Bool     `tfsdk:"skip_requesting_account_id"`
	SkipRegionValidation   types.Bool     `tfsdk:"skip_region_validation"`
	SkipMetadata           types.String   `tfsdk:"skip_metadata_api_check"`

	AssumeRole  []assumeRoleModel  `tfsdk:"assume_role"`
	WebIdentity []webIdentityModel `tfsdk:"assume_role_with_web_identity"`
	Endpoints   []types.Object     `tfsdk:"endpoints"`
	DefaultTags []defaultTagsModel `tfsdk:"default_tags"`
	IgnoreTags  []ignoreTagsModel  `tfsdk:"ignore_tags"`
	Retry       types.Object       `tfsdk:"retry"`
}

type sessionModel struct {
	RoleARN     types.String   `tfsdk:"role_arn"`
	SessionName types.String   `tfsdk:"session_name"`
	Duration    types.String   `tfsdk:"duration"`
	Policy      types.String   `tfsdk:"policy"`
	PolicyARNs  []types.String `tfsdk:"policy_arns"`
}

type assumeRoleModel struct {
	sessionModel
	ExternalID        types.String            `tfsdk:"external_id"`
	SourceIdentity    types.String            `tfsdk:"source_identity"`
	Tags              map[string]types.String `tfsdk:"tags"`
	TransitiveTagKeys []types.String          `tfsdk:"transitive_tag_keys"`
}

type webIdentityModel struct {
	sessionModel
	Token     types.String `tfsdk:"web_identity_token"`
	TokenFile types.String `tfsdk:"web_identity_token_file"`
}

func (m *model) clientConfig(diags *diag.Diagnostics) awsclient.Config {
	cfg := awsclient.Config{
		Config: awsbase.Config{
			AccessKey:                      m.AccessKey.ValueString(),
			SecretKey:                      m.SecretKey.ValueString(),
			Token:                          m.Token.ValueString(),
			Profile:                        m.Profile.ValueString(),
			SharedConfigFiles:              nonEmpty(m.SharedConfigFiles),
			SharedCredentialsFiles:         nonEmpty(m.SharedCredentialsFiles),
			AssumeRole:                     m.roles(diags),
			AssumeRoleWithWebIdentity:      m.webIdentity(diags),
			Region:                         m.Region.ValueString(),
			StsRegion:                      m.STSRegion.ValueString(),
			AllowedAccountIds:              nonEmpty(m.AllowedAccountIDs),
			ForbiddenAccountIds:            nonEmpty(m.ForbiddenAccountIDs),
			UseFIPSEndpoint:                m.UseFIPSEndpoint.ValueBool(),
			UseDualStackEndpoint:           m.UseDualStackEndpoint.ValueBool(),
			EC2MetadataServiceEnableState:  m.metadataState(),
			EC2MetadataServiceEndpoint:     m.MetadataEndpoint.ValueString(),
			EC2MetadataServiceEndpointMode: m.MetadataEndpointMode.ValueString(),
			CustomCABundle:                 m.CustomCABundle.ValueString(),
			Insecure:                       m.Insecure.ValueBool(),
			HTTPProxy:                      m.HTTPProxy.ValueStringPointer(),
			HTTPSProxy:                     m.HTTPSProxy.ValueStringPointer(),
			NoProxy:                        m.NoProxy.ValueString(),
			MaxRetries:                     int(m.MaxRetries.ValueInt64()),
			SkipCredsValidation:            m.SkipCredentials.ValueBool(),
			SkipRequestingAccountId:        m.SkipAccountID.ValueBool(),
		},
		Endpoints:            m.endpoints(diags),
		AllowMixedEndpoints:  m.AllowMixedEndpoints.ValueBool(),
		SkipRegionValidation: m.SkipRegionValidation.ValueBool(),
	}
	for _, product := range nonEmpty(m.UserAgent) {
		cfg.UserAgent = append(cfg.UserAgent, awsbase.UserAgentProduct{Name: product})
	}
	m.checkAccountLists(&cfg, diags)
	m.report(diags)
	return cfg
}

func (m *model) checkAccountLists(cfg *awsclient.Config, diags *diag.Diagnostics) {
	allowed, forbidden := path.Root("allowed_account_ids"), path.Root("forbidden_account_ids")
	switch {
	case len(cfg.AllowedAccountIds) < len(m.AllowedAccountIDs):
		// Dropping the entry could empty the list, which would allow every account.
		diags.AddAttributeError(allowed, "Empty account id", "allowed_account_ids holds an empty or null entry.")
	case len(cfg.AllowedAccountIds) > 0 && len(cfg.ForbiddenAccountIds) > 0:
		diags.AddAttributeError(forbidden, "Conflicting account lists", "Set allowed_account_ids or forbidden_account_ids, not both.")
	case len(cfg.ForbiddenAccountIds) > 0 && cfg.SkipCredsValidation && cfg.SkipRequestingAccountId:
		diags.AddAttributeWarning(forbidden, "forbidden_account_ids is not checked",
			"The account is unknown while skip_credentials_validation and skip_requesting_account_id are both set.")
	}
}

func (m *model) metadataState() imds.ClientEnableState {
	switch skip, err := strconv.ParseBool(m.SkipMetadata.ValueString()); {
	case err != nil:
		return imds.ClientDefaultEnableState
	case skip:
		return imds.ClientDisabled
	default:
		return imds.ClientEnabled
	}
}

func (m *model) roles(diags *diag.Diagnostics) []awsbase.AssumeRole {
	var roles []awsbase.AssumeRole
	for i, r := range m.AssumeRole {
		if r.RoleARN.ValueString() == "" {
			at := path.Root("assume_role").AtListIndex(i).AtName("role_arn")
			if len(m.AssumeRole) == 1 {
				// Modules write this to make the role optional, and hashicorp/aws lets them.
				diags.AddAttributeWarning(at, "No role is assumed", "The assume_role block has no role_arn, so the provider uses its own credentials.")
			} else {
				diags.AddAttributeError(at, "Missing role ARN", "Every assume_role block in a chain needs role_arn.")
			}
			continue
		}
		roles = append(roles, awsbase.AssumeRole{
			RoleARN:           r.RoleARN.ValueString(),
			SessionName:       r.SessionName.ValueString(),
			Duration:          r.duration(),
			Policy:            r.Policy.ValueString(),
			PolicyARNs:        nonEmpty(r.PolicyARNs),
			ExternalID:        r.ExternalID.ValueString(),
			SourceIdentity:    r.SourceIdentity.ValueString(),
			Tags:              nonNull(r.Tags),
			TransitiveTagKeys: nonEmpty(r.TransitiveTagKeys),
		})
	}
	return roles
}

func (m *model) webIdentity(diags *diag.Diagnostics) *awsbase.AssumeRoleWithWebIdentity {
	if len(m.WebIdentity) == 0 {
		return nil
	}
	r, at := m.WebIdentity[0], path.Root("assume_role_with_web_identity").AtListIndex(0)
	role := &awsbase.AssumeRoleWithWebIdentity{
		RoleARN:              cmp.Or(r.RoleARN.ValueString(), os.Getenv("AWS_ROLE_ARN")),
		SessionName:          cmp.Or(r.SessionName.ValueString(), os.Getenv("AWS_ROLE_SESSION_NAME")),
		Duration:             r.duration(),
		Policy:               r.Policy.ValueString(),
		PolicyARNs:           nonEmpty(r.PolicyARNs),
		WebIdentityToken:     r.Token.ValueString(),
		WebIdentityTokenFile: cmp.Or(r.TokenFile.ValueString(), os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE")),
	}
	if r.TokenFile.ValueString() == "" {
		role.WebIdentityToken = cmp.Or(role.WebIdentityToken, os.Getenv("TF_AWS_WEB_IDENTITY_TOKEN"))
	}
	if role.RoleARN == "" {
		diags.AddAttributeError(at.AtName("role_arn"), "Missing role ARN", "Set role_arn, or AWS_ROLE_ARN.")
	}
	if !role.HasValidTokenSource() || r.Token.ValueString() != "" && r.TokenFile.ValueString() != "" {
		diags.AddAttributeError(at, "Web identity needs one token",
			"Set exactly one of web_identity_token and web_identity_token_file, or else TF_AWS_WEB_IDENTITY_TOKEN or AWS_WEB_IDENTITY_TOKEN_FILE.")
	}
	return role
}

// duration is zero, for the STS default, if unset. The schema refuses other
// values that do not parse.
func (s sessionModel) duration() time.Duration {
	d, _ := time.ParseDuration(s.Duration.ValueString())
	return d
}

// endpoints merges all blocks and aliases under each service's first key.
func (m *model) endpoints(diags *diag.Diagnostics) map[string]string {
	merged := map[string]string{}
	for _, service := range awsclient.Services() {
		var addresses []types.String
		for _, block := range m.Endpoints {
			attributes := block.Attributes()
			for _, key := range service.Keys {
				addresses = append(addresses, attributes[key].(types.String))
			}
		}
		switch distinct := slices.Compact(nonEmpty(addresses)); len(distinct) {
		case 0:
		case 1:
			merged[service.Keys[0]] = distinct[0]
		default:
			diags.AddAttributeError(path.Root("endpoints"), "Conflicting endpoints",
				fmt.Sprintf("%s is given more than one endpoint, under the keys %q.", service.ID, service.Keys))
		}
	}
	return merged
}

func nonEmpty(values []types.String) []string {
	var out []string
	for _, v := range values {
		if v.ValueString() != "" {
			out = append(out, v.ValueString())
		}
	}
	return out
}

func nonNull(values map[string]types.String) map[string]string {
	out := map[string]string{}
	for key, v := range values {
		if !v.IsNull() {
			out[key] = v.ValueString()
		}
	}
	return out
}
