package simulator_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

// settings returns the values of an environment's options, by deployment status and name.
func settings(t *testing.T, client *beanstalk.Client) map[string]string {
	values := map[string]string{}
	for _, set := range must(client.DescribeConfigurationSettings(t.Context(), &beanstalk.DescribeConfigurationSettingsInput{
		ApplicationName: new("shop"), EnvironmentName: new("shop-live"),
	})).ConfigurationSettings {
		for _, o := range set.OptionSettings {
			values[string(set.DeploymentStatus)+" "+*o.OptionName] = aws.ToString(o.Value)
		}
	}
	return values
}

func TestEnvironmentRollsBackThroughEvents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim := simulator.New(simulator.Config{Transition: simulator.Delay{Calls: 1}})
		client, ctx := beanstalk.NewFromConfig(sim.AWSConfig("")), t.Context()
		old, next := sim.Seed(simulator.Certificate{}).ARN, sim.Seed(simulator.Certificate{}).ARN
		sim.SetLag(next, simulator.Lag{Calls: 1, Events: true})
		id := must(client.CreateEnvironment(ctx, environment(old))).EnvironmentId
		status := func() types.EnvironmentStatus {
			return must(client.DescribeEnvironments(ctx, &beanstalk.DescribeEnvironmentsInput{EnvironmentIds: []string{*id}})).Environments[0].Status
		}
		update := &beanstalk.UpdateEnvironmentInput{EnvironmentId: id, OptionSettings: certificateSetting(next)}
		errorsOfUpdate := func() []types.EventDescription {
			time.Sleep(time.Second)
			must(client.UpdateEnvironment(ctx, update))
			equal(t, []types.EnvironmentStatus{status(), status()}, []types.EnvironmentStatus{"Updating", "Ready"})
			return must(client.DescribeEvents(ctx, &beanstalk.DescribeEventsInput{EnvironmentId: id, Severity: "ERROR", StartTime: new(time.Now())})).Events
		}
		expect(t, answer(client.UpdateEnvironment(ctx, update)), "InvalidParameterValue", "Must be Ready")
		contains(t, *errorsOfUpdate()[1].Message, "Updating Load Balancer listener failed Reason: Certificate '"+next+"' not found")
		values := settings(t, client)
		equal(t, []string{values["deployed SSLCertificateArns"], values["failed SSLCertificateArns"]}, []string{old, next})
		sim.FailRollout("disk full")
		equal(t, *errorsOfUpdate()[1].Message, "disk full")
		equal(t, len(errorsOfUpdate()), 0)
		equal(t, sim.Objects(simulator.KindEnvironment)[0].Certificates, []string{next})

		terminate := &beanstalk.TerminateEnvironmentInput{EnvironmentId: id}
		must(client.TerminateEnvironment(ctx, terminate))
		equal(t, []types.EnvironmentStatus{status(), status()}, []types.EnvironmentStatus{"Terminating", "Terminated"})
		expect(t, answer(client.TerminateEnvironment(ctx, terminate)), "InvalidParameterValue", "No Environment found")

		sim.SetLag(old, simulator.Lag{Calls: 1, Events: true})
		id = must(client.CreateEnvironment(ctx, environment(old))).EnvironmentId
		equal(t, []types.EnvironmentStatus{status(), status()}, []types.EnvironmentStatus{"Launching", "Launching"})
		expect(t, answer(client.UpdateEnvironment(ctx, &beanstalk.UpdateEnvironmentInput{EnvironmentId: id})), "InvalidParameterValue", "Must be Ready")
		contains(t, *must(client.DescribeEvents(ctx, &beanstalk.DescribeEventsInput{EnvironmentId: id, Severity: "ERROR"})).Events[0].Message, "Creating Load Balancer listener failed")
		equal(t, sim.Objects(simulator.KindEnvironment)[0].Certificates, nil)
	})
}

func TestEnvironmentSettingsAndTags(t *testing.T) {
	client, ctx := beanstalk.NewFromConfig(simulator.New(simulator.Config{}).AWSConfig("")), t.Context()
	in := environment("")
	in.Tags = []types.Tag{{Key: new("a"), Value: new("1")}}
	in.OptionSettings = []types.ConfigurationOptionSetting{
		setting("aws:ec2:vpc", "Subnets", "subnet-1, subnet-2"), setting("aws:autoscaling:asg", "MaxSize", "9"),
		setting("aws:autoscaling:launchconfiguration", "SecurityGroups", "mine"),
	}
	created := must(client.CreateEnvironment(ctx, in))
	values := settings(t, client)
	equal(t, []string{values["deployed Subnets"], values["deployed MaxSize"], values["deployed MinSize"]}, []string{"subnet-2,subnet-1", "9", "1"})
	contains(t, values["deployed SecurityGroups"], "awseb-"+*created.EnvironmentId)
	contains(t, values["deployed SecurityGroups"], ",mine")
	equal(t, len(must(client.DescribeEnvironmentResources(ctx, &beanstalk.DescribeEnvironmentResourcesInput{EnvironmentId: created.EnvironmentId})).EnvironmentResources.LoadBalancers), 1)

	update := func(in beanstalk.UpdateEnvironmentInput) string {
		in.EnvironmentId = created.EnvironmentId
		return answer(client.UpdateEnvironment(ctx, &in))
	}
	remove := []types.OptionSpecification{{Namespace: new("aws:autoscaling:asg"), OptionName: new("MaxSize")}}
	expect(t, update(beanstalk.UpdateEnvironmentInput{OptionSettings: in.OptionSettings, OptionsToRemove: remove}), "InvalidParameterCombination", "MaxSize")
	expect(t, update(beanstalk.UpdateEnvironmentInput{VersionLabel: new("v2"), OptionsToRemove: remove}), "InvalidParameterCombination", "version")
	expect(t, update(beanstalk.UpdateEnvironmentInput{OptionSettings: []types.ConfigurationOptionSetting{setting("typo", "a", "1")}}), "ConfigurationValidationException")
	expect(t, update(beanstalk.UpdateEnvironmentInput{OptionsToRemove: remove}), "ok")
	equal(t, settings(t, client)["deployed MaxSize"], "4")

	tags := []types.Tag{{Key: new("b"), Value: new("2")}}
	must(client.UpdateTagsForResource(ctx, &beanstalk.UpdateTagsForResourceInput{ResourceArn: created.EnvironmentArn, TagsToAdd: tags, TagsToRemove: []string{"a"}}))
	listed := must(client.ListTagsForResource(ctx, &beanstalk.ListTagsForResourceInput{ResourceArn: created.EnvironmentArn})).ResourceTags
	equal(t, []any{len(listed), listed[1]}, []any{4, tags[0]})
}
