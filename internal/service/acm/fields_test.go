package acm

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/fieldtest"
)

func TestCertificateFieldsRoundTrip(t *testing.T) {
	fieldtest.RoundTrip(t, certificateFields(), func(c *certificate) *certificate {
		c.SubjectAlternativeNames = c.names()
		c.key, c.writeOnlyKey, c.keyVersion, c.validationOptions = "", "", nil, nil
		return c
	})
}

func TestValidationFieldsRoundTrip(t *testing.T) {
	fieldtest.RoundTrip(t, validationDefinition().Fields, nil)
}

func TestRenewalFallsDue(t *testing.T) {
	expiry := time.Date(2030, time.June, 15, 0, 0, 0, 0, time.UTC)
	c := certificate{CertificateDetail: types.CertificateDetail{NotAfter: &expiry, RenewalEligibility: types.RenewalEligibilityEligible}}
	for duration, day := range map[string]string{"P1Y2M3D": "2029-04-12", "p1m": "2030-05-15", "P90D": "2030-03-17", "48h": "2030-06-13"} {
		due, _ := time.Parse(time.DateOnly, day)
		if c.earlyRenewal = duration; c.renewalDue(due) || !c.renewalDue(due.Add(time.Second)) {
			t.Errorf("%s does not fall due on %s", duration, day)
		}
	}
	if c.RenewalEligibility = types.RenewalEligibilityIneligible; c.renewalDue(expiry) {
		t.Error("a certificate that ACM cannot renew is due")
	}
	for _, bad := range []string{"", "P", "PT1H", "P1D2M", "90d", "-1h"} {
		if _, err := parseLead(bad); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}
