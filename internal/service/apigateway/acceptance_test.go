package apigateway_test

import (
	"errors"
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

const typeName = "settle_api_gateway_domain_name"

func TestAccDependent(t *testing.T) {
	acctest.Dependent{
		Kind: simulator.KindDomainName, Service: simulator.APIGateway,
		Create: "CreateDomainName", Swap: "UpdateDomainName", Refusal: "certificate does not exist",
		Config: func(h *acctest.Harness, certificate acctest.Certificate) string {
			return fmt.Sprintf(`
resource "settle_api_gateway_domain_name" "test" {
  domain_name              = %q
  regional_certificate_arn = %q
  endpoint_configuration { types = ["REGIONAL"] }
}`, h.Host(), certificate.ARN)
		},
	}.Run(t)
}

// rich has a domain of each kind. Between them they set every argument that can change in place.
func rich(certificate, ownership acctest.Certificate, second bool) string {
	return fmt.Sprintf(`
locals {
  certificate = %q
  ownership   = %q
  second      = %t
}
resource "settle_api_gateway_domain_name" "regional" {
  domain_name                            = "regional.example.com"
  regional_certificate_arn               = local.certificate
  ownership_verification_certificate_arn = local.ownership
  security_policy                        = local.second ? "SecurityPolicy_TLS13_1_3_2025_09" : "SecurityPolicy_TLS13_1_2_2021_06"
  endpoint_access_mode                   = local.second ? "STRICT" : "BASIC"
  routing_mode                           = local.second ? "ROUTING_RULE_THEN_BASE_PATH_MAPPING" : "ROUTING_RULE_ONLY"
  tags                                   = local.second ? { b = "2" } : { a = "1" }
  endpoint_configuration {
    types           = ["REGIONAL"]
    ip_address_type = local.second ? "ipv4" : "dualstack"
  }
  mutual_tls_authentication {
    truststore_uri     = local.second ? "s3://trust/two.pem" : "s3://trust/one.pem"
    truststore_version = local.second ? "2" : "1"
  }
}
resource "settle_api_gateway_domain_name" "edge" {
  domain_name     = "edge.example.com"
  certificate_arn = local.certificate
}
resource "settle_api_gateway_domain_name" "private" {
  domain_name     = "private.example.com"
  certificate_arn = local.certificate
  endpoint_configuration { types = ["PRIVATE"] }
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = local.second ? "Deny" : "Allow", Principal = "*", Action = "execute-api:Invoke", Resource = ["execute-api:/*"] }]
  })
}`, certificate.ARN, ownership.ARN, second)
}

func TestAccRich(t *testing.T) {
	h := acctest.New(t)
	a, b := h.Certificate(acctest.ACM), h.Certificate(acctest.ACM)
	first := rich(a, b, false)
	known := func(name, attribute string) plancheck.PlanCheck {
		return plancheck.ExpectKnownValue(typeName+"."+name, tfjsonpath.New(attribute), knownvalue.NotNull())
	}
	h.Run(
		resource.TestStep{Config: first},
		h.Compatible("testdata/settle.tfstate", first),
		h.Moved("testdata/aws.tfstate", first),
		resource.TestStep{
			Config: rich(b, a, true),
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
				known("regional", "regional_domain_name"), known("regional", "regional_zone_id"),
				known("edge", "cloudfront_domain_name"), known("private", "domain_name_id"),
			}},
			Check: acctest.Check(func() error {
				return errors.Join(h.WantCalls(simulator.APIGateway, "UpdateDomainName", 3), h.WantCalls(simulator.APIGateway, "CreateDomainName", 0))
			}),
		},
		resource.TestStep{ResourceName: typeName + ".regional", ImportState: true, ImportStateKind: resource.ImportBlockWithID},
		resource.TestStep{ResourceName: typeName + ".private", ImportState: true, ImportStateKind: resource.ImportBlockWithID},
	)
}

func TestAccReplacement(t *testing.T) {
	h := acctest.New(t)
	pair, certificate := simulator.SelfSigned("uploaded.example.com"), h.Certificate(acctest.ACM)
	step := func(key, kind string, uploaded, moving plancheck.ResourceActionType) resource.TestStep {
		return resource.TestStep{
			Config: fmt.Sprintf(`
locals { key = %q }
resource "settle_api_gateway_domain_name" "uploaded" {
  domain_name               = "uploaded.example.com"
  regional_certificate_name = "uploaded"
  certificate_body          = %q
  endpoint_configuration { types = ["REGIONAL"] }
  %s
}
resource "settle_api_gateway_domain_name" "moving" {
  domain_name     = "moving.example.com"
  certificate_arn = %q
  endpoint_configuration { types = [%q] }
}`, pair.PrivateKey, pair.Certificate, key, certificate.ARN, kind),
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
				plancheck.ExpectResourceAction(typeName+".uploaded", uploaded), plancheck.ExpectResourceAction(typeName+".moving", moving),
			}},
			Check: acctest.Check(func() error {
				if stored := strings.Contains(string(h.ReadState()), "PRIVATE KEY"); stored == strings.Contains(key, "_wo") {
					return fmt.Errorf("with %q, the key is in the state: %t", key, stored)
				}
				return h.WantCalls(simulator.APIGateway, "UpdateDomainName", 0)
			}),
		}
	}
	const writeOnly = "certificate_private_key_wo = local.key\ncertificate_private_key_wo_version = "
	h.Run(
		step("certificate_private_key = local.key", "EDGE", plancheck.ResourceActionCreate, plancheck.ResourceActionCreate),
		step(writeOnly+"1", "PRIVATE", plancheck.ResourceActionUpdate, plancheck.ResourceActionReplace),
		step(writeOnly+"2", "PRIVATE", plancheck.ResourceActionReplace, plancheck.ResourceActionNoop),
	)
}

func TestAccExample(t *testing.T) {
	h := acctest.New(t)
	h.Run(resource.TestStep{
		Config:          h.Example("resources/" + typeName),
		ConfigVariables: config.Variables{"certificate_arn": config.StringVariable(h.Certificate(acctest.ACM).ARN)},
		Check:           resource.TestCheckResourceAttrSet(typeName+".api", "regional_domain_name"),
	})
}
