package elb_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const address = "settle_elb.test"

func TestAccDependent(t *testing.T) {
	acctest.Dependent{
		Kind: simulator.KindELB, IAM: true, Service: simulator.ELB,
		Create: "CreateLoadBalancer", Swap: "SetLoadBalancerListenerSSLCertificate", Refusal: "CertificateNotFound",
		Config: func(h *acctest.Harness, certificate acctest.Certificate) string {
			return fmt.Sprintf(`
resource "settle_elb" "test" {
  name    = %q
  subnets = %s
  listener {
    lb_port            = 443
    lb_protocol        = "HTTPS"
    instance_port      = 80
    instance_protocol  = "HTTP"
    ssl_certificate_id = %q
  }
}`, h.Name(), h.Subnets(), certificate.ARN)
		},
	}.Run(t)
}

func plans(action plancheck.ResourceActionType, more ...plancheck.PlanCheck) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: append(more, plancheck.ExpectResourceAction(address, action))}
}

const rich = `
resource "terraform_data" "ports" {
  input = [
    { front = "8080", speaks = "Http", certificate = "" },
    { front = "9000", speaks = "tcp", certificate = null },
  ]
}
resource "settle_elb" "test" {
  name                        = "rich"
  name_prefix                 = null
  internal                    = true
  subnets                     = ["subnet-a", "subnet-b"]
  security_groups             = ["sg-a", "sg-b"]
  instances                   = ["i-a", "i-b"]
  cross_zone_load_balancing   = false
  idle_timeout                = 120
  connection_draining         = true
  connection_draining_timeout = 30
  desync_mitigation_mode      = "strictest"
  tags                        = { Team = "legacy", Note = "" }
  listener {
    lb_port            = 443
    lb_protocol        = "https"
    instance_port      = 80
    instance_protocol  = "HTTP"
    ssl_certificate_id = sensitive(%q)
  }
  dynamic "listener" {
    for_each = terraform_data.ports.output
    content {
      lb_port            = listener.value.front
      lb_protocol        = listener.value.speaks
      instance_port      = listener.value.front
      instance_protocol  = listener.value.speaks
      ssl_certificate_id = listener.value.certificate
    }
  }
  health_check {
    target              = "HTTP:8080/healthz"
    interval            = 15
    timeout             = 5
    healthy_threshold   = 2
    unhealthy_threshold = 3
  }
  access_logs {
    bucket        = "logs"
    bucket_prefix = "web"
    interval      = 5
  }
}
`

const spare = `
resource "settle_elb" "test" {
  name                        = "rich"
  availability_zones          = null
  subnets                     = ["subnet-b", "subnet-c"]
  security_groups             = ["sg-c", "sg-d"]
  instances                   = []
  connection_draining_timeout = 45
  tags                        = { Team = "shop" }
  listener {
    lb_port           = 8080
    lb_protocol       = "TCP"
    instance_port     = 8080
    instance_protocol = "TCP"
  }
}
output "instances" { value = length(settle_elb.test.instances) }
`

func TestAccEveryArgument(t *testing.T) {
	h := acctest.New(t)
	has := func(name, want string) resource.TestCheckFunc {
		return resource.TestCheckResourceAttr(address, name, want)
	}
	unknownSubnets := `resource "terraform_data" "subnets" { input = ["subnet-x"] }` +
		strings.Replace(spare, `["subnet-b", "subnet-c"]`, "terraform_data.subnets.output", 1)
	h.Run(
		resource.TestStep{Config: fmt.Sprintf(rich, h.Certificate(acctest.ACM).ARN), Check: resource.ComposeTestCheckFunc(
			has("arn", "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/rich"), has("availability_zones.#", "2"),
			has("source_security_group", "123456789012/group-a"), has("source_security_group_id", "sg-a"),
			resource.TestMatchResourceAttr(address, "dns_name", regexp.MustCompile(`^internal-rich-`)),
		)},
		resource.TestStep{
			Config: spare, Check: has("source_security_group_id", "sg-c"),
			ConfigPlanChecks: plans(plancheck.ResourceActionUpdate, plancheck.ExpectUnknownValue(address, tfjsonpath.New("availability_zones"))),
		},
		// An import records the health check that the configuration leaves alone, and has no "" to remember.
		resource.TestStep{ResourceName: address, ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: []string{"health_check", "listener.0.ssl_certificate_id"}},
		resource.TestStep{Config: unknownSubnets, ConfigPlanChecks: plans(plancheck.ResourceActionReplace)},
	)
}

func TestAccMovedFromTheOfficialProvider(t *testing.T) {
	h := acctest.New(t)
	// The fixtures hold no certificate, whose ARN differs from run to run.
	hcl := strings.NewReplacer("sensitive(%q)", "null", `"https"`, `"HTTP"`, "terraform_data.ports.output", "local.input",
		`resource "terraform_data" "ports"`, "locals").Replace(rich) +
		strings.NewReplacer(`"test"`, `"spare"`, ".test.", ".spare.", `"rich"`, `"spare"`).Replace(spare)
	h.Run(resource.TestStep{Config: hcl}, h.Compatible("testdata/settle.tfstate", hcl), h.Moved("testdata/official.tfstate", hcl))
}

func TestAccExample(t *testing.T) {
	h := acctest.New(t)
	h.Run(resource.TestStep{
		Config: h.Example("resources/settle_elb"),
		ConfigVariables: config.Variables{
			"subnet_ids":      config.ListVariable(config.StringVariable("subnet-a")),
			"certificate_arn": config.StringVariable(h.Certificate(acctest.ACM).ARN),
		},
		Check: resource.TestMatchResourceAttr("settle_elb.web", "name", regexp.MustCompile(`^web-\w{26}$`)),
	})
}
