package acm

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// methodNone is the validation method of a certificate that needs no validation.
const methodNone types.ValidationMethod = "NONE"

type (
	creation = resourcekit.Creation[certificate]
	change   = resourcekit.Change[certificate]
)

func certificateDefinition() resourcekit.Definition[certificate] {
	return resourcekit.Definition[certificate]{
		Name: "acm_certificate",
		Noun: "certificate",
		Description: "A certificate in AWS Certificate Manager: public, private or imported. A public one is not issued yet when its " +
			"create ends; `settle_acm_certificate_validation` waits for that. A delete waits for services to release the certificate.",
		Fields:   certificateFields(),
		ID:       func(c *certificate) string { return aws.ToString(c.CertificateArn) },
		ParseID:  func(id string, c *certificate) error { c.CertificateArn = &id; return field.ARN(id) },
		Identity: []string{"arn"},
		Waits:    resourcekit.Waits{Create: detailsWait, Update: renewalWait},
		Tags:     &resourcekit.Tagging[certificate]{List: listTags, Update: updateTags},
		Plan:     planCertificate,
		Create:   createCertificate,
		Read:     readCertificate,
		Update:   updateCertificate,
		Delete:   deleteCertificate,
		Gone:     notFound,
	}
}

var notFound = resourcekit.Is[*types.ResourceNotFoundException]

func createCertificate(ctx context.Context, c *creation) error {
	if c.New.DomainName == nil {
		return importCertificate(ctx, c)
	}
	if err := requestCertificate(ctx, c); err != nil {
		return err
	}
	return awaitDetails(ctx, c.Call, c.New.names())
}

func requestCertificate(ctx context.Context, c *creation) error {
	wanted := c.New
	input := &acm.RequestCertificateInput{
		IdempotencyToken: new(rand.Text()),
		DomainName:       wanted.DomainName, SubjectAlternativeNames: wanted.SubjectAlternativeNames, KeyAlgorithm: wanted.KeyAlgorithm,
		ValidationMethod: wanted.method, DomainValidationOptions: wanted.validationOptions,
		CertificateAuthorityArn: wanted.CertificateAuthorityArn, Options: wanted.Options, Tags: sdkTags(c.Tags),
	}
	request := func(ctx context.Context) (*string, error) {
		out, err := c.Clients.ACM(c.Region).RequestCertificate(ctx, input)
		if err != nil {
			return nil, err
		}
		return out.CertificateArn, named("RequestCertificate", out.CertificateArn)
	}
	// With the token, sending the request again returns the same certificate, so that serves as the recovery.
	arn, err := retry.DoOrRecover(ctx, c.Clients.Engine(), retry.Call{}, request,
		func(ctx context.Context) (*string, bool, error) {
			arn, err := request(ctx)
			return arn, err == nil, err
		})
	if resourcekit.Unsure(err) {
		return fmt.Errorf("%w\n\nLook in %s for a new certificate for %s, and import or delete it", err, c.Region, aws.ToString(wanted.DomainName))
	} else if err != nil {
		return err
	}
	wanted.CertificateArn = arn
	c.Created()
	return nil
}

func named(operation string, arn *string) error {
	if aws.ToString(arn) == "" {
		return resourcekit.MissingID(operation)
	}
	return nil
}

// describe adds [retry.ErrNotFound] to the error for a missing certificate, unless a rule has waited for it.
func describe(ctx context.Context, call resourcekit.Call, arn string) (*types.CertificateDetail, error) {
	out, err := call.Clients.ACM(call.Region).DescribeCertificate(ctx, &acm.DescribeCertificateInput{CertificateArn: &arn})
	final, retried := errors.AsType[*retry.Error](err)
	switch {
	case notFound(err) && (!retried || final.Stop == retry.StopFinal):
		return nil, fmt.Errorf("%w: %w", retry.ErrNotFound, err)
	case err != nil:
		return nil, err
	case out.Certificate == nil:
		return nil, fmt.Errorf("the reply to DescribeCertificate does not describe %s", arn)
	}
	return out.Certificate, nil
}

func readCertificate(ctx context.Context, call resourcekit.Call, known *certificate) (*certificate, error) {
	detail, err := describe(ctx, call, call.ID)
	if err != nil {
		return nil, err
	}
	if detail.Status == types.CertificateStatusValidationTimedOut {
		return nil, retry.ErrNotFound // it can never be issued, so the next apply requests another
	}
	c := &certificate{CertificateDetail: *detail, method: methodNone, earlyRenewal: known.earlyRenewal, chain: known.chain}
	// DescribeCertificate spells RSA_2048 as RSA-2048.
	c.KeyAlgorithm = types.KeyAlgorithm(strings.ReplaceAll(string(c.KeyAlgorithm), "-", "_"))
	c.pendingRenewal = new(c.renewalDue(time.Now()))
	if c.Type == types.CertificateTypeAmazonIssued {
		c.method = known.method
	}
	for _, v := range detail.DomainValidationOptions {
		if c.Type == types.CertificateTypeAmazonIssued {
			c.method = cmp.Or(v.ValidationMethod, c.method)
		}
		if r := v.ResourceRecord; r != nil {
			c.records = append(c.records, record{strings.ToLower(aws.ToString(v.DomainName)), aws.ToString(r.Name), string(r.Type), aws.ToString(r.Value)})
		}
		c.emails = append(c.emails, v.ValidationEmails...)
	}
	slices.Sort(c.emails) // ACM varies the order of the entries

	switch {
	case c.Type == types.CertificateTypeImported:
		c.Options = known.Options // they mean nothing here
		c.body, err = currentBody(ctx, call, detail, known.body)
	case c.Options != nil && known.Options != nil && *logging(known.Options) == types.CertificateTransparencyLoggingPreferenceDisabled:
		// AWS has withdrawn the opt-out. Reporting that as drift would plan an update that can never take.
		*logging(c.Options) = *logging(known.Options)
	}
	return c, err
}

func updateCertificate(ctx context.Context, c *change) error {
	if c.Old.Type == types.CertificateTypeImported {
		return reimport(ctx, c)
	}
	if c.Changed("options") {
		_, err := c.Clients.ACM(c.Region).UpdateCertificateOptions(ctx,
			&acm.UpdateCertificateOptionsInput{CertificateArn: &c.ID, Options: c.New.Options})
		if err != nil {
			return err
		}
	}
	retimed := *c.Old
	retimed.earlyRenewal = c.New.earlyRenewal
	if c.Changed("pending_renewal", "early_renewal_duration") && retimed.renewalDue(time.Now()) {
		return renew(ctx, c.Call)
	}
	return nil
}

func deleteCertificate(ctx context.Context, call resourcekit.Call, _ *certificate) error {
	_, err := call.Clients.ACM(call.Region).DeleteCertificate(ctx, &acm.DeleteCertificateInput{CertificateArn: &call.ID})
	return err
}
