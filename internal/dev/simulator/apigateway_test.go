package simulator_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	v2types "github.com/aws/aws-sdk-go-v2/service/apigatewayv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func TestDomainNamePatches(t *testing.T) {
	sim := simulator.New(simulator.Config{Transition: simulator.Delay{Calls: 1}})
	client, ctx := apigateway.NewFromConfig(sim.AWSConfig("eu-west-1")), t.Context()
	edge, local := sim.Seed(simulator.Certificate{}).ARN, sim.Seed(simulator.Certificate{Region: "eu-west-1"}).ARN
	send := func(op types.Op, pairs ...string) string {
		in := &apigateway.UpdateDomainNameInput{DomainName: new(host)}
		for i := 0; i < len(pairs); i += 2 {
			in.PatchOperations = append(in.PatchOperations, types.PatchOperation{Op: op, Path: &pairs[i], Value: &pairs[i+1]})
		}
		return answer(client.UpdateDomainName(ctx, in))
	}
	patch := func(pairs ...string) string { return send("replace", pairs...) }
	get := func() *apigateway.GetDomainNameOutput {
		return must(client.GetDomainName(ctx, &apigateway.GetDomainNameInput{DomainName: new(host)}))
	}
	expect(t, answer(client.CreateDomainName(ctx, &apigateway.CreateDomainNameInput{DomainName: new(host), CertificateArn: &local})), "BadRequestException", "us-east-1")
	created := must(client.CreateDomainName(ctx, &apigateway.CreateDomainNameInput{DomainName: new(host), CertificateArn: &edge}))
	contains(t, *created.DistributionDomainName, ".cloudfront.net")
	expect(t, patch("/securityPolicy", "TLS_1_0"), "ConflictException", "try again later")
	expect(t, patch("/nonsense", "1"), "BadRequestException", "/nonsense")
	expect(t, patch("/securityPolicy", "tls"), "BadRequestException", "enum")
	expect(t, patch("/endpointConfiguration/types/0", "REGIONAL"), "BadRequestException", "types/0 Invalid request input")
	expect(t, send("add", "/endpointConfiguration/types", "REGIONAL"), "BadRequestException", "certificate must be provided")
	expect(t, send("add", "/endpointConfiguration/types", "REGIONAL", "/regionalCertificateArn", local), "ok")
	equal(t, get().EndpointConfiguration.Types, []types.EndpointType{"EDGE", "REGIONAL"})
	expect(t, send("remove", "/endpointConfiguration/types", "EDGE", "/certificateArn", ""), "ok")
	sim.CatchUp()
	expect(t, patch("/mutualTlsAuthentication/truststoreUri", "s3://trust/store.pem"), "ok")
	equal(t, get().DomainNameStatus, "UPDATING")
	got := get()
	equal(t, []string{string(got.DomainNameStatus), string(got.SecurityPolicy), *got.MutualTlsAuthentication.TruststoreUri}, []string{"AVAILABLE", "TLS_1_2", "s3://trust/store.pem"})
	equal(t, sim.Objects(simulator.KindDomainName)[0].Certificates, []string{local})
	expect(t, patch("/mutualTlsAuthentication/truststoreUri", ""), "ok")
	equal(t, sim.SetDomainStatus(host, "FAILED", "why"), true)
	equal(t, []any{get().MutualTlsAuthentication == nil, string(get().DomainNameStatus)}, []any{true, "FAILED"})
}

