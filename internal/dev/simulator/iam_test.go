package simulator_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func TestServerCertificate(t *testing.T) {
	sim := simulator.New(simulator.Config{PageSize: 1})
	client, ctx, pair := iam.NewFromConfig(sim.AWSConfig("")), t.Context(), simulator.SelfSigned(host)
	in := &iam.UploadServerCertificateInput{
		ServerCertificateName: new("old"), CertificateBody: &pair.Certificate, PrivateKey: new("junk"), Tags: []types.Tag{{Key: new("a"), Value: new("1")}},
	}
	expect(t, answer(client.UploadServerCertificate(ctx, in)), "KeyPairMismatch")
	in.PrivateKey = &pair.PrivateKey
	id := must(client.UploadServerCertificate(ctx, in)).ServerCertificateMetadata.ServerCertificateId
	expect(t, answer(client.UploadServerCertificate(ctx, in)), "EntityAlreadyExists")

	name, tags := new("new"), []types.Tag{{Key: new("b"), Value: new("2")}}
	must(client.UpdateServerCertificate(ctx, &iam.UpdateServerCertificateInput{ServerCertificateName: new("old"), NewServerCertificateName: name, NewPath: new("/web/")}))
	expect(t, answer(client.GetServerCertificate(ctx, &iam.GetServerCertificateInput{ServerCertificateName: new("old")})), "NoSuchEntity")
	must(client.TagServerCertificate(ctx, &iam.TagServerCertificateInput{ServerCertificateName: name, Tags: tags}))
	must(client.UntagServerCertificate(ctx, &iam.UntagServerCertificateInput{ServerCertificateName: name, TagKeys: []string{"a"}}))
	equal(t, must(client.ListServerCertificateTags(ctx, &iam.ListServerCertificateTagsInput{ServerCertificateName: name})).Tags, tags)
	got := must(client.GetServerCertificate(ctx, &iam.GetServerCertificateInput{ServerCertificateName: name})).ServerCertificate
	equal(t, *got.ServerCertificateMetadata.Arn, "arn:aws:iam::123456789012:server-certificate/web/new")
	equal(t, *got.CertificateBody, strings.TrimSpace(pair.Certificate))

	sim.Seed(simulator.Certificate{IAM: true})
	equal(t, must(client.ListServerCertificates(ctx, nil)).IsTruncated, true)
	equal(t, must(client.ListServerCertificates(ctx, &iam.ListServerCertificatesInput{PathPrefix: new("/web")})).IsTruncated, false)

	remove := &iam.DeleteServerCertificateInput{ServerCertificateName: name}
	sim.SetInUse(*id, alb)
	expect(t, answer(client.DeleteServerCertificate(ctx, remove)), "DeleteConflict", "currently in use by "+alb)
	sim.SetInUse(*id)
	expect(t, answer(client.DeleteServerCertificate(ctx, remove)), "ok")
	expect(t, answer(client.DeleteServerCertificate(ctx, remove)), "NoSuchEntity")
}
