package simulator

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

func none() *int32 { return new(int32(0)) }

func quantity[T any](items []T) *int32 { return new(int32(len(items))) }

// unordered sorts a set downwards, which shows up a client that expects the order it sent.
func unordered[T cmp.Ordered](items []T) {
	slices.Sort(items)
	slices.Reverse(items)
}

// configCheck validates a distribution's configuration, keeping the first error.
type configCheck struct {
	account  string
	updating bool
	targets  []string // the ids of origins and origin groups
	err      error
}

func (c *configCheck) refuseIf(bad bool, code, format string, args ...any) {
	if bad && c.err == nil {
		c.err = refusef(code, format, args...)
	}
}

// require defaults a field that is optional in a create and mandatory in an update.
func require[T any](c *configCheck, name string, field **T, value T) {
	c.refuseIf(c.updating && *field == nil, "IllegalUpdate", "%s is required for updates.", name)
	fill(field, value)
}

// normalizeDistribution validates a configuration and fills in its defaults.
func normalizeDistribution(config *types.DistributionConfig, account string, updating bool) error {
	c := &configCheck{account: account, updating: updating}
	wire.Walk(config, c.part)
	return c.err
}

// part is called for each struct of the configuration, parents first.
func (c *configCheck) part(part any) {
	if v := reflect.ValueOf(part).Elem(); v.FieldByName("Quantity").IsValid() {
		c.refuseIf(int(v.FieldByName("Quantity").Elem().Int()) != v.FieldByName("Items").Len(), "InconsistentQuantities",
			"The specified quantity of %s does not match the actual number supplied.", v.Type().Name())
	}
	switch p := part.(type) {
	case *types.DistributionConfig:
		c.distribution(p)
	case *types.Origin:
		c.origin(p)
	case *types.CustomOriginConfig:
		require(c, "OriginReadTimeout", &p.OriginReadTimeout, 30)
		require(c, "OriginKeepaliveTimeout", &p.OriginKeepaliveTimeout, 5)
		require(c, "OriginSslProtocols", &p.OriginSslProtocols, types.OriginSslProtocols{Quantity: new(int32(1)), Items: []types.SslProtocol{"TLSv1.2"}})
		c.refuseIf(outside(p.OriginReadTimeout, 1, 180), "InvalidOriginReadTimeout", "The read timeout specified for the origin is not valid.")
		c.refuseIf(outside(p.OriginKeepaliveTimeout, 1, 300), "InvalidOriginKeepaliveTimeout", "The keep alive timeout specified for the origin is not valid.")
	case *types.VpcOriginConfig:
		fill(&p.OriginReadTimeout, 30)
		fill(&p.OriginKeepaliveTimeout, 5)
		if aws.ToString(p.OwnerAccountId) == c.account {
			p.OwnerAccountId = nil
		}
	case *types.OriginGroupMember:
		c.target(*p.OriginId)
	case *types.DefaultCacheBehavior:
		behavior := wire.Convert[types.CacheBehavior](p)
		c.behavior(behavior)
		*p = *wire.Convert[types.DefaultCacheBehavior](behavior)
	case *types.CacheBehavior:
		c.behavior(p)
	case *types.AllowedMethods:
		fill(&p.CachedMethods, types.CachedMethods{Quantity: new(int32(2)), Items: []types.Method{"HEAD", "GET"}})
		unordered(p.Items)
	case *types.CachedMethods:
		unordered(p.Items)
	case *types.ForwardedValues:
		fill(&p.Headers, types.Headers{Quantity: none()})
		fill(&p.QueryStringCacheKeys, types.QueryStringCacheKeys{Quantity: none()})
		unordered(p.Headers.Items)
	case *types.LambdaFunctionAssociation:
		fill(&p.IncludeBody, false)
	case *types.CustomErrorResponse:
		fill(&p.ResponseCode, "")
		fill(&p.ResponsePagePath, "")
		fill(&p.ErrorCachingMinTTL, 300)
		c.refuseIf((*p.ResponseCode == "") != (*p.ResponsePagePath == ""), "InvalidArgument",
			"Your request must specify both ResponsePagePath and ResponseCode together or both should be empty.")
	case *types.LoggingConfig:
		fill(&p.Enabled, false)
		fill(&p.IncludeCookies, false)
		if !*p.Enabled {
			p.Bucket, p.Prefix = nil, nil
		}
		fill(&p.Bucket, "")
		fill(&p.Prefix, "")
		c.refuseIf(*p.Enabled && *p.Bucket == "", "InvalidArgument", "The parameter Logging Bucket does not refer to a valid S3 bucket.")
	case *types.GeoRestriction:
		c.refuseIf((p.RestrictionType == types.GeoRestrictionTypeNone) != (len(p.Items) == 0), "InvalidGeoRestrictionParameter",
			"The specified geo restriction parameter is not valid.")
		unordered(p.Items)
	case *types.ViewerCertificate:
		c.viewerCertificate(p)
	}
}

