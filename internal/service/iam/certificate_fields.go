package iam

import (
	"math"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/uniquename"
)

const maxNameLength = 128

type certificate struct {
	types.ServerCertificateMetadata
	namePrefix string

	body, chain, key, writeOnlyKey string
	keyVersion                     *int64

	tags tags.Map
}

// name prefers the ARN, because the state of a certificate configured with name = "" must say "" at first.
func (c *certificate) name() string {
	if arn := aws.ToString(c.Arn); arn != "" {
		return arn[strings.LastIndexByte(arn, '/')+1:]
	}
	return aws.ToString(c.ServerCertificateName)
}

func certificateFields() []field.Field[certificate] {
	return []field.Field[certificate]{
		field.String("name", "The certificate's name, unique in the account. By default one is generated.",
			func(c *certificate) **string { return &c.ServerCertificateName },
		).Computed().ChangesWith("name_prefix").ConflictsWith("name_prefix").Validate(field.Length(1, maxNameLength)),
		field.Text("name_prefix", "The start of a generated name. Use it with `create_before_destroy`, since two certificates cannot share a name.",
			func(c *certificate) *string { return &c.namePrefix },
		).Computed().ChangesWith("name").Validate(field.Length(1, maxNameLength-uniquename.SuffixLength)),
		field.String("path", "The certificate's path. CloudFront needs one that starts with `/cloudfront/`.",
			func(c *certificate) **string { return &c.Path }).Default("/").
			Equivalent(func(a, b string) bool { return a+b == "/" }),

		field.Text("certificate_body", "The certificate, as PEM.",
			func(c *certificate) *string { return &c.body }).Required().Replace().Equivalent(field.SameStoredPEM),
		field.Text("certificate_chain", "The intermediate certificates, as PEM.",
			func(c *certificate) *string { return &c.chain }).Replace().Equivalent(field.SameStoredPEM),
		field.Text("private_key", "The certificate's key, as PEM. It is kept in the state, which `private_key_wo` avoids. Changing it replaces the resource.",
			func(c *certificate) *string { return &c.key }).Sensitive().Secret().ReplaceIfSet().Equivalent(field.SameStoredPEM),
		field.Text("private_key_wo", "The certificate's key, as PEM, kept out of the plan and the state. It needs Terraform or OpenTofu 1.11.",
			func(c *certificate) *string { return &c.writeOnlyKey }).Sensitive().WriteOnly(),
		field.Int("private_key_wo_version", "Change this number to replace the certificate and upload `private_key_wo` again.",
			func(c *certificate) **int64 { return &c.keyVersion }).Secret().ReplaceIfSet().Between(0, math.MaxInt32).RequiredWith("private_key_wo"),
		field.ExactlyOneOf[certificate]("private_key", "private_key_wo"),

		field.String("arn", "The certificate's ARN.",
			func(c *certificate) **string { return &c.Arn }).ReadOnly().ChangesWith("name", "name_prefix", "path"),
		field.Time("expiration", "When the certificate expires.", func(c *certificate) **time.Time { return &c.Expiration }),
		field.Time("upload_date", "When the certificate was uploaded.", func(c *certificate) **time.Time { return &c.UploadDate }),
	}
}
