package simulator

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
)

const desyncMode = "elb.http.desyncmitigationmode"

var healthTarget = regexp.MustCompile(`^(?i)((tcp|ssl):\d+|https?:\d+/.*)$`)

func (a elbAPI) describeAttributes(in *elb.DescribeLoadBalancerAttributesInput) (*elb.DescribeLoadBalancerAttributesOutput, error) {
	out := &elb.DescribeLoadBalancerAttributesOutput{}
	return out, a.with(func(b *balancer) error {
		out.LoadBalancerAttributes = &b.attributes
		return nil
	}, *in.LoadBalancerName)
}

func (a elbAPI) checkAttributes(in *types.LoadBalancerAttributes) error {
	for key, value := range tagsFrom(in.AdditionalAttributes) {
		if key != desyncMode || !slices.Contains([]string{"monitor", "defensive", "strictest"}, value) {
			return a.invalid("Attribute '%s' cannot have the value '%s'", key, value)
		}
	}
	switch log := in.AccessLog; {
	case log != nil && log.Enabled && aws.ToString(log.S3BucketName) == "":
		return a.invalid("S3BucketName must be specified to enable the access log")
	case log != nil && log.EmitInterval != nil && *log.EmitInterval != 5 && *log.EmitInterval != 60:
		return a.invalid("EmitInterval must be 5 or 60")
	case in.ConnectionSettings != nil && outside(in.ConnectionSettings.IdleTimeout, 1, 4000):
		return a.invalid("IdleTimeout must be between 1 and 4000")
	case in.ConnectionDraining != nil && outside(in.ConnectionDraining.Timeout, 1, 3600):
		return a.invalid("The connection draining timeout must be between 1 and 3600")
	default:
		return nil
	}
}

func (a elbAPI) modifyAttributes(in *elb.ModifyLoadBalancerAttributesInput) (*elb.ModifyLoadBalancerAttributesOutput, error) {
	want := in.LoadBalancerAttributes
	return &elb.ModifyLoadBalancerAttributesOutput{LoadBalancerName: in.LoadBalancerName, LoadBalancerAttributes: want}, a.with(func(b *balancer) error {
		if err := a.checkAttributes(want); err != nil {
			return err
		}
		have := &b.attributes
		have.ConnectionSettings = cmp.Or(want.ConnectionSettings, have.ConnectionSettings)
		have.CrossZoneLoadBalancing = cmp.Or(want.CrossZoneLoadBalancing, have.CrossZoneLoadBalancing)
		if len(want.AdditionalAttributes) > 0 {
			have.AdditionalAttributes = want.AdditionalAttributes
		}
		if log := want.AccessLog; log != nil && log.S3BucketName == nil {
			have.AccessLog.Enabled = false // the rest of a disabled log stays
		} else if log != nil {
			fill(&log.EmitInterval, 60)
			fill(&log.S3BucketPrefix, "")
			have.AccessLog = log
		}
		if draining := want.ConnectionDraining; draining != nil {
			have.ConnectionDraining.Enabled = draining.Enabled
			if draining.Enabled {
				have.ConnectionDraining.Timeout = cmp.Or(draining.Timeout, have.ConnectionDraining.Timeout)
			}
		}
		return nil
	}, *in.LoadBalancerName)
}

func (a elbAPI) configureHealthCheck(in *elb.ConfigureHealthCheckInput) (*elb.ConfigureHealthCheckOutput, error) {
	h := in.HealthCheck
	return &elb.ConfigureHealthCheckOutput{HealthCheck: h}, a.with(func(b *balancer) error {
		switch {
		case !healthTarget.MatchString(*h.Target):
			return a.invalid("HealthCheck target '%s' must be TCP:port, SSL:port, HTTP:port/path or HTTPS:port/path", *h.Target)
		case outside(h.Interval, 5, 300), outside(h.Timeout, 2, 60), outside(h.HealthyThreshold, 2, 10), outside(h.UnhealthyThreshold, 2, 10):
			return a.invalid("A HealthCheck interval, timeout or threshold is out of range")
		case *h.Timeout >= *h.Interval:
			return a.invalid("HealthCheck timeout must be less than interval")
		}
		b.health = *h
		return nil
	}, *in.LoadBalancerName)
}

func (b *balancer) instanceList() []types.Instance {
	list := []types.Instance{}
	for _, id := range b.instances {
		list = append(list, types.Instance{InstanceId: &id})
	}
	return list
}

func instanceIDs(instances []types.Instance) []string {
	var ids []string
	for _, instance := range instances {
		ids = append(ids, aws.ToString(instance.InstanceId))
	}
	return ids
}