func TestPrivateAndUploadedDomainNames(t *testing.T) {
	sim := simulator.New(simulator.Config{})
	client, ctx, pair := apigateway.NewFromConfig(sim.AWSConfig("")), t.Context(), simulator.SelfSigned(host)
	private := must(client.CreateDomainName(ctx, &apigateway.CreateDomainNameInput{
		DomainName: new(host), CertificateArn: new(sim.Seed(simulator.Certificate{}).ARN), Policy: new(`{ "b": 1, "a": 2 }`),
		EndpointConfiguration: &types.EndpointConfiguration{Types: []types.EndpointType{"PRIVATE"}}, Tags: map[string]string{"a": "1", "b": "2"},
	}))
	equal(t, *private.Policy, `{\"a\":2,\"b\":1}`)
	equal(t, sim.Objects(simulator.KindDomainName)[0].ID, host+"/"+*private.DomainNameId)
	expect(t, answer(client.GetDomainName(ctx, &apigateway.GetDomainNameInput{DomainName: new(host)})), "NotFoundException")
	must(client.TagResource(ctx, &apigateway.TagResourceInput{ResourceArn: private.DomainNameArn, Tags: map[string]string{"Team": "web"}}))
	must(client.UntagResource(ctx, &apigateway.UntagResourceInput{ResourceArn: private.DomainNameArn, TagKeys: []string{"a", "b"}}))
	equal(t, must(client.GetTags(ctx, &apigateway.GetTagsInput{ResourceArn: private.DomainNameArn})).Tags, map[string]string{"Team": "web"})

	must(client.CreateDomainName(ctx, &apigateway.CreateDomainNameInput{DomainName: new(host), CertificateBody: &pair.Certificate, CertificatePrivateKey: &pair.PrivateKey}))
	first := must(client.GetDomainNames(ctx, &apigateway.GetDomainNamesInput{Limit: new(int32(1))}))
	equal(t, must(client.GetDomainNames(ctx, &apigateway.GetDomainNamesInput{Position: first.Position})).Items[0].EndpointConfiguration.Types, []types.EndpointType{"EDGE"})
	must(client.DeleteDomainName(ctx, &apigateway.DeleteDomainNameInput{DomainName: new(host), DomainNameId: private.DomainNameId}))
	equal(t, sim.Objects(simulator.KindDomainName)[0].ID, host)
}

func TestDomainNameV2(t *testing.T) {
	sim := simulator.New(simulator.Config{})
	client, ctx := apigatewayv2.NewFromConfig(sim.AWSConfig("")), t.Context()
	in := domainV2(sim.Seed(simulator.Certificate{}).ARN)
	in.Tags, in.MutualTlsAuthentication = map[string]string{"a": "1"}, &v2types.MutualTlsAuthenticationInput{TruststoreUri: new("s3://trust/store.pem")}
	created := must(client.CreateDomainName(ctx, in))
	equal(t, created.RoutingMode, "API_MAPPING_ONLY")
	next := sim.Seed(simulator.Certificate{}).ARN
	must(client.UpdateDomainName(ctx, &apigatewayv2.UpdateDomainNameInput{
		DomainName: new(host), DomainNameConfigurations: domainV2(next).DomainNameConfigurations,
		MutualTlsAuthentication: &v2types.MutualTlsAuthenticationInput{TruststoreVersion: new("2")},
	}))
	must(client.TagResource(ctx, &apigatewayv2.TagResourceInput{ResourceArn: created.DomainNameArn, Tags: map[string]string{"b": "2"}}))
	must(client.UntagResource(ctx, &apigatewayv2.UntagResourceInput{ResourceArn: created.DomainNameArn, TagKeys: []string{"a"}}))
	equal(t, must(client.GetTags(ctx, &apigatewayv2.GetTagsInput{ResourceArn: created.DomainNameArn})).Tags, map[string]string{"b": "2"})
	got := must(client.GetDomainNames(ctx, nil)).Items[0]
	c, mutual := got.DomainNameConfigurations[0], got.MutualTlsAuthentication
	equal(t, []*string{c.CertificateArn, c.ApiGatewayDomainName, mutual.TruststoreUri, mutual.TruststoreVersion},
		[]*string{&next, created.DomainNameConfigurations[0].ApiGatewayDomainName, new("s3://trust/store.pem"), new("2")})
	must(client.DeleteDomainName(ctx, &apigatewayv2.DeleteDomainNameInput{DomainName: new(host)}))
	expect(t, answer(client.GetDomainName(ctx, &apigatewayv2.GetDomainNameInput{DomainName: new(host)})), "NotFoundException")
}
