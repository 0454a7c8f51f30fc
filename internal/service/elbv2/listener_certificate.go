package elbv2

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// attachment is a certificate in a listener's list.
type attachment struct{ listener, certificate string }

func (a *attachment) id() string { return a.listener + "_" + a.certificate }

func (a *attachment) certificates() []types.Certificate {
	return []types.Certificate{{CertificateArn: &a.certificate}}
}

func listenerCertificateDefinition() resourcekit.Definition[attachment] {
	return resourcekit.Definition[attachment]{
		Name:        "lb_listener_certificate",
		Aliases:     []string{"alb_listener_certificate"},
		Noun:        "listener certificate",
		Description: "A further certificate that an HTTPS or TLS listener offers through SNI. It waits for a certificate that the load balancer cannot see yet.",
		Fields: []field.Field[attachment]{
			field.Text("listener_arn", "The listener to add the certificate to.",
				func(a *attachment) *string { return &a.listener }).Required().Replace().Validate(field.ARN),
			field.Text("certificate_arn", "The certificate, from ACM or IAM.",
				func(a *attachment) *string { return &a.certificate },
			).Required().Replace().Validate(field.ARN).Certificate(field.CertificateUse{IAM: true}),
		},
		ID:       (*attachment).id,
		ParseID:  parseAttachmentID,
		Identity: []string{"listener_arn", "certificate_arn"},
		ARNs:     []string{"listener_arn"},
		Create:   createAttachment,
		Read:     readAttachment,
		Delete:   deleteAttachment,
		Gone:     resourcekit.Is[*types.ListenerNotFoundException],
	}
}

// parseAttachmentID splits at the first underscore, since only an IAM certificate's name can hold another.
func parseAttachmentID(id string, a *attachment) error {
	a.listener, a.certificate, _ = strings.Cut(id, "_")
	if field.ARN(a.listener) != nil || field.ARN(a.certificate) != nil {
		return fmt.Errorf("must be LISTENER_ARN and CERTIFICATE_ARN joined by an underscore, not %q", id)
	}
	return nil
}

func createAttachment(ctx context.Context, c *resourcekit.Creation[attachment]) error {
	// Adding a certificate that is there already succeeds, and a destroy would then remove somebody else's.
	switch _, err := readAttachment(ctx, c.Call, c.New); {
	case err == nil:
		return c.Exists(c.New.id())
	case !errors.Is(err, retry.ErrNotFound):
		return err
	}
	_, err := createOnce(ctx, c.Call,
		func(ctx context.Context) (*attachment, error) {
			_, err := c.Clients.ELBv2(c.Region).AddListenerCertificates(ctx,
				&elb.AddListenerCertificatesInput{ListenerArn: &c.New.listener, Certificates: c.New.certificates()})
			return c.New, err
		},
		func(ctx context.Context) (*attachment, error) { return readAttachment(ctx, c.Call, c.New) },
		func(*attachment) bool { return true })
	return err
}

func readAttachment(ctx context.Context, call resourcekit.Call, a *attachment) (*attachment, error) {
	pages := elb.NewDescribeListenerCertificatesPaginator(call.Clients.ELBv2(call.Region),
		&elb.DescribeListenerCertificatesInput{ListenerArn: &a.listener, PageSize: aws.Int32(400)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, listed := range page.Certificates {
			// The default certificate is listed whether or not it was also added.
			if aws.ToString(listed.CertificateArn) == a.certificate && !aws.ToBool(listed.IsDefault) {
				return a, nil
			}
		}
	}
	return nil, retry.ErrNotFound
}

func deleteAttachment(ctx context.Context, call resourcekit.Call, a *attachment) error {
	_, err := call.Clients.ELBv2(call.Region).RemoveListenerCertificates(ctx,
		&elb.RemoveListenerCertificatesInput{ListenerArn: &a.listener, Certificates: a.certificates()})
	if resourcekit.Is[*types.CertificateNotFoundException](err) {
		return nil
	}
	// It has since become the default certificate, which belongs to the listener's own resource.
	if resourcekit.Refused(err, "OperationNotPermitted", "Default certificate cannot be removed") {
		return nil
	}
	return err
}
