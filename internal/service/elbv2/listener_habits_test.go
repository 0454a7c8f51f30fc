package elbv2_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

// moduleListener is written as shared modules write it: nulls and empty values for what is not wanted, any
// letter case, dynamic blocks that are unknown at plan, and unknown and sensitive values inside sets.
func moduleListener(h *acctest.Harness, certificate acctest.Certificate, weight int, secret string) string {
	return fmt.Sprintf(`
resource "terraform_data" "release" {
  input = { groups = [%[1]q, "%[1]s-next"], weight = %[2]d }
}
resource "settle_lb_listener" "test" {
  load_balancer_arn = %[3]q
  port              = "443"
  protocol          = "https"
  certificate_arn   = %[4]q
  ssl_policy        = ""
  alpn_policy       = ""
  tags              = { Note = "", Unset = null }

  tcp_idle_timeout_seconds             = 60
  routing_http_response_server_enabled = false

  default_action {
    type             = "Authenticate-OIDC"
    order            = null
    target_group_arn = ""
    authenticate_oidc {
      issuer                              = "https://login.example.com"
      authorization_endpoint              = "https://login.example.com/authorize"
      token_endpoint                      = "https://login.example.com/token"
      user_info_endpoint                  = "https://login.example.com/userinfo"
      client_id                           = "shop"
      client_secret                       = %[5]q
      on_unauthenticated_request          = "DENY"
      scope                               = ""
      session_timeout                     = 0
      authentication_request_extra_params = {}
    }
  }
  default_action {
    type = "jwt-validation"
    jwt_validation {
      issuer        = "https://login.example.com"
      jwks_endpoint = "https://login.example.com/keys"
      additional_claim {
        name   = sensitive("group")
        format = "string-array"
        values = ["staff", terraform_data.release.output.weight]
      }
    }
  }
  default_action {
    type = "forward"
    forward {
      dynamic "target_group" {
        for_each = terraform_data.release.output.groups
        content {
          arn    = target_group.value
          weight = target_group.key == 0 ? terraform_data.release.output.weight : null
        }
      }
      stickiness {
        enabled  = null
        duration = 600
      }
    }
  }
  mutual_authentication {
    mode            = "OFF"
    trust_store_arn = ""
  }
  timeouts {
    create = null
  }
}
`, h.TargetGroupARN(), weight, h.LoadBalancerARN(), certificate.ARN, secret)
}

func TestAccListenerHabitsOfModules(t *testing.T) {
	h := acctest.New(t)
	certificate := h.Certificate(acctest.ACM)
	hcl := moduleListener(h, certificate, 0, "second")
	h.Run(
		resource.TestStep{
			Config: moduleListener(h, certificate, 90, "first"),
			Check: all(
				attributes(address, "protocol", "https", "alpn_policy", "", "tags_all.%", "1", "default_action.2.order", "3",
					"default_action.0.authenticate_oidc.0.session_cookie_name", "AWSELBAuthSessionCookie"),
				acctest.Check(func() error { return h.WantCalls(simulator.ELBv2, "", 5) }),
				writes(h, "CreateListener", "ModifyListenerAttributes"),
			),
		},
		resource.TestStep{
			Config: hcl,
			Check: all(acctest.Check(func() error {
				sent := simulator.Inputs[elb.ModifyListenerInput](h.Sim)[0].DefaultActions
				if secret := aws.ToString(sent[0].AuthenticateOidcConfig.ClientSecret); secret != "second" {
					return fmt.Errorf("sent the secret %q", secret)
				}
				return nil
			}), writes(h, "ModifyListener")),
		},
		// An import finds neither the secret nor the spellings, and still has nothing to send.
		resource.TestStep{Config: strings.Split(hcl, `resource "settle_lb_listener"`)[0] + forget(address)},
		resource.TestStep{Config: hcl + importFromVariable, ConfigVariables: config.Variables{"id": listenerID{h}}, Check: writes(h)},
	)
}

