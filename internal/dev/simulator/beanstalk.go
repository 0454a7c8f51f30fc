package simulator

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

type beanstalkAPI struct{ scope }

var beanstalkOperations = []operation{
	handle(beanstalkAPI.create), handle(beanstalkAPI.update), handle(beanstalkAPI.terminate), handle(beanstalkAPI.describe),
	handle(beanstalkAPI.describeSettings), handle(beanstalkAPI.describeResources), handle(beanstalkAPI.describeEvents),
	handle(beanstalkAPI.updateTags), handle(beanstalkAPI.listTags),
}

type environment struct {
	record
	info    types.EnvironmentDescription
	options options // those that were set and deployed
	group   *securityGroup
	busy    timer
	rollout *rollout // the last launch, update or termination
	events  []types.EventDescription

	stackFailed bool // the launch failed, and the status stays Launching
}

const defaultStack = "64bit Amazon Linux 2023 v4.0.0 running Docker"

var environmentName = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9-]{2,38}[a-zA-Z0-9]$`)

func (e *environment) alive() bool { return e.info.Status != types.EnvironmentStatusTerminated }

func (e *environment) isWorker() bool { return *e.info.Tier.Name == "Worker" }

func (s scope) environmentObjects() []Object {
	var objects []Object
	for _, e := range s.environments {
		if s.advance(e); e.alive() {
			objects = append(objects, e.object(KindEnvironment, *e.info.EnvironmentId, *e.info.EnvironmentArn, e.options.certificates(), func() {
				s.use(*e.info.EnvironmentArn, "", nil)
				e.info.Status = types.EnvironmentStatusTerminated
			}))
		}
	}
	return objects
}

// local returns the environments of this account and region, brought up to date.
func (a beanstalkAPI) local() []*environment {
	var local []*environment
	for _, e := range a.environments {
		if e.home == a.place {
			a.advance(e)
			local = append(local, e)
		}
	}
	return local
}

// matches reports whether an optional filter passes value.
func matches(filter, value *string) bool { return filter == nil || *filter == aws.ToString(value) }

func (a beanstalkAPI) find(id, name *string) (*environment, error) {
	if id == nil && name == nil {
		return nil, refusef("MissingParameter", "Either EnvironmentId or EnvironmentName must be specified.")
	}
	e := find(a.local(), func(e *environment) bool {
		return e.alive() && matches(id, e.info.EnvironmentId) && matches(name, e.info.EnvironmentName)
	})
	switch {
	case e != nil:
		return e, nil
	case id != nil:
		return nil, a.invalid("No Environment found for EnvironmentId = '%s'.", *id)
	default:
		return nil, a.invalid("No Environment found for EnvironmentName = '%s'.", *name)
	}
}

func (a beanstalkAPI) findReady(id, name *string) (*environment, error) {
	e, err := a.find(id, name)
	if err == nil && (a.tick(&e.busy) || e.stackFailed) {
		return e, a.invalid("Environment named %s is in an invalid state for this operation. Must be Ready.", *e.info.EnvironmentName)
	}
	return e, err
}

// setPlatform fills in whichever of a stack and a platform ARN was not given.
func (a beanstalkAPI) setPlatform(info *types.EnvironmentDescription, stack, platform *string) {
	prefix := "arn:" + a.partition() + ":elasticbeanstalk:" + a.region + "::platform/"
	switch {
	case stack != nil && *stack != aws.ToString(info.SolutionStackName):
		info.SolutionStackName, info.PlatformArn = stack, new(prefix+*stack)
	case platform != nil && *platform != aws.ToString(info.PlatformArn):
		_, name, _ := strings.Cut(*platform, ":platform/")
		info.SolutionStackName, info.PlatformArn = &name, platform
	}
}

func (a beanstalkAPI) create(in *beanstalk.CreateEnvironmentInput) (*types.EnvironmentDescription, error) {
	name, tags := aws.ToString(in.EnvironmentName), tagsFrom(in.Tags)
	e := &environment{record: a.newRecord(a.place, tags), info: *wire.Convert[types.EnvironmentDescription](in)}
	info := &e.info
	fill(&info.Tier, types.EnvironmentTier{})
	fill(&info.Tier.Name, "WebServer")
	fill(&info.Tier.Type, map[string]string{"WebServer": "Standard", "Worker": "SQS/HTTP"}[*info.Tier.Name])
	info.Tier.Version = new("1.0")
	info.EnvironmentId = new("e-" + a.newID(lowerAlnum, 10))
	info.EnvironmentArn = new(a.arn("elasticbeanstalk", "environment/"+*in.ApplicationName+"/"+name))
	info.DateCreated, info.Health = new(a.now), types.EnvironmentHealthGrey
	info.SolutionStackName, info.PlatformArn = nil, nil
	if in.TemplateName != nil {
		a.setPlatform(info, new(defaultStack), nil)
	}
	a.setPlatform(info, in.SolutionStackName, in.PlatformArn)
	if !e.isWorker() {
		info.CNAME = new(cmp.Or(aws.ToString(in.CNAMEPrefix), name+".eba-"+a.newID(lowerAlnum, 8)) + "." + a.region + ".elasticbeanstalk.com")
		info.EndpointURL = new("awseb-" + *info.EnvironmentId + "." + a.region + ".elb.amazonaws.com")
	}
	if err := cmp.Or(a.checkNew(e, in), a.checkTags(tags)); err != nil {
		return nil, err
	}
	r, err := a.plan(e, in.OptionSettings, in.OptionsToRemove)
	if err != nil {
		return nil, err
	}
	e.group = a.groupNamed("awseb-" + *info.EnvironmentId + "-stack-AWSEBSecurityGroup-" + a.newID(upperAlnum, 12))
	a.environments = append(a.environments, e)
	return a.begin(e, types.EnvironmentStatusLaunching, r), nil
}

func (a beanstalkAPI) checkNew(e *environment, in *beanstalk.CreateEnvironmentInput) error {
	name := aws.ToString(in.EnvironmentName)
	switch sources := nonEmpty(in.SolutionStackName, in.PlatformArn, in.TemplateName); {
	case !environmentName.MatchString(name):
		return a.invalid("Value %s at 'EnvironmentName' must be 4 to 40 letters, digits or hyphens, and cannot begin or end with a hyphen.", name)
	case len(sources) == 0:
		return refusef("MissingParameter", "One of SolutionStackName, PlatformArn and TemplateName must be specified.")
	case len(sources) > 1:
		return refusef("InvalidParameterCombination", "Only one of SolutionStackName, PlatformArn and TemplateName can be specified.")
	case *e.info.Tier.Type == "":
		return a.invalid("Environment tier definition not found")
	case e.isWorker() && in.CNAMEPrefix != nil:
		return refusef("InvalidParameterCombination", "A CNAME prefix cannot be specified for the Worker tier.")
	}
	for _, other := range a.local() {
		if other.alive() && *other.info.EnvironmentName == name {
			return a.invalid("Environment %s already exists.", name)
		}
		if other.alive() && e.info.CNAME != nil && matches(e.info.CNAME, other.info.CNAME) {
			return a.invalid("DNS name (%s) is not available.", *e.info.CNAME)
		}
	}
	return nil
}

func (a beanstalkAPI) update(in *beanstalk.UpdateEnvironmentInput) (*types.EnvironmentDescription, error) {
	e, err := a.findReady(in.EnvironmentId, in.EnvironmentName)
	if err != nil {
		return nil, err
	}
	if !matches(in.VersionLabel, e.info.VersionLabel) && len(in.OptionSettings)+len(in.OptionsToRemove) > 0 {
		return nil, refusef("InvalidParameterCombination", "The version and the configuration cannot be updated in the same request.")
	}
	if len(nonEmpty(in.SolutionStackName, in.PlatformArn)) > 1 {
		return nil, refusef("InvalidParameterCombination", "Only one of SolutionStackName and PlatformArn can be specified.")
	}
	r, err := a.plan(e, in.OptionSettings, in.OptionsToRemove)
	if err != nil {
		return nil, err
	}
	if in.Description != nil {
		r.info.Description = optional(*in.Description)
	}
	r.info.VersionLabel, r.info.TemplateName = cmp.Or(in.VersionLabel, r.info.VersionLabel), cmp.Or(in.TemplateName, r.info.TemplateName)
	a.setPlatform(&r.info, in.SolutionStackName, in.PlatformArn)
	return a.begin(e, types.EnvironmentStatusUpdating, r), nil
}

func (a beanstalkAPI) terminate(in *beanstalk.TerminateEnvironmentInput) (*types.EnvironmentDescription, error) {
	e, err := a.findReady(in.EnvironmentId, in.EnvironmentName)
	if err != nil && (e == nil || !e.stackFailed) {
		return nil, err
	}
	return a.begin(e, types.EnvironmentStatusTerminating, &rollout{info: e.info}), nil
}

func (a beanstalkAPI) describe(in *beanstalk.DescribeEnvironmentsInput) (*beanstalk.DescribeEnvironmentsOutput, error) {
	found := []types.EnvironmentDescription{}
	for _, e := range slices.Backward(a.local()) {
		info := e.info
		if selects(in.EnvironmentIds, *info.EnvironmentId) && selects(in.EnvironmentNames, *info.EnvironmentName) &&
			matches(in.ApplicationName, info.ApplicationName) && matches(in.VersionLabel, info.VersionLabel) &&
			(e.alive() || in.IncludeDeleted == nil || *in.IncludeDeleted) && a.visible(&e.record) {
			found = append(found, info)
			a.tick(&e.busy)
		}
	}
	found, next, err := page(a.scope, found, in.NextToken, in.MaxRecords, 1000)
	return &beanstalk.DescribeEnvironmentsOutput{Environments: found, NextToken: next}, err
}

func (a beanstalkAPI) describeResources(in *beanstalk.DescribeEnvironmentResourcesInput) (*beanstalk.DescribeEnvironmentResourcesOutput, error) {
	e, err := a.find(in.EnvironmentId, in.EnvironmentName)
	if err != nil {
		return nil, err
	}
	stack := "awseb-" + *e.info.EnvironmentId + "-stack-"
	resources := &types.EnvironmentResourceDescription{
		EnvironmentName:      e.info.EnvironmentName,
		AutoScalingGroups:    []types.AutoScalingGroup{{Name: new(stack + "AWSEBAutoScalingGroup")}},
		LaunchConfigurations: []types.LaunchConfiguration{{Name: new(stack + "AWSEBAutoScalingLaunchConfiguration")}},
		Instances:            []types.Instance{{Id: new("i-" + strings.TrimPrefix(e.group.id, "sg-"))}},
	}
	if e.isWorker() {
		resources.Queues = []types.Queue{{Name: new("WorkerQueue"), URL: new("https://sqs." + a.region + ".amazonaws.com/" + a.account + "/" + stack + "AWSEBWorkerQueue")}}
	} else if e.options[option{"aws:elasticbeanstalk:environment", "EnvironmentType", ""}] != "SingleInstance" {
		resources.LoadBalancers = []types.LoadBalancer{{Name: new(stack + "AWSEBLoadBalancer")}}
	}
	return &beanstalk.DescribeEnvironmentResourcesOutput{EnvironmentResources: resources}, nil
}

func (a beanstalkAPI) tagged(arn *string) (*environment, error) {
	if e := find(a.local(), func(e *environment) bool { return e.alive() && *e.info.EnvironmentArn == *arn }); e != nil {
		return e, nil
	}
	return nil, refusef("ResourceNotFoundException", "Resource not found for ARN: %s", *arn)
}

func (a beanstalkAPI) updateTags(in *beanstalk.UpdateTagsForResourceInput) (*beanstalk.UpdateTagsForResourceOutput, error) {
	e, err := a.tagged(in.ResourceArn)
	if err == nil {
		_, err = a.findReady(e.info.EnvironmentId, nil)
	}
	if err != nil {
		return nil, err
	}
	for _, key := range slices.AppendSeq(in.TagsToRemove, maps.Keys(tagsFrom(in.TagsToAdd))) {
		if strings.HasPrefix(key, "elasticbeanstalk:") {
			return nil, a.invalid("Tag keys starting with 'elasticbeanstalk:' are reserved for internal use")
		}
	}
	if err := a.addTags(&e.record, tagsFrom(in.TagsToAdd)); err != nil {
		return nil, err
	}
	e.tags.remove(in.TagsToRemove...)
	a.begin(e, types.EnvironmentStatusUpdating, &rollout{info: e.info, options: e.options})
	return &beanstalk.UpdateTagsForResourceOutput{}, nil
}

// listTags includes the three tags that Beanstalk gives every environment.
func (a beanstalkAPI) listTags(in *beanstalk.ListTagsForResourceInput) (*beanstalk.ListTagsForResourceOutput, error) {
	e, err := a.tagged(in.ResourceArn)
	if err != nil {
		return nil, err
	}
	name := *e.info.EnvironmentName
	tags := tagSet{"Name": name, "elasticbeanstalk:environment-name": name, "elasticbeanstalk:environment-id": *e.info.EnvironmentId}
	maps.Copy(tags, e.tags)
	return &beanstalk.ListTagsForResourceOutput{ResourceArn: in.ResourceArn, ResourceTags: tagList[types.Tag](tags)}, nil
}
