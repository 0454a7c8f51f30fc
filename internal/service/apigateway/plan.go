package apigateway

import (
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

func planDomain(d *resourcekit.Draft[domain]) error {
	if d.Old != nil && needsNewDomain(d.Old, d.New) {
		d.Replace("endpoint_configuration")
	}
	return field.Blame("certificate_arn", checkCertificate(d))
}

func needsNewDomain(old, next *domain) bool {
	switch kind := next.endpointType(); {
	case kind == "":
		return false
	case kind == types.EndpointTypePrivate || old.private():
		return (kind == types.EndpointTypePrivate) != old.private() // they are different objects, with different ids
	default:
		return !old.hasEndpoint(kind) && !canMigrate(old, next)
	}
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
