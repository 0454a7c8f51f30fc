package simulator

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
)

type elbAPI struct{ scope }

var elbOperations = []operation{
	handle(elbAPI.create), handle(elbAPI.describe), handle(elbAPI.delete),
	handle(elbAPI.createListeners), handle(elbAPI.deleteListeners), handle(elbAPI.setCertificate), handle(elbAPI.setPolicies),
	handle(elbAPI.describeAttributes), handle(elbAPI.modifyAttributes), handle(elbAPI.configureHealthCheck),
	handle(elbAPI.register), handle(elbAPI.deregister), handle(elbAPI.applyGroups),
	handle(elbAPI.enableZones), handle(elbAPI.disableZones), handle(elbAPI.attachSubnets), handle(elbAPI.detachSubnets),
	handle(elbAPI.tag), handle(elbAPI.untag), handle(elbAPI.describeTags),
}

// balancer is a classic load balancer.
type balancer struct {
	record
	name, arn, dnsName, scheme string
	created                    time.Time
	listeners                  []types.Listener   // by port
	policies                   map[int32][]string // by port
	zones                      map[string]string  // by subnet
	groups, instances          []string
	health                     types.HealthCheck
	attributes                 types.LoadBalancerAttributes
}

var balancerName = regexp.MustCompile(`^[a-zA-Z0-9]([a-zA-Z0-9-]{0,30}[a-zA-Z0-9])?$`)

func (b *balancer) certificates() []string {
	var ids []string
	for _, l := range b.listeners {
		ids = union(ids, nonEmpty(l.SSLCertificateId)...)
	}
	return ids
}

func (s scope) removeBalancer(b *balancer) {
	s.use(b.arn, "", nil)
	s.balancers = without(s.balancers, b)
}

func (s scope) balancerObjects() []Object {
	var objects []Object
	for _, b := range s.balancers {
		objects = append(objects, b.object(KindELB, b.name, b.arn, b.certificates(), func() { s.removeBalancer(b) }))
	}
	return objects
}

func (a elbAPI) named(name string) *balancer {
	return find(a.balancers, func(b *balancer) bool { return b.name == name && b.home == a.place })
}

func (a elbAPI) find(name string, reading bool) (*balancer, error) {
	b := a.named(name)
	if b == nil || reading && !a.visible(&b.record) {
		return nil, refusef("LoadBalancerNotFound", "There is no ACTIVE Load Balancer named '%s'", name)
	}
	return b, nil
}

func badConfiguration(format string, args ...any) error {
	return errorf(http.StatusConflict, "InvalidConfigurationRequest", format, args...)
}

func (a elbAPI) create(in *elb.CreateLoadBalancerInput) (*elb.CreateLoadBalancerOutput, error) {
	b := a.newBalancer(in)
	switch {
	case !balancerName.MatchString(b.name):
		return nil, a.invalid("LoadBalancer name must be 1 to 32 letters, digits or hyphens, and cannot begin or end with a hyphen")
	case b.scheme != "internal" && b.scheme != "internet-facing":
		return nil, refusef("InvalidScheme", "Invalid scheme: %s", b.scheme)
	case (len(in.AvailabilityZones) == 0) == (len(in.Subnets) == 0):
		return nil, a.invalid("Exactly one of AvailabilityZones and Subnets must be specified")
	case len(in.Listeners) == 0:
		return nil, a.invalid("Listeners cannot be empty")
	}
	if err := cmp.Or(a.checkTags(b.tags), a.addZones(b, in.AvailabilityZones)); err != nil {
		return nil, err
	}
	a.addSubnets(b, in.Subnets)
	if err := a.addListeners(b, in.Listeners); err != nil {
		return nil, err
	}
	if old := a.named(b.name); old != nil {
		if old.scheme != b.scheme || !reflect.DeepEqual(old.listeners, b.listeners) || !maps.Equal(old.zones, b.zones) ||
			!slices.Equal(old.groups, b.groups) || !maps.Equal(old.tags, b.tags) {
			return nil, refusef("DuplicateLoadBalancerName", "Load Balancer named %s already exists and it is configured with different parameters.", b.name)
		}
		return &elb.CreateLoadBalancerOutput{DNSName: &old.dnsName}, nil
	}
	a.balancers = append(a.balancers, b)
	a.use(b.arn, b.arn, b.certificates())
	return &elb.CreateLoadBalancerOutput{DNSName: &b.dnsName}, nil
}

