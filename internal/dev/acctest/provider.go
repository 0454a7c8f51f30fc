package acctest

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/awsclient"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest/live"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const (
	accessKey    = "acctest"
	secretKey    = "dummy-secret-key-of-the-tests"
	sessionToken = "dummy-session-token-of-the-tests"
)

// Provider adjusts the provider block of a test.
type Provider struct {
	Alias  string
	Region string
	// CertificateBudget, if set, is the budget of the certificate family.
	CertificateBudget time.Duration
	// Retry is more HCL for the retry block, such as `disable = ["certificate"]`.
	Retry string
	// Extra is more HCL for the provider block, such as default_tags.
	Extra string
}

// Provider returns a provider block to put before a step's Config. It points at
// the test's simulator and makes every pause tiny. In a live run it leaves both
// as they are, and tags every resource for the sweeper.
func (h *Harness) Provider(p Provider) string {
	var body, retry strings.Builder
	if p.Alias != "" {
		fmt.Fprintf(&body, "alias = %q\n", p.Alias)
	}
	if h.Sim == nil {
		fmt.Fprintf(&body, "region = %q\n", p.Region)
		if !strings.Contains(p.Extra, "default_tags") {
			fmt.Fprintf(&body, "default_tags {\ntags = { %s = %q }\n}\n", live.Mark, h.Name())
		}
	} else {
		fmt.Fprintf(&body, "region = %q\naccess_key = %q\nsecret_key = %q\ntoken = %q\nendpoints {\n",
			cmp.Or(p.Region, simulator.DefaultRegion), accessKey, secretKey, sessionToken)
		for _, service := range awsclient.Services() {
			if len(service.Keys) > 0 {
				fmt.Fprintf(&body, "%s = %q\n", service.Keys[0], h.Sim.URL())
			}
		}
		body.WriteString("}\n")
		retry.WriteString("max_wait = \"20ms\"\n")
	}
	if p.CertificateBudget != 0 {
		fmt.Fprintf(&retry, "family {\nname = \"certificate\"\nbudget = %q\n}\n", p.CertificateBudget)
	}
	return fmt.Sprintf("provider \"settle\" {\n%sretry {\n%s%s\n}\n%s\n}\n", &body, &retry, p.Retry, p.Extra)
}
