package apigateway

import (
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

func planDomain(p *resourcekit.Plan[domain]) error {
	if p.Old != nil && needsNewDomain(p.Old, p.New) {
		p.Replace("endpoint_configuration")
	}
	return field.Blame("certificate_arn", checkCertificate(p))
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
func checkCertificate(p *resourcekit.Plan[domain]) error {
	if p.New.CertificateArn == nil {
		return nil
	}
	certificate, kind := *p.New.CertificateArn, p.New.endpointType()
	switch {
	case !p.Config.Known(endpointTypes), kind == types.EndpointTypeRegional:
		return field.CertificateUse{}.Check(certificate, "")
	case kind == types.EndpointTypePrivate, kind == "" && p.New.private():
		return field.CertificateUse{}.Check(certificate, p.Region)
	}
	return field.CertificateUse{Region: "us-east-1"}.Check(certificate, p.Region)
}
