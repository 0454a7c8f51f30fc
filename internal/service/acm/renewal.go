package acm

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const renewalWait = 5 * time.Minute

// lead is how long before its expiry a certificate is renewed.
type lead struct {
	years, months, days int
	exact               time.Duration
}

var calendarLead = regexp.MustCompile(`^(?i)P(?:(\d{1,6})Y)?(?:(\d{1,6})M)?(?:(\d{1,6})D)?$`)

func parseLead(s string) (lead, error) {
	if parts := calendarLead.FindStringSubmatch(s); parts != nil && len(s) > 1 {
		number := func(digits string) int { n, _ := strconv.Atoi(digits); return n } // a part that is left out is 0
		return lead{years: number(parts[1]), months: number(parts[2]), days: number(parts[3])}, nil
	}
	if exact, err := time.ParseDuration(s); err == nil && exact >= 0 {
		return lead{exact: exact}, nil
	}
	return lead{}, fmt.Errorf(`must be years, months and days as in "P1Y2M3D", or a duration such as "2160h", not %q`, s)
}

func (c *certificate) renewalDue(now time.Time) bool {
	l, err := parseLead(c.earlyRenewal)
	return err == nil && c.RenewalEligibility == types.RenewalEligibilityEligible && c.NotAfter != nil &&
		now.After(c.NotAfter.AddDate(-l.years, -l.months, -l.days).Add(-l.exact))
}

// renew compares with the certificate as it was, so that an earlier renewal's SUCCESS is not taken for this
// one's, and a lost reply does not have a second certificate issued.
func renew(ctx context.Context, call resourcekit.Call) error {
	before, err := describe(ctx, call, call.ID)
	if err != nil {
		return err
	}
	const unstarted types.RenewalStatus = "not started"
	lookup := func(ctx context.Context) (*types.RenewalSummary, types.RenewalStatus, error) {
		detail, err := describe(ctx, call, call.ID)
		switch {
		case err != nil:
			return nil, "", err
		case !renewalBegan(before, detail):
			return nil, unstarted, nil
		}
		return detail.RenewalSummary, detail.RenewalSummary.RenewalStatus, nil
	}

	// One that an interrupted apply began only needs waiting for.
	if s := before.RenewalSummary; s == nil || s.RenewalStatus != types.RenewalStatusPendingAutoRenewal {
		_, err = retry.DoOrRecover(ctx, call.Clients.Engine(), retry.Call{},
			func(ctx context.Context) (*acm.RenewCertificateOutput, error) {
				return call.Clients.ACM(call.Region).RenewCertificate(ctx, &acm.RenewCertificateInput{CertificateArn: &call.ID})
			},
			func(ctx context.Context) (*acm.RenewCertificateOutput, bool, error) {
				_, status, err := lookup(ctx)
				return nil, err == nil && status != unstarted, err
			})
		if err != nil {
			return err
		}
	}
	summary, err := retry.Poll(ctx, call.Clients.Engine(), retry.Wait[types.RenewalStatus]{
		Subject: "the renewal of certificate " + call.ID, Budget: renewalWait,
		Pending: []types.RenewalStatus{unstarted, types.RenewalStatusPendingAutoRenewal}, Target: []types.RenewalStatus{types.RenewalStatusSuccess},
	}, lookup)
	if err != nil && summary != nil && summary.RenewalStatusReason != "" {
		return fmt.Errorf("%w: %s", err, summary.RenewalStatusReason)
	}
	return err
}

func renewalBegan(before, now *types.CertificateDetail) bool {
	was, is := before.RenewalSummary, now.RenewalSummary
	return is != nil && (was == nil || was.RenewalStatus != is.RenewalStatus ||
		!aws.ToTime(was.UpdatedAt).Equal(aws.ToTime(is.UpdatedAt)) || aws.ToString(before.Serial) != aws.ToString(now.Serial))
}
