package field

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
)

// CertificateUse says which certificates a service takes. The zero value takes one from ACM in the
// resource's own region.
type CertificateUse struct {
	// Region is where an ACM certificate must be, if not in the resource's region. It binds only the
	// commercial partition, since the others keep such certificates elsewhere.
	Region string
	// IAM admits IAM server certificates too.
	IAM bool
}

// Certificate marks a string as a certificate's ARN. One that is malformed or in the wrong region is then
// an error at plan, since no amount of waiting would make AWS accept it.
func (d *Decl[T, V]) Certificate(use CertificateUse) *Decl[T, V] {
	d.spec.InRegion = use.Check
	return d
}

var accountID = regexp.MustCompile(`^\d{12}$`)

// Check reports why a resource in a region can never use a certificate. A region of "" is not compared.
func (u CertificateUse) Check(certificate, region string) error {
	parsed, err := arn.Parse(certificate)
	kind, name, _ := strings.Cut(parsed.Resource, "/")
	wellFormed := err == nil && strings.HasPrefix(parsed.Partition, "aws") && accountID.MatchString(parsed.AccountID) &&
		name != "" && !strings.ContainsAny(certificate, " \t\r\n")
	switch {
	case wellFormed && parsed.Service == "iam" && kind == "server-certificate" && parsed.Region == "":
		if !u.IAM {
			return fmt.Errorf("%s is an IAM server certificate, and only an ACM certificate can be used here", certificate)
		}
		return nil
	case !wellFormed || parsed.Service != "acm" || kind != "certificate" || parsed.Region == "":
		form := "arn:aws:acm:REGION:ACCOUNT:certificate/ID"
		if u.IAM {
			form += " or arn:aws:iam::ACCOUNT:server-certificate/NAME"
		}
		return fmt.Errorf("%q is not the ARN of a certificate, which looks like %s", certificate, form)
	case u.Region != "" && parsed.Partition != "aws":
		return nil
	}
	if want := cmp.Or(u.Region, region); want != "" && parsed.Region != want {
		return fmt.Errorf("the certificate is in %s, but must be in %s. Request or import one there; %s cannot be used",
			parsed.Region, want, certificate)
	}
	return nil
}
