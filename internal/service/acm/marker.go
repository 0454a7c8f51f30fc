package acm

import (
	"context"
	"crypto/rand"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const (
	markerKey = "settle-import-token"

	// showTime is how long a lost import is looked for before it is sent again. A new certificate takes
	// seconds to show, and a recovery has ten of them after an interrupt.
	showTime = 6 * time.Second

	cleanupTime = 10 * time.Second
)

// marker is a tag that stands in for the idempotency token which ImportCertificate lacks. Nothing else tells
// a certificate from an identical one that another resource, provider or run imports at the same moment.
type marker struct {
	call  resourcekit.Call
	value string
	leaf  *x509.Certificate // nil if the body does not parse
}

// imports records the tries that carried one marker.
type imports struct {
	began    time.Time
	tries    int
	answered bool // the last try got a reply
}

func newMarker(call resourcekit.Call, leaf *x509.Certificate) marker {
	return marker{call: call, value: rand.Text(), leaf: leaf}
}

// find returns the certificate that an import made although its reply was lost.
func (m marker) find(ctx context.Context) (*string, bool, error) {
	found, err := m.await(ctx, min(showTime, m.call.ReadLag()), func(arns []string) bool { return len(arns) > 0 })
	switch {
	case errors.Is(err, retry.ErrNotFound):
		return nil, false, nil
	case err != nil:
		return nil, false, err
	}
	return &found[0], true, nil
}

// deleteOthers deletes what other tries imported too late for find to see. If the last try was answered, they
// are older than the certificate that is kept, so they show by the time that it does. If not, some may be
// newer, and they get twice as long to show as that one can have taken.
//
// A listing can skip a certificate when another is deleted between two pages, so every listing counts, and it
// takes two to show that a try made nothing.
func (m marker) deleteOthers(ctx context.Context, kept string, sent imports) error {
	budget := m.call.ReadLag()
	if !sent.answered {
		budget = min(budget, 2*time.Since(sent.began))
	}
	found, keptSeen := []string{kept}, 0
	_, err := m.await(retry.Begin(ctx, retry.Read), budget, func(arns []string) bool {
		found = slices.Compact(slices.Sorted(slices.Values(append(found, arns...))))
		if slices.Contains(arns, kept) {
			keptSeen++
		}
		return keptSeen > 0 && len(found) == sent.tries || sent.answered && keptSeen > 1
	})
	if (!sent.answered || keptSeen > 0) && errors.Is(err, retry.ErrNotFound) && ctx.Err() == nil {
		err = nil // the other tries made nothing
	}
	for _, arn := range found {
		if arn != kept {
			_, failed := m.call.Clients.ACM(m.call.Region).DeleteCertificate(ctx, &acm.DeleteCertificateInput{CertificateArn: &arn})
			if !notFound(failed) {
				err = errors.Join(err, failed)
			}
		}
	}
	if err != nil {
		return fmt.Errorf("%w\n\nThe import was sent more than once. Delete any certificate that has the tag %s = %s, other than this one", err, markerKey, m.value)
	}
	return nil
}

// remove does not fail the create, which would have the certificate replaced. A marker that stays shows as
// a change of tags in the next plan.
func (m marker) remove(ctx context.Context, arn string) {
	if err := changeTags(ctx, m.call, arn, tags.Diff{Remove: []string{markerKey}}); err != nil {
		tflog.Warn(ctx, fmt.Sprintf("The tag %s stays on %s until the next apply: %v", markerKey, arn, err))
	}
}

// await lists the marked certificates until enough accepts them. After the budget it returns [retry.ErrNotFound].
func (m marker) await(ctx context.Context, budget time.Duration, enough func([]string) bool) ([]string, error) {
	wait := retry.Wait[bool]{Subject: "the imported certificate", Target: []bool{true}, NotFoundBudget: budget, Budget: max(budget, detailsWait)}
	return retry.Poll(ctx, m.call.Clients.Engine(), wait, func(ctx context.Context) ([]string, bool, error) {
		arns, err := m.list(ctx)
		if err == nil && !enough(arns) {
			err = retry.ErrNotFound
		}
		return arns, true, err
	})
}

func (m marker) list(ctx context.Context) ([]string, error) {
	var marked []string
	// Unasked, ACM lists only certificates with small RSA keys.
	input := &acm.ListCertificatesInput{Includes: &types.Filters{KeyTypes: types.KeyAlgorithm("").Values()}}
	for pages := acm.NewListCertificatesPaginator(m.call.Clients.ACM(m.call.Region), input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, summary := range slices.DeleteFunc(page.CertificateSummaryList, m.rulesOut) {
			arn := aws.ToString(summary.CertificateArn)
			found, err := tagsOf(ctx, m.call, arn)
			if err != nil && !notFound(err) {
				return nil, err
			}
			if found[markerKey] == m.value {
				marked = append(marked, arn)
			}
		}
	}
	return marked, nil
}

// rulesOut reports whether a summary cannot be of the imported certificate, which saves reading its tags.
func (m marker) rulesOut(s types.CertificateSummary) bool {
	return s.Type != "" && s.Type != types.CertificateTypeImported ||
		m.leaf != nil && s.NotAfter != nil && !s.NotAfter.Equal(m.leaf.NotAfter)
}

// withGrace returns a context that ends cleanupTime after ctx does, so that an interrupt leaves no marker.
func withGrace(ctx context.Context) (_ context.Context, done func()) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		defer time.AfterFunc(cleanupTime, cancel).Stop()
		<-longer.Done()
	})
	return longer, func() {
		stop()
		cancel()
	}
}
