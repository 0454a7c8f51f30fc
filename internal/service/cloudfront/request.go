package cloudfront

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

// complete makes a request of a planned configuration. CloudFront wants every list counted, and wants many
// members spelled out even if they are empty: some have another default, and an update refuses to assume any.
func complete(c *config) {
	zeroIfNil(&c.Comment, &c.DefaultRootObject, &c.WebACLId, &c.ContinuousDeploymentPolicyId)
	c.Aliases.Items = lowerCaseSet(c.Aliases.Items)
	c.Aliases.Quantity = count(c.Aliases.Items)
	c.CacheBehaviors.Quantity = count(c.CacheBehaviors.Items)
	eachBehavior(c, completeBehavior)

	c.Origins.Quantity = count(c.Origins.Items)
	for i := range c.Origins.Items {
		completeOrigin(&c.Origins.Items[i])
	}
	c.OriginGroups.Quantity = count(c.OriginGroups.Items)
	for _, group := range c.OriginGroups.Items {
		codes := group.FailoverCriteria.StatusCodes
		codes.Quantity, group.Members.Quantity = count(codes.Items), count(group.Members.Items)
	}

	c.CustomErrorResponses.Quantity = count(c.CustomErrorResponses.Items)
	for i := range c.CustomErrorResponses.Items {
		r := &c.CustomErrorResponses.Items[i]
		zeroIfNil(&r.ResponseCode, &r.ResponsePagePath)
		zeroIfNil(&r.ErrorCachingMinTTL)
	}

	geo := c.Restrictions.GeoRestriction
	geo.Quantity = count(geo.Items)
	completeLogging(field.Ensure(&c.Logging))
	completeViewer(c)
}

// lowerCaseSet spells aliases as CloudFront requires.
func lowerCaseSet(names []string) []string {
	var lower []string
	for _, name := range names {
		lower = append(lower, strings.ToLower(name))
	}
	slices.Sort(lower)
	return slices.Compact(lower)
}

func completeLogging(l *types.LoggingConfig) {
	l.Enabled = new(logsToBucket(l))
	zeroIfNil(&l.Bucket, &l.Prefix)
	zeroIfNil(&l.IncludeCookies)
}

func completeViewer(c *config) {
	if v := c.ViewerCertificate; !hasOwnCertificate(v) {
		v.MinimumProtocolVersion = types.MinimumProtocolVersionTLSv1
		zeroIfNil(&v.CloudFrontDefaultCertificate)
	}
	switch m := c.ViewerMtlsConfig; {
	case m == nil || *m == types.ViewerMtlsConfig{}:
		c.ViewerMtlsConfig = nil
	case m.TrustStoreConfig != nil:
		zeroIfNil(&m.TrustStoreConfig.AdvertiseTrustStoreCaNames, &m.TrustStoreConfig.IgnoreCertificateExpiry)
	}
}

func completeOrigin(o *types.Origin) {
	zeroIfNil(&o.OriginAccessControlId)
	o.CustomHeaders.Quantity = count(o.CustomHeaders.Items)
	if aws.ToInt32(o.ResponseCompletionTimeout) == 0 {
		o.ResponseCompletionTimeout = nil
	}
	if o.CustomOriginConfig != nil {
		protocols := o.CustomOriginConfig.OriginSslProtocols
		protocols.Quantity = count(protocols.Items)
	}
	// An origin is of exactly one kind, and an S3 configuration without an identity says nothing else.
	if o.CustomOriginConfig == nil && o.VpcOriginConfig == nil {
		zeroIfNil(&field.Ensure(&o.S3OriginConfig).OriginAccessIdentity)
	} else if o.S3OriginConfig != nil && hasNoIdentity(o.S3OriginConfig) {
		o.S3OriginConfig = nil
	}
}

