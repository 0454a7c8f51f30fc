package cloudfront

import (
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

func defaultBehaviorField() field.Field[config] {
	return field.BlockFunc("default_cache_behavior", "How to serve the requests that no `ordered_cache_behavior` matches.",
		func(c *config) *behavior { return fromDefault(c.DefaultCacheBehavior) },
		func(c *config, b *behavior) { c.DefaultCacheBehavior = toDefault(b) },
		behaviorFields(true),
	).Required()
}

func orderedBehaviorField() field.Field[config] {
	return field.BlockList("ordered_cache_behavior", "How to serve the requests for certain paths. The first that matches applies.",
		func(c *config) *[]behavior { return &field.Ensure(&c.CacheBehaviors).Items },
		field.String("path_pattern", "The paths, such as `/images/*.jpg`.", func(b *behavior) **string { return &b.PathPattern }).Required(),
		behaviorFields(false),
	).Key("path_pattern")
}

func behaviorFields(isDefault bool) field.Field[behavior] {
	methods := field.Values[types.Method]()
	keyGroups := field.List("trusted_key_groups", "The key groups, one of which must have signed the URL or cookie.",
		func(b *behavior) *[]string { return &field.Ensure(&b.TrustedKeyGroups).Items })
	signers := field.List("trusted_signers", "The accounts, or `self`, one of which must have signed the URL or cookie.",
		func(b *behavior) *[]string { return &field.Ensure(&b.TrustedSigners).Items })
	if isDefault {
		// The official schema differs between the two blocks in this way.
		keyGroups.Computed()
		signers.Computed()
	}
	return field.Group(
		field.String("target_origin_id", "The origin or origin group to fetch from.",
			func(b *behavior) **string { return &b.TargetOriginId }).Required(),
		field.Enum("viewer_protocol_policy", "What to do with plain HTTP.",
			func(b *behavior) *types.ViewerProtocolPolicy { return &b.ViewerProtocolPolicy }).Required(),
		field.Set("allowed_methods", "The HTTP methods to accept.",
			func(b *behavior) *[]types.Method { return &field.Ensure(&b.AllowedMethods).Items }).Required().OneOf(methods...),
		field.Set("cached_methods", "The HTTP methods whose responses are cached.",
			func(b *behavior) *[]types.Method {
				return &field.Ensure(&field.Ensure(&b.AllowedMethods).CachedMethods).Items
			}).Required().OneOf(methods...),
		field.String("cache_policy_id", "The cache policy, which takes the place of `forwarded_values` and the three TTLs.",
			func(b *behavior) **string { return &b.CachePolicyId }),
		field.String("origin_request_policy_id", "The policy for what is passed on to the origin.",
			func(b *behavior) **string { return &b.OriginRequestPolicyId }),
		field.String("response_headers_policy_id", "The policy for the headers of responses.",
			func(b *behavior) **string { return &b.ResponseHeadersPolicyId }),
		field.String("field_level_encryption_id", "The field-level encryption configuration.",
			func(b *behavior) **string { return &b.FieldLevelEncryptionId }),
		field.String("realtime_log_config_arn", "The real-time log configuration.",
			func(b *behavior) **string { return &b.RealtimeLogConfigArn }).Validate(field.ARN),
		field.Bool("compress", "Whether to compress responses for viewers that accept it.",
			func(b *behavior) **bool { return &b.Compress }).Default(false),
		field.Bool("smooth_streaming", "Whether to serve Microsoft Smooth Streaming media.", func(b *behavior) **bool { return &b.SmoothStreaming }),
		field.Block("grpc_config", "Passes gRPC requests to the origin.", func(b *behavior) **types.GrpcConfig { return &b.GrpcConfig },
			field.Bool("enabled", "Whether it is on.", func(g *types.GrpcConfig) **bool { return &g.Enabled }).Computed(),
		).Unmanaged().AbsentWhen(func(g *types.GrpcConfig) bool { return !aws.ToBool(g.Enabled) }),
		keyGroups, signers, ttlFields(), forwardedValuesField(isDefault), functionFields(),
	)
}

func hasNoCachePolicy(b *behavior) bool { return aws.ToString(b.CachePolicyId) == "" }

//nolint:staticcheck // AWS prefers cache policies, but still serves the TTLs
func ttlFields() field.Field[behavior] {
	ttl := func(name, description string, at func(*behavior) **int64) *field.Decl[behavior, int64] {
		return field.IntFunc(name, description+" It has no effect with a cache policy.",
			func(b *behavior) *int64 { return new(aws.ToInt64(*at(b))) },
			func(b *behavior, seconds *int64) { *at(b) = seconds }).OnlyWhen(hasNoCachePolicy)
	}
	return field.Group(
		ttl("min_ttl", "The least seconds to cache an object for.", func(b *behavior) **int64 { return &b.MinTTL }).Default(0),
		ttl("default_ttl", "Seconds to cache an object for if the origin does not say. It starts at 0.",
			func(b *behavior) **int64 { return &b.DefaultTTL }).Computed().ChangesWith("cache_policy_id"),
		ttl("max_ttl", "The most seconds to cache an object for. It starts at 0.",
			func(b *behavior) **int64 { return &b.MaxTTL }).Computed().ChangesWith("cache_policy_id"),
	)
}

func forwardedValuesField(isDefault bool) field.Field[behavior] {
	type (
		forwarded = types.ForwardedValues
		cookies   = types.CookiePreference
	)
	names := field.Set("whitelisted_names", "The cookies to forward. It has no effect unless `forward` is `whitelist`.",
		func(c *cookies) *[]string { return &field.Ensure(&c.WhitelistedNames).Items }).
		OnlyWhen(func(c *cookies) bool { return c.Forward == types.ItemSelectionWhitelist })
	if isDefault {
		names.Computed().ChangesWith("forward")
	}
	return field.Block("forwarded_values", "What is passed on to the origin and makes up the cache key, for a behavior without a cache policy.",
		func(b *behavior) **forwarded { return &b.ForwardedValues }, //nolint:staticcheck // as for the TTLs
		field.Bool("query_string", "Whether to forward the query string.", func(f *forwarded) **bool { return &f.QueryString }).Required(),
		field.List("query_string_cache_keys", "The query parameters in the cache key. If empty, all of them.",
			func(f *forwarded) *[]string { return &field.Ensure(&f.QueryStringCacheKeys).Items }).Computed(),
		field.Set("headers", "The headers to forward, or `*` for all.",
			func(f *forwarded) *[]string { return &field.Ensure(&f.Headers).Items }).Computed(),
		field.Block("cookies", "Which cookies to forward.", func(f *forwarded) **cookies { return &f.Cookies },
			field.Enum("forward", "Whether to forward all, some or none.", func(c *cookies) *types.ItemSelection { return &c.Forward }).Required(),
			names,
		).Required(),
	)
}

func functionFields() field.Field[behavior] {
	type (
		function = types.FunctionAssociation
		lambda   = types.LambdaFunctionAssociation
	)
	return field.Group(
		field.BlockSet("function_association", "Runs a CloudFront function.",
			func(b *behavior) *[]function { return &field.Ensure(&b.FunctionAssociations).Items },
			field.Enum("event_type", "When it runs.", func(f *function) *types.EventType { return &f.EventType }).Required(),
			field.String("function_arn", "The function.", func(f *function) **string { return &f.FunctionARN }).Required().Validate(field.ARN),
		).Items(0, 2).Key("event_type"),
		field.BlockSet("lambda_function_association", "Runs a Lambda@Edge function.",
			func(b *behavior) *[]lambda { return &field.Ensure(&b.LambdaFunctionAssociations).Items },
			field.Enum("event_type", "When it runs.", func(l *lambda) *types.EventType { return &l.EventType }).Required(),
			field.String("lambda_arn", "The function, with its version.",
				func(l *lambda) **string { return &l.LambdaFunctionARN }).Required().Validate(field.ARN),
			field.Bool("include_body", "Whether it is given the request's body.", func(l *lambda) **bool { return &l.IncludeBody }).Default(false),
		).Items(0, 4).Key("event_type"),
	)
}
