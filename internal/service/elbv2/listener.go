package elbv2

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func listenerDefinition() resourcekit.Definition[listener] {
	return resourcekit.Definition[listener]{
		Name:        "lb_listener",
		Aliases:     []string{"alb_listener"},
		Noun:        "listener",
		Description: "A listener of an Application, Network or Gateway Load Balancer. It waits for a certificate that the load balancer cannot see yet.",
		Fields:      listenerFields(),
		ID:          func(l *listener) string { return aws.ToString(l.ListenerArn) },
		ParseID:     func(id string, l *listener) error { l.ListenerArn = &id; return field.ARN(id) },
		Identity:    []string{"arn"},
		Tags:        &resourcekit.Tagging[listener]{List: listTags, Update: updateTags},
		Create:      createListener,
		Read:        readListener,
		Update:      updateListener,
		Delete:      deleteListener,
		Gone:        resourcekit.Is[*types.ListenerNotFoundException],
	}
}

func createListener(ctx context.Context, c *resourcekit.Creation[listener]) error {
	client, l := c.Clients.ELBv2(c.Region), c.New
	// CreateListener succeeds on an identical listener, and nothing tells who made one. So the port must be
	// free beforehand, and a listener that is on it after a lost reply is this one.
	switch existing, err := listenerOnPort(ctx, client, l); {
	case err == nil:
		return c.Exists(aws.ToString(existing.ListenerArn))
	case !errors.Is(err, retry.ErrNotFound):
		return err
	}

	input := &elb.CreateListenerInput{
		LoadBalancerArn: l.LoadBalancerArn, Port: l.Port, Protocol: l.protocol(),
		Certificates: l.Certificates, SslPolicy: l.SslPolicy, AlpnPolicy: l.AlpnPolicy,
		MutualAuthentication: l.MutualAuthentication, DefaultActions: actionsToSend(l.DefaultActions), Tags: sdkTags(c.Tags),
	}
	if input.Protocol == types.ProtocolEnumGeneve {
		input.Protocol = l.Protocol
	}
	made, err := sendListener(ctx, c, input)
	tagLater := err != nil && input.Tags != nil && refusesTags(err)
	if tagLater {
		input.Tags = nil
		made, err = sendListener(ctx, c, input)
	}
	if err != nil {
		return err
	}
	l.ListenerArn = made.ListenerArn
	c.Created()

	if tagLater {
		if _, err := client.AddTags(ctx, &elb.AddTagsInput{ResourceArns: []string{c.ID}, Tags: sdkTags(c.Tags)}); err != nil {
			return err
		}
	}
	return modifyAttributes(ctx, c.Call, changedAttributes(nil, l.attributes))
}

func sendListener(ctx context.Context, c *resourcekit.Creation[listener], input *elb.CreateListenerInput) (types.Listener, error) {
	client := c.Clients.ELBv2(c.Region)
	return createOnce(ctx, c.Call,
		func(ctx context.Context) (types.Listener, error) {
			out, err := client.CreateListener(ctx, input)
			if err != nil {
				return types.Listener{}, err
			}
			if len(out.Listeners) == 0 {
				return types.Listener{}, resourcekit.MissingID("CreateListener")
			}
			return out.Listeners[0], nil
		},
		func(ctx context.Context) (types.Listener, error) { return listenerOnPort(ctx, client, c.New) },
		// One with other settings won a race for the port, and sending again will say so.
		func(candidate types.Listener) bool { return madeFrom(input, candidate) })
}

// madeFrom reports whether a listener has the settings of a request, as far as AWS returns them unaltered.
func madeFrom(input *elb.CreateListenerInput, l types.Listener) bool {
	unmatched := func(sent types.Action) bool {
		return !slices.ContainsFunc(l.DefaultActions, func(a types.Action) bool {
			return a.Type == sent.Type && soleTarget(&a) == soleTarget(&sent)
		})
	}
	return (l.Protocol == "" || input.Protocol == "" || l.Protocol == input.Protocol) &&
		aws.ToString(first(l.Certificates).CertificateArn) == aws.ToString(first(input.Certificates).CertificateArn) &&
		len(l.DefaultActions) == len(input.DefaultActions) && !slices.ContainsFunc(input.DefaultActions, unmatched)
}

// refusesTags recognises the kinds of load balancer whose listeners can be tagged only once they exist.
func refusesTags(err error) bool {
	return strings.Contains(strings.ToLower(err.Error()), "cannot specify tags on creation")
}

// listenerOnPort finds the listener that has the port which l wants. A Gateway Load Balancer has one
// listener, for all ports.
func listenerOnPort(ctx context.Context, client *elb.Client, l *listener) (types.Listener, error) {
	gateway := l.protocol() == types.ProtocolEnumGeneve
	pages := elb.NewDescribeListenersPaginator(client, &elb.DescribeListenersInput{LoadBalancerArn: l.LoadBalancerArn})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return types.Listener{}, err
		}
		for _, other := range page.Listeners {
			if gateway || aws.ToInt32(other.Port) == aws.ToInt32(l.Port) {
				return other, nil
			}
		}
	}
	return types.Listener{}, retry.ErrNotFound
}

