package cloudfront_test

import (
	"fmt"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func TestDistributionAsDependent(t *testing.T) {
	acctest.Dependent{
		Kind: simulator.KindDistribution, IAM: true,
		Service: simulator.CloudFront, Create: "CreateDistributionWithTags", Swap: "UpdateDistribution", Refusal: "InvalidViewerCertificate",
		Config: func(h *acctest.Harness, certificate acctest.Certificate) string {
			argument := fmt.Sprintf("acm_certificate_arn = %q", certificate.ARN)
			if certificate.Source == acctest.IAM {
				argument = fmt.Sprintf("iam_certificate_id = %q", certificate.ID)
			}
			return fmt.Sprintf(`
resource "settle_cloudfront_distribution" "test" {
  enabled = true
  aliases = [%q]
  origin {
    origin_id   = "site"
    domain_name = "site.s3.amazonaws.com"
  }
  default_cache_behavior {
    target_origin_id       = "site"
    viewer_protocol_policy = "redirect-to-https"
    allowed_methods        = ["GET", "HEAD"]
    cached_methods         = ["GET", "HEAD"]
    cache_policy_id        = "658327ea-f89d-4fab-a63d-7e88639e58f6"
  }
  restrictions {
    geo_restriction {
      restriction_type = "none"
    }
  }
  viewer_certificate {
    %s
    ssl_support_method = "sni-only"
  }
}`, h.Host(), argument)
		},
	}.Run(t)
}
