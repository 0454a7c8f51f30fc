package simulator

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

// option identifies a setting. Only a scheduled action is told apart by its resource.
type option struct{ namespace, name, resource string }

type options map[option]string

const scheduledAction = "aws:autoscaling:scheduledaction"

var (
	securityGroupsOption = option{"aws:autoscaling:launchconfiguration", "SecurityGroups", ""}
	vpcOption            = option{"aws:ec2:vpc", "VPCId", ""}

	// defaultOptions is a sample of the hundred or more that a real environment reports.
	defaultOptions = options{
		{"aws:autoscaling:asg", "MinSize", ""}:                            "1",
		{"aws:autoscaling:asg", "MaxSize", ""}:                            "4",
		{"aws:autoscaling:launchconfiguration", "EC2KeyName", ""}:         "",
		{"aws:autoscaling:launchconfiguration", "InstanceType", ""}:       "t3.micro",
		{"aws:ec2:vpc", "Subnets", ""}:                                    "",
		{"aws:elasticbeanstalk:command", "DeploymentPolicy", ""}:          "AllAtOnce",
		{"aws:elasticbeanstalk:environment", "EnvironmentType", ""}:       "LoadBalanced",
		{"aws:elasticbeanstalk:environment", "LoadBalancerType", ""}:      "classic",
		{"aws:elasticbeanstalk:healthreporting:system", "SystemType", ""}: "enhanced",
		vpcOption: "",
	}

	// resourceNames are reported whether or not they were sent, by namespace prefix.
	resourceNames = map[string]string{
		"aws:autoscaling:asg":                 "AWSEBAutoScalingGroup",
		"aws:autoscaling:launchconfiguration": "AWSEBAutoScalingLaunchConfiguration",
		"aws:elb:":                            "AWSEBLoadBalancer",
		"aws:elbv2:":                          "AWSEBV2LoadBalancer",
	}
)

func newOption(namespace, name, resource *string) option {
	o := option{namespace: aws.ToString(namespace), name: aws.ToString(name)}
	if o.namespace == scheduledAction {
		o.resource = aws.ToString(resource)
	}
	return o
}

func (o option) holdsCertificates() bool {
	return strings.HasPrefix(o.namespace, "aws:elb") && (o.name == "SSLCertificateArns" || o.name == "SSLCertificateId")
}

func commaList(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })
}

func (opts options) certificates() []string {
	var arns []string
	for o, value := range opts {
		if o.holdsCertificates() {
			arns = union(arns, commaList(value)...)
		}
	}
	slices.Sort(arns)
	return arns
}

func invalidOption(format string, args ...any) error {
	return refusef("ConfigurationValidationException", "Configuration validation exception: "+format, args...)
}

func (a beanstalkAPI) changeOptions(have options, set []types.ConfigurationOptionSetting, remove []types.OptionSpecification) (options, error) {
	changes := options{}
	for _, s := range set {
		o := newOption(s.Namespace, s.OptionName, s.ResourceName)
		switch {
		case !strings.HasPrefix(o.namespace, "aws:"), o.name == "", o.namespace == scheduledAction && o.resource == "":
			return nil, invalidOption("Invalid option specification (Namespace: '%s', OptionName: '%s'): Unknown configuration setting.", o.namespace, o.name)
		case s.ResourceName != nil && *s.ResourceName == "":
			return nil, a.invalid("1 validation error detected: Value '' at 'resourceName' must have length greater than or equal to 1")
		}
		changes[o] = aws.ToString(s.Value)
	}
	next := options{}
	maps.Copy(next, have)
	for _, s := range remove {
		o := newOption(s.Namespace, s.OptionName, s.ResourceName)
		if _, both := changes[o]; both {
			return nil, refusef("InvalidParameterCombination", "Option %s:%s cannot be both set and removed.", o.namespace, o.name)
		}
		delete(next, o)
	}
	maps.Copy(next, changes)
	return next, nil
}

// settings returns every option as Beanstalk reports it, which is not always as it was sent.
func (e *environment) settings(set options) []types.ConfigurationOptionSetting {
	all := maps.Clone(defaultOptions)
	maps.Copy(all, set)
	generated := e.group.name
	if all[vpcOption] != "" || strings.HasPrefix(all[securityGroupsOption], "sg-") {
		generated = e.group.id
	}
	all[securityGroupsOption] = strings.Join(union([]string{generated}, commaList(all[securityGroupsOption])...), ",")

	var list []types.ConfigurationOptionSetting
	for _, o := range slices.SortedFunc(maps.Keys(all), func(x, y option) int {
		return cmp.Or(cmp.Compare(x.namespace, y.namespace), cmp.Compare(x.name, y.name), cmp.Compare(x.resource, y.resource))
	}) {
		value, resource := all[o], o.resource
		switch {
		case o.namespace == vpcOption.namespace && strings.HasSuffix(o.name, "Subnets"):
			subnets := commaList(value)
			unordered(subnets)
			value = strings.Join(subnets, ",")
		case o.name == "ConfigDocument":
			value = canonicalJSON(value)
		}
		for prefix, name := range resourceNames {
			if strings.HasPrefix(o.namespace, prefix) {
				resource = name
			}
		}
		list = append(list, types.ConfigurationOptionSetting{Namespace: &o.namespace, OptionName: &o.name, ResourceName: optional(resource), Value: optional(value)})
	}
	return list
}

func (a beanstalkAPI) describeSettings(in *beanstalk.DescribeConfigurationSettingsInput) (*beanstalk.DescribeConfigurationSettingsOutput, error) {
	e, err := a.find(nil, in.EnvironmentName)
	if err != nil {
		return nil, err
	}
	if *in.ApplicationName != *e.info.ApplicationName {
		return nil, a.invalid("No Environment found for EnvironmentName = '%s'.", *in.EnvironmentName)
	}
	out := &beanstalk.DescribeConfigurationSettingsOutput{}
	add := func(status types.ConfigurationDeploymentStatus, set options) {
		d := wire.Convert[types.ConfigurationSettingsDescription](e.info)
		d.DeploymentStatus, d.OptionSettings = status, e.settings(set)
		out.ConfigurationSettings = append(out.ConfigurationSettings, *d)
	}
	// The deployed set comes last, which shows up a client that takes the first.
	switch status := e.info.Status; {
	case status == types.EnvironmentStatusLaunching, status == types.EnvironmentStatusUpdating:
		add(types.ConfigurationDeploymentStatusPending, e.rollout.options)
	case e.rollout.failure != "":
		add(types.ConfigurationDeploymentStatusFailed, e.rollout.options)
	}
	if e.info.Status != types.EnvironmentStatusLaunching {
		add(types.ConfigurationDeploymentStatusDeployed, e.options)
	}
	return out, nil
}
