package iam_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const address = "settle_iam_server_certificate.test"

func plans(action plancheck.ResourceActionType) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, action)}}
}

func certificate(pair simulator.KeyPair, more string) string {
	return fmt.Sprintf("resource \"settle_iam_server_certificate\" \"test\" {\ncertificate_body = %q\nprivate_key = %q\n%s\n}\n",
		pair.Certificate, pair.PrivateKey, more)
}

func TestAccEveryArgument(t *testing.T) {
	h := acctest.New(t)
	pair, common := ecPair(), fmt.Sprintf("certificate_chain = %q\ntimeouts { delete = \"5m\" }\n", ecPair().Certificate)
	first := certificate(pair, common+"name = \"site\"\npath = \"/cloudfront/\"\ntags = { one = \"x\" }")
	second := certificate(pair, common+"name_prefix = \"web-\"\ntags = { two = \"x\" }")
	moved := h.Moved("testdata/aws_certificate.tfstate", first)
	moved.ConfigPlanChecks = plans(plancheck.ResourceActionNoop)
	variables := config.Variables{}
	h.Run(
		resource.TestStep{Config: first},
		h.Compatible("testdata/certificate.tfstate", first),
		moved,
		resource.TestStep{
			Config: second, ConfigPlanChecks: plans(plancheck.ResourceActionUpdate),
			Check: resource.TestMatchResourceAttr(address, "arn", regexp.MustCompile(`certificate/web-\w{26}$`)),
		},
		resource.TestStep{
			Config: second + "variable \"name\" {}\nimport {\nto = " + address + "\nid = var.name\n}", ConfigVariables: variables,
			PreConfig: func() {
				variables["name"] = config.StringVariable(h.Instances(address)[0].Text("name"))
				h.WriteState(nil)
				h.Sim.ResetCalls()
			},
			Check: acctest.Check(func() error {
				if writes := h.Sim.Writes(); len(writes) > 0 {
					return fmt.Errorf("the import led to %s", writes[0].Operation)
				}
				return nil
			}),
		},
	)
}

func TestAccImport(t *testing.T) {
	h := acctest.Portable(t)
	h.Run(
		resource.TestStep{Config: certificate(simulator.SelfSigned(h.Host()), fmt.Sprintf("name = %q", h.Name()))},
		resource.TestStep{
			ResourceName: address, ImportState: true, ImportStateId: h.Name(), ImportStateVerify: true,
			ImportStateVerifyIgnore: []string{"private_key", "certificate_body"}, // IAM trims the body
		},
	)
}

func TestAccExampleRotates(t *testing.T) {
	h := acctest.New(t)
	h.Sim.Configure(func(c *simulator.Config) { c.Lag.Calls, c.ReleaseLag.Calls = 2, 3 })
	apply := func(deletes int) resource.TestStep {
		pair := ecPair()
		return resource.TestStep{
			Config: h.Example("resources/settle_iam_server_certificate") + fmt.Sprintf(`
				resource "settle_lb_listener" "https" {
				  load_balancer_arn = %q
				  port              = 443
				  certificate_arn   = settle_iam_server_certificate.site.arn
				  default_action {
				    type             = "forward"
				    target_group_arn = %q
				  }
				}`, h.LoadBalancerARN(), h.TargetGroupARN()),
			ConfigVariables: config.Variables{
				"certificate_pem": config.StringVariable(pair.Certificate), "private_key_pem": config.StringVariable(pair.PrivateKey),
			},
			Check: acctest.Check(func() error {
				if strings.Contains(string(h.ReadState()), "PRIVATE KEY") {
					return errors.New("the state holds the key")
				}
				if left := h.Sim.Objects(simulator.KindIAMCertificate); len(left) != 1 {
					return fmt.Errorf("%d certificates", len(left))
				}
				return h.WantCalls(simulator.IAM, "DeleteServerCertificate", deletes)
			}),
		}
	}
	h.Run(apply(0), apply(4))
}
