package iam

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/uniquename"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const defaultPrefix = "terraform-"

func certificateDefinition() resourcekit.Definition[certificate] {
	return resourcekit.Definition[certificate]{
		Name:        "iam_server_certificate",
		Noun:        "server certificate",
		Description: "A server certificate uploaded to IAM. A delete waits for services to release the certificate.",
		Global:      true,
		Fields:      certificateFields(),
		ID:          func(c *certificate) string { return aws.ToString(c.ServerCertificateId) },
		ParseID:     parseID,
		Identity:    []string{"name"},
		Renamable:   true,
		Tags:        &resourcekit.Tagging[certificate]{List: listTags, Update: updateTags},
		Create:      createCertificate,
		Read:        readCertificate,
		Update:      updateCertificate,
		Delete:      deleteCertificate,
		Gone:        notFound,
	}
}

func parseID(id string, c *certificate) error {
	if strings.ContainsAny(id, ":/") {
		return fmt.Errorf("must be the certificate's name, without its ARN or path, not %q", id)
	}
	c.ServerCertificateName = &id
	return nil
}

var notFound = resourcekit.Is[*types.NoSuchEntityException]

var nameTaken = resourcekit.Is[*types.EntityAlreadyExistsException]

func createCertificate(ctx context.Context, c *resourcekit.Creation[certificate]) error {
	wanted, name := c.New, c.New.name()
	// After a lost reply, only a name that was free beforehand shows that an identical certificate is the new one.
	free := name == ""
	if free {
		name = uniquename.New(cmp.Or(wanted.namePrefix, defaultPrefix))
	} else if _, err := get(ctx, c.Call, name); !resourcekit.Denied(err) {
		if free = notFound(err); !free {
			return cmp.Or(err, c.Exists(name))
		}
	}
	wanted.Path = new(cmp.Or(aws.ToString(wanted.Path), "/"))
	input := &iam.UploadServerCertificateInput{
		ServerCertificateName: &name, Path: wanted.Path, Tags: sdkTags(c.Tags),
		CertificateBody: &wanted.body, PrivateKey: new(cmp.Or(wanted.writeOnlyKey, wanted.key)),
	}
	if wanted.chain != "" {
		input.CertificateChain = &wanted.chain
	}

	foreign := false
	made, err := sendOnce(ctx, c.Call, name, nameTaken,
		func(ctx context.Context) (*certificate, error) {
			out, err := c.Clients.IAM().UploadServerCertificate(ctx, input)
			if err != nil {
				return nil, err
			}
			if out.ServerCertificateMetadata == nil {
				return nil, resourcekit.MissingID("UploadServerCertificate")
			}
			return &certificate{ServerCertificateMetadata: *out.ServerCertificateMetadata}, nil
		},
		func(found *certificate) bool {
			foreign = !free || !uploadedAs(found, wanted, c.Tags)
			return !foreign
		})
	switch final, waited := errors.AsType[*retry.Error](err); {
	case nameTaken(err) && (foreign || !waited || !final.MayHaveSucceeded):
		return c.Exists(name)
	case err != nil:
		return err
	}
	wanted.ServerCertificateMetadata, wanted.namePrefix = made.ServerCertificateMetadata, uniquename.Prefix(name)
	return nil
}

func get(ctx context.Context, call resourcekit.Call, name string) (*certificate, error) {
	out, err := call.Clients.IAM().GetServerCertificate(ctx, &iam.GetServerCertificateInput{ServerCertificateName: &name})
	if err != nil {
		return nil, err
	}
	found := out.ServerCertificate
	if found == nil || found.ServerCertificateMetadata == nil {
		return nil, fmt.Errorf("the reply to GetServerCertificate does not describe %s", name)
	}
	return &certificate{
		ServerCertificateMetadata: *found.ServerCertificateMetadata,
		namePrefix:                uniquename.Prefix(aws.ToString(found.ServerCertificateMetadata.ServerCertificateName)),
		body:                      aws.ToString(found.CertificateBody),
		chain:                     aws.ToString(found.CertificateChain),
		tags:                      ownTags(found.Tags),
	}, nil
}

// readCertificate goes by name, as IAM does, but trusts only the id: a certificate can be renamed, and
// another can take its name.
func readCertificate(ctx context.Context, call resourcekit.Call, known *certificate) (*certificate, error) {
	found, err := get(ctx, call, known.name())
	importing := known.Arn == nil
	if importing || err != nil && !notFound(err) || err == nil && aws.ToString(found.ServerCertificateId) == call.ID {
		return found, err
	}
	gone := cmp.Or(err, retry.ErrNotFound)
	for pages := iam.NewListServerCertificatesPaginator(call.Clients.IAM(), nil); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if resourcekit.Denied(err) {
			break // the official provider does not need this permission
		} else if err != nil {
			return nil, err
		}
		for _, listed := range page.ServerCertificateMetadataList {
			if aws.ToString(listed.ServerCertificateId) != call.ID {
				continue
			}
			// Some emulators give every certificate one id.
			if found, err := get(ctx, call, aws.ToString(listed.ServerCertificateName)); err != nil || field.SameStoredPEM(known.body, found.body) {
				return found, err
			}
		}
	}
	return nil, gone
}

func updateCertificate(ctx context.Context, c *resourcekit.Change[certificate]) error {
	oldName, name, path := c.Old.name(), c.Old.name(), cmp.Or(aws.ToString(c.New.Path), "/")
	switch {
	case c.Changed("name"):
		name = aws.ToString(c.New.ServerCertificateName)
	case c.Changed("name_prefix"):
		name = uniquename.New(c.New.namePrefix)
	}
	input := &iam.UpdateServerCertificateInput{ServerCertificateName: &oldName}
	if name != oldName {
		input.NewServerCertificateName = &name
	}
	if c.Changed("path") {
		input.NewPath = &path
	}
	if input.NewServerCertificateName == nil && input.NewPath == nil {
		return nil
	}
	_, err := sendOnce(ctx, c.Call, name, notFound,
		func(ctx context.Context) (*certificate, error) {
			_, err := c.Clients.IAM().UpdateServerCertificate(ctx, input)
			return nil, err
		},
		func(found *certificate) bool {
			return aws.ToString(found.ServerCertificateId) == c.ID && found.name() == name && aws.ToString(found.Path) == path
		})
	if err != nil {
		return err
	}
	account, _, _ := strings.Cut(aws.ToString(c.Old.Arn), "/")
	c.New.ServerCertificateName, c.New.Arn = &name, new(account+path+name)
	return nil
}

func deleteCertificate(ctx context.Context, call resourcekit.Call, known *certificate) error {
	_, err := call.Clients.IAM().DeleteServerCertificate(ctx, &iam.DeleteServerCertificateInput{ServerCertificateName: new(known.name())})
	return err
}
