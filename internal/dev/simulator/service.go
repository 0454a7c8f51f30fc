package simulator

import (
	"net/http"
	"reflect"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

// Service names a simulated AWS API.
type Service string

// The simulated services.
const (
	ACM          Service = "acm"
	APIGateway   Service = "apigateway"
	APIGatewayV2 Service = "apigatewayv2"
	Beanstalk    Service = "elasticbeanstalk"
	CloudFront   Service = "cloudfront"
	EC2          Service = "ec2"
	ELB          Service = "elb"
	ELBv2        Service = "elbv2"
	IAM          Service = "iam"
	STS          Service = "sts"
)

type protocol int

const (
	awsQuery protocol = iota
	ec2Query
	awsJSON
	restJSON
	restXML
)

// dialect is how a service speaks.
type dialect struct {
	protocol protocol
	json     wire.JSON
	version  string // the Version parameter that selects a query service
	action   string // the prefix of its IAM actions
	invalid  string // its error code for bad input
	quota    string // its error code for a full quota
}

var services = map[Service]dialect{
	ACM: {protocol: awsJSON, action: "acm", invalid: "ValidationException", quota: "LimitExceededException"},
	APIGateway: {
		protocol: restJSON, json: wire.JSON{LowerCamel: true, Rename: map[string]string{"Items": "item"}},
		action: "apigateway", invalid: "BadRequestException", quota: "LimitExceededException",
	},
	APIGatewayV2: {
		protocol: restJSON, json: wire.JSON{LowerCamel: true, ISOTime: true},
		action: "apigateway", invalid: "BadRequestException", quota: "LimitExceededException",
	},
	Beanstalk:  {version: "2010-12-01", action: "elasticbeanstalk", invalid: "InvalidParameterValue", quota: "TooManyEnvironmentsException"},
	CloudFront: {protocol: restXML, action: "cloudfront", invalid: "InvalidArgument", quota: "TooManyDistributions"},
	EC2:        {protocol: ec2Query, version: "2016-11-15", action: "ec2", invalid: "InvalidParameterValue", quota: "ResourceLimitExceeded"},
	ELB:        {version: "2012-06-01", action: "elasticloadbalancing", invalid: "ValidationError", quota: "TooManyLoadBalancers"},
	ELBv2:      {version: "2015-12-01", action: "elasticloadbalancing", invalid: "ValidationError", quota: "TooManyListeners"},
	IAM:        {version: "2010-05-08", action: "iam", invalid: "ValidationError", quota: "LimitExceeded"},
	STS:        {version: "2011-06-15", action: "sts", invalid: "ValidationError", quota: "LimitExceeded"},
}

var operations = map[Service][]operation{
	ACM:          acmOperations,
	APIGateway:   apigatewayOperations,
	APIGatewayV2: apigatewayv2Operations,
	Beanstalk:    beanstalkOperations,
	CloudFront:   cloudfrontOperations,
	EC2:          ec2Operations,
	ELB:          elbOperations,
	ELBv2:        elbv2Operations,
	IAM:          iamOperations,
	STS:          stsOperations,
}

// operation is a typed handler with its types erased.
type operation struct {
	name     string
	route    string // for REST services: "METHOD /path/{Label}?marker=value"
	status   int
	newInput func() any
	run      func(scope, any) (any, error)
}

// handle makes an operation of a service's method, and names it after its input type.
func handle[S ~struct{ scope }, I, O any](method func(S, *I) (*O, error)) operation {
	return operation{
		name:     strings.TrimSuffix(reflect.TypeFor[I]().Name(), "Input"),
		status:   http.StatusOK,
		newInput: func() any { return new(I) },
		run:      func(s scope, in any) (any, error) { return method(S{s}, in.(*I)) },
	}
}

func (o operation) named(name string) operation {
	o.name = name
	return o
}

func (o operation) at(route string, status int) operation {
	o.route, o.status = route, status
	return o
}

func (o operation) writes() bool {
	for _, verb := range []string{"Describe", "Get", "List", "Assume"} {
		if strings.HasPrefix(o.name, verb) {
			return false
		}
	}
	return true
}
