package apigateway

import (
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

func planDomain(d *resourcekit.Draft[domain]) error {
	// Private and public domains are different objects, with different ids.
	if kind := d.New.endpointType(); d.Old != nil && kind != "" && (kind == types.EndpointTypePrivate) != d.Old.private() {
		d.Replace("endpoint_configuration")
	}
	return field.Blame("certificate_arn", checkCertificate(d))
}

// checkCertificate checks certificate_arn, whose proper region depends on the endpoint type.
func checkCertificate(d *resourcekit.Draft[domain]) error {
	if d.New.CertificateArn == nil {
		return nil
	}
	certificate, kind := *d.New.CertificateArn, d.New.endpointType()
	switch {
	case !d.Config.Known(endpointTypes), kind == types.EndpointTypeRegional:
		return field.CertificateUse{}.Check(certificate, "")
	case kind == types.EndpointTypePrivate, kind == "" && d.New.private():
		return field.CertificateUse{}.Check(certificate, d.Region)
	}
	return field.CertificateUse{Region: "us-east-1"}.Check(certificate, d.Region)
}