func TestAccListenerForwardsAndUnmanagedBlocks(t *testing.T) {
	h := acctest.New(t)
	secure := fmt.Sprintf("certificate_arn = %q\n", h.Certificate(acctest.ACM).ARN)
	bare := fmt.Sprintf("target_group_arn = %q", h.TargetGroupARN())
	block := func(hcl string, weight int) string {
		return strings.Replace(hcl, bare, fmt.Sprintf("forward {\ntarget_group {\narn = %q\nweight = %d\n}\n}", h.TargetGroupARN(), weight), 1)
	}
	outside := func(input elb.ModifyListenerInput) func() {
		return func() {
			input.ListenerArn = &h.Sim.Objects(simulator.KindListener)[0].ARN
			if _, err := client(h).ModifyListener(t.Context(), &input); err != nil {
				t.Fatal(err)
			}
			h.Sim.ResetCalls()
		}
	}
	forward := func(sticky bool, groups ...string) []types.Action {
		weighted := &types.ForwardActionConfig{TargetGroupStickinessConfig: &types.TargetGroupStickinessConfig{Enabled: &sticky, DurationSeconds: aws.Int32(60)}}
		for _, group := range groups {
			weighted.TargetGroups = append(weighted.TargetGroups, types.TargetGroupTuple{TargetGroupArn: &group})
		}
		return []types.Action{{Type: types.ActionTypeEnumForward, Order: aws.Int32(1), ForwardConfig: weighted}}
	}
	h.Run(
		resource.TestStep{Config: listener(h, secure), Check: writes(h, "CreateListener")},
		// The other way to write the same forward, and the mode that AWS has anyway.
		resource.TestStep{
			Config:           block(listener(h, secure+`mutual_authentication { mode = "off" }`), 1),
			ConfigPlanChecks: plans(plancheck.ResourceActionUpdate), Check: writes(h),
		},
		// Omitted blocks are left as AWS has them, even when the actions are sent again.
		resource.TestStep{
			PreConfig: outside(elb.ModifyListenerInput{
				DefaultActions:       forward(true, h.TargetGroupARN()),
				MutualAuthentication: &types.MutualAuthenticationAttributes{Mode: aws.String("passthrough")},
			}),
			Config: block(listener(h, secure), 5),
			Check: all(acctest.Check(func() error {
				sent := simulator.Inputs[elb.ModifyListenerInput](h.Sim)[0]
				if sticky := sent.DefaultActions[0].ForwardConfig.TargetGroupStickinessConfig; sticky == nil || sent.MutualAuthentication != nil {
					return fmt.Errorf("sent stickiness %v and mutual authentication %v", sticky, sent.MutualAuthentication)
				}
				return nil
			}), writes(h, "ModifyListener")),
		},
		// The state cannot tell that "off" is now a change.
		resource.TestStep{Config: block(listener(h, secure+`mutual_authentication { mode = "off" }`), 5), Check: writes(h, "ModifyListener")},
		resource.TestStep{
			Config: listener(h, `protocol = "HTTP"`),
			Check:  all(attributes(address, "ssl_policy", "", "default_action.0.forward.#", "0"), writes(h, "ModifyListener")),
		},
		// A blue/green deployment splits the traffic behind Terraform's back.
		resource.TestStep{
			PreConfig:        outside(elb.ModifyListenerInput{DefaultActions: forward(false, h.TargetGroupARN(), h.TargetGroupARN()+"-green")}),
			Config:           listener(h, "lifecycle { ignore_changes = [default_action[0].target_group_arn] }"),
			ConfigPlanChecks: plans(plancheck.ResourceActionNoop),
		},
		resource.TestStep{Config: listener(h, ""), Check: writes(h, "ModifyListener")},
	)
}

func TestAccListenerTags(t *testing.T) {
	h := acctest.New(t)
	hcl := func(defaults, own string) string {
		return h.Provider(acctest.Provider{Extra: fmt.Sprintf(`
  default_tags { tags = { %s } }
  ignore_tags { key_prefixes = ["scanner/"] }`, defaults)}) + listener(h, own)
	}
	tagged := func(want map[string]string) resource.TestCheckFunc {
		return acctest.Check(func() error {
			if got := h.Sim.Objects(simulator.KindListener)[0].Tags; !maps.Equal(got, want) {
				return fmt.Errorf("AWS has the tags %v, want %v", got, want)
			}
			return nil
		})
	}
	h.Run(
		resource.TestStep{
			Config: hcl(`Env = "dev", Team = "any"`, `tags = { Team = "red" }`),
			Check: all(attributes(address, "tags.%", "1", "tags_all.%", "2"), writes(h, "CreateListener"),
				tagged(map[string]string{"Env": "dev", "Team": "red"})),
		},
		resource.TestStep{
			PreConfig: func() {
				_, err := client(h).AddTags(t.Context(), &elb.AddTagsInput{
					ResourceArns: []string{h.Sim.Objects(simulator.KindListener)[0].ARN},
					Tags:         []types.Tag{{Key: aws.String("scanner/seen"), Value: aws.String("yes")}, {Key: aws.String("Stray"), Value: aws.String("x")}},
				})
				if h.Sim.ResetCalls(); err != nil {
					t.Fatal(err)
				}
			},
			Config: hcl(`Team = "any"`, `tags = {}`),
			Check: all(attributes(address, "tags.%", "0", "tags_all.%", "1"), writes(h, "RemoveTags", "AddTags"),
				tagged(map[string]string{"Team": "any", "scanner/seen": "yes"})),
		},
		resource.TestStep{
			Config:           hcl(`Team = "other"`, "protocol = \"HTTPS\"\nlifecycle { ignore_changes = all }"),
			ConfigPlanChecks: plans(plancheck.ResourceActionNoop),
		},
	)
}
