package elb

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
)

// restoreTimeout bounds putting listeners back, which goes on after an interrupt or the update's deadline.
const restoreTimeout = 30 * time.Second

func sameProtocol(a, b *string) bool { return strings.EqualFold(aws.ToString(a), aws.ToString(b)) }

func secure(protocol *string) bool {
	return sameProtocol(protocol, new("HTTPS")) || sameProtocol(protocol, new("SSL"))
}

func sameCertificate(a, b types.Listener) bool {
	return aws.ToString(a.SSLCertificateId) == aws.ToString(b.SSLCertificateId)
}

func sameInstancePort(a, b types.Listener) bool {
	return aws.ToInt32(a.InstancePort) == aws.ToInt32(b.InstancePort)
}

func sameListener(a, b types.Listener) bool {
	return a.LoadBalancerPort == b.LoadBalancerPort && sameProtocol(a.Protocol, b.Protocol) &&
		sameInstancePort(a, b) && sameProtocol(a.InstanceProtocol, b.InstanceProtocol) && sameCertificate(a, b)
}

// clash reports whether AWS refuses to have both listeners at once. An instance port is either secure or plain.
func clash(a, b types.Listener) bool {
	return a.LoadBalancerPort == b.LoadBalancerPort || sameInstancePort(a, b) && secure(a.InstanceProtocol) != secure(b.InstanceProtocol)
}

// split separates the listeners that match one of the others from those that match none.
func split(listeners, others []types.Listener, match func(a, b types.Listener) bool) (matched, rest []types.Listener) {
	for _, l := range listeners {
		if slices.ContainsFunc(others, func(other types.Listener) bool { return match(l, other) }) {
			matched = append(matched, l)
		} else {
			rest = append(rest, l)
		}
	}
	return matched, rest
}

func onPort(listeners []types.Listener, port int32) (types.Listener, bool) {
	if i := slices.IndexFunc(listeners, func(l types.Listener) bool { return l.LoadBalancerPort == port }); i >= 0 {
		return listeners[i], true
	}
	return types.Listener{}, false
}

// byPort sorts listeners, and drops any that is only another spelling of one.
func byPort(listeners []types.Listener) []types.Listener {
	sorted := slices.SortedFunc(slices.Values(listeners), func(a, b types.Listener) int { return cmp.Compare(a.LoadBalancerPort, b.LoadBalancerPort) })
	return slices.CompactFunc(sorted, sameListener)
}

func ports(listeners []types.Listener) []int32 {
	list := make([]int32, len(listeners))
	for i, l := range listeners {
		list[i] = l.LoadBalancerPort
	}
	return list
}

// setListeners does first whatever takes no port down.
func (e *editor) setListeners(ctx context.Context) error {
	want := byPort(e.want.listeners)
	e.have.listeners = byPort(e.have.listeners)
	if err := e.swapCertificates(ctx, want); err != nil {
		return err
	}
	_, coming := split(want, e.have.listeners, sameListener)
	_, going := split(e.have.listeners, want, sameListener)
	blocked, free := split(coming, going, clash)
	blocking, unwanted := split(going, coming, clash)
	return runSteps(ctx, []step{
		{len(free) > 0, func(ctx context.Context) error { return e.addListeners(ctx, free) }},
		{len(blocked) > 0, func(ctx context.Context) error { return e.replaceListeners(ctx, blocking, blocked) }},
		{len(unwanted) > 0, func(ctx context.Context) error { return e.removeListeners(ctx, unwanted) }},
	})
}

// swapCertificates also serves a listener that is about to be replaced, so that any wait for its new
// certificate passes while the port is still open.
func (e *editor) swapCertificates(ctx context.Context, want []types.Listener) error {
	for i, old := range e.have.listeners {
		next, kept := onPort(want, old.LoadBalancerPort)
		if !kept || !secure(old.Protocol) || !secure(next.Protocol) || sameCertificate(old, next) {
			continue
		}
		input := &elb.SetLoadBalancerListenerSSLCertificateInput{
			LoadBalancerName: e.name, LoadBalancerPort: next.LoadBalancerPort, SSLCertificateId: next.SSLCertificateId,
		}
		if _, err := e.client.SetLoadBalancerListenerSSLCertificate(ctx, input); err != nil {
			return err
		}
		e.have.listeners[i].SSLCertificateId = next.SSLCertificateId
	}
	return nil
}

func (e *editor) addListeners(ctx context.Context, listeners []types.Listener) error {
	_, err := e.client.CreateLoadBalancerListeners(ctx, &elb.CreateLoadBalancerListenersInput{LoadBalancerName: e.name, Listeners: listeners})
	if err == nil {
		e.have.listeners = byPort(append(e.have.listeners, listeners...))
	}
	return err
}

func (e *editor) removeListeners(ctx context.Context, listeners []types.Listener) error {
	_, err := e.client.DeleteLoadBalancerListeners(ctx, &elb.DeleteLoadBalancerListenersInput{LoadBalancerName: e.name, LoadBalancerPorts: ports(listeners)})
	if err == nil {
		_, e.have.listeners = split(e.have.listeners, listeners, sameListener)
	}
	return err
}

// replaceListeners puts the old listeners back if the new ones cannot be added.
func (e *editor) replaceListeners(ctx context.Context, old, next []types.Listener) error {
	before, err := describe(ctx, e.client, *e.name)
	if err != nil {
		return err
	}
	switch err = e.removeListeners(ctx, old); {
	case err == nil:
		if err = e.addListeners(ctx, next); err == nil {
			return nil
		}
	case !resourcekit.Unsure(err):
		return err
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreTimeout)
	defer cancel()
	if resourcekit.Unsure(err) && e.has(ctx, next) {
		e.have.listeners = append(e.have.listeners, next...)
		return nil
	}
	if restoreErr := e.addListeners(ctx, old); restoreErr != nil {
		return fmt.Errorf("%w\n\nNothing may be listening on port %v, because putting the old listeners back failed too: %w", err, ports(old), restoreErr)
	}
	if restoreErr := e.restorePolicies(ctx, before.ListenerDescriptions, ports(old)); restoreErr != nil {
		return fmt.Errorf("%w\n\nThe old listeners are back on port %v, but without their policies: %w", err, ports(old), restoreErr)
	}
	return fmt.Errorf("%w\n\nThe old listeners are back on port %v", err, ports(old))
}

// has reports whether AWS is seen to have all of the listeners.
func (e *editor) has(ctx context.Context, listeners []types.Listener) bool {
	described, err := describe(ctx, e.client, *e.name)
	_, missing := split(listeners, balancerFrom(described).listeners, sameListener)
	return err == nil && len(missing) == 0
}

// restorePolicies keeps a listener that was put back from having weaker TLS settings than before.
func (e *editor) restorePolicies(ctx context.Context, before []types.ListenerDescription, restored []int32) error {
	for _, d := range before {
		if d.Listener == nil || len(d.PolicyNames) == 0 || !slices.Contains(restored, d.Listener.LoadBalancerPort) {
			continue
		}
		input := &elb.SetLoadBalancerPoliciesOfListenerInput{
			LoadBalancerName: e.name, LoadBalancerPort: d.Listener.LoadBalancerPort, PolicyNames: d.PolicyNames,
		}
		if _, err := e.client.SetLoadBalancerPoliciesOfListener(ctx, input); err != nil {
			return err
		}
	}
	return nil
}
