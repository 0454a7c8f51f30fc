package cloudfront

import (
	"cmp"
	"errors"
	"math"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

func originField() field.Field[config] {
	type (
		origin = types.Origin
		header = types.OriginCustomHeader
		shield = types.OriginShield
		bucket = types.S3OriginConfig
	)
	return field.BlockSet("origin", "Where content comes from. Without `custom_origin_config` or `vpc_origin_config` it is an S3 bucket.",
		func(c *config) *[]origin { return &field.Ensure(&c.Origins).Items },
		field.String("origin_id", "Names the origin for cache behaviors and origin groups.",
			func(o *origin) **string { return &o.Id }).Required().Validate(notEmpty),
		field.String("domain_name", "The DNS name of the bucket or server.",
			func(o *origin) **string { return &o.DomainName }).Required().AnyCase().Validate(notEmpty),
		field.String("origin_path", "A path to put before that of every request, such as `/production`.",
			func(o *origin) **string { return &o.OriginPath }).Default(""),
		field.String("origin_access_control_id", "The origin access control that signs requests to the origin.",
			func(o *origin) **string { return &o.OriginAccessControlId }),
		field.Int("connection_attempts", "How often to try to connect.",
			func(o *origin) **int32 { return &o.ConnectionAttempts }).Default(3).Between(1, 3),
		field.Int("connection_timeout", "Seconds to wait for a connection.",
			func(o *origin) **int32 { return &o.ConnectionTimeout }).Default(10).Between(1, 10),
		field.IntFunc("response_completion_timeout", "Seconds that a whole response may take, or 0 for no limit.",
			func(o *origin) *int32 { return new(aws.ToInt32(o.ResponseCompletionTimeout)) },
			func(o *origin, seconds *int32) { o.ResponseCompletionTimeout = seconds }).Computed(),
		field.BlockSet("custom_header", "Headers to add to every request to the origin.",
			func(o *origin) *[]header { return &field.Ensure(&o.CustomHeaders).Items },
			field.String("name", "The header's name.", func(h *header) **string { return &h.HeaderName }).Required(),
			field.String("value", "Its value. Pass a secret as a sensitive value, to keep it out of the plan's output.",
				func(h *header) **string { return &h.HeaderValue }).Required(),
		).Key("name"),
		field.Block("origin_shield", "One more cache, in front of the origin.", func(o *origin) **shield { return &o.OriginShield },
			field.Bool("enabled", "Whether it is on.", func(s *shield) **bool { return &s.Enabled }).Required(),
			field.String("origin_shield_region", "The region that it runs in.", func(s *shield) **string { return &s.OriginShieldRegion }).
				Validate(field.Region).OnlyWhen(func(s *shield) bool { return aws.ToBool(s.Enabled) }),
		).AbsentWhen(func(s *shield) bool { return !aws.ToBool(s.Enabled) }),
		field.Block("s3_origin_config", "Reads an S3 bucket as an origin access identity.", func(o *origin) **bucket { return &o.S3OriginConfig },
			field.String("origin_access_identity", "The identity, as `origin-access-identity/cloudfront/ID`, or `\"\"` for none.",
				func(b *bucket) **string { return &b.OriginAccessIdentity }).Required(),
		).AbsentWhen(hasNoIdentity),
		customOriginField(), vpcOriginField(),
	).Required().Key("origin_id")
}

func hasNoIdentity(b *types.S3OriginConfig) bool { return aws.ToString(b.OriginAccessIdentity) == "" }

func notEmpty(s string) error {
	if s == "" {
		return errors.New("must not be empty")
	}
	return nil
}

func customOriginField() field.Field[types.Origin] {
	type custom = types.CustomOriginConfig
	return field.Block("custom_origin_config", "Connects to an HTTP server.", func(o *types.Origin) **custom { return &o.CustomOriginConfig },
		field.Int("http_port", "Its port for HTTP.", func(c *custom) **int32 { return &c.HTTPPort }).Required(),
		field.Int("https_port", "Its port for HTTPS.", func(c *custom) **int32 { return &c.HTTPSPort }).Required(),
		field.Enum("origin_protocol_policy", "Which of the two to use.",
			func(c *custom) *types.OriginProtocolPolicy { return &c.OriginProtocolPolicy }).Required(),
		field.Set("origin_ssl_protocols", "The TLS versions to offer.",
			func(c *custom) *[]types.SslProtocol { return &field.Ensure(&c.OriginSslProtocols).Items }).
			Required().OneOf(field.Values[types.SslProtocol]()...),
		field.Enum("ip_address_type", "The IP version to connect with. If omitted, IPv4.",
			func(c *custom) *types.IpAddressType { return &c.IpAddressType }).Equivalent(sameAddressType),
		timeoutFields(func(c *custom) **int32 { return &c.OriginKeepaliveTimeout }, func(c *custom) **int32 { return &c.OriginReadTimeout }),
	)
}

func sameAddressType(a, b string) bool {
	const unset = string(types.IpAddressTypeIpv4)
	return cmp.Or(a, unset) == cmp.Or(b, unset)
}

func vpcOriginField() field.Field[types.Origin] {
	type vpc = types.VpcOriginConfig
	return field.Block("vpc_origin_config", "Connects to a server in a private subnet.", func(o *types.Origin) **vpc { return &o.VpcOriginConfig },
		field.String("vpc_origin_id", "The VPC origin.", func(v *vpc) **string { return &v.VpcOriginId }).Required(),
		field.String("owner_account_id", "The account that shares the VPC origin with this one.",
			func(v *vpc) **string { return &v.OwnerAccountId }),
		timeoutFields(func(v *vpc) **int32 { return &v.OriginKeepaliveTimeout }, func(v *vpc) **int32 { return &v.OriginReadTimeout }),
	)
}

func timeoutFields[T any](keepalive, read func(*T) **int32) field.Field[T] {
	return field.Group(
		field.Int("origin_keepalive_timeout", "Seconds to keep an idle connection open.", keepalive).Default(5).Between(1, math.MaxInt32),
		field.Int("origin_read_timeout", "Seconds to wait for each part of a response.", read).Default(30).Between(1, math.MaxInt32),
	)
}

func originGroupField() field.Field[config] {
	type (
		group    = types.OriginGroup
		criteria = types.OriginGroupFailoverCriteria
		member   = types.OriginGroupMember
	)
	return field.BlockSet("origin_group", "A pair of origins, of which the second stands in for the first.",
		func(c *config) *[]group { return &field.Ensure(&c.OriginGroups).Items },
		field.String("origin_id", "Names the group for cache behaviors.", func(g *group) **string { return &g.Id }).Required().Validate(notEmpty),
		field.Block("failover_criteria", "When to turn to the second origin.", func(g *group) **criteria { return &g.FailoverCriteria },
			field.IntSet("status_codes", "The first origin's HTTP statuses that count as a failure.",
				func(c *criteria) *[]int32 { return &field.Ensure(&c.StatusCodes).Items }).Required(),
		).Required(),
		field.BlockList("member", "The first origin, then the second.", func(g *group) *[]member { return &field.Ensure(&g.Members).Items },
			field.String("origin_id", "The origin.", func(m *member) **string { return &m.OriginId }).Required(),
		).Required().Items(2, 2),
	)
}
