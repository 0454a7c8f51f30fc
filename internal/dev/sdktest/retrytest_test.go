package sdktest_test

import (
	"bytes"
	"context"
	"encoding/xml"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/protocol/ec2query" //nolint:staticcheck // still a standalone decoder of the EC2 format
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/encoding/cbor"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/retrytest"
)

var slowDown = retrytest.AWSError{Code: "SlowDown", Message: `a <b> & "c"`, RequestID: "req-1", RetryAfter: 3 * time.Second}

func inProcess(in *retrytest.Injector, backend http.Handler) *http.Client {
	return &http.Client{Transport: in.Transport(retrytest.InProcess(backend))}
}

func errorOf[T any](_ T, err error) error { return err }

func TestAWSErrorThroughTheSDK(t *testing.T) {
	for name, test := range map[string]struct {
		on   retrytest.Matcher
		call func(context.Context, aws.Config) error
	}{
		"query": {retrytest.AWS("GetCallerIdentity"), func(ctx context.Context, cfg aws.Config) error {
			return errorOf(sts.NewFromConfig(cfg).GetCallerIdentity(ctx, nil))
		}},
		"json": {retrytest.AWS("ListCertificates"), func(ctx context.Context, cfg aws.Config) error {
			return errorOf(acm.NewFromConfig(cfg).ListCertificates(ctx, nil))
		}},
		"rest-json": {retrytest.Route("GET /v2/domainnames"), func(ctx context.Context, cfg aws.Config) error {
			return errorOf(apigatewayv2.NewFromConfig(cfg).GetDomainNames(ctx, nil))
		}},
		"rest-xml": {retrytest.Route("GET /{version}/distribution"), func(ctx context.Context, cfg aws.Config) error {
			return errorOf(cloudfront.NewFromConfig(cfg).ListDistributions(ctx, nil))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			in := retrytest.New(retrytest.Rule{On: test.on, Fault: slowDown})
			err := test.call(t.Context(), aws.Config{
				Region: "us-east-1", Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
				BaseEndpoint: aws.String("http://api.test"), HTTPClient: inProcess(in, http.NotFoundHandler()),
				Retryer: func() aws.Retryer { return aws.NopRetryer{} },
			})
			f := awsretry.Describe(err)
			got := retrytest.AWSError{Code: f.Code, Message: f.Message, RequestID: f.RequestID, RetryAfter: f.RetryAfter}
			if got != slowDown || f.Status != http.StatusBadRequest {
				t.Errorf("got %+v from %v", got, err)
			}
			if n := in.Calls(retrytest.AWS("Certificates")); n != 0 {
				t.Errorf("part of an operation's name matched %d calls", n)
			}
		})
	}
}

// The module has no client of these services, so their replies go to the SDK's decoders directly.
func TestAWSErrorInOtherFormats(t *testing.T) {
	reply := func(on retrytest.Matcher, path, header, value string) io.Reader {
		req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://api.test"+path, nil)
		req.Header.Set(header, value)
		resp, err := inProcess(retrytest.New(retrytest.Rule{On: on, Fault: slowDown}), http.NotFoundHandler()).Do(req)
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		body, _ := io.ReadAll(resp.Body)
		return bytes.NewReader(body)
	}
	signed := func(service string) string {
		return "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/" + service + "/aws4_request, Signature=0"
	}

	//nolint:staticcheck // see the import
	ec2, err := ec2query.GetErrorResponseComponents(reply(retrytest.AWS("RunInstances"), "/?Action=RunInstances", "Authorization", signed("ec2")))
	if err != nil || ec2.Code != slowDown.Code || ec2.Message != slowDown.Message || ec2.RequestID != slowDown.RequestID {
		t.Errorf("EC2: %+v, %v", ec2, err)
	}

	var s3 struct {
		XMLName       xml.Name `xml:"Error"`
		Code, Message string
	}
	if err := xml.NewDecoder(reply(nil, "/bucket", "Authorization", signed("s3"))).Decode(&s3); err != nil || s3.Code != slowDown.Code || s3.Message != slowDown.Message {
		t.Errorf("S3: %+v, %v", s3, err)
	}

	var body strings.Builder
	_, _ = io.Copy(&body, reply(retrytest.AWS("PutAlarm"), "/service/Granite/operation/PutAlarm", "Smithy-Protocol", "rpc-v2-cbor"))
	value, err := cbor.Decode([]byte(body.String()))
	if fields, _ := value.(cbor.Map); err != nil || fields["__type"] != cbor.String(slowDown.Code) || fields["message"] != cbor.String(slowDown.Message) {
		t.Errorf("CBOR: %+v, %v", value, err)
	}
}
