package simulator

import (
	"slices"
	"strings"

	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"
)

// edgeDemand is what CloudFront asks of a certificate, for itself or for an edge domain name.
// Public trust is not asked for, so that tests can use self-signed certificates.
func edgeDemand(names ...string) demand {
	return demand{region: "us-east-1", names: names, badKeys: []acmtypes.KeyAlgorithm{acmtypes.KeyAlgorithmEcSecp521r1}}
}

func (a cloudfrontAPI) vetViewerCertificate(d *distribution, config *types.DistributionConfig) error {
	refs, aliases := viewerCertificates(config), config.Aliases.Items
	if len(refs) == 0 {
		if len(aliases) > 0 {
			return refusef("InvalidViewerCertificate", "To add an alternate domain name (CNAME) to a CloudFront distribution, "+
				"you must attach a trusted certificate that validates your authorization to use the domain name.")
		}
		return nil
	}
	ref, need, v := refs[0], edgeDemand(aliases...), usable
	switch c := a.certificate(ref); {
	case d.config != nil && slices.Equal(refs, viewerCertificates(d.config)):
		if c != nil && !c.covers(aliases) {
			v = uncovered
		}
	case config.ViewerCertificate.CertificateSource == types.CertificateSourceAcm: //nolint:staticcheck // AWS still fills it in
		v = a.vet(ref, need)
	case c == nil || c.iamID != ref || !strings.HasPrefix(c.iamPath, "/cloudfront/"):
		v = missing
	default:
		need.iam = true
		v = a.vet(c.arn, need)
	}
	switch v {
	case usable:
		return nil
	case uncovered:
		return refusef("InvalidViewerCertificate",
			"The certificate that is attached to your distribution doesn't cover the alternate domain name (CNAME) that you're trying to add.")
	default:
		return refusef("InvalidViewerCertificate",
			"The specified SSL certificate doesn't exist, isn't in us-east-1 region, isn't valid, or doesn't include a valid certificate chain.")
	}
}
