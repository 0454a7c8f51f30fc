package provider

import (
	"cmp"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// unsupportedModel holds the arguments of hashicorp/aws that are declared only so that a copied provider block
// is told why they do nothing.
type unsupportedModel struct {
	RetryMode           types.String `tfsdk:"retry_mode"`
	TokenBucketCapacity types.Int64  `tfsdk:"token_bucket_rate_limiter_capacity"`
	S3PathStyle         types.Bool   `tfsdk:"s3_use_path_style"`
	S3RegionalEndpoint  types.String `tfsdk:"s3_us_east_1_regional_endpoint"`
	TagPolicyCompliance types.String `tfsdk:"tag_policy_compliance"`
}

const (
	ownRetries = "Settle does not use the SDK's retries. The `retry` block sets the pace."
	noS3       = "Settle does not call S3."
)

func (m *unsupportedModel) report(diags *diag.Diagnostics) {
	warn := func(set bool, name, why string) {
		if set {
			diags.AddAttributeWarning(path.Root(name), name+" has no effect", why+" Remove "+name+" from this provider block.")
		}
	}
	warn(m.RetryMode.ValueString() != "", "retry_mode", ownRetries)
	warn(m.TokenBucketCapacity.ValueInt64() != 0, "token_bucket_rate_limiter_capacity", ownRetries)
	warn(m.S3PathStyle.ValueBool(), "s3_use_path_style", noS3)
	warn(m.S3RegionalEndpoint.ValueString() != "", "s3_us_east_1_regional_endpoint", noS3)

	const (
		summary = "Tag policies are not checked"
		detail  = "tag_policy_compliance or TF_AWS_TAG_POLICY_COMPLIANCE asks for a check of required tags, which Settle cannot make. " +
			`To manage settle_* resources without it, set tag_policy_compliance = "disabled" in this provider block. ` +
			"To keep it, keep the aws_* resources and run Terraform under terraform-provider-settle exec."
	)
	switch cmp.Or(m.TagPolicyCompliance.ValueString(), os.Getenv("TF_AWS_TAG_POLICY_COMPLIANCE")) {
	case "", "disabled":
	case "warning":
		diags.AddWarning(summary, detail)
	default:
		diags.AddError(summary, detail)
	}
}
