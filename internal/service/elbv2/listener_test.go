package elbv2_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const address = "settle_lb_listener.test"

// listener returns a listener with a forward action, and more arguments.
func listener(h *acctest.Harness, more string) string {
	return fmt.Sprintf(`
resource "settle_lb_listener" "test" {
  load_balancer_arn = %q
  port              = %d
  %s
  default_action {
    type             = "forward"
    target_group_arn = %q
  }
}
`, h.LoadBalancerARN(), h.Port(), more, h.TargetGroupARN())
}

func secureListener(h *acctest.Harness, certificate acctest.Certificate) string {
	return listener(h, fmt.Sprintf("certificate_arn = %q", certificate.ARN))
}

func client(h *acctest.Harness) *elb.Client {
	return elb.NewFromConfig(h.Sim.AWSConfig(simulator.DefaultRegion))
}

// attributes checks pairs of an attribute and its value.
func attributes(address string, pairs ...string) resource.TestCheckFunc {
	var checks []resource.TestCheckFunc
	for pair := range slices.Chunk(pairs, 2) {
		checks = append(checks, resource.TestCheckResourceAttr(address, pair[0], pair[1]))
	}
	return resource.ComposeAggregateTestCheckFunc(checks...)
}

// writes checks which changes AWS was asked for, in any order, and forgets them.
func writes(h *acctest.Harness, want ...string) resource.TestCheckFunc {
	return acctest.Check(func() error {
		var got []string
		for _, call := range h.Sim.Writes() {
			got = append(got, call.Operation)
		}
		h.Sim.ResetCalls()
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			return fmt.Errorf("AWS was sent %v, want %v", got, want)
		}
		return nil
	})
}

func plans(action plancheck.ResourceActionType) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, action)}}
}

var all = resource.ComposeAggregateTestCheckFunc

func TestAccListener(t *testing.T) {
	acctest.Dependent{
		Kind: simulator.KindListener, Config: secureListener, IAM: true,
		Service: simulator.ELBv2, Create: "CreateListener", Swap: "ModifyListener", Refusal: "CertificateNotFound",
	}.Run(t)
}

func TestAccListenerNeedsItsRule(t *testing.T) {
	h := acctest.New(t)
	certificate := h.Certificate(acctest.ACM)
	h.Sim.SetLag(certificate.ARN, simulator.Lag{Calls: 3, Unsupported: true})
	h.Sim.Configure(func(c *simulator.Config) { c.ReadLag = simulator.Delay{Calls: 2} })
	hcl := secureListener(h, certificate)
	h.Run(
		h.Fails(resource.TestStep{Config: h.Provider(acctest.Provider{Retry: `disable = ["certificate"]`}) + hcl},
			"UnsupportedCertificate", func() error { return h.WantCalls(simulator.ELBv2, "CreateListener", 1) }),
		resource.TestStep{Config: hcl, Check: acctest.Check(func() error { return h.WantCalls(simulator.ELBv2, "CreateListener", 4) })},
	)
}

func TestAccListenerExamples(t *testing.T) {
	h := acctest.New(t)
	// The second example takes the first one's listener and a certificate of its own.
	second := strings.NewReplacer(
		`variable "listener_arn" { type = string }`, "", "var.listener_arn", "settle_lb_listener.https.arn",
		`variable "certificate_arn"`, `variable "second_arn"`, "var.certificate_arn", "var.second_arn",
		h.Provider(acctest.Provider{}), "",
	).Replace(h.Example("resources/settle_lb_listener_certificate"))
	h.Run(resource.TestStep{
		Config: h.Example("resources/settle_lb_listener") + second,
		ConfigVariables: config.Variables{
			"load_balancer_arn": config.StringVariable(h.LoadBalancerARN()),
			"target_group_arn":  config.StringVariable(h.TargetGroupARN()),
			"certificate_arn":   config.StringVariable(h.Certificate(acctest.ACM).ARN),
			"second_arn":        config.StringVariable(h.Certificate(acctest.ACM).ARN),
		},
		Check: all(
			attributes("settle_lb_listener.http", "default_action.0.redirect.0.path", "/#{path}", "ssl_policy", ""),
			writes(h, "CreateListener", "CreateListener", "AddListenerCertificates"),
		),
	})
}

