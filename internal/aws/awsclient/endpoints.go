package awsclient

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/signin"
	"github.com/aws/aws-sdk-go-v2/service/sso"
	"github.com/aws/aws-sdk-go-v2/service/ssooidc"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

const ec2ServiceID = "EC2"

// A Service is an AWS API that the provider may call.
type Service struct {
	// ID is the SDK's name for the service.
	ID string
	// Keys are its names in the endpoints block, the preferred one first.
	Keys []string

	legacyVariables []string
}

// Services lists every service that the provider may call.
func Services() []Service {
	return []Service{
		{ID: acm.ServiceID, Keys: []string{"acm"}},
		{ID: apigateway.ServiceID, Keys: []string{"apigateway"}},
		{ID: apigatewayv2.ServiceID, Keys: []string{"apigatewayv2"}},
		{ID: cloudfront.ServiceID, Keys: []string{"cloudfront"}},
		{ID: ec2ServiceID, Keys: []string{"ec2"}},
		{ID: elasticbeanstalk.ServiceID, Keys: []string{"elasticbeanstalk", "beanstalk"}},
		{ID: elasticloadbalancing.ServiceID, Keys: []string{"elb", "elasticloadbalancing"}},
		{ID: elasticloadbalancingv2.ServiceID, Keys: []string{"elbv2", "elasticloadbalancingv2"}},
		{ID: iam.ServiceID, Keys: []string{"iam"}, legacyVariables: []string{"TF_AWS_IAM_ENDPOINT", "AWS_IAM_ENDPOINT"}},
		{ID: signin.ServiceID},
		{ID: sso.ServiceID, Keys: []string{"sso"}},
		{ID: ssooidc.ServiceID},
		{ID: sts.ServiceID, Keys: []string{"sts"}, legacyVariables: []string{"TF_AWS_STS_ENDPOINT", "AWS_STS_ENDPOINT"}},
	}
}

func serviceByID(id string) (Service, bool) {
	for _, s := range Services() {
		if s.ID == id {
			return s, true
		}
	}
	return Service{}, false
}

func (s Service) variable() string {
	return "AWS_ENDPOINT_URL_" + strings.ToUpper(strings.ReplaceAll(s.ID, " ", "_"))
}

// setting tells a user how to give the service an endpoint.
func (s Service) setting(address string) string {
	if len(s.Keys) == 0 {
		return fmt.Sprintf("%s=%s", s.variable(), address)
	}
	return fmt.Sprintf("endpoints { %s = %q } in the provider block", s.Keys[0], address)
}

// An endpoint is a custom address, and the setting that it came from.
type endpoint struct {
	url    *url.URL
	origin string
}

// endpoints holds the custom endpoints by service ID.
type endpoints map[string]endpoint

// resolveEndpoints settles every endpoint before any call is made. The SDK
// would do so client by client, and overlooks AWS_ENDPOINT_URL for the clients
// that fetch a profile's credentials.
func resolveEndpoints(ctx context.Context, block map[string]string, shared aws.Config) (endpoints, error) {
	found := endpoints{}
	for _, s := range Services() {
		address, origin := s.lookUp(ctx, block, shared)
		if address == "" {
			continue
		}
		u, err := url.Parse(address)
		if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
			return nil, fmt.Errorf("%s must be a URL that starts with http:// or https://", origin)
		}
		found[s.ID] = endpoint{u, origin}
	}
	return found, nil
}

func (s Service) lookUp(ctx context.Context, block map[string]string, shared aws.Config) (address, origin string) {
	for _, key := range s.Keys {
		if address := block[key]; address != "" {
			return address, "endpoints." + key
		}
	}
	variables := s.legacyVariables
	ignored, _, _ := config.GetIgnoreConfiguredEndpoints(ctx, shared.ConfigSources)
	if !ignored {
		variables = append(append([]string{s.variable()}, variables...), "AWS_ENDPOINT_URL")
	}
	for _, name := range variables {
		if address := os.Getenv(name); address != "" {
			return address, name
		}
	}
	if ignored {
		return "", ""
	}
	profile := profileOf(shared)
	if address, ok, _ := profile.GetServiceBaseEndpoint(ctx, s.ID); ok {
		return address, fmt.Sprintf("the services section of profile %q", profile.Profile)
	}
	return profile.BaseEndpoint, fmt.Sprintf("endpoint_url in profile %q", profile.Profile)
}

func profileOf(cfg aws.Config) config.SharedConfig {
	for _, source := range cfg.ConfigSources {
		if profile, ok := source.(config.SharedConfig); ok {
			return profile
		}
	}
	return config.SharedConfig{}
}