func (c *configCheck) distribution(d *types.DistributionConfig) {
	require(c, "Aliases", &d.Aliases, types.Aliases{Quantity: none()})
	require(c, "CacheBehaviors", &d.CacheBehaviors, types.CacheBehaviors{Quantity: none()})
	require(c, "CustomErrorResponses", &d.CustomErrorResponses, types.CustomErrorResponses{Quantity: none()})
	require(c, "DefaultRootObject", &d.DefaultRootObject, "")
	require(c, "Logging", &d.Logging, types.LoggingConfig{})
	require(c, "Restrictions", &d.Restrictions, types.Restrictions{GeoRestriction: &types.GeoRestriction{RestrictionType: "none", Quantity: none()}})
	require(c, "ViewerCertificate", &d.ViewerCertificate, types.ViewerCertificate{CloudFrontDefaultCertificate: new(true)})
	require(c, "WebACLId", &d.WebACLId, "")
	c.refuseIf(c.updating && (d.PriceClass == "" || d.HttpVersion == ""), "IllegalUpdate", "PriceClass and HttpVersion are required for updates.")
	d.PriceClass, d.HttpVersion = cmp.Or(d.PriceClass, types.PriceClassPriceClassAll), cmp.Or(d.HttpVersion, types.HttpVersionHttp2)
	fill(&d.OriginGroups, types.OriginGroups{Quantity: none()})
	fill(&d.ContinuousDeploymentPolicyId, "")
	fill(&d.IsIPV6Enabled, true)
	fill(&d.Staging, false)

	c.refuseIf(len(*d.Comment) > 128, "InvalidArgument", "The parameter Comment is too big.")
	c.refuseIf(len(d.Origins.Items) == 0, "InvalidOrigin", "A distribution needs at least one origin.")
	for _, alias := range d.Aliases.Items {
		c.refuseIf(!domainPattern.MatchString(alias) || alias != strings.ToLower(alias), "InvalidArgument",
			"The parameter CNAME contains one or more parameters that are not valid.")
	}
	for _, o := range d.Origins.Items {
		c.targets = append(c.targets, *o.Id)
	}
	for _, g := range d.OriginGroups.Items {
		c.targets = append(c.targets, *g.Id)
	}
	c.refuseIf(len(union(nil, c.targets...)) < len(c.targets), "InvalidArgument", "The parameter Origin ID must be unique.")
	unordered(d.Aliases.Items)
	slices.SortFunc(d.Origins.Items, func(x, y types.Origin) int { return cmp.Compare(*y.Id, *x.Id) })
	slices.SortFunc(d.CustomErrorResponses.Items, func(x, y types.CustomErrorResponse) int { return cmp.Compare(*y.ErrorCode, *x.ErrorCode) })
}

func (c *configCheck) target(id string) {
	if c.err == nil && !slices.Contains(c.targets, id) {
		c.err = errorf(http.StatusNotFound, "NoSuchOrigin", "One or more of your origins or origin groups do not exist.")
	}
}

func (c *configCheck) origin(o *types.Origin) {
	require(c, "OriginPath", &o.OriginPath, "")
	require(c, "OriginCustomHeaders", &o.CustomHeaders, types.CustomHeaders{Quantity: none()})
	fill(&o.ConnectionAttempts, 3)
	fill(&o.ConnectionTimeout, 10)
	fill(&o.OriginAccessControlId, "")
	if o.OriginShield == nil || !*o.OriginShield.Enabled {
		o.OriginShield = &types.OriginShield{Enabled: new(false)}
	}
	kinds := without([]bool{o.S3OriginConfig != nil, o.CustomOriginConfig != nil, o.VpcOriginConfig != nil}, false)
	c.refuseIf(len(kinds) != 1, "InvalidOrigin", "Exactly one of S3OriginConfig, CustomOriginConfig and VpcOriginConfig must be specified.")
	c.refuseIf(outside(o.ConnectionAttempts, 1, 3) || outside(o.ConnectionTimeout, 1, 10), "InvalidArgument",
		"The parameter ConnectionAttempts or ConnectionTimeout is out of range.")
}