func TestAccListenerOfEveryBalancer(t *testing.T) {
	h := acctest.New(t)
	hcl := func(idle int, alpn string) string {
		return fmt.Sprintf(`
locals {
  listeners = [
    { kind = "net", port = 22, protocol = "tcp" },
    { kind = "net", port = 443, protocol = "TLS", certificate = %q, alpn = %s },
    { kind = "gwy" },
  ]
}
resource "settle_lb_listener" "each" {
  count             = 3
  load_balancer_arn = replace(%q, "/app/", local.listeners[count.index].kind)
  port              = try(local.listeners[count.index].port, null)
  protocol          = try(local.listeners[count.index].protocol, null)
  certificate_arn   = try(local.listeners[count.index].certificate, "")
  alpn_policy       = try(local.listeners[count.index].alpn, "")
  tags              = { Name = count.index }

  tcp_idle_timeout_seconds             = %d
  routing_http_response_server_enabled = false

  default_action {
    type             = "forward"
    target_group_arn = %q
  }
}
`, h.Sim.Seed(simulator.Certificate{}).ARN, alpn, h.LoadBalancerARN(), idle, h.TargetGroupARN())
	}
	h.Run(
		resource.TestStep{
			Config: hcl(60, `"http2only"`),
			// The gateway refuses tags in its create, and the TLS listener has no attributes.
			Check: writes(h, "CreateListener", "CreateListener", "CreateListener", "CreateListener", "AddTags",
				"ModifyListenerAttributes", "ModifyListenerAttributes"),
		},
		resource.TestStep{
			Config: hcl(90, "null"),
			Check:  writes(h, "ModifyListener", "ModifyListenerAttributes", "ModifyListenerAttributes"),
		},
	)
}

func TestAccListenerStateStaysTrue(t *testing.T) {
	h := acctest.New(t)
	hcl := func(header, team string) string {
		return listener(h, fmt.Sprintf("routing_http_response_x_frame_options_header_value = %q\ntags = { Team = %q }", header, team))
	}
	denied := func(operation string) func() {
		return func() {
			h.Sim.ClearFaults()
			h.Sim.Inject(simulator.Fault{Operation: operation, Effect: simulator.Denied})
		}
	}
	holds := func(status, header, team string) func() error {
		return func() error {
			state, objects := h.Instances(address), h.Sim.Objects(simulator.KindListener)
			if len(state) != 1 || len(objects) != 1 || state[0].Text("id") != objects[0].ID || state[0].Status != status ||
				state[0].Text("routing_http_response_x_frame_options_header_value") != header ||
				!strings.Contains(string(state[0].Attributes["tags"]), team) {
				return fmt.Errorf("the state has %s, and AWS %+v", state, objects)
			}
			return nil
		}
	}
	h.Run(
		h.Fails(resource.TestStep{PreConfig: denied("ModifyListenerAttributes"), Config: hcl("DENY", "red")},
			"not authorized", func() error {
				// The port check, the create and the attributes.
				return errors.Join(holds("tainted", "DENY", "red")(), h.WantCalls(simulator.ELBv2, "", 3))
			}),
		resource.TestStep{PreConfig: h.Sim.ClearFaults, Config: hcl("DENY", "red")},
		h.Fails(resource.TestStep{PreConfig: denied("ModifyListenerAttributes"), Config: hcl("", "blue")}, "not authorized", holds("", "DENY", "red")),
		h.Fails(resource.TestStep{PreConfig: denied("AddTags"), Config: hcl("", "blue")}, "not authorized", holds("", "", "red")),
	)
}

func TestAccListenerRefusesBadInput(t *testing.T) {
	h := acctest.New(t)
	elsewhere := h.Sim.Seed(simulator.Certificate{Region: "eu-west-1"}).ARN
	named := func(name, more string) string { return strings.Replace(listener(h, more), `"test"`, `"`+name+`"`, 1) }
	refuses := func(hcl, pattern string) resource.TestStep {
		return h.Fails(resource.TestStep{Config: hcl}, pattern, func() error { return h.WantCalls(simulator.ELBv2, "", 0) })
	}
	h.Run(
		refuses(listener(h, `
  id = "mine"
  mutual_authentication { mode = "verify" }
  default_action { type = "Redirect" }
  timeouts { create = "soon" }`), `(?s)^(.*(cannot be set|trust_store_arn: must be set|needs a redirect block|must be a duration)){4}`),
		refuses(named("far", fmt.Sprintf("certificate_arn = %q", elsewhere))+named("typo", `certificate_arn = "arn:aws:acm:us-east-1:1234:certificate/x"`),
			`(?s)^(.*(is in eu-west-1, but must be in us-east-1|is not the ARN of a certificate)){2}`),
		// The final destroy needs a configuration that plans.
		resource.TestStep{Config: "# nothing"},
	)
}
