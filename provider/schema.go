package provider

import (
	"context"
	"fmt"
	"regexp"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/awsclient"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
)

// providerSchema has the names and shapes of hashicorp/aws, so that a provider
// block can be copied over. As there, "" means the same as leaving a string out.
func providerSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Manages AWS certificates and the resources that depend on them. " +
			"It waits out known transient errors, and fails at once on all others. " +
			"Credentials, region and endpoints are found as `hashicorp/aws` finds them.",
		Attributes: map[string]schema.Attribute{
			"access_key": text("Access key id. Without it, credentials come from the environment, the shared files, the container or the instance."),
			"secret_key": secret("Secret key that goes with `access_key`."),
			"token":      secret("Session token that goes with a temporary `access_key`."),
			"profile":    text("Profile in the shared files. Set here, it outranks keys in the environment. Defaults to `AWS_PROFILE`."),

			"shared_config_files":      textList("Paths of the shared configuration files. Defaults to `AWS_CONFIG_FILE`, then `~/.aws/config`."),
			"shared_credentials_files": textList("Paths of the shared credentials files. Defaults to `AWS_SHARED_CREDENTIALS_FILE`, then `~/.aws/credentials`."),

			"region":     text("Region of resources that set none. Defaults to `AWS_REGION`, `AWS_DEFAULT_REGION`, the profile's, then the instance's."),
			"sts_region": text("Region for the provider's STS calls. Defaults to `region`."),

			"allowed_account_ids":   textSet("The only accounts that the provider may work in. Conflicts with `forbidden_account_ids`."),
			"forbidden_account_ids": textSet("Accounts that the provider must not work in."),

			"allow_mixed_endpoints": flag("Once any endpoint points at loopback or a LocalStack host, calls to all other hosts are refused " +
				"before they are sent. Set this to use an emulator or a tunnel alongside live AWS."),
			"use_fips_endpoint":      flag("Use FIPS endpoints for services without a custom one. Defaults to `AWS_USE_FIPS_ENDPOINT`."),
			"use_dualstack_endpoint": flag("Use dual-stack endpoints for services without a custom one. Defaults to `AWS_USE_DUALSTACK_ENDPOINT`."),

			"ec2_metadata_service_endpoint": text("Address of the instance metadata service. Defaults to `AWS_EC2_METADATA_SERVICE_ENDPOINT`."),
			"ec2_metadata_service_endpoint_mode": text("`IPv4` or `IPv6`. Defaults to `AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE`.",
				stringvalidator.OneOfCaseInsensitive("IPv4", "IPv6", "")),

			"custom_ca_bundle": text("Path of a PEM file with the certificate authorities to trust, in place of the system's. Defaults to `AWS_CA_BUNDLE`."),
			"insecure":         flag("Skip the verification of TLS certificates."),
			"http_proxy":       text("Proxy for HTTP requests, and for HTTPS requests if they have none. Defaults to `HTTP_PROXY`."),
			"https_proxy":      text("Proxy for HTTPS requests; `\"\"` means none. Defaults to `HTTPS_PROXY`."),
			"no_proxy":         text("Comma-separated hosts, domains and CIDR ranges to reach directly. Defaults to `NO_PROXY`."),
			"user_agent":       textList("Products to append to the User-Agent header, as `TF_APPEND_USER_AGENT` does."),

			"max_retries": schema.Int64Attribute{
				Optional: true,
				MarkdownDescription: "Most tries of one call, the first included, that may end in throttling, a server error or a network fault. " +
					"It does not limit waits for consistency. Unset or 0, it defaults to `AWS_MAX_ATTEMPTS`, then the profile's " +
					"`max_attempts`; without those, only the rules' budgets apply.",
				Validators: []validator.Int64{int64validator.AtLeast(0)},
			},

			"skip_credentials_validation": flag("Do not check the credentials with STS. STS is still asked for the account id unless `skip_requesting_account_id` is set too."),
			"skip_requesting_account_id": flag("With `skip_credentials_validation`, make no STS call. The account is then unknown: " +
				"it is missing from assembled ARNs, and is not compared with the one in stored ARNs."),
			"skip_region_validation": flag("Accept a region that this release does not know."),
			"skip_metadata_api_check": text("`true` turns instance metadata off and `false` turns it on. Defaults to `AWS_EC2_METADATA_DISABLED`.",
				stringvalidator.OneOf("true", "false", "1", "0", "")),

			"retry_mode":                         text("Has no effect, and warns. " + ownRetries),
			"token_bucket_rate_limiter_capacity": schema.Int64Attribute{Optional: true, MarkdownDescription: "Has no effect, and warns. " + ownRetries},
			"s3_use_path_style":                  flag("Has no effect, and warns. " + noS3),
			"s3_us_east_1_regional_endpoint":     text("Has no effect, and warns. " + noS3),
			"tag_policy_compliance": text("Settle cannot check tag policies, so `error` stops the run, `warning` warns and `disabled` goes on. "+
				"Defaults to `TF_AWS_TAG_POLICY_COMPLIANCE`.", stringvalidator.OneOf("error", "warning", "disabled", "")),
		},
		Blocks: map[string]schema.Block{
			"assume_role":                   assumeRoleBlock(),
			"assume_role_with_web_identity": webIdentityBlock(),
			"endpoints":                     endpointsBlock(),
			"retry":                         ruleconfig.Block(),
			"default_tags": atMostOne("Tags for every resource that takes tags.", map[string]schema.Attribute{
				"tags": textMap("The tags. Each `TF_AWS_DEFAULT_TAGS_<key>` environment variable adds one; those set here win."),
			}),
			"ignore_tags": atMostOne("Tags that something else manages, which the provider neither shows nor changes.", map[string]schema.Attribute{
				"keys":         textSet("Exact keys, in addition to the comma-separated `TF_AWS_IGNORE_TAGS_KEYS`."),
				"key_prefixes": textSet("Key prefixes, in addition to the comma-separated `TF_AWS_IGNORE_TAGS_KEY_PREFIXES`."),
			}),
		},
	}
}

func sessionAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"duration":    text("How long a session lasts, from `15m` to `12h`. Sessions are renewed as needed.", durationBetween{15 * time.Minute, 12 * time.Hour}),
		"policy":      text("JSON policy that narrows the session's permissions."),
		"policy_arns": textSet("Managed policies that narrow the session's permissions."),
	}
}

func roleARN() validator.String {
	return stringvalidator.RegexMatches(regexp.MustCompile(`^$|^arn:[^:]+:iam::[^:]*:.+`), "must be the ARN of an IAM role")
}

func assumeRoleBlock() schema.Block {
	attributes := sessionAttributes()
	attributes["role_arn"] = text("The role to assume.", roleARN())
	attributes["session_name"] = text("Name of the session.")
	attributes["external_id"] = text("External id that the role's trust policy asks for.")
	attributes["source_identity"] = text("Source identity to record for the session.")
	attributes["tags"] = textMap("Session tags.")
	attributes["transitive_tag_keys"] = textSet("Keys of the session tags that pass on to the next role.")
	return schema.ListNestedBlock{
		MarkdownDescription: "A role to assume. Several blocks form a chain, in order.",
		NestedObject:        schema.NestedBlockObject{Attributes: attributes},
	}
}

func webIdentityBlock() schema.Block {
	attributes := sessionAttributes()
	attributes["role_arn"] = text("The role to assume. Defaults to `AWS_ROLE_ARN`.", roleARN())
	attributes["session_name"] = text("Name of the session. Defaults to `AWS_ROLE_SESSION_NAME`.")
	attributes["web_identity_token"] = secret("The OIDC token. Conflicts with `web_identity_token_file`. " +
		"With neither, `TF_AWS_WEB_IDENTITY_TOKEN` outranks `AWS_WEB_IDENTITY_TOKEN_FILE`.")
	attributes["web_identity_token_file"] = text("Path of a file with the token, read again at each renewal. Defaults to `AWS_WEB_IDENTITY_TOKEN_FILE`.")
	return atMostOne("A role to assume with an OIDC token, before any `assume_role`.", attributes)
}

func endpointsBlock() schema.Block {
	attributes := map[string]schema.Attribute{}
	for _, service := range awsclient.Services() {
		for i, key := range service.Keys {
			attributes[key] = text(fmt.Sprintf("URL of the %s API.", service.ID))
			if i > 0 {
				attributes[key] = text(fmt.Sprintf("Another name for `%s`.", service.Keys[0]))
			}
		}
	}
	return schema.SetNestedBlock{
		MarkdownDescription: "Custom endpoints. They outrank `AWS_ENDPOINT_URL_<SERVICE>`, then `AWS_ENDPOINT_URL`, " +
			"then the profile's `services` section and its `endpoint_url`.",
		NestedObject: schema.NestedBlockObject{Attributes: attributes},
	}
}

func atMostOne(description string, attributes map[string]schema.Attribute) schema.Block {
	return schema.ListNestedBlock{
		MarkdownDescription: description,
		NestedObject:        schema.NestedBlockObject{Attributes: attributes},
		Validators:          []validator.List{listvalidator.SizeAtMost(1)},
	}
}

func text(description string, validators ...validator.String) schema.Attribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: validators}
}

func secret(description string) schema.Attribute {
	return schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: description}
}

func flag(description string) schema.Attribute {
	return schema.BoolAttribute{Optional: true, MarkdownDescription: description}
}

func textList(description string) schema.Attribute {
	return schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: description}
}

func textSet(description string) schema.Attribute {
	return schema.SetAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: description}
}

func textMap(description string) schema.Attribute {
	return schema.MapAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: description}
}

// durationBetween validates a string such as "1h30m". It lets "" through.
type durationBetween struct{ least, most time.Duration }

func (v durationBetween) Description(context.Context) string {
	return fmt.Sprintf("must be a duration from %s to %s", v.least, v.most)
}

func (v durationBetween) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

func (v durationBetween) ValidateString(ctx context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	value := req.ConfigValue.ValueString()
	if value == "" {
		return
	}
	if d, err := time.ParseDuration(value); err != nil || d < v.least || d > v.most {
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid duration", fmt.Sprintf("%s %s, not %q.", req.Path, v.Description(ctx), value))
	}
}
