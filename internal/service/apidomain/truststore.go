package apidomain

import (
	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

// Truststore is a domain's mutual TLS setting. The zero value is mutual TLS switched off.
type Truststore struct{ URI, Version string }

// NewTruststore converts from either SDK.
func NewTruststore(uri, version *string) Truststore {
	if aws.ToString(uri) == "" {
		return Truststore{}
	}
	return Truststore{URI: *uri, Version: aws.ToString(version)}
}

// Request returns what to send to get from old to t. AWS leaves alone a member that is nil, and clears one
// that is "".
func (t Truststore) Request(old Truststore) (uri, version *string) {
	if t.URI != "" && (t.Version != "" || old.Version != "") {
		version = &t.Version
	}
	return &t.URI, version
}

// TruststoreField declares the mutual_tls_authentication block.
func TruststoreField[T any](at func(*T) *Truststore) field.Field[T] {
	return field.BlockFunc("mutual_tls_authentication", "Makes clients present a certificate. Remove the block to switch that off.",
		func(o *T) *Truststore {
			if at(o).URI == "" {
				return nil
			}
			return at(o)
		},
		func(o *T, t *Truststore) { *at(o) = *field.Ensure(&t) },
		field.Text("truststore_uri", "The PEM bundle of trusted authorities, as `s3://BUCKET/KEY`.",
			func(t *Truststore) *string { return &t.URI }).Required(),
		field.Text("truststore_version", "The version of that S3 object, in a bucket with versioning.",
			func(t *Truststore) *string { return &t.Version }),
	).AbsentWhen(func(t *Truststore) bool { return t.URI == "" })
}
