package simulator

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

type elbv2API struct{ scope }

var elbv2Operations = []operation{
	handle(elbv2API.create), handle(elbv2API.modify), handle(elbv2API.describe), handle(elbv2API.delete),
	handle(elbv2API.describeBalancers), handle(elbv2API.describeAttributes), handle(elbv2API.modifyAttributes),
	handle(elbv2API.addCertificates), handle(elbv2API.removeCertificates), handle(elbv2API.describeCertificates),
	handle(elbv2API.tag), handle(elbv2API.untag), handle(elbv2API.describeTags),
}

type listener struct {
	record
	arn        string
	settings   types.Listener // without its ARN, so that two can be compared
	extras     []*extraCertificate
	attributes map[string]string // those that were set
}

var balancerARN = regexp.MustCompile(`^arn:[\w-]+:elasticloadbalancing:[^:]*:[^:]*:loadbalancer/(app|net|gwy)/([^/]+)/[^/]+$`)

// balancerType returns "" for a malformed ARN.
func balancerType(arn string) types.LoadBalancerTypeEnum {
	m := balancerARN.FindStringSubmatch(arn)
	if m == nil {
		return ""
	}
	return map[string]types.LoadBalancerTypeEnum{
		"app": types.LoadBalancerTypeEnumApplication, "net": types.LoadBalancerTypeEnumNetwork, "gwy": types.LoadBalancerTypeEnumGateway,
	}[m[1]]
}

func certificateARNs(certificates []types.Certificate) []string {
	var arns []string
	for _, c := range certificates {
		arns = append(arns, aws.ToString(c.CertificateArn))
	}
	return arns
}

func (l *listener) certificates() []string {
	arns := certificateARNs(l.settings.Certificates)
	for _, extra := range l.extras {
		arns = union(arns, extra.arn)
	}
	return arns
}

// view is the listener as the API shows it, without secrets.
func (l *listener) view() types.Listener {
	v := wire.Clone(&l.settings)
	v.ListenerArn = &l.arn
	for _, action := range v.DefaultActions {
		if action.AuthenticateOidcConfig != nil {
			action.AuthenticateOidcConfig.ClientSecret = nil
		}
	}
	return *v
}

func (s scope) syncListener(l *listener) { s.use(l.arn, *l.settings.LoadBalancerArn, l.certificates()) }

func (s scope) removeListener(l *listener) {
	s.use(l.arn, "", nil)
	s.listeners = without(s.listeners, l)
}

func (s scope) listenerObjects() []Object {
	var objects []Object
	for _, l := range s.listeners {
		objects = append(objects, l.object(KindListener, l.arn, l.arn, certificateARNs(l.settings.Certificates), func() { s.removeListener(l) }))
		for _, extra := range l.extras {
			objects = append(objects, extra.object(KindListenerCertificate, l.arn+"_"+extra.arn, "", []string{extra.arn}, func() {
				l.extras = without(l.extras, extra)
				s.syncListener(l)
			}))
		}
	}
	return objects
}

func (a elbv2API) find(arn string, reading bool) (*listener, error) {
	if !strings.HasPrefix(arn, "arn:") || !strings.Contains(arn, ":listener/") {
		return nil, a.invalid("'%s' is not a valid listener ARN", arn)
	}
	l := find(a.listeners, func(l *listener) bool { return l.arn == arn && l.home == a.place })
	if l == nil || reading && !a.visible(&l.record) {
		return nil, refusef("ListenerNotFound", "One or more listeners not found")
	}
	return l, nil
}

func (a elbv2API) onPort(settings *types.Listener) *listener {
	return find(a.listeners, func(l *listener) bool {
		return l.home == a.place && *l.settings.LoadBalancerArn == *settings.LoadBalancerArn &&
			aws.ToInt32(l.settings.Port) == aws.ToInt32(settings.Port)
	})
}

var errDuplicateListener = refusef("DuplicateListener", "A listener already exists on this port for this load balancer")

func (a elbv2API) create(in *elbv2.CreateListenerInput) (*elbv2.CreateListenerOutput, error) {
	settings, tags := wire.Convert[types.Listener](in), tagsFrom(in.Tags)
	if err := cmp.Or(a.normalize(settings, nil), a.checkTags(tags)); err != nil {
		return nil, err
	}
	if len(tags) > 0 && balancerType(*in.LoadBalancerArn) == types.LoadBalancerTypeEnumGateway {
		return nil, a.invalid("You cannot specify tags on creation of a GENEVE listener")
	}
	if err := a.vetCertificates(*in.LoadBalancerArn, certificateARNs(settings.Certificates)); err != nil {
		return nil, err
	}
	l := a.onPort(settings)
	if l == nil {
		l = &listener{
			record:   a.newRecord(a.place, tags),
			arn:      strings.Replace(*in.LoadBalancerArn, ":loadbalancer/", ":listener/", 1) + "/" + a.newID(hexDigits, 16),
			settings: *settings, attributes: map[string]string{},
		}
		a.listeners = append(a.listeners, l)
		a.syncListener(l)
	} else if !reflect.DeepEqual(&l.settings, settings) {
		return nil, errDuplicateListener
	}
	return &elbv2.CreateListenerOutput{Listeners: []types.Listener{l.view()}}, nil
}

