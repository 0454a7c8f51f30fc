package simulator_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func describeCertificate(t *testing.T, client *acm.Client, arn *string) *types.CertificateDetail {
	return must(client.DescribeCertificate(t.Context(), &acm.DescribeCertificateInput{CertificateArn: arn})).Certificate
}

func TestRequestedCertificate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim := simulator.New(simulator.Config{ReadLag: simulator.Delay{Calls: 1}, Records: simulator.Delay{Calls: 1}, Validation: simulator.Delay{Calls: 2}})
		client, ctx := acm.NewFromConfig(sim.AWSConfig("")), t.Context()
		request := &acm.RequestCertificateInput{
			DomainName: new("Example.com"), SubjectAlternativeNames: []string{"*.example.com"}, ValidationMethod: "DNS", IdempotencyToken: new("once"),
		}
		arn := must(client.RequestCertificate(ctx, request)).CertificateArn
		equal(t, must(client.RequestCertificate(ctx, request)).CertificateArn, arn)
		expect(t, answer(client.DescribeCertificate(ctx, &acm.DescribeCertificateInput{CertificateArn: arn})), "ResourceNotFoundException")
		expect(t, answer(client.GetCertificate(ctx, &acm.GetCertificateInput{CertificateArn: arn})), "RequestInProgressException")
		equal(t, describeCertificate(t, client, arn).DomainValidationOptions[0].ResourceRecord, nil)
		pending := describeCertificate(t, client, arn)
		equal(t, []any{pending.Status, pending.KeyAlgorithm}, []any{types.CertificateStatusPendingValidation, types.KeyAlgorithm("RSA-2048")})
		equal(t, pending.SubjectAlternativeNames, []string{"*.example.com", "example.com"})
		equal(t, pending.DomainValidationOptions[0].ResourceRecord, pending.DomainValidationOptions[1].ResourceRecord)
		contains(t, *pending.DomainValidationOptions[0].ResourceRecord.Name, ".example.com.")
		equal(t, describeCertificate(t, client, arn).Status, "ISSUED")
		equal(t, sim.Objects(simulator.KindACMValidation)[0].ID, *arn)
		sim.SetStatus(*arn, "REVOKED")
		equal(t, describeCertificate(t, client, arn).Status, "REVOKED")

		time.Sleep(time.Hour)
		sim.Configure(func(c *simulator.Config) { *c = simulator.Config{Validation: simulator.Delay{Forever: true}} })
		request.ValidationMethod = ""
		second := must(client.RequestCertificate(ctx, request)).CertificateArn
		equal(t, describeCertificate(t, client, second).DomainValidationOptions[0].ValidationEmails[0], "admin@example.com")
		time.Sleep(72 * time.Hour)
		equal(t, describeCertificate(t, client, second).Status, "VALIDATION_TIMED_OUT")
	})
}

func TestPrivateCertificateRenews(t *testing.T) {
	sim := simulator.New(simulator.Config{Transition: simulator.Delay{Calls: 1}})
	client, ctx := acm.NewFromConfig(sim.AWSConfig("")), t.Context()
	arn := must(client.RequestCertificate(ctx, &acm.RequestCertificateInput{DomainName: new(host), CertificateAuthorityArn: new("arn:ca")})).CertificateArn
	before := describeCertificate(t, client, arn)
	equal(t, []string{string(before.Type), string(before.RenewalEligibility)}, []string{"PRIVATE", "ELIGIBLE"})
	must(client.RenewCertificate(ctx, &acm.RenewCertificateInput{CertificateArn: arn}))
	equal(t, describeCertificate(t, client, arn).RenewalSummary.RenewalStatus, "PENDING_AUTO_RENEWAL")
	after := describeCertificate(t, client, arn)
	equal(t, []any{string(after.RenewalSummary.RenewalStatus), *after.Serial == *before.Serial}, []any{"SUCCESS", false})

	options := &acm.UpdateCertificateOptionsInput{CertificateArn: arn, Options: &types.CertificateOptions{Export: "DISABLED"}}
	expect(t, answer(client.UpdateCertificateOptions(ctx, options)), "ValidationException", "cannot be updated")
	options.Options = &types.CertificateOptions{CertificateTransparencyLoggingPreference: "DISABLED"}
	must(client.UpdateCertificateOptions(ctx, options))
	equal(t, *describeCertificate(t, client, arn).Options, types.CertificateOptions{CertificateTransparencyLoggingPreference: "DISABLED", Export: "ENABLED"})
}

