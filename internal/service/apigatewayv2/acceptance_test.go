package apigatewayv2_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const (
	typeName = "settle_apigatewayv2_domain_name"
	address  = typeName + ".test"
)

func TestAccDependent(t *testing.T) {
	acctest.Dependent{
		Kind: simulator.KindDomainNameV2, Service: simulator.APIGatewayV2,
		Create: "CreateDomainName", Swap: "UpdateDomainName", Refusal: "not yet issued",
		Config: func(h *acctest.Harness, certificate acctest.Certificate) string {
			return fmt.Sprintf(`
resource "settle_apigatewayv2_domain_name" "test" {
  domain_name = %q
  domain_name_configuration {
    certificate_arn = %q
    endpoint_type   = "REGIONAL"
    security_policy = "TLS_1_2"
  }
}`, h.Host(), certificate.ARN)
		},
	}.Run(t)
}

func TestAccRich(t *testing.T) {
	h := acctest.New(t)
	a, b := h.Certificate(acctest.ACM).ARN, h.Certificate(acctest.ACM).ARN
	first := fmt.Sprintf(`
resource "settle_apigatewayv2_domain_name" "test" {
  domain_name  = "api.example.com"
  routing_mode = "ROUTING_RULE_ONLY"
  tags         = { a = "1" }
  domain_name_configuration {
    certificate_arn                        = %q
    ownership_verification_certificate_arn = %q
    endpoint_type                          = "REGIONAL"
    security_policy                        = "TLS_1_2"
    ip_address_type                        = "dualstack"
  }
  mutual_tls_authentication {
    truststore_uri     = "s3://trust/one.pem"
    truststore_version = "1"
  }
}`, a, b)
	// The certificate and the number of mutual TLS blocks are unknown at plan.
	second := fmt.Sprintf(`
resource "terraform_data" "later" { input = { certificate = %q, truststores = ["s3://trust/two.pem"] } }
resource "settle_apigatewayv2_domain_name" "test" {
  domain_name  = "api.example.com"
  routing_mode = "ROUTING_RULE_THEN_API_MAPPING"
  tags         = { b = "2" }
  domain_name_configuration {
    certificate_arn                        = terraform_data.later.output.certificate
    ownership_verification_certificate_arn = %q
    endpoint_type                          = "regional"
    security_policy                        = "tls_1_2"
    ip_address_type                        = "ipv4"
  }
  dynamic "mutual_tls_authentication" {
    for_each = terraform_data.later.output.truststores
    content { truststore_uri = mutual_tls_authentication.value }
  }
}`, b, a)
	known := func(attribute string) plancheck.PlanCheck {
		return plancheck.ExpectKnownValue(address, tfjsonpath.New("domain_name_configuration").AtSliceIndex(0).AtMapKey(attribute), knownvalue.NotNull())
	}
	h.Run(
		resource.TestStep{Config: first},
		h.Compatible("testdata/settle.tfstate", first),
		h.Moved("testdata/aws.tfstate", first),
		resource.TestStep{
			Config: second,
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
				plancheck.ExpectResourceAction(address, plancheck.ResourceActionUpdate), known("target_domain_name"), known("hosted_zone_id"),
			}},
			Check: acctest.Check(func() error { return h.WantCalls(simulator.APIGatewayV2, "UpdateDomainName", 1) }),
		},
		resource.TestStep{ResourceName: address, ImportState: true, ImportStateVerify: true},
	)
}

func TestAccExample(t *testing.T) {
	h := acctest.New(t)
	h.Run(resource.TestStep{
		Config:          h.Example("resources/" + typeName),
		ConfigVariables: config.Variables{"certificate_arn": config.StringVariable(h.Certificate(acctest.ACM).ARN)},
		Check:           resource.TestCheckResourceAttrSet(typeName+".api", "domain_name_configuration.0.target_domain_name"),
	})
}
