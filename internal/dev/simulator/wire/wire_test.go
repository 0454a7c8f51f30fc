package wire_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

// populate sets every field. Outer lists get eleven entries, so that index 10 must sort after index 9.
func populate(v reflect.Value, next *int, length int) {
	*next++
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(int64(*next), 250e6).UTC()))
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		populate(v.Elem(), next, length)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				populate(v.Field(i), next, length)
			}
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for i := range length {
			populate(v.Index(i), next, 1)
		}
	case v.Kind() == reflect.Map:
		v.Set(reflect.ValueOf(map[string]string{"Key.One": "1", "member": ""}))
	case v.Kind() == reflect.String:
		v.SetString("<é&+" + time.Duration(*next).String())
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(int64(*next))
	case v.CanUint():
		v.SetUint(uint64(*next % 256))
	case v.CanFloat():
		v.SetFloat(0.125)
	}
}

// server decodes a request into in, and returns the encoding of out.
type server func(t *testing.T, body []byte, in, out any, header http.Header) []byte

func query(operation string) server {
	return func(t *testing.T, body []byte, in, out any, _ http.Header) []byte {
		form, err := url.ParseQuery(string(body))
		check(t, err)
		check(t, wire.DecodeQuery(form, in))
		return wire.EncodeQuery(operation, "id", out)
	}
}

func jsonIn(dialect wire.JSON) server {
	return func(t *testing.T, body []byte, in, out any, _ http.Header) []byte {
		check(t, wire.DecodeJSON(body, in))
		reply, err := dialect.Encode(out)
		check(t, err)
		return reply
	}
}

func restXML(t *testing.T, body []byte, in, out any, header http.Header) []byte {
	check(t, wire.DecodeXML(body, in))
	return wire.EncodeXML(out, header)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type httpClient func(*http.Request) (*http.Response, error)

func (f httpClient) Do(r *http.Request) (*http.Response, error) { return f(r) }

// roundTrip sends a full input through a real client, answers with a full output, and compares both ends.
func roundTrip[C, Opt, I, O any](t *testing.T, serve server, newClient func(aws.Config, ...func(*Opt)) *C,
	call func(*C, context.Context, *I, ...func(*Opt)) (*O, error),
) {
	t.Run(reflect.TypeFor[I]().String(), func(t *testing.T) {
		var sent, received I
		var answered O
		populate(reflect.ValueOf(&sent).Elem(), new(int), 11)
		populate(reflect.ValueOf(&answered).Elem(), new(int), 2)
		got, err := call(newClient(aws.Config{Region: "us-east-1", HTTPClient: httpClient(func(r *http.Request) (*http.Response, error) {
			body, err := io.ReadAll(r.Body)
			header := http.Header{}
			reply := serve(t, body, &received, &answered, header)
			return &http.Response{StatusCode: http.StatusOK, Header: header, Body: io.NopCloser(bytes.NewReader(reply)), ContentLength: int64(len(reply))}, err
		})}), t.Context(), &sent)
		check(t, err)
		for _, pair := range [][2]any{{received, sent}, {got, answered}} {
			have, _ := json.Marshal(pair[0])
			if want, _ := json.Marshal(pair[1]); !bytes.Equal(have, want) {
				t.Errorf("got  %s\nwant %s", have, want)
			}
		}
	})
}

func TestEveryFieldRoundTrips(t *testing.T) {
	roundTrip(t, restXML, cloudfront.NewFromConfig, (*cloudfront.Client).CreateDistributionWithTags)
	roundTrip(t, restXML, cloudfront.NewFromConfig, (*cloudfront.Client).CreateContinuousDeploymentPolicy)
	roundTrip(t, jsonIn(wire.JSON{}), acm.NewFromConfig, (*acm.Client).ImportCertificate)
	roundTrip(t, jsonIn(wire.JSON{}), acm.NewFromConfig, (*acm.Client).DescribeCertificate)
	roundTrip(t, jsonIn(wire.JSON{}), acm.NewFromConfig, (*acm.Client).ListCertificates)
	roundTrip(t, jsonIn(wire.JSON{LowerCamel: true}), apigateway.NewFromConfig, (*apigateway.Client).CreateDomainName)
	roundTrip(t, jsonIn(wire.JSON{LowerCamel: true, ISOTime: true}), apigatewayv2.NewFromConfig, (*apigatewayv2.Client).CreateDomainName)
	roundTrip(t, query("CreateListener"), elbv2.NewFromConfig, (*elbv2.Client).CreateListener)
	roundTrip(t, query("DescribeLoadBalancers"), elb.NewFromConfig, (*elb.Client).DescribeLoadBalancers)
	roundTrip(t, query("ModifyLoadBalancerAttributes"), elb.NewFromConfig, (*elb.Client).ModifyLoadBalancerAttributes)
	roundTrip(t, query("CreateEnvironment"), beanstalk.NewFromConfig, (*beanstalk.Client).CreateEnvironment)
	roundTrip(t, query("DescribeEvents"), beanstalk.NewFromConfig, (*beanstalk.Client).DescribeEvents)
	roundTrip(t, query("UploadServerCertificate"), iam.NewFromConfig, (*iam.Client).UploadServerCertificate)
}

func TestBadInputIsAnError(t *testing.T) {
	for name, err := range map[string]error{
		"number":    wire.DecodeQuery(url.Values{"Port": {"https"}}, &elbv2.CreateListenerInput{}),
		"parameter": wire.Bind(&apigateway.GetDomainNamesInput{}, url.Values{"limit": {"many"}}),
		"XML":       wire.DecodeXML([]byte("<Tags><Items>"), &cloudfront.TagResourceInput{}),
		"JSON":      wire.DecodeJSON([]byte("{"), &acm.ListCertificatesInput{}),
		"enum":      wire.CheckEnums(&elbv2.CreateListenerInput{Protocol: "https"}),
	} {
		if err == nil {
			t.Errorf("a bad %s was accepted", name)
		}
	}
}
