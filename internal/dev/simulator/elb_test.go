package simulator_test

import (
	"encoding/xml"
	"net/http"
	"net/url"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func TestClassicBalancer(t *testing.T) {
	sim := simulator.New(simulator.Config{})
	client, ctx, name := elb.NewFromConfig(sim.AWSConfig("")), t.Context(), new("web")
	first, second := sim.Seed(simulator.Certificate{}).ARN, sim.Seed(simulator.Certificate{IAM: true, Key: "EC_prime256v1"}).ARN
	describe := func() types.LoadBalancerDescription {
		return must(client.DescribeLoadBalancers(ctx, nil)).LoadBalancerDescriptions[0]
	}
	must(client.CreateLoadBalancer(ctx, classicBalancer(first)))
	expect(t, answer(client.CreateLoadBalancer(ctx, classicBalancer(second))), "DuplicateLoadBalancerName")
	got := describe()
	equal(t, []string{*got.HealthCheck.Target, *got.ListenerDescriptions[0].Listener.Protocol, *got.ListenerDescriptions[0].Listener.InstanceProtocol}, []string{"TCP:80", "HTTPS", "HTTP"})
	equal(t, securityGroups(t, sim, "Filter.1.Name=group-name&Filter.1.Value.1="+*got.SourceSecurityGroup.GroupName+"&Filter.2.Name=vpc-id&Filter.2.Value.1="+*got.VPCId), got.SecurityGroups)
	equal(t, securityGroups(t, sim, "Filter.1.Name=vpc-id&Filter.1.Value.1=vpc-other"), nil)
	equal(t, securityGroups(t, sim, "GroupId.1=sg-given"), []string{"sg-given"})

	add := &elb.CreateLoadBalancerListenersInput{LoadBalancerName: name, Listeners: classicBalancer(second).Listeners}
	expect(t, answer(client.CreateLoadBalancerListeners(ctx, add)), "DuplicateListener")
	swap := &elb.SetLoadBalancerListenerSSLCertificateInput{LoadBalancerName: name, LoadBalancerPort: 443, SSLCertificateId: &second}
	must(client.SetLoadBalancerListenerSSLCertificate(ctx, swap))
	equal(t, sim.Objects(simulator.KindELB)[0].Certificates, []string{second})
	expect(t, answer(client.CreateLoadBalancerListeners(ctx, add)), "ok")
	must(client.DeleteLoadBalancerListeners(ctx, &elb.DeleteLoadBalancerListenersInput{LoadBalancerName: name, LoadBalancerPorts: []int32{443}}))
	expect(t, answer(client.SetLoadBalancerListenerSSLCertificate(ctx, swap)), "ListenerNotFound")

	for _, attributes := range []*types.LoadBalancerAttributes{
		{AccessLog: &types.AccessLog{Enabled: true, S3BucketName: new("logs")}},
		{AccessLog: &types.AccessLog{}, ConnectionDraining: &types.ConnectionDraining{Timeout: new(int32(5))}},
	} {
		must(client.ModifyLoadBalancerAttributes(ctx, &elb.ModifyLoadBalancerAttributesInput{LoadBalancerName: name, LoadBalancerAttributes: attributes}))
	}
	a := must(client.DescribeLoadBalancerAttributes(ctx, &elb.DescribeLoadBalancerAttributesInput{LoadBalancerName: name})).LoadBalancerAttributes
	equal(t, []any{a.AccessLog.Enabled, *a.AccessLog.S3BucketName, *a.ConnectionDraining.Timeout}, []any{false, "logs", int32(300)})

	health := got.HealthCheck
	health.Target = new("HTTP:80")
	expect(t, answer(client.ConfigureHealthCheck(ctx, &elb.ConfigureHealthCheckInput{LoadBalancerName: name, HealthCheck: health})), "ValidationError")
	health.Target = new("HTTP:80/")
	must(client.ConfigureHealthCheck(ctx, &elb.ConfigureHealthCheckInput{LoadBalancerName: name, HealthCheck: health}))
	instances := []types.Instance{{InstanceId: new("i-1")}, {InstanceId: new("i-2")}}
	must(client.RegisterInstancesWithLoadBalancer(ctx, &elb.RegisterInstancesWithLoadBalancerInput{LoadBalancerName: name, Instances: instances}))
	must(client.DeregisterInstancesFromLoadBalancer(ctx, &elb.DeregisterInstancesFromLoadBalancerInput{LoadBalancerName: name, Instances: instances[:1]}))
	must(client.ApplySecurityGroupsToLoadBalancer(ctx, &elb.ApplySecurityGroupsToLoadBalancerInput{LoadBalancerName: name, SecurityGroups: []string{"sg-1"}}))
	disable := &elb.DisableAvailabilityZonesForLoadBalancerInput{LoadBalancerName: name, AvailabilityZones: []string{"us-east-1a"}}
	expect(t, answer(client.DisableAvailabilityZonesForLoadBalancer(ctx, disable)), "InvalidConfigurationRequest")
	must(client.EnableAvailabilityZonesForLoadBalancer(ctx, &elb.EnableAvailabilityZonesForLoadBalancerInput{LoadBalancerName: name, AvailabilityZones: []string{"us-east-1c"}}))
	equal(t, must(client.DisableAvailabilityZonesForLoadBalancer(ctx, disable)).AvailabilityZones, []string{"us-east-1c"})
	must(client.DetachLoadBalancerFromSubnets(ctx, &elb.DetachLoadBalancerFromSubnetsInput{LoadBalancerName: name, Subnets: describe().Subnets}))
	must(client.AttachLoadBalancerToSubnets(ctx, &elb.AttachLoadBalancerToSubnetsInput{LoadBalancerName: name, Subnets: []string{"subnet-1", "subnet-2"}}))
	got = describe()
	equal(t, []any{got.HealthCheck, got.Instances, got.SecurityGroups, got.Subnets, got.AvailabilityZones},
		[]any{health, instances[1:], []string{"sg-1"}, []string{"subnet-1", "subnet-2"}, []string{"us-east-1a", "us-east-1b"}})

	names, tags := []string{*name}, []types.Tag{{Key: new("a"), Value: new("1")}, {Key: new("b"), Value: new("2")}}
	must(client.AddTags(ctx, &elb.AddTagsInput{LoadBalancerNames: names, Tags: tags}))
	must(client.RemoveTags(ctx, &elb.RemoveTagsInput{LoadBalancerNames: names, Tags: []types.TagKeyOnly{{Key: new("a")}}}))
	equal(t, must(client.DescribeTags(ctx, &elb.DescribeTagsInput{LoadBalancerNames: names})).TagDescriptions[0].Tags, tags[1:])
	for range 2 {
		must(client.DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerName: name}))
	}
	expect(t, answer(client.DescribeLoadBalancers(ctx, &elb.DescribeLoadBalancersInput{LoadBalancerNames: names})), "LoadBalancerNotFound")
}

func securityGroups(t *testing.T, sim *simulator.Simulator, query string) []string {
	t.Helper()
	response := must((&http.Client{Transport: sim}).PostForm(sim.URL(), must(url.ParseQuery("Action=DescribeSecurityGroups&Version=2016-11-15&"+query))))
	defer func() { _ = response.Body.Close() }()
	var reply struct {
		IDs []string `xml:"securityGroupInfo>item>groupId"`
	}
	equal(t, xml.NewDecoder(response.Body).Decode(&reply), nil)
	equal(t, response.StatusCode, http.StatusOK)
	return reply.IDs
}
