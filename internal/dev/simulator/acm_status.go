package simulator

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

const (
	validationTimeout = 72 * time.Hour
	issuedLifetime    = 395 * 24 * time.Hour
)

func (s scope) addACMCertificate(m material, kind types.CertificateType) *certificate {
	c := s.addCertificate(s.place, s.arn("acm", "certificate/"+s.newUUID()), m)
	c.detail = types.CertificateDetail{
		CertificateArn: new(c.arn), CreatedAt: new(s.now), Type: kind, SignatureAlgorithm: new("SHA256WITHRSA"),
		Options: &types.CertificateOptions{
			CertificateTransparencyLoggingPreference: types.CertificateTransparencyLoggingPreferenceEnabled,
			Export:                                   types.CertificateExportDisabled,
		},
	}
	return c
}

func (s scope) addRequestedCertificate(names []string, key types.KeyAlgorithm, method types.ValidationMethod) *certificate {
	c := s.addACMCertificate(material{names: lowerNames(names), key: key}, types.CertificateTypeAmazonIssued)
	c.detail.Status, c.detail.Issuer = types.CertificateStatusPendingValidation, new("Amazon")
	c.validation, c.records = s.start(s.config.Validation), s.start(s.config.Records)
	for _, name := range c.names {
		c.detail.DomainValidationOptions = append(c.detail.DomainValidationOptions,
			types.DomainValidation{DomainName: &name, ValidationDomain: &name, ValidationMethod: method})
	}
	return c
}

func (s scope) setStatus(c *certificate, status types.CertificateStatus) {
	d := &c.detail
	d.Status = status
	switch status {
	case types.CertificateStatusPendingValidation:
		c.validation = s.start(Delay{Forever: true})
		return
	case types.CertificateStatusValidationTimedOut:
		return
	case types.CertificateStatusFailed:
		d.FailureReason = types.FailureReasonCaaError
		return
	case types.CertificateStatusRevoked:
		d.RevokedAt, d.RevocationReason = new(s.now), types.RevocationReasonUnspecified
	case types.CertificateStatusExpired:
		d.NotAfter = new(s.now.Add(-time.Hour).Truncate(time.Second))
	}
	if d.Type != types.CertificateTypeImported && d.IssuedAt == nil {
		d.IssuedAt, d.NotBefore = new(s.now), new(s.now.Truncate(24*time.Hour))
		d.Serial = new(formatSerial([]byte(s.newID(upperAlnum, 16))))
		fill(&d.NotAfter, d.NotBefore.Add(issuedLifetime))
	}
}

// status brings a certificate's status up to date and returns it.
func (s scope) status(c *certificate) types.CertificateStatus {
	if c.isIAM() {
		return types.CertificateStatusIssued
	}
	d := &c.detail
	if d.Status == types.CertificateStatusPendingValidation {
		if !s.running(&c.validation) {
			s.setStatus(c, types.CertificateStatusIssued)
		} else if s.now.Sub(c.created) >= validationTimeout {
			s.setStatus(c, types.CertificateStatusValidationTimedOut)
		}
	}
	if r := d.RenewalSummary; r != nil && r.RenewalStatus != types.RenewalStatusSuccess && !s.running(&c.renewal) {
		r.RenewalStatus, r.UpdatedAt = types.RenewalStatusSuccess, new(s.now)
		d.IssuedAt, d.NotAfter, c.body = nil, nil, ""
		s.setStatus(c, types.CertificateStatusIssued)
	}
	if d.Status == types.CertificateStatusIssued && d.NotAfter != nil && s.now.After(*d.NotAfter) {
		d.Status = types.CertificateStatusExpired
	}
	return d.Status
}

func (s scope) describeCertificate(c *certificate) *types.CertificateDetail {
	s.status(c)
	d := wire.Clone(&c.detail)
	if len(c.names) > 0 {
		d.DomainName, d.Subject = &c.names[0], new("CN="+c.names[0])
	}
	if d.Serial == nil {
		d.NotAfter = nil // a seeded date waits for the issue
	}
	// ACM promises no order. Reversing shows up a client that expects the order it sent.
	d.SubjectAlternativeNames = slices.Clone(c.names)
	slices.Reverse(d.SubjectAlternativeNames)
	slices.Reverse(d.DomainValidationOptions)
	d.KeyAlgorithm = types.KeyAlgorithm(strings.ReplaceAll(string(c.key), "_", "-"))
	d.InUseBy = c.users(s.running)
	d.RenewalEligibility = types.RenewalEligibilityIneligible
	if d.Status == types.CertificateStatusIssued &&
		(d.Type == types.CertificateTypePrivate || d.Type == types.CertificateTypeAmazonIssued && len(d.InUseBy) > 0) {
		d.RenewalEligibility = types.RenewalEligibilityEligible
	}
	for i := range d.DomainValidationOptions {
		s.describeValidation(c, &d.DomainValidationOptions[i])
	}
	return d
}

func (s scope) describeValidation(c *certificate, v *types.DomainValidation) {
	v.ValidationStatus = cmp.Or(map[types.CertificateStatus]types.DomainStatus{
		types.CertificateStatusPendingValidation:  types.DomainStatusPendingValidation,
		types.CertificateStatusFailed:             types.DomainStatusFailed,
		types.CertificateStatusValidationTimedOut: types.DomainStatusFailed,
	}[c.detail.Status], types.DomainStatusSuccess)
	if s.running(&c.records) {
		v.ValidationStatus = types.DomainStatusPendingValidation
		return
	}
	if v.ValidationMethod == types.ValidationMethodEmail {
		for _, mailbox := range []string{"admin", "administrator", "hostmaster", "postmaster", "webmaster"} {
			v.ValidationEmails = append(v.ValidationEmails, mailbox+"@"+strings.TrimPrefix(*v.ValidationDomain, "*."))
		}
		return
	}
	// A record depends on the account and the name alone, and a name shares it with its wildcard.
	name := strings.TrimPrefix(*v.DomainName, "*.")
	sum := sha256.Sum256([]byte(c.home.account + name))
	v.ResourceRecord = &types.ResourceRecord{
		Name:  new(fmt.Sprintf("_%x.%s.", sum[:16], name)),
		Type:  types.RecordTypeCname,
		Value: new(fmt.Sprintf("_%x.acm-validations.aws.", sum[16:])),
	}
}

func formatSerial(serial []byte) string {
	return strings.ReplaceAll(fmt.Sprintf("% x", serial), " ", ":")
}
