package beanstalk

import (
	"errors"
	"fmt"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

type environment struct {
	id, arn, name, application, description string
	tier, cnamePrefix, cname, endpoint      string
	stack, platform, template, version      string
	settings, all                           settings
	readyTimeout, pollInterval              string

	groups, instances, launchConfigurations, balancers, queues, triggers []string
}

const (
	tierWeb    = "WebServer"
	tierWorker = "Worker"

	defaultReadyTimeout = "20m"
)

var validID = field.Matches(`^e-\w+$`, "be an environment's id, such as e-rpqsewtp2j")

func environmentFields() []field.Field[environment] {
	type env = environment
	// Other resources hang on these lists, so an update leaves them known and the next refresh renews them.
	inventory := func(name, description string, at func(*env) *[]string) field.Field[env] {
		return field.List(name, description, at).ReadOnly()
	}
	return []field.Field[env]{
		field.Text("name", "The environment's name, which is unique in the region.", func(e *env) *string { return &e.name }).Required().Replace(),
		field.Text("application", "The application that it belongs to. It cannot be changed in place.",
			func(e *env) *string { return &e.application }).Required(),
		field.Text("description", "What the environment is for.", func(e *env) *string { return &e.description }),
		field.Text("tier", "Whether it serves HTTP requests or works on a queue.",
			func(e *env) *string { return &e.tier }).Default(tierWeb).OneOf(tierWeb, tierWorker).Replace(),
		field.Text("cname_prefix", "The first label of a web server's host name. By default AWS generates one.",
			func(e *env) *string { return &e.cnamePrefix }).Computed().Replace().AnyCase(),
		field.Text("solution_stack_name", "The platform to run, by name.", func(e *env) *string { return &e.stack }).
			Computed().ChangesWith("platform_arn", "template_name").ConflictsWith("platform_arn", "template_name"),
		field.Text("platform_arn", "The platform to run, by ARN.", func(e *env) *string { return &e.platform }).
			Computed().ChangesWith("solution_stack_name", "template_name").ConflictsWith("template_name"),
		field.Text("template_name", "A saved configuration to apply. A `setting` overrides it.", func(e *env) *string { return &e.template }),
		field.Text("version_label", "The application version to deploy. Leave it out if another tool deploys.",
			func(e *env) *string { return &e.version }).Computed(),
		field.BlockSet("setting", "An option to set. Options that are not listed are left alone. If one is listed with several values, "+
			"a value that AWS already has stays, and otherwise the last in alphabetical order is sent.",
			func(e *env) *[]setting { return (*[]setting)(&e.settings) }, settingFields()...).Key("namespace", "name", "resource"),
		field.Text("wait_for_ready_timeout", "The longest that each launch, update or termination may take.",
			func(e *env) *string { return &e.readyTimeout }).Default(defaultReadyTimeout).Local().Validate(field.Duration),
		field.Text("poll_interval", "The pause between checks of the status, from `10s` to `3m`. By default it grows from 1 to 15 seconds.",
			func(e *env) *string { return &e.pollInterval }).Local().Validate(validPollInterval),
		field.Check(func(e *env, config field.Config) error {
			if e.tier == tierWorker && config.Set("cname_prefix") {
				return field.Blame("cname_prefix", errors.New("cannot be set in the Worker tier"))
			}
			return nil
		}),

		field.Text("arn", "The environment's ARN.", func(e *env) *string { return &e.arn }).ReadOnly(),
		field.Text("cname", "The environment's host name.", func(e *env) *string { return &e.cname }).ReadOnly(),
		field.Text("endpoint_url", "The host name of its load balancer, or the address of its one instance.",
			func(e *env) *string { return &e.endpoint }).ReadOnly(),
		field.BlockSet("all_settings", "Every option that AWS reports, defaults included.",
			func(e *env) *[]setting { return (*[]setting)(&e.all) }, settingFields()...).ReadOnly().Volatile(),
		inventory("autoscaling_groups", "The names of its Auto Scaling groups.", func(e *env) *[]string { return &e.groups }),
		inventory("instances", "The ids of its instances.", func(e *env) *[]string { return &e.instances }),
		inventory("launch_configurations", "The names of its launch configurations.", func(e *env) *[]string { return &e.launchConfigurations }),
		inventory("load_balancers", "The names or ARNs of its load balancers.", func(e *env) *[]string { return &e.balancers }),
		inventory("queues", "The URLs of its queues.", func(e *env) *[]string { return &e.queues }),
		inventory("triggers", "The names of its scaling triggers.", func(e *env) *[]string { return &e.triggers }),
	}
}

func settingFields() []field.Field[setting] {
	// All four are always there in all_settings, where modules compare and join them.
	text := func(name, description string, at func(*setting) *string) *field.Decl[setting, string] {
		return field.StringFunc(name, description, at, func(s *setting, v *string) { *at(s) = *field.Ensure(&v) })
	}
	return []field.Field[setting]{
		text("namespace", "The option's namespace, such as `aws:ec2:vpc`.", func(s *setting) *string { return &s.namespace }).Required(),
		text("name", "The option's name.", func(s *setting) *string { return &s.name }).Required(),
		text("value", "The option's value.", func(s *setting) *string { return &s.value }).Required().
			SameWhen(func(prior, next *setting) bool { return next.means(prior.value) }),
		text("resource", "The name of a scheduled action. It has no meaning in other namespaces.", func(s *setting) *string { return &s.resource }),
	}
}

func validPollInterval(s string) error {
	if d, err := time.ParseDuration(s); err != nil || d < 10*time.Second || d > 3*time.Minute {
		return fmt.Errorf(`must be a duration from "10s" to "3m", not %q`, s)
	}
	return nil
}
