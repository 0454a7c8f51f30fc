package beanstalk

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/awsclient"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func readEnvironment(ctx context.Context, call resourcekit.Call, known *environment) (*environment, error) {
	s := newSession(call, known)
	d, err := s.describe(ctx)
	if err != nil {
		return nil, err
	}
	if d.Status == terminated {
		return nil, retry.ErrNotFound
	}
	env := &environment{
		id: call.ID, arn: aws.ToString(d.EnvironmentArn), name: aws.ToString(d.EnvironmentName), application: aws.ToString(d.ApplicationName),
		description: aws.ToString(d.Description), tier: aws.ToString(field.Ensure(&d.Tier).Name),
		cname: aws.ToString(d.CNAME), cnamePrefix: cnamePrefix(aws.ToString(d.CNAME)), endpoint: aws.ToString(d.EndpointURL),
		stack: aws.ToString(d.SolutionStackName), platform: aws.ToString(d.PlatformArn), version: aws.ToString(d.VersionLabel),
		template: known.template,
	}
	// A template is applied once and cannot be taken off, and AWS need not go on naming it.
	if known.template != "" && aws.ToString(d.TemplateName) != "" {
		env.template = *d.TemplateName
	}

	out, err := s.client.DescribeEnvironmentResources(ctx, &beanstalk.DescribeEnvironmentResourcesInput{EnvironmentId: &call.ID})
	if err != nil {
		return nil, err
	}
	parts := field.Ensure(&out.EnvironmentResources)
	env.groups = names(parts.AutoScalingGroups, func(g types.AutoScalingGroup) *string { return g.Name })
	env.instances = names(parts.Instances, func(i types.Instance) *string { return i.Id })
	env.launchConfigurations = names(parts.LaunchConfigurations, func(c types.LaunchConfiguration) *string { return c.Name })
	env.balancers = names(parts.LoadBalancers, func(b types.LoadBalancer) *string { return b.Name })
	env.queues = names(parts.Queues, func(q types.Queue) *string { return q.URL })
	env.triggers = names(parts.Triggers, func(t types.Trigger) *string { return t.Name })

	if env.all, err = s.deployed(ctx, d); err != nil {
		return nil, err
	}
	env.settings = known.settings.refreshed(known.all, env.all)
	return env, nil
}

func names[T any](parts []T, name func(T) *string) []string {
	list := make([]string, len(parts))
	for i, part := range parts {
		list[i] = aws.ToString(name(part))
	}
	return list
}

// cnamePrefix returns "" for a generated name, which is NAME.eba-ID.REGION.elasticbeanstalk.com.
func cnamePrefix(cname string) string {
	prefix, rest, _ := strings.Cut(cname, ".")
	if strings.HasPrefix(rest, "eba-") {
		return ""
	}
	return prefix
}

// deployed returns the options in force. During a rollout, and after one that failed, AWS also lists options that are not deployed.
func (s *session) deployed(ctx context.Context, d description) (settings, error) {
	out, err := s.client.DescribeConfigurationSettings(ctx,
		&beanstalk.DescribeConfigurationSettingsInput{ApplicationName: d.ApplicationName, EnvironmentName: d.EnvironmentName})
	if err != nil || len(out.ConfigurationSettings) == 0 {
		return nil, err
	}
	inForce := slices.IndexFunc(out.ConfigurationSettings, func(set types.ConfigurationSettingsDescription) bool {
		return set.DeploymentStatus == types.ConfigurationDeploymentStatusDeployed
	})
	all := settingsFrom(out.ConfigurationSettings[max(inForce, 0)].OptionSettings)
	for i, reported := range all {
		switch {
		case reported.namespace == variables:
		case reported.name == "SecurityGroups":
			all[i].value = s.withoutGeneratedGroups(ctx, reported)
		case reported.name == "Subnets", reported.name == "ELBSubnets":
			all[i].value = strings.Join(items(reported.value), ",")
		}
	}
	return all, nil
}

// items splits a comma list, which AWS returns in any order.
func items(value string) []string {
	var list []string
	for item := range strings.SplitSeq(value, ",") {
		if item = strings.TrimSpace(item); item != "" {
			list = append(list, item)
		}
	}
	slices.Sort(list)
	return list
}

// withoutGeneratedGroups drops the security groups that Beanstalk adds to the configured ones. Only its name
// marks such a group, and in a VPC only EC2 knows the name.
func (s *session) withoutGeneratedGroups(ctx context.Context, reported setting) string {
	var configured, ids []string
	for _, own := range s.env.settings.of(reported.option()) {
		configured = append(configured, items(own.value)...)
	}
	generated := func(name string) bool { return strings.HasPrefix(name, "awseb") }
	groups := slices.DeleteFunc(items(reported.value), func(g string) bool { return generated(g) && !slices.Contains(configured, g) })
	for _, g := range groups {
		if strings.HasPrefix(g, "sg-") && !slices.Contains(configured, g) {
			ids = append(ids, g)
		}
	}
	found, asked := s.SecurityGroups(ctx, awsclient.SecurityGroupFilter{IDs: ids})
	return strings.Join(slices.DeleteFunc(groups, func(id string) bool {
		if !asked {
			// Beanstalk adds one group, so more than one extra is drift.
			return len(ids) == 1 && id == ids[0]
		}
		return slices.ContainsFunc(found, func(g awsclient.SecurityGroup) bool { return g.ID == id && generated(g.Name) })
	}), ",")
}
