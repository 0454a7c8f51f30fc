package cloudfront

import (
	"errors"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

type distribution struct {
	types.Distribution
	etag, hostedZoneID                *string
	retainOnDelete, waitForDeployment *bool
}

type config = types.DistributionConfig

func (d *distribution) config() *config { return field.Ensure(&d.DistributionConfig) }

func distributionFields() []field.Field[distribution] {
	return []field.Field[distribution]{
		field.Within((*distribution).config, configFields()...),
		field.Bool("retain_on_delete", "Makes a destroy disable the distribution and forget it, instead of deleting it.",
			func(d *distribution) **bool { return &d.retainOnDelete }).Default(false).Local(),
		field.Bool("wait_for_deployment", "Makes a create or update wait until every edge location has the change.",
			func(d *distribution) **bool { return &d.waitForDeployment }).Default(true).Local(),
		attributeFields(),
	}
}

// configFields declares what is sent to CloudFront. A list is bound to its Items, which [complete] counts.
func configFields() []field.Field[config] {
	return []field.Field[config]{
		field.Bool("enabled", "Whether the distribution serves requests.", func(c *config) **bool { return &c.Enabled }).Required(),
		field.Set("aliases", "Your own domain names for the distribution. The viewer certificate must cover each.",
			func(c *config) *[]string { return &field.Ensure(&c.Aliases).Items }).AnyCase(),
		field.String("anycast_ip_list_id", "The list of static Anycast addresses to serve from.",
			func(c *config) **string { return &c.AnycastIpListId }),
		field.String("comment", "A note of up to 128 characters.", func(c *config) **string { return &c.Comment }).
			Validate(field.Length(0, 128)),
		field.String("continuous_deployment_policy_id",
			"The continuous deployment policy. Set it on the primary distribution, once that exists.",
			func(c *config) **string { return &c.ContinuousDeploymentPolicyId }).Computed(),
		field.String("default_root_object", "The object to return for the root URL, such as `index.html`.",
			func(c *config) **string { return &c.DefaultRootObject }),
		field.Enum("http_version", "The newest HTTP version that viewers may use.",
			func(c *config) *types.HttpVersion { return &c.HttpVersion }).Default(string(types.HttpVersionHttp2)),
		field.Bool("is_ipv6_enabled", "Whether viewers can connect over IPv6.",
			func(c *config) **bool { return &c.IsIPV6Enabled }).Default(false),
		field.Enum("price_class", "Which edge locations serve the distribution.",
			func(c *config) *types.PriceClass { return &c.PriceClass }).Default(string(types.PriceClassPriceClassAll)),
		field.Bool("staging", "Whether this is a staging distribution, for continuous deployment.",
			func(c *config) **bool { return &c.Staging }).Default(false).Replace(),
		field.String("web_acl_id", "The ARN of a WAFv2 web ACL, or the id of a WAF Classic one.",
			func(c *config) **string { return &c.WebACLId }),
		field.Block("cache_tag_config", "Tags cached objects, so that they can be invalidated by tag.",
			func(c *config) **types.CacheTagConfig { return &c.CacheTagConfig },
			field.String("header_name", "The header of the origin's response that lists the tags.",
				func(t *types.CacheTagConfig) **string { return &t.HeaderName }).Required()),
		field.Block("connection_function_association", "Runs a function during each viewer's TLS handshake.",
			func(c *config) **types.ConnectionFunctionAssociation { return &c.ConnectionFunctionAssociation },
			field.String("id", "The connection function.",
				func(a *types.ConnectionFunctionAssociation) **string { return &a.Id }).Required().Validate(field.Length(1, 64))),
		originField(), originGroupField(), defaultBehaviorField(), orderedBehaviorField(),
		errorResponseField(), loggingField(), restrictionsField(), viewerCertificateField(), viewerMTLSField(),
	}
}

func errorResponseField() field.Field[config] {
	type response = types.CustomErrorResponse
	return field.BlockSet("custom_error_response", "What to answer, and for how long, when the origin returns an error.",
		func(c *config) *[]response { return &field.Ensure(&c.CustomErrorResponses).Items },
		field.Int("error_code", "The origin's HTTP status.", func(r *response) **int32 { return &r.ErrorCode }).Required(),
		field.Int("error_caching_min_ttl", "Seconds to cache the error for. If omitted, 0.",
			func(r *response) **int64 { return &r.ErrorCachingMinTTL }),
		field.IntFunc("response_code", "The HTTP status to answer with. It goes with `response_page_path`.",
			func(r *response) *int64 {
				if code, err := strconv.ParseInt(aws.ToString(r.ResponseCode), 10, 64); err == nil {
					return &code
				}
				return nil
			},
			func(r *response, code *int64) {
				if aws.ToInt64(code) != 0 {
					r.ResponseCode = new(strconv.FormatInt(*code, 10))
				}
			}),
		field.String("response_page_path", "The page to answer with, such as `/404.html`.",
			func(r *response) **string { return &r.ResponsePagePath }),
	)
}

func logsToBucket(l *types.LoggingConfig) bool { return aws.ToString(l.Bucket) != "" }

func loggingField() field.Field[config] {
	type logging = types.LoggingConfig
	return field.Block("logging_config", "Standard access logs.", func(c *config) **logging { return &c.Logging },
		field.String("bucket", "The S3 bucket for legacy logs, such as `logs.s3.amazonaws.com`. Without it they are off.",
			func(l *logging) **string { return &l.Bucket }),
		field.Bool("include_cookies", "Whether logs hold cookies.", func(l *logging) **bool { return &l.IncludeCookies }).Default(false),
		field.String("prefix", "The start of each log file's name in `bucket`.",
			func(l *logging) **string { return &l.Prefix }).Default("").OnlyWhen(logsToBucket),
	).AbsentWhen(func(l *logging) bool { return !logsToBucket(l) && !aws.ToBool(l.IncludeCookies) })
}

func restrictionsField() field.Field[config] {
	type geo = types.GeoRestriction
	return field.Block("restrictions", "Who may view the content.", func(c *config) **types.Restrictions { return &c.Restrictions },
		field.Block("geo_restriction", "Admits or blocks viewers by country.",
			func(r *types.Restrictions) **geo { return &r.GeoRestriction },
			field.Enum("restriction_type", "What `locations` lists.",
				func(g *geo) *types.GeoRestrictionType { return &g.RestrictionType }).Required(),
			field.Set("locations", "Two-letter ISO 3166-1 country codes.",
				func(g *geo) *[]string { return &g.Items }).Computed().ChangesWith("restriction_type"),
		).Required(),
	).Required()
}

func hasOwnCertificate(v *types.ViewerCertificate) bool {
	return aws.ToString(v.IAMCertificateId) != "" || aws.ToString(v.ACMCertificateArn) != ""
}

func viewerCertificateField() field.Field[config] {
	type viewer = types.ViewerCertificate
	return field.Block("viewer_certificate",
		"The certificate that viewers see: the first that is set of `iam_certificate_id`, `acm_certificate_arn` and `cloudfront_default_certificate`.",
		func(c *config) **viewer { return &c.ViewerCertificate },
		field.String("iam_certificate_id", "The id of an IAM server certificate whose path starts with `/cloudfront/`.",
			func(v *viewer) **string { return &v.IAMCertificateId }).Validate(notAnARN),
		field.String("acm_certificate_arn", "An ACM certificate in us-east-1.", func(v *viewer) **string { return &v.ACMCertificateArn }).
			Certificate(field.CertificateUse{Region: "us-east-1"}).
			OnlyWhen(func(v *viewer) bool { return aws.ToString(v.IAMCertificateId) == "" }),
		field.Bool("cloudfront_default_certificate", "Uses CloudFront's certificate for `*.cloudfront.net`.",
			func(v *viewer) **bool { return &v.CloudFrontDefaultCertificate }).
			OnlyWhen(func(v *viewer) bool { return !hasOwnCertificate(v) }),
		field.Enum("minimum_protocol_version",
			"The security policy for viewers. With CloudFront's own certificate it has no effect: AWS then always uses `TLSv1`.",
			func(v *viewer) *types.MinimumProtocolVersion { return &v.MinimumProtocolVersion }).
			Default(string(types.MinimumProtocolVersionTLSv1)).OnlyWhen(hasOwnCertificate),
		field.Enum("ssl_support_method", "How your own certificate is served. It is needed with one, and has no effect without.",
			func(v *viewer) *types.SSLSupportMethod { return &v.SSLSupportMethod }).OnlyWhen(hasOwnCertificate),
	).Required()
}

// notAnARN catches a slip that CloudFront would answer as it does a certificate that it cannot see yet.
func notAnARN(id string) error {
	if strings.HasPrefix(id, "arn:") {
		return errors.New("must be the id of an IAM server certificate, which starts with ASCA, and not an ARN")
	}
	return nil
}

func viewerMTLSField() field.Field[config] {
	type (
		mtls  = types.ViewerMtlsConfig
		store = types.TrustStoreConfig
	)
	return field.Block("viewer_mtls_config", "Asks viewers for a client certificate.", func(c *config) **mtls { return &c.ViewerMtlsConfig },
		field.Enum("mode", "Whether a viewer must present one.", func(m *mtls) *types.ViewerMtlsMode { return &m.Mode }),
		field.Block("trust_store_config", "The authorities to check it against.", func(m *mtls) **store { return &m.TrustStoreConfig },
			field.String("trust_store_id", "The trust store.", func(s *store) **string { return &s.TrustStoreId }).Required(),
			field.Bool("advertise_trust_store_ca_names", "Whether the handshake names the authorities.",
				func(s *store) **bool { return &s.AdvertiseTrustStoreCaNames }),
			field.Bool("ignore_certificate_expiry", "Whether an expired client certificate is accepted.",
				func(s *store) **bool { return &s.IgnoreCertificateExpiry })),
	).AbsentWhen(func(m *mtls) bool { return *m == mtls{} })
}