func TestImportedCertificate(t *testing.T) {
	sim := simulator.New(simulator.Config{PageSize: 1})
	client, ctx := acm.NewFromConfig(sim.AWSConfig("")), t.Context()
	rsa, ec := simulator.SelfSigned(host), simulator.Certificate{Key: "EC_prime256v1"}.SelfSigned()
	in := &acm.ImportCertificateInput{Certificate: []byte(rsa.Certificate), PrivateKey: []byte(ec.PrivateKey), Tags: []types.Tag{{Key: new("a"), Value: new("1")}}}
	expect(t, answer(client.ImportCertificate(ctx, in)), "ValidationException", "does not match")
	in.PrivateKey = []byte(rsa.PrivateKey)
	arn := must(client.ImportCertificate(ctx, in)).CertificateArn
	equal(t, *must(client.GetCertificate(ctx, &acm.GetCertificateInput{CertificateArn: arn})).Certificate, rsa.Certificate)

	in.CertificateArn, in.Certificate, in.PrivateKey = arn, []byte(ec.Certificate), []byte(ec.PrivateKey)
	expect(t, answer(client.ImportCertificate(ctx, in)), "ValidationException", "re-import")
	in.Tags = nil
	expect(t, answer(client.ImportCertificate(ctx, in)), "ValidationException", "different from RSA_2048")
	in.CertificateArn = nil
	equal(t, describeCertificate(t, client, must(client.ImportCertificate(ctx, in)).CertificateArn).KeyAlgorithm, "EC-prime256v1")

	count := func(in *acm.ListCertificatesInput) (pages int) {
		for p := acm.NewListCertificatesPaginator(client, in); p.HasMorePages(); pages++ {
			equal(t, len(must(p.NextPage(ctx)).CertificateSummaryList), 1)
		}
		return pages
	}
	equal(t, count(nil), 1)
	equal(t, count(&acm.ListCertificatesInput{Includes: &types.Filters{KeyTypes: types.KeyAlgorithm("").Values()}}), 2)

	tags := []types.Tag{{Key: new("b"), Value: new("2")}}
	must(client.AddTagsToCertificate(ctx, &acm.AddTagsToCertificateInput{CertificateArn: arn, Tags: tags}))
	must(client.RemoveTagsFromCertificate(ctx, &acm.RemoveTagsFromCertificateInput{CertificateArn: arn, Tags: []types.Tag{{Key: new("a")}, {Key: new("b"), Value: new("other")}}}))
	equal(t, must(client.ListTagsForCertificate(ctx, &acm.ListTagsForCertificateInput{CertificateArn: arn})).Tags, tags)
}

func TestRequestCertificateRefusals(t *testing.T) {
	client := acm.NewFromConfig(simulator.New(simulator.Config{}).AWSConfig(""))
	for part, in := range map[string]acm.RequestCertificateInput{
		"domainName":       {SubjectAlternativeNames: []string{"a.*.example.com"}},
		"idempotencyToken": {IdempotencyToken: new("has-hyphen")},
		"RSA_4096":         {KeyAlgorithm: "RSA_4096"},
		"enum":             {ValidationMethod: "dns"},
		"reserved":         {Tags: []types.Tag{{Key: new("aws:x")}}},
		"example.org":      {DomainValidationOptions: []types.DomainValidationOption{{DomainName: new(host), ValidationDomain: new("example.org")}}},
	} {
		in.DomainName = new(host)
		contains(t, answer(client.RequestCertificate(t.Context(), &in)), part)
	}
}
