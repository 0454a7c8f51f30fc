package field_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/fieldtest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

type colour string

func (colour) Values() []colour { return []colour{"Red", "Green"} }

type outer struct {
	inner  *inner
	colour colour
	when   *time.Time
	codes  []int32
	names  []string
	labels map[string]string
	limits *inner
}

type inner struct{ plain, kept, lit *string }

func innerFields() []field.Field[inner] {
	return []field.Field[inner]{
		field.String("plain", "-", func(i *inner) **string { return &i.plain }),
		field.String("kept", "-", func(i *inner) **string { return &i.kept }).KeepEmpty(),
		field.String("lit", "-", func(i *inner) **string { return &i.lit }).OnlyWhen(func(i *inner) bool { return i.plain != nil }),
	}
}

func outerFields() []field.Field[outer] {
	return []field.Field[outer]{
		field.Within(func(o *outer) *inner { return field.Ensure(&o.inner) }, innerFields()...),
		field.Enum("colour", "-", func(o *outer) *colour { return &o.colour }).AnyCase(),
		field.Time("when", "-", func(o *outer) **time.Time { return &o.when }),
		field.IntSet("codes", "-", func(o *outer) *[]int32 { return &o.codes }),
		field.List("names", "-", func(o *outer) *[]string { return &o.names }).Validate(field.Each(field.Length(1, 6))),
		field.Map("labels", "-", func(o *outer) *map[string]string { return &o.labels }),
		field.Single("limits", "-", func(o *outer) **inner { return &o.limits }, innerFields()...),
	}
}

type attrs = map[string]shape.Value

func TestRoundTrip(t *testing.T) { fieldtest.RoundTrip(t, outerFields(), nil) }

func TestDecodeGivesAWSItsOwnSpelling(t *testing.T) {
	got := field.NewObject(outerFields()...).Decode(shape.Mapping(attrs{
		"plain": shape.Text(""), "kept": shape.Text(""), "lit": shape.Text("x"), "colour": shape.Text("RED"),
		"when":   shape.Text("2026-01-02T03:04:05Z"),
		"codes":  shape.Sequence(shape.Number(0), shape.Unknown()),
		"names":  shape.Sequence(shape.Text(""), shape.Null(), shape.Text("a")),
		"labels": shape.Mapping(attrs{"empty": shape.Text(""), "null": shape.Null()}),
	}))
	want := &outer{
		inner: &inner{kept: new("")}, colour: "Red", when: new(time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)),
		codes: []int32{0}, names: []string{"a"}, labels: map[string]string{"empty": ""},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v with %+v, want %+v", got, got.inner, want)
	}
}

func TestChecksWaitForUnknownValues(t *testing.T) {
	object := field.NewObject(append(outerFields(), field.ExactlyOneOf[outer]("plain", "limits.plain"),
		field.Check(func(o *outer, config field.Config) error {
			if config.Known("names") && len(o.names) == 1 {
				return field.Blame("names", errors.New("is lonely"))
			}
			return nil
		}))...)
	a, limits := shape.Text("a"), shape.Mapping(attrs{"plain": shape.Text("b")})
	for _, c := range []struct {
		config attrs
		want   string
	}{
		{attrs{"plain": a}, ""},
		{attrs{"plain": shape.Text(""), "limits": limits}, ""},
		{attrs{"limits": shape.Unknown()}, ""},
		{attrs{"plain": shape.Unknown(), "limits": limits}, ""},
		{attrs{"plain": a, "names": shape.Sequence(a, shape.Unknown())}, ""},
		{attrs{}, "one of plain, limits.plain must be set."},
		{attrs{"plain": a, "limits": limits}, "only one of plain, limits.plain can be set."},
		{attrs{"plain": a, "names": shape.Sequence(a)}, "names: is lonely."},
		{attrs{"plain": a, "names": shape.Sequence(shape.Text("too long"), shape.Unknown())}, "names: must be 1 to 6 characters long, not 8."},
	} {
		var got string
		for _, d := range object.Validate(shape.Mapping(c.config)) {
			got += d.Detail()
		}
		if got != c.want {
			t.Errorf("%v: got %q, want %q", c.config, got, c.want)
		}
	}
}

func TestMisspeltSiblingPanicsAtOnce(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	field.NewObject(field.String("a", "-", func(i *inner) **string { return &i.plain }).ConflictsWith("b"))
}

func TestEquivalences(t *testing.T) {
	for _, c := range []struct {
		same            func(a, b string) bool
		a, alike, other string
	}{
		{field.SameJSON, `{"a":1,"b":[2,3]}`, "{\"b\": [2, 3],\n\"a\": 1}", `{"a":1,"b":[3,2]}`},
		{field.SamePEM, "A\nB", "\nA\r\nB\n", "AB"},
		{field.SameCommaList, "a,b", "b, a", "a,b,c"},
	} {
		if !c.same(c.a, c.alike) || c.same(c.a, c.other) || c.same(c.a, "") {
			t.Errorf("%q should be the same as %q, and not as %q or nothing", c.a, c.alike, c.other)
		}
	}
}

func TestCertificateUse(t *testing.T) {
	const (
		virginia = "arn:aws:acm:us-east-1:123456789012:certificate/7e7a28d2"
		ireland  = "arn:aws:acm:eu-west-1:123456789012:certificate/7e7a28d2"
		uploaded = "arn:aws:iam::123456789012:server-certificate/path/name"
	)
	edge := field.CertificateUse{Region: "us-east-1"}
	for _, c := range []struct {
		use               field.CertificateUse
		arn, region, want string
	}{
		{arn: ireland, region: "eu-west-1"},
		{arn: ireland},
		{use: edge, arn: virginia, region: "eu-west-1"},
		{use: edge, arn: "arn:aws-cn:acm:cn-north-1:123456789012:certificate/a"},
		{use: field.CertificateUse{IAM: true}, arn: uploaded, region: "eu-west-1"},
		{arn: virginia, region: "eu-west-1", want: "is in us-east-1, but must be in eu-west-1"},
		{use: edge, arn: ireland, want: "is in eu-west-1, but must be in us-east-1"},
		{arn: uploaded, want: "only an ACM certificate"},
		{arn: virginia + "\n", want: "not the ARN of a certificate"},
		{arn: "7e7a28d2", want: "not the ARN of a certificate"},
		{arn: "arn:aws:acm::123456789012:certificate/a", want: "not the ARN of a certificate"},
		{arn: "arn:aws:acm-pca:us-east-1:123456789012:certificate-authority/a", want: "not the ARN of a certificate"},
	} {
		if err := c.use.Check(c.arn, c.region); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q in %q: got %v, want %q", c.arn, c.region, err, c.want)
		}
	}
}
