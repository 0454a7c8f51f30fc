package elbv2_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func forget(address string) string {
	return fmt.Sprintf("removed {\n  from = %s\n  lifecycle { destroy = false }\n}\n", address)
}

const importFromVariable = `
variable "id" { type = string }
import {
  to = settle_lb_listener.test
  id = var.id
}
`

// listenerID is a variable that holds the id of the one listener, once there is one.
type listenerID struct{ h *acctest.Harness }

func (v listenerID) MarshalJSON() ([]byte, error) {
	for _, object := range v.h.Sim.Objects(simulator.KindListener) {
		return config.StringVariable(object.ID).MarshalJSON()
	}
	return []byte("null"), nil
}

func TestAccMovedFromTheOfficialProvider(t *testing.T) {
	h := acctest.New(t)
	hcl := attachment(h, h.Certificate(acctest.ACM), h.Certificate(acctest.IAM)) + fmt.Sprintf(`
resource "settle_lb_listener" "weighted" {
  load_balancer_arn = %q
  port              = 80
  protocol          = "HTTP"
  tags              = { Team = "shop" }
  default_action {
    type = "forward"
    forward {
      target_group {
        arn    = %[2]q
        weight = 9
      }
      target_group { arn = "%[2]s-next" }
    }
  }
}
resource "settle_lb_listener" "fixed" {
  load_balancer_arn = %[1]q
  port              = 81
  default_action {
    type = "fixed-response"
    fixed_response {
      content_type = "text/plain"
      status_code  = "404"
    }
  }
}
`, h.LoadBalancerARN(), h.TargetGroupARN())
	// Modules pass an empty map, where the official provider has stored null.
	moved := h.Moved("testdata/official.tfstate", strings.Replace(hcl, "= 81", "= 81\ntags = {}", 1))
	for _, to := range []string{address, "settle_lb_listener.weighted", "settle_lb_listener.fixed", "settle_lb_listener_certificate.test"} {
		moved.ConfigPlanChecks.PreApply = append(moved.ConfigPlanChecks.PreApply, plancheck.ExpectResourceAction(to, plancheck.ResourceActionNoop))
	}
	h.Run(resource.TestStep{Config: hcl}, h.Compatible("testdata/settle.tfstate", hcl), moved)
}

func TestAccListenerRegionAndAccount(t *testing.T) {
	h := acctest.New(t)
	const elsewhere = "eu-west-1"
	far := strings.ReplaceAll(listener(h, `region = "`+elsewhere+`"`), simulator.DefaultRegion, elsewhere)
	account := func(id string) func() {
		return func() { h.Sim.Configure(func(c *simulator.Config) { c.AccountID = id }) }
	}
	h.Run(
		resource.TestStep{Config: far, Check: acctest.Check(func() error {
			if got := h.Sim.Objects(simulator.KindListener)[0].Region; got != elsewhere {
				return fmt.Errorf("the listener is in %s", got)
			}
			return nil
		})},
		resource.TestStep{ResourceName: address, ImportState: true, ImportStateVerify: true},
		h.Fails(resource.TestStep{PreConfig: account("210987654321"), Config: far},
			"belongs to account 123456789012, but the settle provider is using account 210987654321", func() error {
				if len(h.Instances(address)) != 1 {
					return fmt.Errorf("%s left the state", address)
				}
				return nil
			}),
		resource.TestStep{
			PreConfig: account(simulator.DefaultAccountID), Config: strings.Replace(far, `"`+elsewhere+`"`, "null", 1),
			ConfigPlanChecks: plans(plancheck.ResourceActionReplace),
		},
	)
}
