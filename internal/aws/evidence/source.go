package evidence

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
)

// ACM is the part of the ACM client that evidence needs.
type ACM = acm.DescribeCertificateAPIClient

// IAM is the part of the IAM client that evidence needs.
type IAM interface {
	iam.ListServerCertificatesAPIClient
	GetServerCertificate(context.Context, *iam.GetServerCertificateInput, ...func(*iam.Options)) (*iam.GetServerCertificateOutput, error)
}

// reference is a certificate's ARN or IAM id, taken apart.
type reference struct {
	id      string
	region  string // set for ACM only
	iamName string // set for an IAM ARN only
}

func parseReference(id string) (reference, bool) {
	parsed, err := arn.Parse(id)
	switch {
	case err != nil:
		return reference{id: id}, !strings.ContainsAny(id, ":/")
	case parsed.Service == "acm" && parsed.Region != "" && strings.HasPrefix(parsed.Resource, "certificate/"):
		return reference{id: id, region: parsed.Region}, true
	case parsed.Service == "iam" && strings.HasPrefix(parsed.Resource, "server-certificate/"):
		return reference{id: id, iamName: path.Base(parsed.Resource)}, true
	}
	return reference{}, false
}

// permissions lists the actions that a lookup of the certificate needs.
func (r reference) permissions() string {
	switch {
	case r.region != "":
		return "acm:DescribeCertificate"
	case r.iamName != "":
		return "iam:GetServerCertificate"
	}
	return "iam:ListServerCertificates and iam:GetServerCertificate"
}

// certificate is what ACM or IAM says of one. Empty fields are not known.
type certificate struct {
	status   acmtypes.CertificateStatus
	reason   string // for a failure or a revocation
	notAfter time.Time
	names    []string
	key      acmtypes.KeyAlgorithm
	iamPath  string
	awaited  []string // validation steps that are not done
	inUseBy  []string
}

var errMissing = errors.New("no such certificate")

type source struct {
	acm func(region string) ACM
	iam func() IAM
}

// fetch returns errMissing if the certificate does not exist.
func (s source) fetch(ctx context.Context, ref reference) (certificate, error) {
	if ref.region != "" {
		return s.fromACM(ctx, ref)
	}
	return s.fromIAM(ctx, ref)
}

func (s source) fromACM(ctx context.Context, ref reference) (certificate, error) {
	out, err := s.acm(ref.region).DescribeCertificate(ctx, &acm.DescribeCertificateInput{CertificateArn: &ref.id})
	if _, gone := errors.AsType[*acmtypes.ResourceNotFoundException](err); gone {
		return certificate{}, errMissing
	}
	if err != nil || out.Certificate == nil {
		return certificate{}, err
	}
	detail := out.Certificate
	c := certificate{
		status:   detail.Status,
		reason:   string(detail.FailureReason) + string(detail.RevocationReason),
		notAfter: aws.ToTime(detail.NotAfter),
		names:    detail.SubjectAlternativeNames,
		// DescribeCertificate spells RSA_2048 as RSA-2048.
		key:     acmtypes.KeyAlgorithm(strings.ReplaceAll(string(detail.KeyAlgorithm), "-", "_")),
		awaited: AwaitedSteps(detail.DomainValidationOptions),
		inUseBy: detail.InUseBy,
	}
	if len(c.names) > 0 && detail.DomainName != nil {
		c.names = appendNew(c.names, *detail.DomainName)
	}
	return c, nil
}

// AwaitedSteps words what ACM still needs before it issues a certificate.
func AwaitedSteps(validations []acmtypes.DomainValidation) []string {
	var steps []string
	for _, v := range validations {
		switch record := v.ResourceRecord; {
		case v.ValidationStatus == acmtypes.DomainStatusSuccess:
		case record != nil:
			steps = appendNew(steps, fmt.Sprintf("the DNS record %s %s %s", aws.ToString(record.Name), record.Type, aws.ToString(record.Value)))
		case v.ValidationMethod == acmtypes.ValidationMethodEmail:
			steps = appendNew(steps, "approval of the e-mail for "+aws.ToString(v.DomainName))
		}
	}
	return steps
}

func (s source) fromIAM(ctx context.Context, ref reference) (certificate, error) {
	name := ref.iamName
	if name == "" {
		var err error
		if name, err = s.nameOf(ctx, ref.id); err != nil {
			return certificate{}, err
		}
	}
	out, err := s.iam().GetServerCertificate(ctx, &iam.GetServerCertificateInput{ServerCertificateName: &name})
	if _, gone := errors.AsType[*iamtypes.NoSuchEntityException](err); gone {
		return certificate{}, errMissing
	}
	if err != nil || out.ServerCertificate == nil || out.ServerCertificate.ServerCertificateMetadata == nil {
		return certificate{}, err
	}
	metadata := out.ServerCertificate.ServerCertificateMetadata
	if ref.iamName != "" && !strings.EqualFold(aws.ToString(metadata.Arn), ref.id) {
		return certificate{}, errMissing // a namesake, under another path or account
	}
	c := certificate{notAfter: aws.ToTime(metadata.Expiration), iamPath: aws.ToString(metadata.Path)}
	if block, _ := pem.Decode([]byte(aws.ToString(out.ServerCertificate.CertificateBody))); block != nil {
		if parsed, err := x509.ParseCertificate(block.Bytes); err == nil {
			c.names = parsed.DNSNames
		}
	}
	return c, nil
}

func (s source) nameOf(ctx context.Context, id string) (string, error) {
	pages := iam.NewListServerCertificatesPaginator(s.iam(), &iam.ListServerCertificatesInput{})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return "", err
		}
		for _, metadata := range page.ServerCertificateMetadataList {
			if aws.ToString(metadata.ServerCertificateId) == id {
				return aws.ToString(metadata.ServerCertificateName), nil
			}
		}
	}
	return "", errMissing
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
