package simulator_test

import (
	"strings"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func TestListenerLifecycle(t *testing.T) {
	sim := simulator.New(simulator.Config{})
	client, ctx, cert := elbv2.NewFromConfig(sim.AWSConfig("")), t.Context(), sim.Seed(simulator.Certificate{IAM: true}).ARN
	in := httpsListener(cert)
	in.Tags = []types.Tag{{Key: new("a"), Value: new("1")}}
	in.DefaultActions[0].Order = new(int32(2))
	in.DefaultActions = append(in.DefaultActions, types.Action{Type: "authenticate-oidc", Order: new(int32(1)), AuthenticateOidcConfig: &types.AuthenticateOidcActionConfig{
		AuthorizationEndpoint: new("a"), ClientId: new("b"), ClientSecret: new("secret"), Issuer: new("c"), TokenEndpoint: new("d"), UserInfoEndpoint: new("e"),
	}})
	arn := must(client.CreateListener(ctx, in)).Listeners[0].ListenerArn
	expect(t, answer(client.CreateListener(ctx, httpsListener(cert))), "DuplicateListener")
	got := must(client.DescribeListeners(ctx, &elbv2.DescribeListenersInput{LoadBalancerArn: new(alb)})).Listeners[0]
	oidc := got.DefaultActions[0].AuthenticateOidcConfig
	equal(t, []*string{oidc.ClientSecret, oidc.Scope, got.SslPolicy, got.MutualAuthentication.Mode, got.DefaultActions[1].ForwardConfig.TargetGroups[0].TargetGroupArn},
		[]*string{nil, new("openid"), new("ELBSecurityPolicy-2016-08"), new("off"), new(targetGroup)})
	equal(t, must(client.DescribeLoadBalancers(ctx, nil)).LoadBalancers[0].Type, "application")

	extra := []types.Certificate{{CertificateArn: &cert}}
	removeExtra := &elbv2.RemoveListenerCertificatesInput{ListenerArn: arn, Certificates: extra}
	expect(t, answer(client.RemoveListenerCertificates(ctx, removeExtra)), "OperationNotPermitted")
	for range 2 {
		must(client.AddListenerCertificates(ctx, &elbv2.AddListenerCertificatesInput{ListenerArn: arn, Certificates: extra}))
	}
	equal(t, must(client.DescribeListenerCertificates(ctx, &elbv2.DescribeListenerCertificatesInput{ListenerArn: arn})).Certificates,
		[]types.Certificate{{CertificateArn: &cert, IsDefault: new(true)}, {CertificateArn: &cert, IsDefault: new(false)}})
	equal(t, sim.Objects(simulator.KindListenerCertificate)[0].ID, *arn+"_"+cert)
	expect(t, answer(client.RemoveListenerCertificates(ctx, removeExtra)), "ok")

	set := func(key string) string {
		return answer(client.ModifyListenerAttributes(ctx, &elbv2.ModifyListenerAttributesInput{ListenerArn: arn, Attributes: []types.ListenerAttribute{{Key: &key, Value: new("x")}}}))
	}
	expect(t, set("tcp.idle_timeout.seconds"), "ValidationError")
	expect(t, set("routing.http.request.x_amzn_mtls_clientcert.header_name"), "ok")
	attributes := must(client.DescribeListenerAttributes(ctx, &elbv2.DescribeListenerAttributesInput{ListenerArn: arn})).Attributes
	equal(t, []any{len(attributes), *attributes[0].Value}, []any{19, "x"})

	arns, tags := []string{*arn}, []types.Tag{{Key: new("b"), Value: new("2")}}
	must(client.AddTags(ctx, &elbv2.AddTagsInput{ResourceArns: arns, Tags: tags}))
	must(client.RemoveTags(ctx, &elbv2.RemoveTagsInput{ResourceArns: arns, TagKeys: []string{"a"}}))
	equal(t, must(client.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: arns})).TagDescriptions[0].Tags, tags)

	plain := must(client.ModifyListener(ctx, &elbv2.ModifyListenerInput{ListenerArn: arn, Protocol: "HTTP", DefaultActions: []types.Action{
		{Type: "redirect", RedirectConfig: &types.RedirectActionConfig{StatusCode: "HTTP_301", Protocol: new("HTTPS")}},
	}})).Listeners[0]
	equal(t, []any{*plain.Port, len(plain.Certificates), plain.SslPolicy == nil, *plain.DefaultActions[0].RedirectConfig.Path}, []any{int32(443), 0, true, "/#{path}"})
	must(client.DeleteListener(ctx, &elbv2.DeleteListenerInput{ListenerArn: arn}))
	expect(t, answer(client.DescribeListeners(ctx, &elbv2.DescribeListenersInput{ListenerArns: arns})), "ListenerNotFound")
}

func TestCreateListenerChecks(t *testing.T) {
	sim := simulator.New(simulator.Config{})
	client, cert := elbv2.NewFromConfig(sim.AWSConfig("")), sim.Seed(simulator.Certificate{Key: "RSA_4096"}).ARN
	type input = elbv2.CreateListenerInput
	network, gateway := new(strings.Replace(alb, "app/", "net/", 1)), new(strings.Replace(alb, "app/", "gwy/", 1))
	for part, change := range map[string]func(*input){
		"certificate must be":    func(in *input) { in.Certificates = nil },
		"certificate cannot be":  func(in *input) { in.Protocol = "HTTP" },
		"of type 'network'":      func(in *input) { in.LoadBalancerArn = network },
		"UnsupportedCertificate": func(in *input) { in.LoadBalancerArn, in.Protocol = network, "TLS" },
		"ALPN":                   func(in *input) { in.AlpnPolicy = []string{"None"} },
		"trust store":            func(in *input) { in.MutualAuthentication = &types.MutualAuthenticationAttributes{Mode: new("verify")} },
		"of type 'redirect'":     func(in *input) { in.DefaultActions[0].Type = "redirect" },
		"stickiness": func(in *input) {
			in.DefaultActions[0].ForwardConfig = &types.ForwardActionConfig{
				TargetGroups:                []types.TargetGroupTuple{{TargetGroupArn: new(targetGroup)}},
				TargetGroupStickinessConfig: &types.TargetGroupStickinessConfig{DurationSeconds: new(int32(0))},
			}
		},
		"cannot specify tags on creation": func(in *input) {
			*in = input{LoadBalancerArn: gateway, DefaultActions: in.DefaultActions, Tags: []types.Tag{{Key: new("a")}}}
		},
		"ok": func(in *input) { *in = input{LoadBalancerArn: gateway, DefaultActions: in.DefaultActions} },
	} {
		in := httpsListener(cert)
		change(in)
		contains(t, answer(client.CreateListener(t.Context(), in)), part)
	}
}