func describeListener(ctx context.Context, call resourcekit.Call) (types.Listener, error) {
	out, err := call.Clients.ELBv2(call.Region).DescribeListeners(ctx, &elb.DescribeListenersInput{ListenerArns: []string{call.ID}})
	if err != nil {
		return types.Listener{}, err
	}
	if len(out.Listeners) == 0 {
		return types.Listener{}, retry.ErrNotFound
	}
	return out.Listeners[0], nil
}

func readListener(ctx context.Context, call resourcekit.Call, known *listener) (*listener, error) {
	described, err := describeListener(ctx, call)
	if err != nil {
		return nil, err
	}
	l := &listener{Listener: described, attributes: map[string]string{}}
	l.DefaultActions = actionsAsKnown(l.DefaultActions, known.DefaultActions)
	if l.Protocol == "" {
		// A Gateway listener reports neither, even if they were sent.
		l.Protocol, l.Port = known.Protocol, known.Port
	}
	if l.Protocol == types.ProtocolEnumTls {
		return l, nil // AWS refuses to describe its attributes
	}
	out, err := call.Clients.ELBv2(call.Region).DescribeListenerAttributes(ctx, &elb.DescribeListenerAttributesInput{ListenerArn: &call.ID})
	if err != nil {
		return nil, err
	}
	for _, attribute := range out.Attributes {
		l.attributes[aws.ToString(attribute.Key)] = aws.ToString(attribute.Value)
	}
	return l, nil
}

func updateListener(ctx context.Context, c *resourcekit.Change[listener]) error {
	if c.Changed("port", "protocol", "ssl_policy", "certificate_arn", "alpn_policy", "default_action", "mutual_authentication") {
		if err := modifyListener(ctx, c); err != nil {
			return err
		}
	}
	return modifyAttributes(ctx, c.Call, changedAttributes(c.Old.attributes, c.New.attributes))
}

// modifyListener relies on AWS leaving alone whatever a request omits.
func modifyListener(ctx context.Context, c *resourcekit.Change[listener]) error {
	l := c.New
	input := &elb.ModifyListenerInput{
		ListenerArn: &c.ID, Port: unlessZero(l.Port), Protocol: l.Protocol, Certificates: l.Certificates, AlpnPolicy: l.AlpnPolicy,
	}
	secure := speaks(types.ProtocolEnumHttps, types.ProtocolEnumTls)(l)
	if secure || c.Changed("ssl_policy") {
		input.SslPolicy = l.SslPolicy
	}
	if secure && l.Certificates == nil && c.Changed("certificate_arn") {
		return field.Blame("certificate_arn", errors.New("an HTTPS or TLS listener needs a certificate; to drop it, set protocol as well"))
	}
	if secure && l.AlpnPolicy == nil && c.Changed("alpn_policy") {
		input.AlpnPolicy = []string{alpnNone}
	}
	mutual, actions := c.Changed("mutual_authentication"), c.Changed("default_action")
	if mutual && verifies(l.MutualAuthentication) || actions && slices.ContainsFunc(l.DefaultActions, omitsStickiness) {
		current, err := describeListener(ctx, c.Call)
		if err != nil {
			return err
		}
		l.inherit(current)
	}
	if mutual {
		input.MutualAuthentication = l.MutualAuthentication
	}
	if actions {
		input.DefaultActions = actionsToSend(l.DefaultActions)
	}
	_, err := c.Clients.ELBv2(c.Region).ModifyListener(ctx, input)
	return err
}

// inherit takes from current the settings that the configuration leaves open, since an update replaces the
// actions and the mutual authentication whole. Without its filters, a listener admits every trusted certificate.
func (l *listener) inherit(current types.Listener) {
	keepStickiness(l.DefaultActions, current.DefaultActions)
	if verifies(l.MutualAuthentication) && current.MutualAuthentication != nil {
		l.MutualAuthentication.ClientCertificateIdentityFilters = current.MutualAuthentication.ClientCertificateIdentityFilters
	}
}

func modifyAttributes(ctx context.Context, call resourcekit.Call, attributes []types.ListenerAttribute) error {
	if len(attributes) == 0 {
		return nil
	}
	_, err := call.Clients.ELBv2(call.Region).ModifyListenerAttributes(ctx,
		&elb.ModifyListenerAttributesInput{ListenerArn: &call.ID, Attributes: attributes})
	return err
}

func deleteListener(ctx context.Context, call resourcekit.Call, _ *listener) error {
	_, err := call.Clients.ELBv2(call.Region).DeleteListener(ctx, &elb.DeleteListenerInput{ListenerArn: &call.ID})
	return err
}
