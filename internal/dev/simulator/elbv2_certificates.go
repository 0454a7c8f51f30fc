package simulator

import (
	"slices"

	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// extraCertificate is an entry of a listener's certificate list.
type extraCertificate struct {
	record
	arn string
}

func (l *listener) extra(arn string) *extraCertificate {
	return find(l.extras, func(e *extraCertificate) bool { return e.arn == arn })
}

func (a elbv2API) vetCertificates(balancer string, arns []string) error {
	need := demand{region: a.region, iam: true}
	if balancerType(balancer) == types.LoadBalancerTypeEnumNetwork {
		need.badKeys = []acmtypes.KeyAlgorithm{acmtypes.KeyAlgorithmRsa4096}
	}
	for _, arn := range arns {
		switch v := a.vet(arn, need); {
		case v == usable:
		case v == malformed, v == wrongRegion:
			return a.invalid("Certificate ARN '%s' is not valid", arn)
		case v == missing, v == wrongAccount, v == lagging && !a.certificate(arn).lag.Unsupported:
			return refusef("CertificateNotFound", "Certificate '%s' not found", arn)
		default:
			return refusef("UnsupportedCertificate",
				"The certificate '%s' must have a fully-qualified domain name, a supported signature, and a supported key size.", arn)
		}
	}
	return nil
}

func (a elbv2API) addCertificates(in *elbv2.AddListenerCertificatesInput) (*elbv2.AddListenerCertificatesOutput, error) {
	l, err := a.find(*in.ListenerArn, false)
	if err != nil {
		return nil, err
	}
	if !secure(l.settings.Protocol) {
		return nil, a.invalid("A certificate cannot be specified for %s listeners", l.settings.Protocol)
	}
	arns := certificateARNs(in.Certificates)
	if err := a.vetCertificates(*l.settings.LoadBalancerArn, without(arns, l.certificates()...)); err != nil {
		return nil, err
	}
	out := &elbv2.AddListenerCertificatesOutput{}
	for _, arn := range arns {
		if l.extra(arn) == nil {
			l.extras = append(l.extras, &extraCertificate{a.newRecord(a.place, nil), arn})
		}
		out.Certificates = append(out.Certificates, types.Certificate{CertificateArn: &arn, IsDefault: new(false)})
	}
	a.syncListener(l)
	return out, nil
}

func (a elbv2API) removeCertificates(in *elbv2.RemoveListenerCertificatesInput) (*elbv2.RemoveListenerCertificatesOutput, error) {
	l, err := a.find(*in.ListenerArn, false)
	if err != nil {
		return nil, err
	}
	kept := l.extras
	for _, arn := range certificateARNs(in.Certificates) {
		if l.extra(arn) == nil && slices.Contains(certificateARNs(l.settings.Certificates), arn) {
			return nil, refusef("OperationNotPermitted", "Default certificate cannot be removed")
		}
		kept = without(kept, l.extra(arn))
	}
	l.extras = kept
	a.syncListener(l)
	return &elbv2.RemoveListenerCertificatesOutput{}, nil
}

func (a elbv2API) describeCertificates(in *elbv2.DescribeListenerCertificatesInput) (*elbv2.DescribeListenerCertificatesOutput, error) {
	l, err := a.find(*in.ListenerArn, true)
	if err != nil {
		return nil, err
	}
	found := []types.Certificate{}
	for _, c := range l.settings.Certificates {
		found = append(found, types.Certificate{CertificateArn: c.CertificateArn, IsDefault: new(true)})
	}
	for _, extra := range l.extras {
		if a.visible(&extra.record) {
			found = append(found, types.Certificate{CertificateArn: &extra.arn, IsDefault: new(false)})
		}
	}
	found, next, err := page(a.scope, found, in.Marker, in.PageSize, 400)
	return &elbv2.DescribeListenerCertificatesOutput{Certificates: found, NextMarker: next}, err
}
