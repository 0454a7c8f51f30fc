package simulator

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
)

// plainProtocol gives each classic protocol's form without TLS.
var plainProtocol = map[string]string{"HTTP": "HTTP", "HTTPS": "HTTP", "TCP": "TCP", "SSL": "TCP"}

// classicBadKeys are those that a classic balancer takes from IAM only.
var classicBadKeys = []acmtypes.KeyAlgorithm{
	acmtypes.KeyAlgorithmRsa4096, acmtypes.KeyAlgorithmEcPrime256v1, acmtypes.KeyAlgorithmEcSecp384r1, acmtypes.KeyAlgorithmEcSecp521r1,
}

func (a elbAPI) vetCertificate(b *balancer, arn string) error {
	if slices.Contains(b.certificates(), arn) || a.vet(arn, demand{region: a.region, iam: true, badKeys: classicBadKeys}) == usable {
		return nil
	}
	return refusef("CertificateNotFound", "Server Certificate not found for the key: %s", arn)
}

func (a elbAPI) normalizeListener(l *types.Listener) error {
	protocol := strings.ToUpper(*l.Protocol)
	plain := plainProtocol[protocol]
	backend := cmp.Or(strings.ToUpper(aws.ToString(l.InstanceProtocol)), plain)
	l.Protocol, l.InstanceProtocol, l.SSLCertificateId = &protocol, &backend, optional(aws.ToString(l.SSLCertificateId))
	switch {
	case plain == "" || plainProtocol[backend] == "":
		return refusef("UnsupportedProtocol", "A listener's protocols must be HTTP, HTTPS, TCP or SSL")
	case plainProtocol[backend] != plain:
		return badConfiguration("Listener protocol %s cannot be used with instance protocol %s", protocol, backend)
	case outside(&l.LoadBalancerPort, 1, 65535), outside(l.InstancePort, 1, 65535):
		return a.invalid("A listener's ports must be between 1 and 65535")
	case protocol != plain && l.SSLCertificateId == nil:
		return a.invalid("Secure Listeners need to specify a SSLCertificateId")
	case protocol == plain && l.SSLCertificateId != nil:
		return a.invalid("A SSLCertificateId can only be specified for HTTPS and SSL listeners")
	default:
		return nil
	}
}

func secureBackend(l types.Listener) bool {
	return plainProtocol[*l.InstanceProtocol] != *l.InstanceProtocol
}

func listenerOn(listeners []types.Listener, port int32) int {
	return slices.IndexFunc(listeners, func(l types.Listener) bool { return l.LoadBalancerPort == port })
}

// addListeners adds all or none. One that is already there, exactly, is no error.
func (a elbAPI) addListeners(b *balancer, add []types.Listener) error {
	next := balancer{listeners: slices.Clone(b.listeners)}
	for _, l := range add {
		if err := a.normalizeListener(&l); err != nil {
			return err
		}
		if i := listenerOn(next.listeners, l.LoadBalancerPort); i < 0 {
			if slices.ContainsFunc(next.listeners, func(other types.Listener) bool {
				return *other.InstancePort == *l.InstancePort && secureBackend(other) != secureBackend(l)
			}) {
				return badConfiguration("Listeners cannot use both secure and insecure protocols on instance port %d", *l.InstancePort)
			}
			next.listeners = append(next.listeners, l)
		} else if !reflect.DeepEqual(next.listeners[i], l) {
			return refusef("DuplicateListener", "A listener already exists for %s with LoadBalancerPort %d, "+
				"but with a different InstancePort, Protocol, or SSLCertificateId", b.name, l.LoadBalancerPort)
		}
	}
	for _, arn := range next.certificates() {
		if err := a.vetCertificate(b, arn); err != nil {
			return err
		}
	}
	slices.SortFunc(next.listeners, func(x, y types.Listener) int { return cmp.Compare(x.LoadBalancerPort, y.LoadBalancerPort) })
	b.listeners = next.listeners
	return nil
}

// changeListeners runs change, and records which certificates are then in use.
func (a elbAPI) changeListeners(name *string, change func(*balancer) error) error {
	return a.with(func(b *balancer) error {
		err := change(b)
		a.use(b.arn, b.arn, b.certificates())
		return err
	}, *name)
}

func (a elbAPI) createListeners(in *elb.CreateLoadBalancerListenersInput) (*elb.CreateLoadBalancerListenersOutput, error) {
	return &elb.CreateLoadBalancerListenersOutput{}, a.changeListeners(in.LoadBalancerName, func(b *balancer) error {
		return a.addListeners(b, in.Listeners)
	})
}

func (a elbAPI) deleteListeners(in *elb.DeleteLoadBalancerListenersInput) (*elb.DeleteLoadBalancerListenersOutput, error) {
	return &elb.DeleteLoadBalancerListenersOutput{}, a.changeListeners(in.LoadBalancerName, func(b *balancer) error {
		b.listeners = slices.DeleteFunc(b.listeners, func(l types.Listener) bool { return slices.Contains(in.LoadBalancerPorts, l.LoadBalancerPort) })
		for _, port := range in.LoadBalancerPorts {
			delete(b.policies, port)
		}
		return nil
	})
}

func (a elbAPI) setCertificate(in *elb.SetLoadBalancerListenerSSLCertificateInput) (*elb.SetLoadBalancerListenerSSLCertificateOutput, error) {
	return &elb.SetLoadBalancerListenerSSLCertificateOutput{}, a.changeListeners(in.LoadBalancerName, func(b *balancer) error {
		i := listenerOn(b.listeners, in.LoadBalancerPort)
		if i < 0 {
			return refusef("ListenerNotFound", "LoadBalancer does not have a listener configured at the given port.")
		}
		if b.listeners[i].SSLCertificateId == nil {
			return badConfiguration("The listener on port %d does not use HTTPS or SSL", in.LoadBalancerPort)
		}
		if err := a.vetCertificate(b, *in.SSLCertificateId); err != nil {
			return err
		}
		b.listeners[i].SSLCertificateId = in.SSLCertificateId
		return nil
	})
}

// setPolicies takes the policies' names as given.
func (a elbAPI) setPolicies(in *elb.SetLoadBalancerPoliciesOfListenerInput) (*elb.SetLoadBalancerPoliciesOfListenerOutput, error) {
	return &elb.SetLoadBalancerPoliciesOfListenerOutput{}, a.with(func(b *balancer) error {
		if listenerOn(b.listeners, in.LoadBalancerPort) < 0 {
			return refusef("ListenerNotFound", "LoadBalancer does not have a listener configured at the given port.")
		}
		b.policies[in.LoadBalancerPort] = in.PolicyNames
		return nil
	}, *in.LoadBalancerName)
}