//nolint:staticcheck // AWS prefers cache policies, but still serves the TTLs and ForwardedValues
func completeBehavior(b *behavior) {
	zeroIfNil(&b.FieldLevelEncryptionId)
	zeroIfNil(&b.SmoothStreaming)
	if hasNoCachePolicy(b) {
		zeroIfNil(&b.MinTTL, &b.DefaultTTL, &b.MaxTTL)
	}
	if b.GrpcConfig != nil && b.GrpcConfig.Enabled == nil {
		b.GrpcConfig = nil
	}
	allowed, cached := b.AllowedMethods, b.AllowedMethods.CachedMethods
	allowed.Quantity, cached.Quantity = count(allowed.Items), count(cached.Items)
	b.FunctionAssociations.Quantity = count(b.FunctionAssociations.Items)
	b.LambdaFunctionAssociations.Quantity = count(b.LambdaFunctionAssociations.Items)
	groups, signers := b.TrustedKeyGroups, b.TrustedSigners
	groups.Quantity, groups.Enabled = count(groups.Items), new(len(groups.Items) > 0)
	signers.Quantity, signers.Enabled = count(signers.Items), new(len(signers.Items) > 0)
	if f := b.ForwardedValues; f != nil {
		f.Headers.Quantity, f.QueryStringCacheKeys.Quantity = count(f.Headers.Items), count(f.QueryStringCacheKeys.Items)
		f.Cookies.WhitelistedNames.Quantity = count(f.Cookies.WhitelistedNames.Items)
	}
}

func count[T any](items []T) *int32 { return new(int32(len(items))) } //nolint:gosec // a configuration is nowhere near 2^31 items

func zeroIfNil[T any](members ...**T) {
	for _, member := range members {
		field.Ensure(member)
	}
}

// inherit returns the completed configuration planned, with what it leaves open taken from current. An update
// replaces the whole configuration, so a setting that has no argument would otherwise be switched off.
// It changes neither of them.
func inherit(planned, current *config) *config {
	next := *planned
	next.CallerReference, next.ConnectionMode, next.TenantConfig = current.CallerReference, current.ConnectionMode, current.TenantConfig

	origins := *planned.Origins
	origins.Items = inheritEach(origins.Items, orZero(current.Origins).Items, func(o types.Origin) *string { return o.Id }, inheritOrigin)
	groups := *planned.OriginGroups
	groups.Items = inheritEach(groups.Items, orZero(current.OriginGroups).Items, func(g types.OriginGroup) *string { return g.Id },
		func(g *types.OriginGroup, was types.OriginGroup) { g.SelectionCriteria = was.SelectionCriteria })
	behaviors := *planned.CacheBehaviors
	behaviors.Items = inheritEach(behaviors.Items, orZero(current.CacheBehaviors).Items, func(b behavior) *string { return b.PathPattern },
		func(b *behavior, was behavior) { b.GrpcConfig = cmp.Or(b.GrpcConfig, was.GrpcConfig) })
	byDefault := *planned.DefaultCacheBehavior
	byDefault.GrpcConfig = cmp.Or(byDefault.GrpcConfig, orZero(current.DefaultCacheBehavior).GrpcConfig)

	next.Origins, next.OriginGroups, next.CacheBehaviors, next.DefaultCacheBehavior = &origins, &groups, &behaviors, &byDefault
	return &next
}

func inheritOrigin(o *types.Origin, was types.Origin) {
	if o.CustomOriginConfig != nil {
		o.CustomOriginConfig = new(*o.CustomOriginConfig)
		o.CustomOriginConfig.OriginMtlsConfig = orZero(was.CustomOriginConfig).OriginMtlsConfig
	}
	if o.S3OriginConfig != nil {
		o.S3OriginConfig = new(*o.S3OriginConfig)
		o.S3OriginConfig.OriginReadTimeout = orZero(was.S3OriginConfig).OriginReadTimeout
	}
}

// inheritEach copies planned, and calls take for each copy whose key is among current.
func inheritEach[T any](planned, current []T, key func(T) *string, take func(next *T, was T)) []T {
	byKey := make(map[string]T, len(current))
	for _, item := range current {
		byKey[aws.ToString(key(item))] = item
	}
	var next []T
	for _, item := range planned {
		if was, ok := byKey[aws.ToString(key(item))]; ok {
			take(&item, was)
		}
		next = append(next, item)
	}
	return next
}

// orZero reads a member that a reply may leave out.
func orZero[T any](p *T) T { return *field.Ensure(&p) }
