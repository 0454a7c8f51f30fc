package acm

import (
	"cmp"
	"crypto/x509"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

type draft = resourcekit.Draft[certificate]

func planCertificate(d *draft) error {
	switch {
	case d.Old == nil:
		return planRequest(d)
	case d.Old.Type == types.CertificateTypeImported:
		planReimport(d)
	case d.Config.Unset("domain_name"):
		d.Replace("certificate_body") // nothing can be imported over a requested certificate
	case changesExport(d):
		d.Replace("options")
	default:
		planRenewal(d)
	}
	return nil
}

// planRequest makes known what follows from the names, so that for_each can range over the validation
// records before they exist. While any name is unknown, so is the number of records.
func planRequest(d *draft) error {
	if !d.Config.Set("domain_name") {
		return nil
	}
	if d.Config.Unset("validation_method") && d.Config.Unset("certificate_authority_arn") {
		return errors.New("set validation_method to request a public certificate, or certificate_authority_arn for a private one")
	}
	if !d.Config.Known("subject_alternative_names") {
		return nil
	}
	d.New.SubjectAlternativeNames = d.New.names()
	d.Set("subject_alternative_names")
	if d.New.method == types.ValidationMethodDns {
		for _, name := range d.New.names() {
			d.New.records = append(d.New.records, record{domain: name})
		}
		const records = "domain_validation_options"
		d.Set(records)
		d.SetUnknown(records+".resource_record_name", records+".resource_record_type", records+".resource_record_value")
	}
	return nil
}

// planReimport leaves the names known if it can, since a resource that takes one is often replaced with it.
func planReimport(d *draft) {
	known := d.Config.Known("certificate_body")
	if known && field.SameStoredPEM(d.Old.body, d.New.body) {
		return
	}
	d.SetUnknown("not_before", "not_after", "status")
	was, is := parseLeaf(d.Old.body), parseLeaf(d.New.body)
	if is != nil && !canReimport(d.Old, was, is) {
		d.Replace("certificate_body")
		return
	}
	if was == nil || is == nil {
		d.SetUnknown("domain_name", "subject_alternative_names", "key_algorithm")
		return
	}
	renamed, otherNames := was.Subject.CommonName != is.Subject.CommonName, !slices.Equal(was.DNSNames, is.DNSNames)
	if renamed || otherNames {
		d.SetUnknown("subject_alternative_names")
	}
	if renamed || otherNames && is.Subject.CommonName == "" {
		d.SetUnknown("domain_name")
	}
}

// canReimport reports whether ACM takes the certificate is in place of was, which is nil if an old state holds
// only its digest.
func canReimport(old *certificate, was, is *x509.Certificate) bool {
	if was == nil {
		return old.KeyAlgorithm == "" || old.KeyAlgorithm == keyAlgorithm(is)
	}
	return keyAlgorithm(was) == keyAlgorithm(is) && !dropsUsage(was, is)
}

// changesExport reports whether the plan is certain to change the one option that AWS fixes at creation. A
// state without options has the default, which only for a public certificate is known to be DISABLED.
func changesExport(d *draft) bool {
	if !d.Config.Set("options.export") {
		return false
	}
	var was types.CertificateExport
	if d.Old.Options != nil {
		was = d.Old.Options.Export
	}
	if d.Old.Type == types.CertificateTypeAmazonIssued {
		was = cmp.Or(was, types.CertificateExportDisabled)
	}
	return was != "" && was != d.New.Options.Export
}

// planRenewal does not look at the clock, which could give the apply another answer than the plan.
func planRenewal(d *draft) {
	pending := aws.ToBool(d.Old.pendingRenewal)
	if pending {
		d.New.pendingRenewal = new(false)
		d.Set("pending_renewal")
	}
	retimed := d.Changed("early_renewal_duration") && d.Old.RenewalEligibility == types.RenewalEligibilityEligible
	if (pending || retimed) && !d.Config.Unset("early_renewal_duration") {
		d.SetUnknown("not_before", "not_after", "status", "renewal_eligibility", "renewal_summary")
	}
}
