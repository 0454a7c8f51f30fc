package simulator

import (
	"cmp"
	"crypto/x509"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

type acmAPI struct{ scope }

var acmOperations = []operation{
	handle(acmAPI.request), handle(acmAPI.importCertificate), handle(acmAPI.describe), handle(acmAPI.get),
	handle(acmAPI.list), handle(acmAPI.renew), handle(acmAPI.updateOptions), handle(acmAPI.delete),
	handle(acmAPI.tag), handle(acmAPI.untag), handle(acmAPI.listTags),
}

var (
	domainPattern = regexp.MustCompile(`^(?i)(\*\.)?([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z0-9][a-z0-9-]{0,61}[a-z0-9]$`)
	tokenPattern  = regexp.MustCompile(`^\w{1,32}$`)
	acmARNPattern = regexp.MustCompile(`^arn:[\w-]+:acm:[\w-]*:\d+:[\w+=,.@/-]+$`)
	issuableKeys  = []types.KeyAlgorithm{types.KeyAlgorithmRsa2048, types.KeyAlgorithmEcPrime256v1, types.KeyAlgorithmEcSecp384r1}
)

func (a acmAPI) find(arn *string, reading bool) (*certificate, error) {
	if !acmARNPattern.MatchString(*arn) {
		return nil, a.invalid("1 validation error detected: Value '%s' at 'certificateArn' failed to satisfy constraint", *arn)
	}
	c := a.certificate(*arn)
	if c == nil || c.home != a.place || reading && !a.visible(&c.record) {
		return nil, refusef("ResourceNotFoundException", "Could not find certificate %s.", *arn)
	}
	return c, nil
}

func (a acmAPI) checkRequest(in *acm.RequestCertificateInput, names []string) error {
	for _, name := range names {
		if len(name) > 253 || !domainPattern.MatchString(name) {
			return a.invalid("1 validation error detected: Value '%s' at 'domainName' failed to satisfy constraint", name)
		}
	}
	if in.IdempotencyToken != nil && !tokenPattern.MatchString(*in.IdempotencyToken) {
		return a.invalid("1 validation error detected: Value at 'idempotencyToken' must be 1 to 32 word characters")
	}
	if in.SubjectAlternativeNames != nil && len(in.SubjectAlternativeNames) == 0 {
		return a.invalid("1 validation error detected: Value '[]' at 'subjectAlternativeNames' must have length greater than or equal to 1")
	}
	if !slices.Contains(issuableKeys, in.KeyAlgorithm) {
		return a.invalid("Encryption algorithm %s is not supported", in.KeyAlgorithm)
	}
	for _, o := range in.DomainValidationOptions {
		name, parent := strings.ToLower(*o.DomainName), strings.ToLower(*o.ValidationDomain)
		if !slices.Contains(names, name) || !strings.HasSuffix("."+name, "."+parent) {
			return refusef("InvalidDomainValidationOptionsException", "Invalid validation domain %s for %s", parent, name)
		}
	}
	return a.checkTags(tagsFrom(in.Tags))
}

func (a acmAPI) request(in *acm.RequestCertificateInput) (*acm.RequestCertificateOutput, error) {
	names := lowerNames(append([]string{*in.DomainName}, in.SubjectAlternativeNames...))
	in.KeyAlgorithm = cmp.Or(in.KeyAlgorithm, types.KeyAlgorithmRsa2048)
	if err := a.checkRequest(in, names); err != nil {
		return nil, err
	}
	token := aws.ToString(in.IdempotencyToken)
	if c := find(a.certificates, func(c *certificate) bool {
		return token != "" && c.token == token && c.home == a.place && c.names[0] == names[0] && a.now.Sub(c.created) < time.Hour
	}); c != nil {
		return &acm.RequestCertificateOutput{CertificateArn: &c.arn}, nil
	}
	c := a.addRequestedCertificate(names, in.KeyAlgorithm, cmp.Or(in.ValidationMethod, types.ValidationMethodEmail))
	c.token, c.tags = token, tagsFrom(in.Tags)
	for _, o := range in.DomainValidationOptions {
		c.detail.DomainValidationOptions[slices.Index(names, strings.ToLower(*o.DomainName))].ValidationDomain = o.ValidationDomain
	}
	if in.CertificateAuthorityArn != nil {
		c.detail.Type, c.detail.CertificateAuthorityArn = types.CertificateTypePrivate, in.CertificateAuthorityArn
		c.detail.DomainValidationOptions, c.detail.Options.Export = nil, types.CertificateExportEnabled
	}
	if o, have := in.Options, c.detail.Options; o != nil {
		have.Export = cmp.Or(o.Export, have.Export)
		have.CertificateTransparencyLoggingPreference = cmp.Or(o.CertificateTransparencyLoggingPreference, have.CertificateTransparencyLoggingPreference)
	}
	return &acm.RequestCertificateOutput{CertificateArn: &c.arn}, nil
}

func (a acmAPI) importCertificate(in *acm.ImportCertificateInput) (*acm.ImportCertificateOutput, error) {
	m, err := parseMaterial(string(in.Certificate), string(in.PrivateKey), string(in.CertificateChain))
	if err != nil {
		return nil, a.invalid("Could not import: %v.", err)
	}
	if a.now.After(m.leaf.NotAfter) {
		return nil, a.invalid("The certificate has expired.")
	}
	if err := a.checkTags(tagsFrom(in.Tags)); err != nil {
		return nil, err
	}
	var c *certificate
	if in.CertificateArn == nil {
		c = a.addACMCertificate(m, types.CertificateTypeImported)
		c.tags = tagsFrom(in.Tags)
		c.detail.Options.CertificateTransparencyLoggingPreference = types.CertificateTransparencyLoggingPreferenceDisabled
	} else if c, err = a.find(in.CertificateArn, false); err != nil {
		return nil, err
	} else if len(in.Tags) > 0 {
		return nil, a.invalid("Tagging is not permitted on re-import.")
	} else if err := a.checkReimport(c, m); err != nil {
		return nil, err
	}
	c.material = m
	d := &c.detail
	d.Status, d.ImportedAt, d.Issuer = types.CertificateStatusIssued, new(a.now), &m.leaf.Issuer.CommonName
	d.NotBefore, d.NotAfter, d.Serial = &m.leaf.NotBefore, &m.leaf.NotAfter, new(formatSerial(m.leaf.SerialNumber.Bytes()))
	return &acm.ImportCertificateOutput{CertificateArn: &c.arn}, nil
}

func (a acmAPI) checkReimport(c *certificate, m material) error {
	if c.detail.Type != types.CertificateTypeImported {
		return a.invalid("Certificate %s was not imported, so it cannot be re-imported.", c.arn)
	}
	lost := c.leaf.KeyUsage &^ m.leaf.KeyUsage
	if m.leaf.PublicKeyAlgorithm == x509.ECDSA {
		lost &^= x509.KeyUsageKeyEncipherment
	}
	switch {
	case m.key != c.key:
		return a.invalid("New certificate has a key of %s which is different from %s in the current certificate", m.key, c.key)
	case lost != 0:
		return a.invalid("New certificate is missing one or more Key Usages supported by the currently imported certificate")
	case len(without(without(c.leaf.ExtKeyUsage, x509.ExtKeyUsageClientAuth), m.leaf.ExtKeyUsage...)) > 0:
		return a.invalid("New certificate is missing one or more Extended Key Usages supported by the currently imported certificate")
	}
	return nil
}

func (a acmAPI) describe(in *acm.DescribeCertificateInput) (*acm.DescribeCertificateOutput, error) {
	c, err := a.find(in.CertificateArn, true)
	if err != nil {
		return nil, err
	}
	detail := a.describeCertificate(c)
	a.tick(&c.validation)
	a.tick(&c.records)
	a.tick(&c.renewal)
	return &acm.DescribeCertificateOutput{Certificate: detail}, nil
}

func (a acmAPI) get(in *acm.GetCertificateInput) (*acm.GetCertificateOutput, error) {
	c, err := a.find(in.CertificateArn, true)
	if err != nil {
		return nil, err
	}
	if a.status(c); c.detail.Serial == nil {
		return nil, refusef("RequestInProgressException", "Certificate %s in account %s not yet issued", c.arn, a.account)
	}
	if c.body == "" {
		c.body = Certificate{Names: c.names, Key: c.key, NotAfter: *c.detail.NotAfter}.SelfSigned().Certificate
	}
	return &acm.GetCertificateOutput{Certificate: &c.body, CertificateChain: optional(c.chain)}, nil
}

func (a acmAPI) list(in *acm.ListCertificatesInput) (*acm.ListCertificatesOutput, error) {
	keys := []types.KeyAlgorithm{types.KeyAlgorithmRsa1024, types.KeyAlgorithmRsa2048}
	if in.Includes != nil && len(in.Includes.KeyTypes) > 0 {
		keys = in.Includes.KeyTypes
	}
	var found []*certificate
	for _, c := range a.certificates {
		if c.home == a.place && slices.Contains(keys, c.key) && selects(in.CertificateStatuses, a.status(c)) && a.visible(&c.record) {
			found = append(found, c)
		}
	}
	if in.SortOrder == types.SortOrderDescending {
		slices.Reverse(found)
	}
	found, next, err := page(a.scope, found, in.NextToken, in.MaxItems, 1000)
	out := &acm.ListCertificatesOutput{CertificateSummaryList: []types.CertificateSummary{}, NextToken: next}
	for _, c := range found {
		detail := a.describeCertificate(c)
		summary := wire.Convert[types.CertificateSummary](detail)
		summary.InUse, summary.SubjectAlternativeNameSummaries = new(len(detail.InUseBy) > 0), c.names
		out.CertificateSummaryList = append(out.CertificateSummaryList, *summary)
	}
	return out, err
}

func (a acmAPI) renew(in *acm.RenewCertificateInput) (*acm.RenewCertificateOutput, error) {
	c, err := a.find(in.CertificateArn, false)
	if err != nil {
		return nil, err
	}
	if a.status(c) == types.CertificateStatusPendingValidation {
		return nil, refusef("RequestInProgressException", "Certificate %s in account %s not yet issued", c.arn, a.account)
	}
	if c.detail.Type != types.CertificateTypePrivate && c.detail.Options.Export != types.CertificateExportEnabled {
		return nil, a.invalid("Certificate %s is not eligible for renewal.", c.arn)
	}
	c.renewal = a.start(a.config.Transition)
	c.detail.RenewalSummary = &types.RenewalSummary{RenewalStatus: types.RenewalStatusPendingAutoRenewal, UpdatedAt: new(a.now)}
	return &acm.RenewCertificateOutput{}, nil
}

func (a acmAPI) updateOptions(in *acm.UpdateCertificateOptionsInput) (*acm.UpdateCertificateOptionsOutput, error) {
	c, err := a.find(in.CertificateArn, false)
	if err != nil {
		return nil, err
	}
	have := c.detail.Options
	if c.detail.Type == types.CertificateTypeImported {
		return nil, refusef("InvalidStateException", "The options of an imported certificate cannot be updated.")
	}
	if cmp.Or(in.Options.Export, have.Export) != have.Export {
		return nil, a.invalid("Export option for certificates cannot be updated")
	}
	have.CertificateTransparencyLoggingPreference = cmp.Or(in.Options.CertificateTransparencyLoggingPreference, have.CertificateTransparencyLoggingPreference)
	return &acm.UpdateCertificateOptionsOutput{}, nil
}

func (a acmAPI) delete(in *acm.DeleteCertificateInput) (*acm.DeleteCertificateOutput, error) {
	c, err := a.find(in.CertificateArn, false)
	if err != nil {
		return nil, err
	}
	if len(c.users(a.tick)) > 0 {
		return nil, refusef("ResourceInUseException", "Certificate %s in account %s is in use.", c.arn, a.account)
	}
	a.certificates = without(a.certificates, c)
	return &acm.DeleteCertificateOutput{}, nil
}

func (a acmAPI) tag(in *acm.AddTagsToCertificateInput) (*acm.AddTagsToCertificateOutput, error) {
	c, err := a.find(in.CertificateArn, false)
	if err != nil {
		return nil, err
	}
	return &acm.AddTagsToCertificateOutput{}, a.addTags(&c.record, tagsFrom(in.Tags))
}

func (a acmAPI) untag(in *acm.RemoveTagsFromCertificateInput) (*acm.RemoveTagsFromCertificateOutput, error) {
	c, err := a.find(in.CertificateArn, false)
	if err != nil {
		return nil, err
	}
	for _, t := range in.Tags {
		if t.Value == nil || *t.Value == c.tags[*t.Key] {
			c.tags.remove(*t.Key)
		}
	}
	return &acm.RemoveTagsFromCertificateOutput{}, nil
}

func (a acmAPI) listTags(in *acm.ListTagsForCertificateInput) (*acm.ListTagsForCertificateOutput, error) {
	c, err := a.find(in.CertificateArn, true)
	if err != nil {
		return nil, err
	}
	return &acm.ListTagsForCertificateOutput{Tags: tagList[types.Tag](c.tags)}, nil
}
