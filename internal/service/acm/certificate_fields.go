package acm

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

// certificate is what ACM describes, what it takes in a request or an import, and what is derived from those.
type certificate struct {
	types.CertificateDetail

	method            types.ValidationMethod
	validationOptions []types.DomainValidationOption
	records           []record
	emails            []string

	body, chain, key, writeOnlyKey string
	keyVersion                     *int64

	earlyRenewal   string
	pendingRenewal *bool
}

// record is the DNS record that validates one name.
type record struct{ domain, name, kind, value string }

// names returns every name that the certificate covers, as ACM spells them.
func (c *certificate) names() []string {
	var names []string
	for _, name := range append([]string{aws.ToString(c.DomainName)}, c.SubjectAlternativeNames...) {
		if name != "" {
			names = append(names, strings.ToLower(name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func certificateFields() []field.Field[certificate] {
	return slices.Concat(requestFields(), importFields(), statusFields(), []field.Field[certificate]{field.Check(checkOrigin)})
}

func requestFields() []field.Field[certificate] {
	return []field.Field[certificate]{
		field.String("domain_name", "The main name of a certificate to request, such as `example.com` or `*.example.com`.",
			func(c *certificate) **string { return &c.DomainName }).Computed().Replace().AnyCase().Validate(domainName),
		field.Set("subject_alternative_names", "Further names for a requested certificate. ACM adds `domain_name` by itself.",
			func(c *certificate) *[]string { return &c.SubjectAlternativeNames },
		).Computed().Replace().AnyCase().Validate(field.Each(domainName)).
			SameWhen(func(prior, next *certificate) bool { return slices.Equal(prior.names(), next.names()) }),
		field.Enum("key_algorithm", "The kind of key for a requested certificate. ACM's default is `RSA_2048`.",
			func(c *certificate) *types.KeyAlgorithm { return &c.KeyAlgorithm }).Computed().Replace(),
		field.Enum("validation_method", "How to prove control of a public certificate's names. It reads `NONE` for any other certificate.",
			func(c *certificate) *types.ValidationMethod { return &c.method },
		).Computed().Replace().ConflictsWith("certificate_authority_arn"),
		field.BlockSet("validation_option", "Where to send the e-mails that validate a name.",
			func(c *certificate) *[]types.DomainValidationOption { return &c.validationOptions },
			field.String("domain_name", "One of the certificate's names.",
				func(o *types.DomainValidationOption) **string { return &o.DomainName }).Required().AnyCase(),
			field.String("validation_domain", "The domain of the addresses to write to: the name itself, or a parent of it.",
				func(o *types.DomainValidationOption) **string { return &o.ValidationDomain }).Required().AnyCase(),
		).Replace().Secret(),
		field.String("certificate_authority_arn", "The AWS Private CA that issues a private certificate.",
			func(c *certificate) **string { return &c.CertificateAuthorityArn }).Replace().Validate(field.ARN),
		field.Text("early_renewal_duration", "How long before it expires an apply renews a private certificate, as in `P90D`, `P1Y2M` or `2160h`.",
			func(c *certificate) *string { return &c.earlyRenewal },
		).ConflictsWith("validation_method").Validate(func(s string) error { _, err := parseLead(s); return err }),
		field.Block("options", "Options of a requested certificate.",
			func(c *certificate) **types.CertificateOptions { return &c.Options },
			field.Enum("certificate_transparency_logging_preference",
				"Whether to record the certificate in public logs. AWS has withdrawn the opt-out, so `DISABLED` may have no effect.", logging,
			).Default(string(types.CertificateTransparencyLoggingPreferenceEnabled)),
			field.Enum("export", "Whether the certificate can be exported with its key. Changing it replaces the resource.",
				func(o *types.CertificateOptions) *types.CertificateExport { return &o.Export }).Computed(),
		).Unmanaged().AbsentWhen(func(o *types.CertificateOptions) bool {
			return *logging(o) != types.CertificateTransparencyLoggingPreferenceDisabled && o.Export != types.CertificateExportEnabled
		}),
	}
}

func logging(o *types.CertificateOptions) *types.CertificateTransparencyLoggingPreference {
	return &o.CertificateTransparencyLoggingPreference //nolint:staticcheck // deprecated, but part of the official schema
}

func importFields() []field.Field[certificate] {
	return []field.Field[certificate]{
		field.Text("certificate_body", "A certificate to import, as PEM. A new one is imported under the same ARN, "+
			"unless it has another type or size of key or drops a key usage, which replaces the resource.",
			func(c *certificate) *string { return &c.body }).Equivalent(field.SamePEM),
		field.Text("certificate_chain", "The imported certificate's intermediate certificates, as PEM.",
			func(c *certificate) *string { return &c.chain }).Equivalent(field.SamePEM),
		field.Text("private_key", "The imported certificate's key, as PEM. It is kept in the state, which `private_key_wo` avoids.",
			func(c *certificate) *string { return &c.key }).Equivalent(field.SamePEM).Sensitive().Secret(),
		field.Text("private_key_wo", "The imported certificate's key, as PEM, kept out of the plan and the state. It needs Terraform or OpenTofu 1.11.",
			func(c *certificate) *string { return &c.writeOnlyKey }).Sensitive().WriteOnly(),
		field.Int("private_key_wo_version", "Change this number to import `private_key_wo` again. A new `certificate_body` or `certificate_chain` does that too.",
			func(c *certificate) **int64 { return &c.keyVersion }).Secret().Between(0, math.MaxInt32).RequiredWith("private_key_wo"),
	}
}

func statusFields() []field.Field[certificate] {
	return []field.Field[certificate]{
		field.String("arn", "The certificate's ARN.", func(c *certificate) **string { return &c.CertificateArn }).ReadOnly(),
		field.Text("status", "The certificate's status, such as `PENDING_VALIDATION` or `ISSUED`.",
			func(c *certificate) *types.CertificateStatus { return &c.Status }).ReadOnly(),
		field.Text("type", "`AMAZON_ISSUED`, `PRIVATE` or `IMPORTED`.",
			func(c *certificate) *types.CertificateType { return &c.Type }).ReadOnly(),
		field.Time("not_before", "When the certificate becomes valid.", func(c *certificate) **time.Time { return &c.NotBefore }),
		field.Time("not_after", "When the certificate expires.", func(c *certificate) **time.Time { return &c.NotAfter }),
		field.BlockSet("domain_validation_options", "The DNS records that validate the certificate, one for each name. A name and its wildcard share a record.",
			func(c *certificate) *[]record { return &c.records },
			field.Text("domain_name", "The name, in lower case. It is known at plan, so it can key a `for_each`.",
				func(r *record) *string { return &r.domain }),
			field.Text("resource_record_name", "The record's name.", func(r *record) *string { return &r.name }),
			field.Text("resource_record_type", "The record's type.", func(r *record) *string { return &r.kind }),
			field.Text("resource_record_value", "The record's value.", func(r *record) *string { return &r.value }),
		).ReadOnly().Key("domain_name"),
		field.List("validation_emails", "The addresses that were sent a validation e-mail.",
			func(c *certificate) *[]string { return &c.emails }).ReadOnly(),
		field.Text("renewal_eligibility", "`ELIGIBLE` if ACM can renew the certificate.",
			func(c *certificate) *types.RenewalEligibility { return &c.RenewalEligibility }).ReadOnly(),
		field.Bool("pending_renewal", "Whether `early_renewal_duration` has been reached, so that the next apply renews the certificate.",
			func(c *certificate) **bool { return &c.pendingRenewal }).ReadOnly(),
		field.Block("renewal_summary", "The latest renewal.",
			func(c *certificate) **types.RenewalSummary { return &c.RenewalSummary },
			field.Text("renewal_status", "Its status.", func(s *types.RenewalSummary) *types.RenewalStatus { return &s.RenewalStatus }),
			field.Text("renewal_status_reason", "Why it failed.", func(s *types.RenewalSummary) *types.FailureReason { return &s.RenewalStatusReason }),
			field.Time("updated_at", "When its status last changed.", func(s *types.RenewalSummary) **time.Time { return &s.UpdatedAt }),
		).ReadOnly(),
	}
}

func domainName(name string) error {
	if strings.HasSuffix(name, ".") {
		return fmt.Errorf("must not end with a dot, as %q does", name)
	}
	return field.Length(1, 253)(name)
}

// checkOrigin keeps the arguments of a request apart from those of an import. It blames none of them, since
// Terraform would print its source, which may be the key.
func checkOrigin(_ *certificate, config field.Config) error {
	set := func(names ...string) []string {
		return slices.DeleteFunc(names, func(name string) bool { return !config.Set(name) })
	}
	imported := set("certificate_body", "certificate_chain", "private_key", "private_key_wo")
	requested := set("domain_name", "subject_alternative_names", "key_algorithm", "validation_method", "validation_option",
		"certificate_authority_arn", "early_renewal_duration", "options.certificate_transparency_logging_preference")
	switch keyless := config.Unset("private_key") && config.Unset("private_key_wo"); {
	case len(imported) > 0 && len(requested) > 0:
		return fmt.Errorf("%s imports a certificate, and cannot be set together with %s, which requests one", imported[0], requested[0])
	case config.Set("private_key") && config.Set("private_key_wo"):
		return errors.New("only one of private_key, private_key_wo can be set")
	case config.Unset("domain_name") && (keyless || config.Unset("certificate_body")):
		return errors.New("set domain_name to request a certificate, or certificate_body with private_key or private_key_wo to import one")
	}
	return nil
}
