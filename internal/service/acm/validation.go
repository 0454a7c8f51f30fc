package acm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/evidence"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// validation is the fact that ACM has issued a certificate. AWS has no object for it.
type validation struct {
	arn   string
	fqdns []string
	id    string
}

func validationDefinition() resourcekit.Definition[validation] {
	return resourcekit.Definition[validation]{
		Name: "acm_certificate_validation",
		Noun: "certificate validation",
		Description: "Waits until ACM has issued a public certificate, and changes nothing in AWS. Take `certificate_arn` from this " +
			"resource wherever the certificate is used, so that Terraform creates the validation records first.",
		Fields: []field.Field[validation]{
			field.Text("certificate_arn", "The certificate to wait for.",
				func(v *validation) *string { return &v.arn }).Required().Replace().Certificate(field.CertificateUse{}),
			field.Set("validation_record_fqdns", "The names of the DNS records that validate the certificate. If set, it must hold every one that ACM asks for.",
				func(v *validation) *[]string { return &v.fqdns }).Replace().Secret(),
		},
		ID:       func(v *validation) string { return v.id },
		ParseID:  parseValidationID,
		Identity: []string{"certificate_arn"},
		ARNs:     []string{"certificate_arn"},
		Waits:    resourcekit.Waits{Create: 75 * time.Minute},
		Create:   createValidation,
		Read:     readValidation,
		Gone:     notFound,
	}
}

func parseValidationID(id string, v *validation) error {
	v.arn = id
	return field.ARN(id)
}

func readValidation(ctx context.Context, call resourcekit.Call, known *validation) (*validation, error) {
	detail, err := describe(ctx, call, known.arn)
	if err != nil {
		return nil, err
	}
	if detail.Status != types.CertificateStatusIssued {
		return nil, retry.ErrNotFound
	}
	return &validation{arn: known.arn, fqdns: known.fqdns, id: issuedAt(detail)}, nil
}

func issuedAt(detail *types.CertificateDetail) string {
	return aws.ToTime(detail.IssuedAt).UTC().String()
}

// createValidation waits for as long as the resource's timeout allows.
func createValidation(ctx context.Context, c *resourcekit.Creation[validation]) error {
	wait := retry.Wait[types.CertificateStatus]{
		Subject: "certificate " + c.New.arn, Target: []types.CertificateStatus{types.CertificateStatusIssued}, NotFoundBudget: c.ReadLag(),
	}
	seen, err := retry.Poll(ctx, c.Clients.Engine(), wait, func(ctx context.Context) (*types.CertificateDetail, types.CertificateStatus, error) {
		detail, err := describe(ctx, c.Call, c.New.arn)
		if err != nil {
			return nil, "", err
		}
		return detail, detail.Status, c.New.check(detail)
	})
	if err == nil {
		c.New.id = issuedAt(seen)
		return nil
	}
	if _, waited := errors.AsType[*retry.Error](err); waited && seen != nil {
		err = fmt.Errorf("%w\n\n%s", err, awaited(seen))
	}
	return err
}

func awaited(detail *types.CertificateDetail) string {
	if steps := evidence.AwaitedSteps(detail.DomainValidationOptions); len(steps) > 0 {
		return "ACM is waiting for:\n  " + strings.Join(steps, "\n  ")
	}
	return "ACM lists no validation record or e-mail that it still waits for."
}

// check reports why waiting for the certificate makes no sense.
func (v *validation) check(detail *types.CertificateDetail) error {
	if detail.Type != types.CertificateTypeAmazonIssued {
		return field.Blame("certificate_arn", fmt.Errorf("certificate %s is %s and needs no validation. Use its ARN directly", v.arn, detail.Type))
	}
	if err := unissuable(detail); err != nil || len(v.fqdns) == 0 {
		return field.Blame("certificate_arn", err)
	}
	return field.Blame("validation_record_fqdns", v.checkRecords(detail.DomainValidationOptions))
}

func (v *validation) checkRecords(wanted []types.DomainValidation) error {
	var lacking []string
	for _, w := range wanted {
		if w.ValidationMethod != "" && w.ValidationMethod != types.ValidationMethodDns {
			return fmt.Errorf("validation_record_fqdns is for DNS validation, but %s is validated by %s", aws.ToString(w.DomainName), w.ValidationMethod)
		}
		if w.ResourceRecord == nil {
			continue // a later poll checks it
		}
		name := strings.TrimSuffix(aws.ToString(w.ResourceRecord.Name), ".")
		if !slices.ContainsFunc(v.fqdns, func(fqdn string) bool { return strings.EqualFold(strings.TrimSuffix(fqdn, "."), name) }) {
			lacking = append(lacking, fmt.Sprintf("%s, which validates %s", name, aws.ToString(w.DomainName)))
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	slices.Sort(lacking)
	return fmt.Errorf("validation_record_fqdns lacks:\n  %s", strings.Join(lacking, "\n  "))
}
