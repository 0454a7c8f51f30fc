package storm

import (
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/acm"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/apigateway"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/apigatewayv2"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/beanstalk"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/cloudfront"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/elb"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/elbv2"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/iam"
)

const (
	host        = "www.example.com"
	elbv2Prefix = "arn:aws:elasticloadbalancing:us-east-1:123456789012:"
	balancerARN = elbv2Prefix + "loadbalancer/app/storm/50dc6c495c0c9188"
	targetsARN  = elbv2Prefix + "targetgroup/storm/73e2d6bc24d8a067"
)

// A part is one way to configure a resource type.
type part struct {
	kind      simulator.Kind
	resources []func() resource.Resource
	// exclusive is set if a second object of the same configuration cannot exist.
	exclusive bool
	config    func(inputs) string
}

// inputs are what a configuration varies by.
type inputs struct {
	name     string
	revision int // 0 or 1
	// certificate is an ARN, and iamID is set as well for a certificate in IAM.
	certificate, iamID string
	listener           string
}

// pick returns the value of this revision.
func (in inputs) pick(first, second string) string { return [...]string{first, second}[in.revision] }

// tags has the second revision change one tag, remove one and add one.
func (in inputs) tags() string {
	return in.pick(`"tags": {"Revision": "0", "Old": "x"}`, `"tags": {"Revision": "1", "New": "y"}`)
}

// keyPairs must first be called in a bubble, to be valid at the time that bubbles start at.
var keyPairs = sync.OnceValue(func() [2]simulator.KeyPair {
	return [...]simulator.KeyPair{simulator.SelfSigned(host), simulator.SelfSigned(host)}
})

var (
	acmResources, iamResources, elbv2Resources = acm.Resources(), iam.Resources(), elbv2.Resources()
	cloudFrontResources, elbResources          = cloudfront.Resources(), elb.Resources()
	domainResources                            = apigateway.Resources()
)

var requested = &part{simulator.KindACMCertificate, acmResources, false, func(in inputs) string {
	return fmt.Sprintf(`{"domain_name": %q, "validation_method": "DNS", %s}`, host, in.tags())
}}

var validation = &part{simulator.KindACMValidation, nil, false, func(in inputs) string {
	return fmt.Sprintf(`{"certificate_arn": %q}`, in.certificate)
}}

var imported = &part{simulator.KindACMCertificate, acmResources, false, func(in inputs) string {
	pair := keyPairs()[in.revision]
	return fmt.Sprintf(`{"certificate_body": %q, "private_key": %q, %s}`, pair.Certificate, pair.PrivateKey, in.tags())
}}

var uploaded = &part{simulator.KindIAMCertificate, iamResources, true, func(in inputs) string {
	return upload(in, fmt.Sprintf(`"name": %q`, in.name+in.pick("", "-renamed")))
}}

var uploadedUnnamed = &part{simulator.KindIAMCertificate, iamResources, false, func(in inputs) string {
	return upload(in, fmt.Sprintf(`"name_prefix": %q`, in.name))
}}

func upload(in inputs, name string) string {
	pair := keyPairs()[0]
	return fmt.Sprintf(`{%s, "path": %q, "certificate_body": %q, "private_key": %q, %s}`,
		name, in.pick("/cloudfront/", "/cloudfront/moved/"), pair.Certificate, pair.PrivateKey, in.tags())
}

var distribution = &part{simulator.KindDistribution, cloudFrontResources, true, func(in inputs) string {
	return distribute(in, fmt.Sprintf(`"aliases": [%q]`, host))
}}

var distributionUnnamed = &part{simulator.KindDistribution, cloudFrontResources, false, func(in inputs) string {
	return distribute(in, `"wait_for_deployment": false`)
}}

func distribute(in inputs, more string) string {
	certificate := fmt.Sprintf(`"acm_certificate_arn": %q`, in.certificate)
	if in.iamID != "" {
		certificate = fmt.Sprintf(`"iam_certificate_id": %q`, in.iamID)
	}
	return fmt.Sprintf(`{"enabled": true, "comment": %q, %s, %s,
		"origin": [{"origin_id": "bucket", "domain_name": "storm.s3.amazonaws.com"}],
		"default_cache_behavior": [{"target_origin_id": "bucket", "viewer_protocol_policy": "https-only",
			"allowed_methods": ["GET", "HEAD"], "cached_methods": ["GET", "HEAD"], "cache_policy_id": "658327ea-f89d-4fab-a63d-7e88639e58f6"}],
		"restrictions": [{"geo_restriction": [{"restriction_type": "none"}]}],
		"viewer_certificate": [{%s, "ssl_support_method": "sni-only"}]}`, in.pick("first", "second"), more, in.tags(), certificate)
}

