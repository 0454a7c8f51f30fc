package simulator

import (
	"cmp"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
)

type iamAPI struct{ scope }

var iamOperations = []operation{
	handle(iamAPI.upload), handle(iamAPI.get), handle(iamAPI.list), handle(iamAPI.update), handle(iamAPI.delete),
	handle(iamAPI.tag), handle(iamAPI.untag), handle(iamAPI.listTags), handle(iamAPI.getUser),
}

var (
	iamNamePattern = regexp.MustCompile(`^[\w+=,.@-]{1,128}$`)
	iamPathPattern = regexp.MustCompile(`^/([!-~]{1,510}/)?$`)
)

// named ignores case, as IAM does.
func (a iamAPI) named(name string) *certificate {
	return find(a.certificates, func(c *certificate) bool { return c.home == a.global() && strings.EqualFold(c.iamName, name) })
}

func (a iamAPI) find(name *string, reading bool) (*certificate, error) {
	c := a.named(*name)
	if c == nil || reading && !a.visible(&c.record) {
		return nil, errorf(http.StatusNotFound, "NoSuchEntity", "The Server Certificate with name %s cannot be found.", *name)
	}
	return c, nil
}

// checkName reports why self, which is nil for a new certificate, cannot have a name and path.
func (a iamAPI) checkName(name, path string, self *certificate) error {
	switch other := a.named(name); {
	case !iamNamePattern.MatchString(name):
		return a.invalid("The specified value for serverCertificateName is invalid. It must contain only alphanumeric characters and/or the following: +=,.@_-")
	case !iamPathPattern.MatchString(path):
		return a.invalid("The specified value for path is invalid. It must begin and end with /")
	case other != nil && other != self:
		return errorf(http.StatusConflict, "EntityAlreadyExists", "The Server Certificate with name %s already exists.", name)
	default:
		return nil
	}
}

func (c *certificate) metadata() *types.ServerCertificateMetadata {
	return &types.ServerCertificateMetadata{
		Arn: &c.arn, Path: &c.iamPath, ServerCertificateId: &c.iamID, ServerCertificateName: &c.iamName,
		Expiration: &c.leaf.NotAfter, UploadDate: new(c.created.Truncate(time.Second)),
	}
}

func (a iamAPI) upload(in *iam.UploadServerCertificateInput) (*iam.UploadServerCertificateOutput, error) {
	path, tags := cmp.Or(aws.ToString(in.Path), "/"), tagsFrom(in.Tags)
	if err := cmp.Or(a.checkName(*in.ServerCertificateName, path, nil), a.checkTags(tags)); err != nil {
		return nil, err
	}
	m, err := parseMaterial(strings.TrimSpace(*in.CertificateBody), *in.PrivateKey, strings.TrimSpace(aws.ToString(in.CertificateChain)))
	switch {
	case errors.Is(err, errKeyMismatch):
		return nil, refusef("KeyPairMismatch", "Unable to upload: %v.", err)
	case err != nil:
		return nil, refusef("MalformedCertificate", "Unable to upload: %v.", err)
	case a.now.After(m.leaf.NotAfter):
		return nil, refusef("MalformedCertificate", "Certificate is no longer valid. The 'Not After' date restriction on the certificate has passed.")
	}
	c := a.addIAMCertificate(*in.ServerCertificateName, path, m)
	c.tags = tags
	return &iam.UploadServerCertificateOutput{ServerCertificateMetadata: c.metadata(), Tags: tagList[types.Tag](tags)}, nil
}

func (a iamAPI) get(in *iam.GetServerCertificateInput) (*iam.GetServerCertificateOutput, error) {
	c, err := a.find(in.ServerCertificateName, true)
	if err != nil {
		return nil, err
	}
	return &iam.GetServerCertificateOutput{ServerCertificate: &types.ServerCertificate{
		CertificateBody: &c.body, CertificateChain: optional(c.chain), ServerCertificateMetadata: c.metadata(), Tags: tagList[types.Tag](c.tags),
	}}, nil
}

func (a iamAPI) list(in *iam.ListServerCertificatesInput) (*iam.ListServerCertificatesOutput, error) {
	found := []types.ServerCertificateMetadata{}
	for _, c := range a.certificates {
		if c.home == a.global() && strings.HasPrefix(c.iamPath, aws.ToString(in.PathPrefix)) && a.visible(&c.record) {
			found = append(found, *c.metadata())
		}
	}
	found, next, err := page(a.scope, found, in.Marker, in.MaxItems, 100)
	return &iam.ListServerCertificatesOutput{ServerCertificateMetadataList: found, Marker: next, IsTruncated: next != nil}, err
}

func (a iamAPI) update(in *iam.UpdateServerCertificateInput) (*iam.UpdateServerCertificateOutput, error) {
	c, err := a.find(in.ServerCertificateName, false)
	if err != nil {
		return nil, err
	}
	name, path := *cmp.Or(in.NewServerCertificateName, &c.iamName), *cmp.Or(in.NewPath, &c.iamPath)
	if err := a.checkName(name, path, c); err != nil {
		return nil, err
	}
	c.iamName, c.iamPath, c.arn = name, path, a.globalARN("iam", "server-certificate"+path+name)
	return &iam.UpdateServerCertificateOutput{}, nil
}

func (a iamAPI) delete(in *iam.DeleteServerCertificateInput) (*iam.DeleteServerCertificateOutput, error) {
	c, err := a.find(in.ServerCertificateName, false)
	if err != nil {
		return nil, err
	}
	if users := c.users(a.tick); len(users) > 0 {
		return nil, errorf(http.StatusConflict, "DeleteConflict",
			"Certificate: %s is currently in use by %s. Please remove it first before deleting it from IAM.", c.iamID, users[0])
	}
	a.certificates = without(a.certificates, c)
	return &iam.DeleteServerCertificateOutput{}, nil
}

func (a iamAPI) tag(in *iam.TagServerCertificateInput) (*iam.TagServerCertificateOutput, error) {
	c, err := a.find(in.ServerCertificateName, false)
	if err != nil {
		return nil, err
	}
	return &iam.TagServerCertificateOutput{}, a.addTags(&c.record, tagsFrom(in.Tags))
}

func (a iamAPI) untag(in *iam.UntagServerCertificateInput) (*iam.UntagServerCertificateOutput, error) {
	c, err := a.find(in.ServerCertificateName, false)
	if err != nil {
		return nil, err
	}
	c.tags.remove(in.TagKeys...)
	return &iam.UntagServerCertificateOutput{}, nil
}

func (a iamAPI) listTags(in *iam.ListServerCertificateTagsInput) (*iam.ListServerCertificateTagsOutput, error) {
	c, err := a.find(in.ServerCertificateName, true)
	if err != nil {
		return nil, err
	}
	tags, next, err := page(a.scope, tagList[types.Tag](c.tags), in.Marker, in.MaxItems, 100)
	return &iam.ListServerCertificateTagsOutput{Tags: tags, Marker: next, IsTruncated: next != nil}, err
}

// getUser is how a provider learns its account when credential validation is skipped.
func (a iamAPI) getUser(*iam.GetUserInput) (*iam.GetUserOutput, error) {
	_, name, isUser := strings.Cut(a.caller.arn, ":user/")
	if !isUser {
		return nil, a.invalid("Must specify userName when calling with non-User credentials")
	}
	return &iam.GetUserOutput{User: &types.User{
		Arn: &a.caller.arn, UserId: &a.caller.userID, UserName: &name, Path: new("/"), CreateDate: &a.now,
	}}, nil
}
