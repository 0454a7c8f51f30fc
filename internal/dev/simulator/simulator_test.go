package simulator_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const (
	alb         = "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/web/1234"
	targetGroup = "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/web/1234"
)

// must unwraps a call that is expected to succeed.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// answer is "ok", "Code: message", or the text of a network error.
func answer[T any](_ T, err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return api.ErrorCode() + ": " + api.ErrorMessage()
	}
	if err != nil {
		return err.Error()
	}
	return "ok"
}

// expect checks an answer against "ok" or "Code", and then against parts of the message.
func expect(t *testing.T, got, code string, parts ...string) {
	t.Helper()
	if have, _, _ := strings.Cut(got, ":"); have != code {
		t.Errorf("got %q, want %s", got, code)
	}
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("got %q, want it to contain %q", got, part)
		}
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %s\nwant %s", must(json.Marshal(got)), must(json.Marshal(want)))
	}
}

func httpsListener(certificate string) *elbv2.CreateListenerInput {
	return &elbv2.CreateListenerInput{
		LoadBalancerArn: new(alb), Port: new(int32(443)), Protocol: "HTTPS",
		Certificates:   []elbv2types.Certificate{{CertificateArn: &certificate}},
		DefaultActions: []elbv2types.Action{{Type: "forward", TargetGroupArn: new(targetGroup)}},
	}
}

func TestAccountsAndRoles(t *testing.T) {
	sim := simulator.New(simulator.Config{AccountID: "111111111111"})
	cfg, ctx := sim.AWSConfig(""), t.Context()
	describe := &acm.DescribeCertificateInput{CertificateArn: new(sim.Seed(simulator.Certificate{}).ARN)}
	equal(t, *must(sts.NewFromConfig(cfg).GetCallerIdentity(ctx, nil)).Account, "111111111111")
	equal(t, *must(iam.NewFromConfig(cfg).GetUser(ctx, nil)).User.Arn, "arn:aws:iam::111111111111:user/simulator")
	expect(t, answer(acm.NewFromConfig(cfg).DescribeCertificate(ctx, describe)), "ok")
	expect(t, answer(acm.NewFromConfig(sim.AWSConfig("eu-west-1")).DescribeCertificate(ctx, describe)), "ResourceNotFoundException")

	role := must(sts.NewFromConfig(cfg).AssumeRoleWithWebIdentity(ctx, &sts.AssumeRoleWithWebIdentityInput{
		RoleArn: new("arn:aws:iam::222222222222:role/ci/deploy"), RoleSessionName: new("run"), WebIdentityToken: new("token"),
	})).Credentials
	cfg.Credentials = credentials.NewStaticCredentialsProvider(*role.AccessKeyId, *role.SecretAccessKey, *role.SessionToken)
	equal(t, *must(sts.NewFromConfig(cfg).GetCallerIdentity(ctx, nil)).Arn, "arn:aws:sts::222222222222:assumed-role/deploy/run")
	expect(t, answer(acm.NewFromConfig(cfg).DescribeCertificate(ctx, describe)), "ResourceNotFoundException")
}

func TestUnservedOperation(t *testing.T) {
	cfg := simulator.New(simulator.Config{}).AWSConfig("")
	expect(t, answer(acm.NewFromConfig(cfg).GetAccountConfiguration(t.Context(), nil)), "InvalidAction", "GetAccountConfiguration")
}

func TestLagByCalls(t *testing.T) {
	// pattern marks each of twelve calls as accepted (+) or refused (-).
	pattern := func(seed uint64, lag simulator.Lag) string {
		sim := simulator.New(simulator.Config{Seed: seed})
		arn := sim.Seed(simulator.Certificate{}).ARN
		sim.SetLag(arn, lag)
		var marks strings.Builder
		for i := range 12 {
			if i == 10 {
				sim.CatchUp()
			}
			switch got := answer(elbv2.NewFromConfig(sim.AWSConfig("")).CreateListener(t.Context(), httpsListener(arn))); got {
			case "ok":
				marks.WriteByte('+')
			default:
				expect(t, got, map[bool]string{false: "CertificateNotFound", true: "UnsupportedCertificate"}[lag.Unsupported], arn)
				marks.WriteByte('-')
			}
		}
		return marks.String()
	}
	equal(t, pattern(0, simulator.Lag{}), "++++++++++++")
	equal(t, pattern(0, simulator.Lag{Calls: 3}), "---+++++++++")
	equal(t, pattern(0, simulator.Lag{Forever: true, Unsupported: true}), "----------++")
	flapping := simulator.Lag{Calls: 10, Flap: 0.5}
	contains(t, pattern(1, flapping), "+-")
	equal(t, pattern(1, flapping), pattern(1, flapping))
	equal(t, pattern(1, flapping) == pattern(2, flapping), false)
}