func (a elbAPI) register(in *elb.RegisterInstancesWithLoadBalancerInput) (*elb.RegisterInstancesWithLoadBalancerOutput, error) {
	out := &elb.RegisterInstancesWithLoadBalancerOutput{}
	return out, a.with(func(b *balancer) error {
		b.instances = union(b.instances, instanceIDs(in.Instances)...)
		out.Instances = b.instanceList()
		return nil
	}, *in.LoadBalancerName)
}

func (a elbAPI) deregister(in *elb.DeregisterInstancesFromLoadBalancerInput) (*elb.DeregisterInstancesFromLoadBalancerOutput, error) {
	out := &elb.DeregisterInstancesFromLoadBalancerOutput{}
	return out, a.with(func(b *balancer) error {
		b.instances = without(b.instances, instanceIDs(in.Instances)...)
		out.Instances = b.instanceList()
		return nil
	}, *in.LoadBalancerName)
}

func (a elbAPI) applyGroups(in *elb.ApplySecurityGroupsToLoadBalancerInput) (*elb.ApplySecurityGroupsToLoadBalancerOutput, error) {
	return &elb.ApplySecurityGroupsToLoadBalancerOutput{SecurityGroups: in.SecurityGroups}, a.with(func(b *balancer) error {
		if len(in.SecurityGroups) == 0 {
			return a.invalid("At least one security group must be specified")
		}
		b.groups = slices.Sorted(slices.Values(in.SecurityGroups))
		return nil
	}, *in.LoadBalancerName)
}

func (b *balancer) zoneList() []string { return slices.Sorted(maps.Values(b.zones)) }

func (b *balancer) subnetList() []string { return slices.Sorted(maps.Keys(b.zones)) }

// addZones attaches each zone's default subnet.
func (a elbAPI) addZones(b *balancer, zones []string) error {
	for _, zone := range zones {
		if !strings.HasPrefix(zone, a.region) || zone == a.region {
			return a.invalid("The zone '%s' is not in region %s", zone, a.region)
		}
	}
	for _, zone := range without(zones, b.zoneList()...) {
		sum := sha256.Sum256([]byte(zone))
		b.zones[fmt.Sprintf("subnet-%x", sum[:4])] = zone
	}
	return nil
}

// addSubnets takes each subnet to be in the first zone that the balancer does not use.
func (a elbAPI) addSubnets(b *balancer, subnets []string) {
	for _, subnet := range slices.Sorted(slices.Values(subnets)) {
		for letter := 'a'; b.zones[subnet] == ""; letter++ {
			if zone := a.region + string(letter); !slices.Contains(b.zoneList(), zone) {
				b.zones[subnet] = zone
			}
		}
	}
}

func (a elbAPI) enableZones(in *elb.EnableAvailabilityZonesForLoadBalancerInput) (*elb.EnableAvailabilityZonesForLoadBalancerOutput, error) {
	out := &elb.EnableAvailabilityZonesForLoadBalancerOutput{}
	return out, a.with(func(b *balancer) error {
		err := a.addZones(b, in.AvailabilityZones)
		out.AvailabilityZones = b.zoneList()
		return err
	}, *in.LoadBalancerName)
}

func (a elbAPI) disableZones(in *elb.DisableAvailabilityZonesForLoadBalancerInput) (*elb.DisableAvailabilityZonesForLoadBalancerOutput, error) {
	out := &elb.DisableAvailabilityZonesForLoadBalancerOutput{}
	return out, a.with(func(b *balancer) error {
		if out.AvailabilityZones = without(b.zoneList(), in.AvailabilityZones...); len(out.AvailabilityZones) == 0 {
			return badConfiguration("Cannot remove all the AvailabilityZones from LoadBalancer '%s'", b.name)
		}
		maps.DeleteFunc(b.zones, func(_, zone string) bool { return slices.Contains(in.AvailabilityZones, zone) })
		return nil
	}, *in.LoadBalancerName)
}

func (a elbAPI) attachSubnets(in *elb.AttachLoadBalancerToSubnetsInput) (*elb.AttachLoadBalancerToSubnetsOutput, error) {
	out := &elb.AttachLoadBalancerToSubnetsOutput{}
	return out, a.with(func(b *balancer) error {
		a.addSubnets(b, in.Subnets)
		out.Subnets = b.subnetList()
		return nil
	}, *in.LoadBalancerName)
}

func (a elbAPI) detachSubnets(in *elb.DetachLoadBalancerFromSubnetsInput) (*elb.DetachLoadBalancerFromSubnetsOutput, error) {
	out := &elb.DetachLoadBalancerFromSubnetsOutput{}
	return out, a.with(func(b *balancer) error {
		maps.DeleteFunc(b.zones, func(subnet, _ string) bool { return slices.Contains(in.Subnets, subnet) })
		out.Subnets = b.subnetList()
		return nil
	}, *in.LoadBalancerName)
}
