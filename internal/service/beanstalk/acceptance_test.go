package beanstalk_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const address = "settle_elastic_beanstalk_environment.test"

func TestAccDependent(t *testing.T) {
	acctest.Dependent{
		Kind: simulator.KindEnvironment, IAM: true, Service: simulator.Beanstalk,
		Create: "CreateEnvironment", Swap: "UpdateEnvironment", Refusal: "Certificate not found",
		ImportIgnore: []string{"setting"},
		Config: func(h *acctest.Harness, certificate acctest.Certificate) string {
			return fmt.Sprintf(`
resource "settle_elastic_beanstalk_environment" "test" {
  name                = %q
  application         = %q
  solution_stack_name = %q
  dynamic "setting" {
    for_each = [
      ["aws:autoscaling:launchconfiguration", "IamInstanceProfile", "aws-elasticbeanstalk-ec2-role"],
      ["aws:elasticbeanstalk:environment", "LoadBalancerType", "application"],
      ["aws:elbv2:listener:443", "Protocol", "HTTPS"],
      ["aws:elbv2:listener:443", "SSLCertificateArns", %q],
    ]
    content {
      namespace = setting.value[0]
      name      = setting.value[1]
      value     = setting.value[2]
    }
  }
}`, h.Name(), h.Application(), h.SolutionStack(), certificate.ARN)
		},
	}.Run(t)
}

// rich has the habits of published modules.
const rich = `
locals {
  input = [
    ["aws:ec2:vpc", "VPCId", "vpc-1", ""],
    ["aws:ec2:vpc", "VPCId", "vpc-1", null],
    ["aws:ec2:vpc", "Subnets", "subnet-b,subnet-c,subnet-a", ""],
    ["aws:autoscaling:launchconfiguration", "SecurityGroups", "sg-0000000b,sg-0000000a", ""],
    ["aws:autoscaling:launchconfiguration", "EC2KeyName", "", ""],
    ["aws:autoscaling:asg", "MaxSize", "2", "AWSEBAutoScalingGroup"],
    ["aws:autoscaling:asg", "MinSize", "1", ""],
    ["aws:autoscaling:asg", "MinSize", "2", ""],
    ["aws:autoscaling:scheduledaction", "MinSize", "0", "night"],
    ["aws:autoscaling:scheduledaction", "MinSize", "2", "day"],
    ["aws:elasticbeanstalk:healthreporting:system", "ConfigDocument", "{\"Version\": 1, \"Rules\": {}}", null],
  ]
}
resource "settle_elastic_beanstalk_environment" "test" {
  name                   = "rich"
  application            = "shop"
  description            = "The shop"
  tier                   = "WebServer"
  cname_prefix           = "shop"
  solution_stack_name    = "Python 3.12"
  version_label          = "v1"
  wait_for_ready_timeout = "30m"
  poll_interval          = "10s"
  tags                   = { Name = "mine", Team = "shop" }
  setting {
    namespace = "aws:elasticbeanstalk:application:environment"
    name      = "KEY"
    value     = sensitive("first-secret")
  }
  dynamic "setting" {
    for_each = local.input
    content {
      namespace = setting.value[0]
      name      = setting.value[1]
      value     = setting.value[2]
      resource  = setting.value[3]
    }
  }
}
resource "settle_elastic_beanstalk_environment" "worker" {
  name          = "worker"
  application   = "shop"
  tier          = "Worker"
  template_name = "jobs"
}
output "lists" {
  value = [for e in [settle_elastic_beanstalk_environment.test, settle_elastic_beanstalk_environment.worker] :
  length(e.queues) + length(e.load_balancers) + length(e.triggers)]
}
`

func TestAccEveryArgument(t *testing.T) {
	h := acctest.New(t)
	first := strings.NewReplacer("locals {", `resource "terraform_data" "settings" {`, "local.input", "terraform_data.settings.output").Replace(rich)
	second := strings.NewReplacer(
		`"The shop"`, "null", `"v1"`, `"v2"`, "first-secret", "second-secret", "subnet-c,", "", `"night"`, `"evening"`,
		`solution_stack_name    = "Python 3.12"`, `platform_arn = "arn:aws:elasticbeanstalk:us-east-1::platform/Python 3.13"`,
		`Team = "shop"`, `Owner = ""`, `"jobs"`, `"more-jobs"`,
	).Replace(first)
	reports := func(name, value, resourceName string) resource.TestCheckFunc {
		return resource.TestCheckTypeSetElemNestedAttrs(address, "all_settings.*", map[string]string{"name": name, "value": value, "resource": resourceName})
	}
	h.Run(
		resource.TestStep{Config: first, Check: resource.ComposeTestCheckFunc(
			reports("SecurityGroups", "sg-0000000a,sg-0000000b", ""), reports("MinSize", "2", ""), reports("MinSize", "0", "night"),
			resource.TestCheckResourceAttr(address, "tags_all.%", "1"),
			resource.TestCheckResourceAttr(address, "cname", "shop.us-east-1.elasticbeanstalk.com"),
			resource.TestCheckResourceAttr("settle_elastic_beanstalk_environment.worker", "queues.#", "1"),
		)},
		resource.TestStep{
			Config: second,
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
				plancheck.ExpectResourceAction(address, plancheck.ResourceActionUpdate),
				plancheck.ExpectKnownValue(address, tfjsonpath.New("load_balancers"), knownvalue.ListSizeExact(1)),
			}},
			Check: resource.ComposeTestCheckFunc(
				reports("KEY", "second-secret", ""), reports("Subnets", "subnet-a,subnet-b", ""), reports("MinSize", "0", "evening"),
				resource.TestCheckResourceAttr(address, "solution_stack_name", "Python 3.13"),
			),
		},
		resource.TestStep{
			ResourceName: address, ImportState: true, ImportStateVerify: true,
			ImportStateVerifyIgnore: []string{"setting", "tags.%", "tags.Name", "wait_for_ready_timeout", "poll_interval"},
		},
	)
}

func TestAccMovedFromTheOfficialProvider(t *testing.T) {
	h := acctest.New(t)
	h.Run(resource.TestStep{Config: rich}, h.Compatible("testdata/settle.tfstate", rich), h.Moved("testdata/official.tfstate", rich))
}

func TestAccExample(t *testing.T) {
	h := acctest.New(t)
	h.Run(resource.TestStep{
		Config: h.Example("resources/settle_elastic_beanstalk_environment"),
		ConfigVariables: config.Variables{
			"application":         config.StringVariable(h.Application()),
			"solution_stack_name": config.StringVariable(h.SolutionStack()),
			"certificate_arn":     config.StringVariable(h.Certificate(acctest.ACM).ARN),
		},
		Check: resource.TestCheckResourceAttr("settle_elastic_beanstalk_environment.web", "cname_prefix", ""),
	})
}