var listener = &part{simulator.KindListener, elbv2Resources, true, func(in inputs) string {
	return fmt.Sprintf(`{"load_balancer_arn": %q, "port": %s, "protocol": "HTTPS", "certificate_arn": %q,
		"routing_http_response_x_frame_options_header_value": %q,
		"default_action": [{"type": "forward", "target_group_arn": %q}], %s}`,
		balancerARN, in.pick("443", "8443"), in.certificate, in.pick("DENY", "SAMEORIGIN"), targetsARN, in.tags())
}}

var listenerCertificate = &part{simulator.KindListenerCertificate, elbv2Resources, true, func(in inputs) string {
	return fmt.Sprintf(`{"listener_arn": %q, "certificate_arn": %q}`, in.listener, in.certificate)
}}

var balancer = &part{simulator.KindELB, elbResources, true, func(in inputs) string { return balance(in, `"name": "storm"`) }}

var balancerUnnamed = &part{simulator.KindELB, elbResources, false, func(in inputs) string { return balance(in, `"name_prefix": "storm"`) }}

// balance has the second revision take every step of an update, with a listener that must be removed first.
func balance(in inputs, name string) string {
	return fmt.Sprintf(`{%s, "subnets": ["subnet-0a", %q], "security_groups": [%q], "instances": [%q], "idle_timeout": %s,
		"health_check": [{"target": %q, "interval": 30, "timeout": 5, "healthy_threshold": 2, "unhealthy_threshold": 2}],
		"listener": [
			{"lb_port": 443, "lb_protocol": "https", "instance_port": 8000, "instance_protocol": "http", "ssl_certificate_id": %q},
			{"lb_port": 80, "lb_protocol": "http", "instance_port": %s, "instance_protocol": "http"}], %s}`,
		name, in.pick("subnet-0b", "subnet-0c"), in.pick("sg-01", "sg-02"), in.pick("i-01", "i-02"), in.pick("90", "120"),
		in.pick("TCP:8000", "HTTP:8000/"), in.certificate, in.pick("8080", "8081"), in.tags())
}

var edgeDomain = &part{simulator.KindDomainName, domainResources, true, func(in inputs) string {
	return fmt.Sprintf(`{"domain_name": %q, "certificate_arn": %q, %s}`, host, in.certificate, in.tags())
}}

var privateDomain = &part{simulator.KindDomainName, domainResources, false, func(in inputs) string {
	return fmt.Sprintf(`{"domain_name": %q, "certificate_arn": %q, "endpoint_configuration": [{"types": ["PRIVATE"]}], %s}`,
		host, in.certificate, in.tags())
}}

var domainV2 = &part{simulator.KindDomainNameV2, apigatewayv2.Resources(), true, func(in inputs) string {
	return fmt.Sprintf(`{"domain_name": %q, %s,
		"domain_name_configuration": [{"certificate_arn": %q, "endpoint_type": "REGIONAL", "security_policy": "TLS_1_2"}]}`,
		host, in.tags(), in.certificate)
}}

var environment = &part{simulator.KindEnvironment, beanstalk.Resources(), true, func(in inputs) string {
	return fmt.Sprintf(`{"name": "storm", "application": "shop", "solution_stack_name": "64bit Amazon Linux 2023 v4.0.0 running Docker",
		"version_label": %q, %s, "setting": [
			{"namespace": "aws:elbv2:listener:443", "name": "SSLCertificateArns", "value": %q},
			{"namespace": "aws:elasticbeanstalk:application:environment", "name": %q, "value": "on"}]}`,
		in.pick("v1", "v2"), in.tags(), in.certificate, in.pick("OLD", "NEW"))
}}

// A stack is a source of certificates and a resource that serves them.
type stack struct{ source, consumer *part }

// stacks pairs each consumer with each source that it takes.
func stacks() []stack {
	var all []stack
	for _, consumer := range []*part{edgeDomain, privateDomain, domainV2} {
		all = append(all, stack{requested, consumer}, stack{imported, consumer})
	}
	for _, consumer := range []*part{listener, listenerCertificate, environment} {
		all = append(all, stack{requested, consumer}, stack{imported, consumer}, stack{uploaded, consumer}, stack{uploadedUnnamed, consumer})
	}
	for _, consumers := range [][2]*part{{distribution, distributionUnnamed}, {balancer, balancerUnnamed}} {
		all = append(all, stack{requested, consumers[0]}, stack{imported, consumers[1]}, stack{uploaded, consumers[1]}, stack{uploadedUnnamed, consumers[0]})
	}
	return all
}
