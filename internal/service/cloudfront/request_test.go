package cloudfront

import (
	"reflect"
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
	var current config
	fill(reflect.ValueOf(&current).Elem())
	// Leave out what excludes other settings, and what CloudFront derives.
	eachBehavior(&current, func(b *behavior) { b.ForwardedValues.Cookies.Forward = types.ItemSelectionWhitelist }) //nolint:staticcheck // still served
	current.ViewerCertificate = &types.ViewerCertificate{ACMCertificateArn: new("1"), SSLSupportMethod: "1", MinimumProtocolVersion: "1"}
	withPolicy := current.CacheBehaviors.Items[0]
	withPolicy.MinTTL, withPolicy.DefaultTTL, withPolicy.MaxTTL = nil, nil, nil //nolint:staticcheck // still served
	current.CacheBehaviors.Items[0], current.DefaultCacheBehavior.CachePolicyId = withPolicy, nil

	fields := field.NewObject(configFields()...)
	planned := fields.Decode(fields.Encode(&current))
	complete(planned)
	compare(t, "", reflect.ValueOf(inherit(planned, &current)), reflect.ValueOf(&current))

	if planned.CallerReference != nil || planned.Origins.Items[0].CustomOriginConfig.OriginMtlsConfig != nil {
		t.Error("inherit changed the plan, which the next try starts from")
	}
}

func TestDefaultBehaviorConvertsWhole(t *testing.T) {
	var b types.DefaultCacheBehavior
	fill(reflect.ValueOf(&b).Elem())
	compare(t, "", reflect.ValueOf(toDefault(fromDefault(&b))), reflect.ValueOf(&b))
}

// fill sets every member to 1, true or a list of one.
func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.Struct:
		for member, value := range v.Fields() {
			if member.IsExported() {
				fill(value)
			}
		}
	case reflect.String:
		v.SetString("1")
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.SetInt(1)
	}
}

func compare(t *testing.T, path string, got, want reflect.Value) {
	t.Helper()
	switch {
	case reflect.DeepEqual(got.Interface(), want.Interface()):
	case got.Kind() == reflect.Pointer && !got.IsNil() && !want.IsNil():
		compare(t, path, got.Elem(), want.Elem())
	case got.Kind() == reflect.Slice && got.Len() == 1 && want.Len() == 1:
		compare(t, path, got.Index(0), want.Index(0))
	case got.Kind() == reflect.Struct:
		for member, value := range got.Fields() {
			if member.IsExported() {
				compare(t, path+"."+member.Name, value, want.FieldByIndex(member.Index))
			}
		}
	default:
		t.Errorf("%s is %v, want %v", path, got, want)
	}
}

func TestNoTagsAreAnEmptyList(t *testing.T) {
	if items := sdkTags(nil).Items; items == nil || len(items) > 0 {
		t.Errorf("got %#v, which the SDK would not send as an empty list", items)
	}
}
