package simulator

import (
	"maps"
	"slices"
)

// Kind is a type of object, named as its Terraform resource is without the provider prefix.
type Kind string

// The kinds of object.
const (
	KindACMCertificate Kind = "acm_certificate"
	// KindACMValidation is a view of the certificates that ACM has issued, by ARN.
	// A validation is no object of its own, so Census leaves it out.
	KindACMValidation       Kind = "acm_certificate_validation"
	KindIAMCertificate      Kind = "iam_server_certificate"
	KindDistribution        Kind = "cloudfront_distribution"
	KindListener            Kind = "lb_listener"
	KindListenerCertificate Kind = "lb_listener_certificate"
	KindELB                 Kind = "elb"
	KindDomainName          Kind = "api_gateway_domain_name"
	KindDomainNameV2        Kind = "apigatewayv2_domain_name"
	KindEnvironment         Kind = "elastic_beanstalk_environment"
)

// Object is something that exists in the simulator.
type Object struct {
	Kind         Kind
	ID           string // the id in Terraform's state
	ARN          string
	Region       string   // empty for IAM and CloudFront
	Certificates []string // those it serves, as they were named to it
	Tags         map[string]string
	Seeded       bool // made by Seed, not by a call

	remove func()
}

func (r *record) object(kind Kind, id, arn string, certificates []string, remove func()) Object {
	return Object{
		Kind: kind, ID: id, ARN: arn, Region: r.home.region,
		Certificates: slices.Clone(certificates), Tags: maps.Clone(r.tags), remove: remove,
	}
}

func (s scope) objects() []Object {
	return slices.Concat(s.certificateObjects(), s.listenerObjects(), s.distributionObjects(),
		s.balancerObjects(), s.domainObjects(), s.environmentObjects())
}

func (s *Simulator) objects(keep func(Kind) bool) []Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	var objects []Object
	for _, o := range s.scope("", "", "").objects() {
		if keep(o.Kind) {
			o.remove = nil
			objects = append(objects, o)
		}
	}
	return objects
}

// Objects returns the objects of one kind, in every region and account, oldest first.
// Read lag hides nothing from it. Terminated environments are left out.
func (s *Simulator) Objects(kind Kind) []Object {
	return s.objects(func(k Kind) bool { return k == kind })
}

// Census returns the objects of every kind.
func (s *Simulator) Census() []Object {
	return s.objects(func(k Kind) bool { return k != KindACMValidation })
}

// Remove deletes an object at once, whatever its state and whoever uses it,
// and reports whether it existed. It logs no call.
func (s *Simulator) Remove(kind Kind, id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range s.scope("", "", "").objects() {
		if o.Kind == kind && o.ID == id {
			o.remove()
			return true
		}
	}
	return false
}