//nolint:staticcheck // the TTLs and ForwardedValues are deprecated, and still served
func (c *configCheck) behavior(b *types.CacheBehavior) {
	c.target(*b.TargetOriginId)
	require(c, "AllowedMethods", &b.AllowedMethods, types.AllowedMethods{Quantity: new(int32(2)), Items: []types.Method{"HEAD", "GET"}})
	require(c, "Compress", &b.Compress, false)
	require(c, "SmoothStreaming", &b.SmoothStreaming, false)
	require(c, "FieldLevelEncryptionId", &b.FieldLevelEncryptionId, "")
	require(c, "LambdaFunctionAssociations", &b.LambdaFunctionAssociations, types.LambdaFunctionAssociations{Quantity: none()})
	fill(&b.FunctionAssociations, types.FunctionAssociations{Quantity: none()})
	fill(&b.TrustedSigners, types.TrustedSigners{Enabled: new(false), Quantity: none()})
	fill(&b.TrustedKeyGroups, types.TrustedKeyGroups{Enabled: new(false), Quantity: none()})
	fill(&b.GrpcConfig, types.GrpcConfig{Enabled: new(false)})
	for _, id := range []**string{&b.CachePolicyId, &b.OriginRequestPolicyId, &b.ResponseHeadersPolicyId, &b.RealtimeLogConfigArn} {
		*id = optional(aws.ToString(*id))
	}
	if b.CachePolicyId != nil {
		c.refuseIf(b.ForwardedValues != nil || cmp.Or(b.MinTTL, b.DefaultTTL, b.MaxTTL) != nil, "InvalidArgument",
			"The parameters ForwardedValues, MinTTL, DefaultTTL and MaxTTL cannot be used when a cache policy is associated to the cache behavior.")
		return
	}
	c.refuseIf(b.ForwardedValues == nil, "InvalidArgument", "The parameter ForwardedValues is required.")
	c.refuseIf(b.MinTTL == nil, "InvalidArgument", "The parameter MinTTL is required.")
	fill(&b.MinTTL, 0)
	fill(&b.DefaultTTL, max(86400, *b.MinTTL))
	fill(&b.MaxTTL, max(31536000, *b.DefaultTTL))
	c.refuseIf(*b.MinTTL > *b.DefaultTTL || *b.DefaultTTL > *b.MaxTTL, "InvalidTTLOrder", "The TTLs must be in the order MinTTL <= DefaultTTL <= MaxTTL.")
}

//nolint:staticcheck // Certificate and CertificateSource are deprecated, and AWS still fills them in
func (c *configCheck) viewerCertificate(v *types.ViewerCertificate) {
	v.ACMCertificateArn, v.IAMCertificateId = optional(aws.ToString(v.ACMCertificateArn)), optional(aws.ToString(v.IAMCertificateId))
	fill(&v.CloudFrontDefaultCertificate, false)
	chosen := without([]bool{*v.CloudFrontDefaultCertificate, v.ACMCertificateArn != nil, v.IAMCertificateId != nil}, false)
	c.refuseIf(len(chosen) != 1, "InvalidViewerCertificate",
		"Exactly one of ACMCertificateArn, IAMCertificateId and CloudFrontDefaultCertificate must be specified.")
	v.Certificate = cmp.Or(v.ACMCertificateArn, v.IAMCertificateId)
	switch {
	case v.ACMCertificateArn != nil:
		v.CertificateSource = types.CertificateSourceAcm
	case v.IAMCertificateId != nil:
		v.CertificateSource = types.CertificateSourceIam
	default:
		v.CertificateSource, v.SSLSupportMethod, v.MinimumProtocolVersion = types.CertificateSourceCloudfront, types.SSLSupportMethodVip, ""
	}
	c.refuseIf(v.SSLSupportMethod == "", "InvalidViewerCertificate", "SSLSupportMethod must be specified with ACMCertificateArn or IAMCertificateId.")
	v.MinimumProtocolVersion = cmp.Or(v.MinimumProtocolVersion, types.MinimumProtocolVersionTLSv1)
}