func (a elbAPI) newBalancer(in *elb.CreateLoadBalancerInput) *balancer {
	name := *in.LoadBalancerName
	b := &balancer{
		record: a.newRecord(a.place, tagsFrom(in.Tags)),
		name:   name, arn: a.arn("elasticloadbalancing", "loadbalancer/"+name), created: a.now,
		dnsName: fmt.Sprintf("%s-%s.%s.elb.amazonaws.com", name, a.newID("0123456789", 9), a.region),
		scheme:  cmp.Or(aws.ToString(in.Scheme), "internet-facing"),
		zones:   map[string]string{}, policies: map[int32][]string{},
		groups: slices.Sorted(slices.Values(in.SecurityGroups)),
		health: types.HealthCheck{
			Target: new("TCP:80"), Interval: new(int32(30)), Timeout: new(int32(5)),
			UnhealthyThreshold: new(int32(2)), HealthyThreshold: new(int32(10)),
		},
		attributes: types.LoadBalancerAttributes{
			AccessLog:              &types.AccessLog{},
			AdditionalAttributes:   []types.AdditionalAttribute{{Key: new(desyncMode), Value: new("defensive")}},
			ConnectionDraining:     &types.ConnectionDraining{Timeout: new(int32(300))},
			ConnectionSettings:     &types.ConnectionSettings{IdleTimeout: new(int32(60))},
			CrossZoneLoadBalancing: &types.CrossZoneLoadBalancing{},
		},
	}
	if b.scheme == "internal" {
		b.dnsName = "internal-" + b.dnsName
	}
	if len(b.groups) == 0 {
		b.groups = []string{a.groupNamed("default_elb").id}
	}
	return b
}

func (a elbAPI) view(b *balancer) types.LoadBalancerDescription {
	d := types.LoadBalancerDescription{
		LoadBalancerName: &b.name, DNSName: &b.dnsName, Scheme: &b.scheme, CreatedTime: &b.created, VPCId: new(VPC),
		CanonicalHostedZoneName: &b.dnsName, CanonicalHostedZoneNameID: new("Z35SXDOTRQ7X7K"),
		AvailabilityZones: b.zoneList(), Subnets: b.subnetList(), Instances: b.instanceList(),
		HealthCheck: &b.health, Policies: &types.Policies{}, SecurityGroups: b.groups,
		SourceSecurityGroup: &types.SourceSecurityGroup{GroupName: &a.group(b.groups[0]).name, OwnerAlias: &a.account},
	}
	for _, l := range b.listeners {
		d.ListenerDescriptions = append(d.ListenerDescriptions, types.ListenerDescription{Listener: &l, PolicyNames: append([]string{}, b.policies[l.LoadBalancerPort]...)})
	}
	return d
}

func (a elbAPI) describe(in *elb.DescribeLoadBalancersInput) (*elb.DescribeLoadBalancersOutput, error) {
	found := []types.LoadBalancerDescription{}
	for _, name := range in.LoadBalancerNames {
		b, err := a.find(name, true)
		if err != nil {
			return nil, err
		}
		found = append(found, a.view(b))
	}
	for _, b := range a.balancers {
		if len(in.LoadBalancerNames) == 0 && b.home == a.place && a.visible(&b.record) {
			found = append(found, a.view(b))
		}
	}
	found, next, err := page(a.scope, found, in.Marker, in.PageSize, 400)
	return &elb.DescribeLoadBalancersOutput{LoadBalancerDescriptions: found, NextMarker: next}, err
}

func (a elbAPI) delete(in *elb.DeleteLoadBalancerInput) (*elb.DeleteLoadBalancerOutput, error) {
	if b := a.named(*in.LoadBalancerName); b != nil {
		a.removeBalancer(b)
	}
	return &elb.DeleteLoadBalancerOutput{}, nil
}

// with runs do on each named balancer, up to the first error.
func (a elbAPI) with(do func(*balancer) error, names ...string) error {
	for _, name := range names {
		b, err := a.find(name, false)
		if err == nil {
			err = do(b)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a elbAPI) tag(in *elb.AddTagsInput) (*elb.AddTagsOutput, error) {
	return &elb.AddTagsOutput{}, a.with(func(b *balancer) error { return a.addTags(&b.record, tagsFrom(in.Tags)) }, in.LoadBalancerNames...)
}

func (a elbAPI) untag(in *elb.RemoveTagsInput) (*elb.RemoveTagsOutput, error) {
	return &elb.RemoveTagsOutput{}, a.with(func(b *balancer) error {
		for key := range tagsFrom(in.Tags) {
			b.tags.remove(key)
		}
		return nil
	}, in.LoadBalancerNames...)
}

func (a elbAPI) describeTags(in *elb.DescribeTagsInput) (*elb.DescribeTagsOutput, error) {
	out := &elb.DescribeTagsOutput{}
	return out, a.with(func(b *balancer) error {
		out.TagDescriptions = append(out.TagDescriptions, types.TagDescription{LoadBalancerName: &b.name, Tags: tagList[types.Tag](b.tags)})
		return nil
	}, in.LoadBalancerNames...)
}
