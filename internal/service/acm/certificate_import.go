package acm

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/tags"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const maxTags = 50

func (c *certificate) importInput() *acm.ImportCertificateInput {
	input := &acm.ImportCertificateInput{Certificate: []byte(c.body), PrivateKey: []byte(cmp.Or(c.writeOnlyKey, c.key))}
	if c.chain != "" {
		input.CertificateChain = []byte(c.chain)
	}
	return input
}

func sendImport(ctx context.Context, c *creation, sent tags.Map) (*string, error) {
	input := c.New.importInput()
	input.Tags = sdkTags(sent)
	out, err := c.Clients.ACM(c.Region).ImportCertificate(ctx, input)
	if err != nil {
		return nil, err
	}
	return out.CertificateArn, named("ImportCertificate", out.CertificateArn)
}

// importCertificate falls back to an import with no marker tag, and so no recovery, if the tag is refused.
func importCertificate(ctx context.Context, c *creation) error {
	if len(c.Tags) < maxTags {
		if err := importMarked(ctx, c); c.ID != "" || resourcekit.Unsure(err) || !mayRefuseMarker(err, c.Tags) {
			return err
		}
	}
	arn, err := sendImport(ctx, c, c.Tags)
	c.New.CertificateArn = arn
	return err
}

// mayRefuseMarker recognises a missing permission to tag, and a policy on which tags there may be.
func mayRefuseMarker(err error, own tags.Map) bool {
	if resourcekit.Denied(err) {
		return len(own) > 0 || strings.Contains(err.Error(), "AddTagsToCertificate")
	}
	return resourcekit.Is[*types.TagPolicyException](err)
}

func importMarked(ctx context.Context, c *creation) error {
	mark := newMarker(c.Call, parseLeaf(c.New.body))
	sent := tags.Map{markerKey: mark.value}
	maps.Copy(sent, c.Tags)
	history := imports{began: time.Now()}
	arn, err := retry.DoOrRecover(ctx, c.Clients.Engine(), retry.Call{},
		func(ctx context.Context) (*string, error) {
			arn, err := sendImport(ctx, c, sent)
			history.tries++
			history.answered = err == nil
			return arn, err
		}, mark.find)
	if resourcekit.Unsure(err) {
		return fmt.Errorf("%w\n\nIf the certificate exists, it has the tag %s = %s. Import or delete it", err, markerKey, mark.value)
	} else if err != nil {
		return err
	}
	c.New.CertificateArn = arn
	c.Created()

	ctx, done := withGrace(ctx)
	defer done()
	if history.tries > 1 {
		err = mark.deleteOthers(ctx, *arn, history)
	}
	mark.remove(ctx, *arn)
	return err
}

func reimport(ctx context.Context, c *change) error {
	was, is := c.Old, c.New
	// A certificate has only one key, so moving that between private_key and private_key_wo sends nothing.
	newKey := was.key != "" && is.key != "" && !field.SameStoredPEM(was.key, is.key) ||
		was.keyVersion != nil && is.keyVersion != nil && aws.ToInt64(was.keyVersion) != aws.ToInt64(is.keyVersion)
	if !newKey && field.SameStoredPEM(was.body, is.body) {
		if same, err := hasChain(ctx, c); same || err != nil {
			return err
		}
	}
	input := is.importInput()
	input.CertificateArn = &c.ID
	_, err := retry.Do(ctx, c.Clients.Engine(), retry.Call{Effect: retry.Idempotent},
		func(ctx context.Context) (*acm.ImportCertificateOutput, error) {
			return c.Clients.ACM(c.Region).ImportCertificate(ctx, input)
		})
	return err
}

// hasChain reports whether ACM has the planned chain already. The state has none after a Terraform import, so
// only ACM can tell whether one that appears is new. It may add the root to what it was given.
func hasChain(ctx context.Context, c *change) (bool, error) {
	if c.Old.chain != "" || c.New.chain == "" {
		return field.SameStoredPEM(c.Old.chain, c.New.chain), nil
	}
	out, err := c.Clients.ACM(c.Region).GetCertificate(ctx, &acm.GetCertificateInput{CertificateArn: &c.ID})
	switch {
	case resourcekit.Denied(err):
		return false, nil
	case err != nil:
		return false, err
	}
	return field.ContainsPEM(aws.ToString(out.CertificateChain), c.New.chain), nil
}

// currentBody fetches an imported certificate only if it is not the known one. The official provider never
// does, so a caller may lack the permission.
func currentBody(ctx context.Context, call resourcekit.Call, detail *types.CertificateDetail, known string) (string, error) {
	if describes(detail, parseLeaf(known)) {
		return known, nil
	}
	out, err := call.Clients.ACM(call.Region).GetCertificate(ctx, &acm.GetCertificateInput{CertificateArn: &call.ID})
	switch {
	case resourcekit.Denied(err):
		return known, nil
	case err != nil:
		return "", err
	}
	if is := parseLeaf(aws.ToString(out.Certificate)); is == nil || is.Equal(parseLeaf(known)) {
		return known, nil
	}
	return *out.Certificate, nil
}
