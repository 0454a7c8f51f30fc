package acm_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/acm/types"
	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func TestAccRotation(t *testing.T) {
	h := acctest.New(t)
	h.Sim.Configure(func(c *simulator.Config) {
		c.Records, c.Validation = simulator.Delay{Calls: 2}, simulator.Delay{Calls: 6}
		c.Lag, c.ReleaseLag = simulator.Lag{Calls: 2, Unsupported: true}, simulator.Delay{Calls: 3}
	})
	apply := func(deletes int, names ...config.Variable) resource.TestStep {
		return resource.TestStep{
			Config: h.Example("rotation"),
			ConfigVariables: config.Variables{
				"names":             config.ListVariable(names...),
				"load_balancer_arn": config.StringVariable(h.LoadBalancerARN()),
				"target_group_arn":  config.StringVariable(h.TargetGroupARN()),
			},
			PostApplyFunc: after(t, func() error {
				certificates, served := h.Sim.Objects(simulator.KindACMCertificate), h.Sim.Objects(simulator.KindListener)[0].Certificates
				if len(certificates) != 1 || !slices.Equal(served, []string{certificates[0].ARN}) {
					return fmt.Errorf("the listener serves %v, of %d certificates", served, len(certificates))
				}
				return errors.Join(h.WantCalls(simulator.ACM, "DeleteCertificate", deletes), h.WantCalls(simulator.ELBv2, "DeleteListener", 0))
			}),
		}
	}
	apex, wildcard := config.StringVariable("example.com"), config.StringVariable("*.example.com")
	h.Run(apply(0, apex), apply(4, apex, wildcard), removeAll)
}

// Twelve listeners take a pending certificate's ARN directly, and fill Terraform's ten slots. The record that
// would validate the certificate is several steps behind them, and gets no slot until one of them gives up.
func TestAccHeldResourcesThatStarveTheirRecordEnd(t *testing.T) {
	h := acctest.New(t)
	h.Sim.Configure(func(c *simulator.Config) { c.Validation = simulator.Delay{Forever: true} })
	h.Sim.SetHook(func(call simulator.Call) simulator.Effect {
		if call.Operation == "UploadServerCertificate" {
			h.Sim.SetStatus(h.Sim.Objects(simulator.KindACMCertificate)[0].ARN, types.CertificateStatusIssued)
		}
		return simulator.Effect{}
	})
	const steps = 8
	pair := ecPair("example.com")
	hcl := h.Provider(acctest.Provider{Retry: "family {\nname = \"certificate-validation\"\nbudget = \"1s\"\n}"}) + fmt.Sprintf(`
		resource "settle_acm_certificate" "site" {
		  domain_name       = "example.com"
		  validation_method = "DNS"
		}
		resource "settle_lb_listener" "held" {
		  count             = 12
		  load_balancer_arn = %q
		  port              = 8000 + count.index
		  certificate_arn   = settle_acm_certificate.site.arn
		  default_action {
		    type             = "forward"
		    target_group_arn = %q
		  }
		}
		resource "terraform_data" "step0" { input = settle_acm_certificate.site.arn }
		# Stands for the DNS record: the hook issues the certificate when it is made.
		resource "settle_iam_server_certificate" "record" {
		  certificate_body = %q
		  private_key      = %q
		  depends_on       = [terraform_data.step%d]
		}
		`, h.LoadBalancerARN(), h.TargetGroupARN(), pair.Certificate, pair.PrivateKey, steps)
	for i := range steps {
		hcl += fmt.Sprintf("resource \"terraform_data\" \"step%d\" { input = terraform_data.step%d.id }\n", i+1, i)
	}
	h.Run(
		h.Fails(resource.TestStep{Config: hcl},
			`pending validation.*the DNS record _\w+\.example\.com\. CNAME _\w+\.acm-validations\.aws\..*settle_acm_certificate_validation`,
			func() error {
				if len(h.Instances("settle_iam_server_certificate.record")) != 1 {
					return errors.New("the record was not made once a slot was free")
				}
				return nil
			}),
		resource.TestStep{Config: hcl},
	)
}
