package acm

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// detailsWait is how long ACM may take to assign validation records, or to issue a private certificate.
const detailsWait = 5 * time.Minute

// awaitDetails waits until a requested certificate has all that other resources take from it. ACM assigns
// the validation records one by one, and the plan has promised one for every name.
func awaitDetails(ctx context.Context, call resourcekit.Call, names []string) error {
	const ready = "ready"
	wait := retry.Wait[string]{Subject: "certificate " + call.ID, Target: []string{ready}, NotFoundBudget: call.ReadLag(), Budget: detailsWait}
	_, err := retry.Poll(ctx, call.Clients.Engine(), wait, func(ctx context.Context) (*types.CertificateDetail, string, error) {
		detail, err := describe(ctx, call, call.ID)
		if err != nil {
			return nil, "", err
		}
		lacking := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return canValidate(detail, name) })
		switch {
		case detail.Type == types.CertificateTypePrivate && detail.Status == types.CertificateStatusPendingValidation:
			return detail, "being issued", nil
		case detail.Type != types.CertificateTypePrivate && len(lacking) > 0:
			return detail, "without a way to validate " + strings.Join(lacking, ", "), unissuable(detail)
		}
		return detail, ready, unissuable(detail)
	})
	return err
}

// canValidate reports whether a name has its DNS record, redirect or e-mail addresses, or needs none.
func canValidate(detail *types.CertificateDetail, name string) bool {
	return slices.ContainsFunc(detail.DomainValidationOptions, func(v types.DomainValidation) bool {
		// A name that an earlier certificate validated shows SUCCESS at once, and gets its record later.
		done := v.ValidationStatus == types.DomainStatusSuccess &&
			(v.ValidationMethod != types.ValidationMethodDns || detail.Status == types.CertificateStatusIssued)
		return strings.EqualFold(aws.ToString(v.DomainName), name) &&
			(done || v.ResourceRecord != nil || v.HttpRedirect != nil || len(v.ValidationEmails) > 0)
	})
}

// unissuable explains a status that a certificate never leaves for ISSUED. It returns nil for any other.
func unissuable(detail *types.CertificateDetail) error {
	status, reason := detail.Status, string(detail.FailureReason)+string(detail.RevocationReason)
	switch status {
	case types.CertificateStatusPendingValidation, types.CertificateStatusIssued:
		return nil
	case types.CertificateStatusValidationTimedOut:
		reason = "it was not validated within 72 hours"
	}
	if reason != "" {
		reason = " (" + reason + ")"
	}
	return fmt.Errorf("certificate %s is %s%s. Waiting cannot help: mend the cause, and request a new certificate",
		aws.ToString(detail.CertificateArn), status, reason)
}
