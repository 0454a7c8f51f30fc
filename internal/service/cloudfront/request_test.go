package cloudfront

import (
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/fieldtest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

func TestFieldsRoundTrip(t *testing.T) {
	fieldtest.RoundTrip(t, distributionFields(), func(d *distribution) *distribution {
		c := d.config()
		complete(c)
		slices.Reverse(c.Origins.Items)
		slices.Reverse(c.CustomErrorResponses.Items)
		eachBehavior(c, func(b *behavior) { zeroIfNil(&field.Ensure(&b.GrpcConfig).Enabled) })
		for i := range c.Origins.Items {
			zeroIfNil(&field.Ensure(&c.Origins.Items[i].OriginShield).Enabled)
		}
		if !hasOwnCertificate(c.ViewerCertificate) {
			c.ViewerCertificate.SSLSupportMethod = types.SSLSupportMethodVip
		}
		return d
	})
}

// A newer SDK that adds a setting fails this test until the setting has an argument or is inherited.
func TestUpdateKeepsEverySetting(t *testing.T) {
	current := *fieldtest.Filled[config]()
	// Leave out what excludes other settings, and what CloudFront derives.
	eachBehavior(&current, func(b *behavior) { b.ForwardedValues.Cookies.Forward = types.ItemSelectionWhitelist }) //nolint:staticcheck // still served
	current.ViewerCertificate = &types.ViewerCertificate{ACMCertificateArn: new("1"), SSLSupportMethod: "1", MinimumProtocolVersion: "1"}
	withPolicy := current.CacheBehaviors.Items[0]
	withPolicy.MinTTL, withPolicy.DefaultTTL, withPolicy.MaxTTL = nil, nil, nil //nolint:staticcheck // still served
	current.CacheBehaviors.Items[0], current.DefaultCacheBehavior.CachePolicyId = withPolicy, nil

	fields := field.NewObject(configFields()...)
	planned := fields.Decode(fields.Encode(&current))
	complete(planned)
	fieldtest.WantSame(t, inherit(planned, &current), &current)

	if planned.CallerReference != nil || planned.Origins.Items[0].CustomOriginConfig.OriginMtlsConfig != nil {
		t.Error("inherit changed the plan, which the next try starts from")
	}
}

func TestDefaultBehaviorConvertsWhole(t *testing.T) {
	b := fieldtest.Filled[types.DefaultCacheBehavior]()
	fieldtest.WantSame(t, toDefault(fromDefault(b)), b)
}

func TestNoTagsAreAnEmptyList(t *testing.T) {
	if items := sdkTags(nil).Items; items == nil || len(items) > 0 {
		t.Errorf("got %#v, which the SDK would not send as an empty list", items)
	}
}
