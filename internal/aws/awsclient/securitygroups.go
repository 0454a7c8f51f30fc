package awsclient

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const describeSecurityGroups = "DescribeSecurityGroups"

// A SecurityGroup is an EC2 security group.
type SecurityGroup struct {
	ID    string `xml:"groupId"`
	Name  string `xml:"groupName"`
	VPCID string `xml:"vpcId"`
}

// A SecurityGroupFilter selects the groups that meet every field that is set.
type SecurityGroupFilter struct {
	IDs   []string
	Name  string
	VPCID string
}

// SecurityGroups returns the groups that match the filter. A group that does
// not exist is left out, and an empty filter matches none.
//
// The call is written out here because the EC2 SDK module is larger than the
// rest of the provider.
func (c *Clients) SecurityGroups(ctx context.Context, region string, filter SecurityGroupFilter) ([]SecurityGroup, error) {
	form := filter.form()
	if len(form) == 0 {
		return nil, nil
	}
	form.Set("Action", describeSecurityGroups)
	form.Set("Version", "2016-11-15")

	// Without MaxResults, EC2 answers in one page.
	call := retry.Call{Service: ec2ServiceID, Operation: describeSecurityGroups, Effect: retry.ReadOnly, Phase: retry.Read, Scope: region}
	groups, err := retry.Do(ctx, c.engine, call, func(ctx context.Context) ([]SecurityGroup, error) {
		resp, err := c.postEC2(ctx, c.configFor(ec2ServiceID, region), form.Encode())
		if err != nil {
			return nil, err
		}
		return readSecurityGroups(resp)
	})
	if err != nil {
		return nil, &smithy.OperationError{ServiceID: ec2ServiceID, OperationName: describeSecurityGroups, Err: err}
	}
	return groups, nil
}

func (f SecurityGroupFilter) form() url.Values {
	form, filters := url.Values{}, 0
	add := func(name string, values ...string) {
		if cmp.Or(values...) == "" {
			return
		}
		filters++
		prefix := "Filter." + strconv.Itoa(filters)
		form.Set(prefix+".Name", name)
		for i, value := range values {
			form.Set(prefix+".Value."+strconv.Itoa(i+1), value)
		}
	}
	add("group-id", f.IDs...)
	add("group-name", f.Name)
	add("vpc-id", f.VPCID)
	return form
}

func (c *Clients) postEC2(ctx context.Context, cfg aws.Config, body string) (*http.Response, error) {
	address, err := ec2Address(ctx, cfg)
	if err != nil {
		return nil, err
	}
	credentials, err := cfg.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, err
	}
	req := &smithyhttp.Request{Request: &http.Request{
		Method: http.MethodPost, URL: address, ContentLength: int64(len(body)),
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
	}}
	hash := sha256.Sum256([]byte(body))
	if err := v4.NewSigner().SignHTTP(ctx, credentials, req.Request, hex.EncodeToString(hash[:]), "ec2", cfg.Region, time.Now()); err != nil {
		return nil, err
	}
	if req, err = req.SetStream(strings.NewReader(body)); err != nil {
		return nil, err
	}

	ctx = middleware.WithOperationName(middleware.WithServiceID(ctx, ec2ServiceID), describeSecurityGroups)
	out, _, err := c.gate.HandleDeserialize(ctx, middleware.DeserializeInput{Request: req}, sender{cfg.HTTPClient})
	if err != nil {
		return nil, err
	}
	return out.RawResponse.(*smithyhttp.Response).Response, nil
}

// ec2Address borrows the load balancers' endpoint rules, which differ from
// EC2's only in the first label, in every partition and variant.
func ec2Address(ctx context.Context, cfg aws.Config) (*url.URL, error) {
	o := elb.NewFromConfig(cfg).Options()
	resolved, err := o.EndpointResolverV2.ResolveEndpoint(ctx, elb.EndpointParameters{
		Region:       &o.Region,
		Endpoint:     cfg.BaseEndpoint,
		UseFIPS:      aws.Bool(o.EndpointOptions.UseFIPSEndpoint == aws.FIPSEndpointStateEnabled),
		UseDualStack: aws.Bool(o.EndpointOptions.UseDualStackEndpoint == aws.DualStackEndpointStateEnabled),
	})
	if err != nil {
		return nil, err
	}
	address := resolved.URI
	if cfg.BaseEndpoint == nil {
		address.Host = strings.Replace(address.Host, "elasticloadbalancing", "ec2", 1)
	}
	address.Path = cmp.Or(address.Path, "/")
	return &address, nil
}

func readSecurityGroups(resp *http.Response) ([]SecurityGroup, error) {
	body, err := io.ReadAll(resp.Body)
	if err := errors.Join(err, resp.Body.Close()); err != nil {
		return nil, err
	}
	var reply struct {
		XMLName   xml.Name
		Groups    []SecurityGroup `xml:"securityGroupInfo>item"`
		Code      string          `xml:"Errors>Error>Code"`
		Message   string          `xml:"Errors>Error>Message"`
		RequestID string          `xml:"RequestID"`
	}
	err = xml.Unmarshal(body, &reply)
	if resp.StatusCode != http.StatusOK {
		// A proxy's error page does not parse, and its status is enough.
		refusal := &smithy.GenericAPIError{Code: cmp.Or(reply.Code, "UnknownError"), Message: reply.Message}
		id := cmp.Or(reply.RequestID, requestID(resp.Header))
		return nil, &retry.Failure{
			Code: refusal.Code, Message: refusal.Message, Status: resp.StatusCode, RequestID: id,
			RetryAfter: retry.ParseRetryAfter(resp.Header.Get("Retry-After")),
			Err:        fmt.Errorf("StatusCode: %d, RequestID: %s, %w", resp.StatusCode, id, refusal),
		}
	}
	if err != nil {
		return nil, fmt.Errorf("decoding the reply: %w", err)
	}
	if reply.XMLName.Local != describeSecurityGroups+"Response" {
		return nil, fmt.Errorf("the reply is a <%s>, not EC2's", reply.XMLName.Local)
	}
	return reply.Groups, nil
}