func (a elbv2API) modify(in *elbv2.ModifyListenerInput) (*elbv2.ModifyListenerOutput, error) {
	l, err := a.find(*in.ListenerArn, false)
	if err != nil {
		return nil, err
	}
	next := wire.Clone(&l.settings)
	next.Port, next.Protocol = cmp.Or(in.Port, next.Port), cmp.Or(in.Protocol, next.Protocol)
	if !secure(next.Protocol) {
		next.Certificates, next.SslPolicy, next.AlpnPolicy, next.MutualAuthentication = nil, nil, nil, nil
	}
	next.SslPolicy = cmp.Or(in.SslPolicy, next.SslPolicy)
	next.MutualAuthentication = cmp.Or(in.MutualAuthentication, next.MutualAuthentication)
	if len(in.Certificates) > 0 {
		next.Certificates = in.Certificates
	}
	if len(in.AlpnPolicy) > 0 {
		next.AlpnPolicy = in.AlpnPolicy
	}
	if len(in.DefaultActions) > 0 {
		next.DefaultActions = in.DefaultActions
	}
	if err := a.normalize(next, &l.settings); err != nil {
		return nil, err
	}
	if other := a.onPort(next); other != nil && other != l {
		return nil, errDuplicateListener
	}
	if err := a.vetCertificates(*next.LoadBalancerArn, without(certificateARNs(next.Certificates), l.certificates()...)); err != nil {
		return nil, err
	}
	if l.settings = *next; !secure(next.Protocol) {
		l.extras = nil
	}
	a.syncListener(l)
	return &elbv2.ModifyListenerOutput{Listeners: []types.Listener{l.view()}}, nil
}

func (a elbv2API) describe(in *elbv2.DescribeListenersInput) (*elbv2.DescribeListenersOutput, error) {
	if (in.LoadBalancerArn == nil) == (len(in.ListenerArns) == 0) {
		return nil, a.invalid("You must specify either listener ARNs or a load balancer ARN")
	}
	found := []types.Listener{}
	for _, arn := range in.ListenerArns {
		l, err := a.find(arn, true)
		if err != nil {
			return nil, err
		}
		found = append(found, l.view())
	}
	for _, l := range a.listeners {
		if l.home == a.place && *l.settings.LoadBalancerArn == aws.ToString(in.LoadBalancerArn) && a.visible(&l.record) {
			found = append(found, l.view())
		}
	}
	found, next, err := page(a.scope, found, in.Marker, in.PageSize, 400)
	return &elbv2.DescribeListenersOutput{Listeners: found, NextMarker: next}, err
}

func (a elbv2API) delete(in *elbv2.DeleteListenerInput) (*elbv2.DeleteListenerOutput, error) {
	l, err := a.find(*in.ListenerArn, false)
	if err != nil {
		return nil, err
	}
	a.removeListener(l)
	return &elbv2.DeleteListenerOutput{}, nil
}

// describeBalancers vouches for any well-formed ARN, and otherwise lists the balancers that have listeners.
func (a elbv2API) describeBalancers(in *elbv2.DescribeLoadBalancersInput) (*elbv2.DescribeLoadBalancersOutput, error) {
	arns := slices.Clone(in.LoadBalancerArns)
	for _, l := range a.listeners {
		if l.home == a.place && len(in.LoadBalancerArns) == 0 {
			arns = union(arns, *l.settings.LoadBalancerArn)
		}
	}
	found := []types.LoadBalancer{}
	for _, arn := range arns {
		m := balancerARN.FindStringSubmatch(arn)
		if m == nil {
			return nil, a.invalid("'%s' is not a valid load balancer ARN", arn)
		}
		if selects(in.Names, m[2]) {
			found = append(found, types.LoadBalancer{
				LoadBalancerArn: &arn, LoadBalancerName: &m[2], Type: balancerType(arn),
				State: &types.LoadBalancerState{Code: types.LoadBalancerStateEnumActive},
			})
		}
	}
	if len(found) < len(in.Names) {
		return nil, refusef("LoadBalancerNotFound", "One or more load balancers not found")
	}
	found, next, err := page(a.scope, found, in.Marker, in.PageSize, 400)
	return &elbv2.DescribeLoadBalancersOutput{LoadBalancers: found, NextMarker: next}, err
}

func (a elbv2API) eachListener(arns []string, do func(*listener) error) error {
	for _, arn := range arns {
		l, err := a.find(arn, false)
		if err == nil {
			err = do(l)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a elbv2API) tag(in *elbv2.AddTagsInput) (*elbv2.AddTagsOutput, error) {
	return &elbv2.AddTagsOutput{}, a.eachListener(in.ResourceArns, func(l *listener) error {
		return a.addTags(&l.record, tagsFrom(in.Tags))
	})
}

func (a elbv2API) untag(in *elbv2.RemoveTagsInput) (*elbv2.RemoveTagsOutput, error) {
	return &elbv2.RemoveTagsOutput{}, a.eachListener(in.ResourceArns, func(l *listener) error {
		l.tags.remove(in.TagKeys...)
		return nil
	})
}

func (a elbv2API) describeTags(in *elbv2.DescribeTagsInput) (*elbv2.DescribeTagsOutput, error) {
	out := &elbv2.DescribeTagsOutput{}
	return out, a.eachListener(in.ResourceArns, func(l *listener) error {
		out.TagDescriptions = append(out.TagDescriptions, types.TagDescription{ResourceArn: &l.arn, Tags: tagList[types.Tag](l.tags)})
		return nil
	})
}
