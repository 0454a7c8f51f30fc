package provider_test

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func listener(h *acctest.Harness) string {
	return fmt.Sprintf(`
resource "settle_lb_listener" "test" {
  load_balancer_arn = %q
  port              = 443
  protocol          = "HTTPS"
  certificate_arn   = %q
  default_action {
    type             = "forward"
    target_group_arn = %q
  }
}`, h.LoadBalancerARN(), h.Certificate(acctest.ACM).ARN, h.TargetGroupARN())
}

func TestAccRoleThatIsUnknownAtPlan(t *testing.T) {
	h := acctest.New(t)
	h.Run(resource.TestStep{
		Config: h.Provider(acctest.Provider{Extra: `
			assume_role { role_arn = terraform_data.role.output }
			default_tags { tags = { role = terraform_data.role.output } }`}) + `
			resource "terraform_data" "role" { input = "arn:aws:iam::123456789012:role/deploy" }` + listener(h),
		Check: resource.ComposeTestCheckFunc(
			resource.TestCheckResourceAttr("settle_lb_listener.test", "tags_all.role", "arn:aws:iam::123456789012:role/deploy"),
			acctest.Check(func() error {
				for _, call := range h.Sim.Calls("", "") {
					if call.Operation != "AssumeRole" && !strings.HasPrefix(call.AccessKey, "ASIA") {
						return fmt.Errorf("%s was signed by %s, not by the role", call.Operation, call.AccessKey)
					}
				}
				return nil
			})),
	})
}

func TestAccCustomCABundle(t *testing.T) {
	h := acctest.New(t)
	server := httptest.NewUnstartedServer(h.Sim)
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // the refused handshake is expected
	server.StartTLS()
	t.Cleanup(server.Close)
	bundle := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(bundle, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}

	resources := listener(h)
	config := func(extra string) string {
		return strings.ReplaceAll(h.Provider(acctest.Provider{Extra: extra}), h.Sim.URL(), server.URL) + resources
	}
	h.Run(
		h.Fails(resource.TestStep{Config: config("")}, `certificate of 127\.0\.0\.1:\d+, set custom_ca_bundle`, nil),
		resource.TestStep{Config: config(fmt.Sprintf("custom_ca_bundle = %q", bundle))},
	)
}

func TestAccTraceLogHoldsNoCredentials(t *testing.T) {
	const webToken, externalID = "eyJhbGciOiJSUzI1NiJ9.web-identity-token", "the-external-id-of-the-role"
	h := acctest.Traced(t, webToken, externalID)
	resources := listener(h)
	h.Sim.Inject(simulator.Fault{Operation: "CreateListener", Times: 1, Effect: simulator.Denied})
	t.Setenv("AWS_ENDPOINT_URL", h.Sim.URL())
	h.Run(
		h.Fails(resource.TestStep{Config: resources}, `not authorized`, nil),
		resource.TestStep{
			Config: fmt.Sprintf(`provider "settle" {
				region = "us-east-1"
				assume_role_with_web_identity {
				  role_arn           = "arn:aws:iam::123456789012:role/ci"
				  web_identity_token = %q
				}
				assume_role {
				  role_arn    = "arn:aws:iam::123456789012:role/deploy"
				  external_id = %q
				}
			}`, webToken, externalID) + resources,
			Check: acctest.Check(func() error {
				web, role := simulator.Inputs[sts.AssumeRoleWithWebIdentityInput](h.Sim), simulator.Inputs[sts.AssumeRoleInput](h.Sim)
				if len(web) == 0 || len(role) == 0 || *web[0].WebIdentityToken != webToken || *role[0].ExternalId != externalID {
					return errors.New("the secrets were never sent")
				}
				return nil
			}),
		},
	)
}
