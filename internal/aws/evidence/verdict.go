package evidence

import (
	"fmt"
	"slices"
	"strings"
	"time"

	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const useAnother = "Use another certificate."

func never(advice, cause string) retry.Finding {
	return retry.Finding{Verdict: retry.Never, Cause: cause, Advice: advice}
}

// wrongRegion needs no lookup: an ARN says where its certificate is.
func (u use) wrongRegion(ref reference) (retry.Finding, bool) {
	want := u.region
	if u.consumer == cloudFront || u.consumer == edgeDomain {
		if !strings.HasPrefix(ref.id, "arn:aws:") {
			return retry.Finding{}, false // other partitions have rules of their own
		}
		want = "us-east-1"
	}
	if ref.region == "" || want == "" || ref.region == want {
		return retry.Finding{}, false
	}
	return never(fmt.Sprintf("Request or import the certificate in %s.", want),
		fmt.Sprintf("The certificate is in %s, but %s needs one in %s.", ref.region, u.consumer, want)), true
}

// judge says what a lookup means for this use of the certificate.
func (u use) judge(s lookup) retry.Finding {
	switch {
	case s.deniedAction != "":
		return retry.Finding{Advice: fmt.Sprintf("With permission for %s, Settle could tell whether the certificate will ever be usable.", s.deniedAction)}
	case s.began.IsZero():
		return retry.Finding{Recheck: shortestRest}
	case s.missing() && s.began.Sub(s.missingSince) >= AbsenceProof:
		return Missing(fmt.Sprintf("The certificate %s does not exist.", u.certificate))
	case s.missing():
		return retry.Finding{Recheck: freshMissing}
	}
	if f, unusable := u.unusable(s.certificate); unusable {
		return f
	}
	if s.certificate.status == acmtypes.CertificateStatusPendingValidation {
		return pending(s.certificate)
	}
	return retry.Finding{Recheck: freshInOrder}
}

func pending(c certificate) retry.Finding {
	f := retry.Finding{
		Verdict: retry.NotYet, Rule: holdRule, Cause: "The certificate is still pending validation.",
		Advice: "Take the ARN from a settle_acm_certificate_validation resource, so that Terraform creates the validation " +
			"records first. A resource that waits here holds one of Terraform's parallel slots, and can starve those very records.",
	}
	if len(c.awaited) > 0 {
		f.Advice = fmt.Sprintf("ACM is waiting for %s. %s", strings.Join(c.awaited, "; "), f.Advice)
	}
	return f
}

// Missing is the finding on an object that has stayed missing for [AbsenceProof].
func Missing(cause string) retry.Finding {
	return never("Check the identifier, and the account that the provider is using.", cause)
}

// CertificateStatus returns [retry.Never] for a status in which ACM's certificate is of no use.
func CertificateStatus(status string) retry.Finding {
	return certificate{status: acmtypes.CertificateStatus(status)}.dead()
}

func (c certificate) dead() retry.Finding {
	reason := ""
	if c.reason != "" {
		reason = " (" + c.reason + ")"
	}
	switch {
	case c.status == acmtypes.CertificateStatusRevoked:
		return never(useAnother, "The certificate has been revoked"+reason+".")
	case c.status == acmtypes.CertificateStatusFailed:
		return never("Mend the cause, and request a new certificate.", "ACM failed to issue the certificate"+reason+".")
	case c.status == acmtypes.CertificateStatusValidationTimedOut:
		return never("Request a new certificate, and validate it within 72 hours.", "The certificate's validation timed out.")
	case c.status == acmtypes.CertificateStatusExpired, !c.notAfter.IsZero() && time.Now().After(c.notAfter):
		return never("Renew the certificate, or use another.", "The certificate has expired.")
	}
	return retry.Finding{}
}

func (u use) unusable(c certificate) (retry.Finding, bool) {
	uncovered := slices.DeleteFunc(slices.Clone(u.names), func(name string) bool { return covers(c.names, name) })
	switch dead := c.dead(); {
	case dead.Verdict == retry.Never:
		return dead, true
	case len(c.names) > 0 && len(uncovered) > 0:
		return never(fmt.Sprintf("It covers %s. A wildcard stands for exactly one label.", strings.Join(c.names, ", ")),
			fmt.Sprintf("The certificate does not cover %s.", strings.Join(uncovered, ", "))), true
	case u.consumer.rejects(c.key):
		return never(useAnother, fmt.Sprintf("The certificate has an %s key, which %s does not accept.", c.key, u.consumer)), true
	case u.consumer == cloudFront && c.iamPath != "" && !strings.HasPrefix(c.iamPath, "/cloudfront/"):
		return never("Upload it with a path that starts with /cloudfront/.",
			fmt.Sprintf("The certificate has the path %s, where CloudFront does not look.", c.iamPath)), true
	}
	return retry.Finding{}, false
}

// rejects holds only the limits on which AWS's guides agree. They differ on
// P-384 for CloudFront, and on large keys for API Gateway and classic balancers.
func (c consumer) rejects(key acmtypes.KeyAlgorithm) bool {
	switch c {
	case cloudFront, edgeDomain:
		return key == acmtypes.KeyAlgorithmEcSecp521r1
	case networkBalancer:
		return key == acmtypes.KeyAlgorithmRsa4096
	default:
		return false
	}
}

// covers reports whether one of a certificate's names stands for name.
func covers(names []string, name string) bool {
	name = strings.TrimSuffix(name, ".")
	_, parent, _ := strings.Cut(name, ".")
	return slices.ContainsFunc(names, func(n string) bool {
		return strings.EqualFold(n, name) || strings.EqualFold(n, "*."+parent)
	})
}
