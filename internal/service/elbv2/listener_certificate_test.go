package elbv2_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func attachment(h *acctest.Harness, byDefault, added acctest.Certificate) string {
	return secureListener(h, byDefault) + fmt.Sprintf(`
resource "settle_lb_listener_certificate" "test" {
  listener_arn    = settle_lb_listener.test.arn
  certificate_arn = %q
  lifecycle { create_before_destroy = true }
}
`, added.ARN)
}

func TestAccListenerCertificate(t *testing.T) {
	var defaults sync.Map // each harness's default certificate, which must not change between steps
	acctest.Dependent{
		Kind: simulator.KindListenerCertificate, IAM: true,
		Config: func(h *acctest.Harness, certificate acctest.Certificate) string {
			if _, ok := defaults.Load(h); !ok {
				defaults.Store(h, h.Certificate(acctest.IAM))
			}
			byDefault, _ := defaults.Load(h)
			return attachment(h, byDefault.(acctest.Certificate), certificate)
		},
		Service: simulator.ELBv2, Create: "AddListenerCertificates", Swap: "AddListenerCertificates", Refusal: "CertificateNotFound",
	}.Run(t)
}

func TestAccListenerCertificateThatIsAlsoTheDefault(t *testing.T) {
	h := acctest.New(t)
	h.Sim.Configure(func(c *simulator.Config) { c.PageSize, c.ReadLag = 1, simulator.Delay{Calls: 2} })
	certificate := h.Certificate(acctest.ACM)
	h.Run(resource.TestStep{Config: attachment(h, certificate, certificate), Check: writes(h, "CreateListener", "AddListenerCertificates")})
}
