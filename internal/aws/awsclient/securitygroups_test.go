package awsclient

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/aws/smithy-go"
)

func TestSecurityGroups(t *testing.T) {
	cfg, fake := setUp(t)
	replies := []*http.Response{
		reply(503, `<Response><Errors><Error><Code>RequestLimitExceeded</Code><Message>Slow down.</Message></Error></Errors></Response>`),
		reply(200, `<DescribeSecurityGroupsResponse xmlns="http://ec2.amazonaws.com/doc/2016-11-15/"><securityGroupInfo><item>
			<groupId>sg-1</groupId><groupName>web</groupName><vpcId>vpc-1</vpcId>
			<ipPermissions><item><groups><item><groupId>sg-other</groupId></item></groups></item></ipPermissions>
			</item></securityGroupInfo></DescribeSecurityGroupsResponse>`),
		reply(403, `<Response><Errors><Error><Code>UnauthorizedOperation</Code><Message>No.</Message></Error></Errors><RequestID>r-1</RequestID></Response>`),
		reply(200, `<html>a captive portal</html>`),
	}
	fake.answer = func(request) (*http.Response, error) { return replies[len(fake.seen)-1], nil }
	synctest.Test(t, func(t *testing.T) {
		c := mustNew(t, cfg)
		if groups, err := c.SecurityGroups(t.Context(), "", SecurityGroupFilter{}); groups != nil || err != nil || len(fake.seen) > 0 {
			t.Fatalf("an empty filter gave %v, %v after %d calls", groups, err, len(fake.seen))
		}

		groups, err := c.SecurityGroups(t.Context(), "eu-west-1", SecurityGroupFilter{Name: "web", VPCID: "vpc-1"})
		if want := []SecurityGroup{{ID: "sg-1", Name: "web", VPCID: "vpc-1"}}; err != nil || !slices.Equal(groups, want) {
			t.Fatalf("got %v, %v", groups, err)
		}
		sent := fake.last()
		if want := "Action=DescribeSecurityGroups&Filter.1.Name=group-name&Filter.1.Value.1=web&" +
			"Filter.2.Name=vpc-id&Filter.2.Value.1=vpc-1&Version=2016-11-15"; sent.form.Encode() != want {
			t.Errorf("sent %s", sent.form.Encode())
		}
		if signature := sent.Header.Get("Authorization"); !strings.Contains(signature, "/eu-west-1/ec2/aws4_request") {
			t.Errorf("signed as %s", signature)
		}

		byID := SecurityGroupFilter{IDs: []string{"sg-1", "sg-2"}}
		_, err = c.SecurityGroups(t.Context(), "", byID)
		wantError(t, err, "DescribeSecurityGroups", "r-1")
		if refused, ok := errors.AsType[smithy.APIError](err); !ok || refused.ErrorCode() != "UnauthorizedOperation" {
			t.Errorf("no code in %v", err)
		}
		_, err = c.SecurityGroups(t.Context(), "", byID)
		wantError(t, err, "not EC2's")
	})
}

func TestEC2Address(t *testing.T) {
	for want, change := range map[string]func(*Config){
		"https://ec2.us-east-1.amazonaws.com/":      func(*Config) {},
		"https://ec2-fips.us-east-1.amazonaws.com/": func(cfg *Config) { cfg.UseFIPSEndpoint = true },
		"https://ec2.us-east-1.api.aws/":            func(cfg *Config) { cfg.UseDualStackEndpoint = true },
		"https://ec2.us-gov-west-1.amazonaws.com/":  func(cfg *Config) { cfg.Region, cfg.UseFIPSEndpoint = "us-gov-west-1", true },
		"https://ec2.cn-north-1.amazonaws.com.cn/":  func(cfg *Config) { cfg.Region = "cn-north-1" },
		"https://custom.test/":                      func(cfg *Config) { cfg.Endpoints = map[string]string{"ec2": "https://custom.test"} },
	} {
		cfg, _ := setUp(t)
		t.Setenv("AWS_ENDPOINT_URL_ELASTIC_LOAD_BALANCING", "https://elb-only.test")
		change(&cfg)
		got, err := ec2Address(t.Context(), mustNew(t, cfg).configFor(ec2ServiceID, ""))
		if err != nil || got.String() != want {
			t.Errorf("got %v, %v; want %s", got, err, want)
		}
	}
}
