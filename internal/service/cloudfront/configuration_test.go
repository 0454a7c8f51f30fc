package cloudfront_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const address = "settle_cloudfront_distribution.test"

func hcl(t *testing.T, name string, oldnew ...string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer(oldnew...).Replace(string(content))
}

func attributes(pairs ...string) resource.TestCheckFunc {
	var checks []resource.TestCheckFunc
	for i := 0; i < len(pairs); i += 2 {
		checks = append(checks, resource.TestCheckResourceAttr(address, pairs[i], pairs[i+1]))
	}
	return resource.ComposeAggregateTestCheckFunc(checks...)
}

// updatesInPlace also wants what DNS records point at to stay known.
func updatesInPlace() resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
		plancheck.ExpectResourceAction(address, plancheck.ResourceActionUpdate),
		plancheck.ExpectKnownValue(address, tfjsonpath.New("domain_name"), knownvalue.NotNull()),
		plancheck.ExpectKnownValue(address, tfjsonpath.New("hosted_zone_id"), knownvalue.StringExact("Z2FDTNDATAQYW2")),
		plancheck.ExpectUnknownValue(address, tfjsonpath.New("etag")),
	}}
}

func TestEveryArgument(t *testing.T) {
	h := acctest.New(t)
	rich := hcl(t, "rich.tf", "CERTIFICATE_ARN", h.Certificate(acctest.ACM).ARN)
	h.Run(
		resource.TestStep{Config: rich, Check: attributes(
			"status", "Deployed", "logging_v1_enabled", "true", "in_progress_validation_batches", "0",
			"trusted_signers.0.items.0.aws_account_number", "self", "trusted_key_groups.0.items.0.key_group_id", "group",
			"ordered_cache_behavior.0.default_ttl", "0", "ordered_cache_behavior.1.forwarded_values.0.headers.#", "0",
		)},
		// An import knows only what AWS has, so this shows that every argument was sent and is read.
		resource.TestStep{ResourceName: address, ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: []string{"wait_for_deployment"}},
		h.Compatible("testdata/settle.tfstate", rich),
		h.Moved("testdata/official.tfstate", rich),
		resource.TestStep{
			Config: hcl(t, "sparse.tf"), ConfigPlanChecks: updatesInPlace(),
			Check: resource.ComposeAggregateTestCheckFunc(
				attributes("logging_v1_enabled", "false", "trusted_signers.0.enabled", "false", "tags_all.%", "1",
					"restrictions.0.geo_restriction.0.locations.#", "0", "default_cache_behavior.0.max_ttl", "0",
					"ordered_cache_behavior.0.default_ttl", "600", "ordered_cache_behavior.1.default_ttl", "0"),
				acctest.Check(func() error {
					sent := simulator.Inputs[cloudfront.UpdateDistributionInput](h.Sim)
					if len(sent) != 1 {
						return fmt.Errorf("%d updates, want 1", len(sent))
					}
					if b := sent[0].DistributionConfig.CacheBehaviors.Items; *b[0].GrpcConfig.Enabled || !*b[1].GrpcConfig.Enabled {
						return fmt.Errorf("gRPC did not stay with %s", *b[1].PathPattern)
					}
					return nil
				})),
		},
	)
}

func TestModuleHabits(t *testing.T) {
	h := acctest.Traced(t, "a-shared-secret-for-the-origin")
	certificate := h.Certificate(acctest.ACM).ARN
	revision := func(n string) string { return hcl(t, "module.tf", "CERTIFICATE_ARN", certificate, "REVISION", n) }
	h.Run(
		resource.TestStep{Config: revision("1"), Check: attributes(
			"http_version", "http2", "price_class", "PriceClass_All", "wait_for_deployment", "true", "aliases.0", "WWW.example.com",
			"default_cache_behavior.0.default_ttl", "0", "default_cache_behavior.0.trusted_key_groups.#", "0",
		)},
		resource.TestStep{
			Config: revision("2"), ConfigPlanChecks: updatesInPlace(),
			Check: acctest.Check(func() error { return h.WantCalls(simulator.CloudFront, "UpdateDistribution", 1) }),
		},
	)
}

func TestExample(t *testing.T) {
	h := acctest.Portable(t)
	variables := config.Variables{
		"domain_name": config.StringVariable(h.Host()), "certificate_arn": config.StringVariable(h.Certificate(acctest.ACM).ARN),
	}
	h.Run(resource.TestStep{
		Config: h.Example("resources/settle_cloudfront_distribution"), ConfigVariables: variables,
		Check: resource.TestCheckResourceAttr("settle_cloudfront_distribution.site", "status", "Deployed"),
	})
}
