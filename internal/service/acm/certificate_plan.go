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

type plan = resourcekit.Plan[certificate]

func planCertificate(p *plan) error {
	switch {
	case p.Old == nil:
		return planRequest(p)
	case p.Old.Type == types.CertificateTypeImported:
		planReimport(p)
	case p.Config.Unset("domain_name"):
		p.Replace("certificate_body") // nothing can be imported over a requested certificate
	case changesExport(p):
		p.Replace("options")
	default:
		planRenewal(p)
	}
	return nil
}

// planRequest makes known what follows from the names, so that for_each can range over the validation
// records before they exist. While any name is unknown, so is the number of records.
func planRequest(p *plan) error {
	if !p.Config.Set("domain_name") {
		return nil
	}
	if p.Config.Unset("validation_method") && p.Config.Unset("certificate_authority_arn") {
		return errors.New("set validation_method to request a public certificate, or certificate_authority_arn for a private one")
	}
	if !p.Config.Known("subject_alternative_names") {
		return nil
	}
	p.New.SubjectAlternativeNames = p.New.names()
	p.Set("subject_alternative_names")
	if p.New.method == types.ValidationMethodDns {
		for _, name := range p.New.names() {
			p.New.records = append(p.New.records, record{domain: name})
		}
		const records = "domain_validation_options"
		p.Set(records)
		p.SetUnknown(records+".resource_record_name", records+".resource_record_type", records+".resource_record_value")
	}
	return nil
}

// planReimport leaves the names known if it can, since a resource that takes one is often replaced with it.
func planReimport(p *plan) {
	known := p.Config.Known("certificate_body")
	if known && field.SameStoredPEM(p.Old.body, p.New.body) {
		return
	}
	p.SetUnknown("not_before", "not_after", "status")
	was, is := parseLeaf(p.Old.body), parseLeaf(p.New.body)
	if is != nil && !canReimport(p.Old, was, is) {
		p.Replace("certificate_body")
		return
	}
	if was == nil || is == nil {
		p.SetUnknown("domain_name", "subject_alternative_names", "key_algorithm")
		return
	}
	renamed, otherNames := was.Subject.CommonName != is.Subject.CommonName, !slices.Equal(was.DNSNames, is.DNSNames)
	if renamed || otherNames {
		p.SetUnknown("subject_alternative_names")
	}
	if renamed || otherNames && is.Subject.CommonName == "" {
		p.SetUnknown("domain_name")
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
func changesExport(p *plan) bool {
	if !p.Config.Set("options.export") {
		return false
	}
	var was types.CertificateExport
	if p.Old.Options != nil {
		was = p.Old.Options.Export
	}
	if p.Old.Type == types.CertificateTypeAmazonIssued {
		was = cmp.Or(was, types.CertificateExportDisabled)
	}
	return was != "" && was != p.New.Options.Export
}

// planRenewal does not look at the clock, which could give the apply another answer than the plan.
func planRenewal(p *plan) {
	pending := aws.ToBool(p.Old.pendingRenewal)
	if pending {
		p.New.pendingRenewal = new(false)
		p.Set("pending_renewal")
	}
	retimed := p.Changed("early_renewal_duration") && p.Old.RenewalEligibility == types.RenewalEligibilityEligible
	if (pending || retimed) && !p.Config.Unset("early_renewal_duration") {
		p.SetUnknown("not_before", "not_after", "status", "renewal_eligibility", "renewal_summary")
	}
}
