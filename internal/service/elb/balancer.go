package elb

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/awsclient"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/uniquename"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const (
	defaultPrefix  = "tf-lb-"
	schemeInternal = "internal"
)

func createBalancer(ctx context.Context, c *resourcekit.Creation[balancer]) error {
	client, b := c.Clients.ELB(c.Region), c.New
	generated := b.name == ""
	if generated {
		b.name = uniquename.New(cmp.Or(b.namePrefix, defaultPrefix))
	}
	// CreateLoadBalancer succeeds on an identical load balancer, whoever made it. So the name must be free
	// beforehand.
	switch _, err := describe(ctx, client, b.name); {
	case err == nil:
		return c.Exists(b.name)
	case !notFound(err):
		return err
	}

	unsure, err := sendBalancer(ctx, c)
	switch {
	case resourcekit.Is[*types.DuplicateAccessPointNameException](err):
		return c.Exists(b.name)
	case err == nil, generated && unsure:
		// Nobody else can have a generated name, and no later run could find it again.
		b.arn = balancerARN(c.Call, b.name)
		c.Created()
	}
	if err != nil {
		return err
	}

	made := &balancer{attributes: attributes{drainingTimeout: new(int32(defaultDrainingTimeout))}}
	e := &editor{client: client, name: &b.name, have: made, want: b}
	return runSteps(ctx, []step{{true, e.setAttributes}, {b.health != nil, e.setHealthCheck}, {true, e.setInstances}})
}

// sendBalancer reports, with an error, whether some try may have made the load balancer all the same.
func sendBalancer(ctx context.Context, c *resourcekit.Creation[balancer]) (unsure bool, err error) {
	client, b := c.Clients.ELB(c.Region), c.New
	input := &elb.CreateLoadBalancerInput{
		LoadBalancerName: &b.name, Listeners: byPort(b.listeners),
		AvailabilityZones: b.zones, Subnets: b.subnets, SecurityGroups: b.groups, Tags: sdkTags(c.Tags),
	}
	if aws.ToBool(b.internal) {
		input.Scheme = new(schemeInternal)
	}
	// One with other settings won a race for the name, and sending again will say so.
	isOwn := func(ctx context.Context) (bool, error) {
		described, err := describe(ctx, client, b.name)
		if notFound(err) {
			return false, retry.ErrNotFound
		}
		return err == nil && madeFrom(b, balancerFrom(described)), err
	}
	_, err = retry.DoOrRecover(ctx, c.Clients.Engine(), retry.Call{},
		func(ctx context.Context) (*elb.CreateLoadBalancerOutput, error) {
			return client.CreateLoadBalancer(ctx, input)
		},
		func(ctx context.Context) (*elb.CreateLoadBalancerOutput, bool, error) {
			unsure = true
			own, err := isOwn(ctx)
			if notFound(err) {
				return nil, false, nil
			}
			return nil, own, err
		})
	if err != nil && unsure {
		if own, _ := resourcekit.LastLookup(ctx, c.Call, isOwn); own {
			return false, nil
		}
	}
	return unsure, err
}

func madeFrom(sent, found *balancer) bool {
	return aws.ToBool(sent.internal) == aws.ToBool(found.internal) &&
		len(without(sent.subnets, found.subnets))+len(without(sent.zones, found.zones))+len(without(sent.groups, found.groups)) == 0 &&
		slices.EqualFunc(byPort(sent.listeners), byPort(found.listeners), sameListener)
}

func notFound(err error) bool {
	return errors.Is(err, retry.ErrNotFound) || resourcekit.Is[*types.AccessPointNotFoundException](err)
}

func describe(ctx context.Context, client *elb.Client, name string) (types.LoadBalancerDescription, error) {
	out, err := client.DescribeLoadBalancers(ctx, &elb.DescribeLoadBalancersInput{LoadBalancerNames: []string{name}})
	if err != nil {
		return types.LoadBalancerDescription{}, err
	}
	if len(out.LoadBalancerDescriptions) == 0 {
		return types.LoadBalancerDescription{}, retry.ErrNotFound
	}
	return out.LoadBalancerDescriptions[0], nil
}

func balancerFrom(d types.LoadBalancerDescription) *balancer {
	name := aws.ToString(d.LoadBalancerName)
	b := &balancer{
		name: name, namePrefix: uniquename.Prefix(name), dnsName: aws.ToString(d.DNSName), zoneID: aws.ToString(d.CanonicalHostedZoneNameID),
		internal: new(aws.ToString(d.Scheme) == schemeInternal),
		zones:    d.AvailabilityZones, subnets: d.Subnets, groups: d.SecurityGroups,
	}
	for _, instance := range d.Instances {
		b.instances = append(b.instances, aws.ToString(instance.InstanceId))
	}
	for _, l := range d.ListenerDescriptions {
		if l.Listener != nil {
			b.listeners = append(b.listeners, *l.Listener)
		}
	}
	if d.HealthCheck != nil && aws.ToString(d.HealthCheck.Target) != "" {
		b.health = d.HealthCheck
	}
	if source := d.SourceSecurityGroup; source != nil {
		if b.sourceGroup = aws.ToString(source.GroupName); aws.ToString(source.OwnerAlias) != "" {
			b.sourceGroup = *source.OwnerAlias + "/" + b.sourceGroup
		}
	}
	return b
}

func readBalancer(ctx context.Context, call resourcekit.Call, known *balancer) (*balancer, error) {
	client := call.Clients.ELB(call.Region)
	described, err := describe(ctx, client, call.ID)
	if err != nil {
		return nil, err
	}
	out, err := client.DescribeLoadBalancerAttributes(ctx, &elb.DescribeLoadBalancerAttributesInput{LoadBalancerName: &call.ID})
	if err != nil {
		return nil, err
	}
	b := balancerFrom(described)
	b.attributes = attributesFrom(cmp.Or(out.LoadBalancerAttributes, &types.LoadBalancerAttributes{}))
	if b.arn = balancerARN(call, b.name); call.Clients.AccountID() == "" {
		b.arn = cmp.Or(known.arn, b.arn)
	}
	if b.sourceGroup == known.sourceGroup && slices.Contains(b.groups, known.sourceGroupID) {
		b.sourceGroupID = known.sourceGroupID // a group cannot be renamed
	} else {
		b.sourceGroupID = sourceGroupID(ctx, call, described)
	}
	return b, nil
}

// balancerARN assembles the ARN, which no call returns.
func balancerARN(call resourcekit.Call, name string) string {
	return arn.ARN{
		Partition: call.Clients.Partition(), Service: "elasticloadbalancing", Region: call.Region,
		AccountID: call.Clients.AccountID(), Resource: "loadbalancer/" + name,
	}.String()
}

// sourceGroupID finds the id of a group that the load balancer gives only the name of.
func sourceGroupID(ctx context.Context, call resourcekit.Call, d types.LoadBalancerDescription) string {
	if d.SourceSecurityGroup == nil || aws.ToString(d.VPCId) == "" {
		return ""
	}
	groups, _ := call.SecurityGroups(ctx, awsclient.SecurityGroupFilter{Name: aws.ToString(d.SourceSecurityGroup.GroupName), VPCID: *d.VPCId})
	switch {
	case len(groups) == 1:
		return groups[0].ID
	case len(d.SecurityGroups) == 1: // the source group is always among its own
		return d.SecurityGroups[0]
	}
	return ""
}

func deleteBalancer(ctx context.Context, call resourcekit.Call, _ *balancer) error {
	_, err := call.Clients.ELB(call.Region).DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerName: &call.ID})
	return err
}
