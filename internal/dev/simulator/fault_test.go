package simulator_test

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func TestEffectsAgreeInProcessAndOverASocket(t *testing.T) {
	sim := must(simulator.Start(simulator.Config{}))
	defer sim.Close()
	socket := sim.AWSConfig("")
	socket.HTTPClient = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	for _, client := range []*acm.Client{acm.NewFromConfig(sim.AWSConfig("")), acm.NewFromConfig(socket)} {
		for _, c := range []struct {
			effect          simulator.Effect
			answer, outcome string
			applied         bool
		}{
			{simulator.Effect{}, "ok", simulator.OK, true},
			{simulator.Denied, "not authorized to perform: acm:RequestCertificate", "AccessDeniedException", false},
			{simulator.ExpiredToken, "is expired", "ExpiredTokenException", false},
			{simulator.Throttled, "Rate exceeded", "ThrottlingException", false},
			{simulator.Quota, "maximum number", "LimitExceededException", false},
			{simulator.ServerError, "InternalFailure", "InternalFailure", false},
			{simulator.ServerErrorAfter, "InternalFailure", "InternalFailure", true},
			{simulator.Refuse(400, "Odd", "no"), "Odd: no", "Odd", false},
			{simulator.FailAfter(503, "Odd", "yes"), "Odd: yes", "Odd", true},
			{simulator.Reset, syscall.ECONNRESET.Error(), "reset", false},
			{simulator.LostReply, "EOF", "lost reply", true},
			{simulator.TruncatedReply, "unexpected EOF", "truncated reply", true},
		} {
			before := len(sim.Census())
			sim.ResetCalls()
			sim.Inject(simulator.Fault{Service: simulator.ACM, Times: 1, Effect: c.effect})
			contains(t, answer(client.RequestCertificate(t.Context(), &acm.RequestCertificateInput{DomainName: new(host)})), c.answer)
			calls := sim.Calls("", "")
			equal(t, []any{len(calls), calls[0].Outcome, calls[0].Applied, len(sim.Census()) > before}, []any{1, c.outcome, c.applied, c.applied})
		}
	}
}

func TestFaultsSelectCalls(t *testing.T) {
	sim := simulator.New(simulator.Config{})
	sim.Inject(
		simulator.Fault{Service: simulator.ELBv2, Effect: simulator.Reset},
		simulator.Fault{Operation: "ListCertificates", Skip: 1, Times: 2, Effect: simulator.Throttled},
	)
	sim.SetHook(func(call simulator.Call) simulator.Effect {
		if sim.Count(call.Service, call.Operation) >= 4 {
			return simulator.Denied
		}
		return simulator.Effect{}
	})
	client := acm.NewFromConfig(sim.AWSConfig("eu-west-1"))
	for _, want := range []string{"ok", "ThrottlingException", "ThrottlingException", "ok", "AccessDeniedException"} {
		expect(t, answer(client.ListCertificates(t.Context(), nil)), want)
	}
	sim.ClearFaults()
	expect(t, answer(client.ListCertificates(t.Context(), &acm.ListCertificatesInput{MaxItems: new(int32(7))})), "ok")
	equal(t, *simulator.Inputs[acm.ListCertificatesInput](sim)[5].MaxItems, 7)
	equal(t, sim.Calls(simulator.ACM, "")[0].Region, "eu-west-1")
	equal(t, len(sim.Writes()), 0)
}

func TestHangEndsWithTheCallerOrTheSimulator(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim, start := simulator.New(simulator.Config{Latency: time.Second}), time.Now()
		client, request := acm.NewFromConfig(sim.AWSConfig("")), &acm.RequestCertificateInput{DomainName: new(host)}
		sim.Inject(simulator.Fault{Times: 1, Effect: simulator.Hang}, simulator.Fault{Effect: simulator.HangAfter})
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		_, err := client.RequestCertificate(ctx, request)
		equal(t, errors.Is(err, context.DeadlineExceeded), true)
		equal(t, sim.Calls("", "")[0].Time.Sub(start), time.Second)
		equal(t, len(sim.Census()), 0)
		time.AfterFunc(time.Hour, sim.Close)
		contains(t, answer(client.RequestCertificate(t.Context(), request)), "EOF")
		equal(t, len(sim.Census()), 1)
	})
}

func TestRateLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim := simulator.New(simulator.Config{RateLimits: true})
		cfg, ctx, arn := sim.AWSConfig(""), t.Context(), sim.Seed(simulator.Certificate{}).ARN
		expect(t, answer(apigateway.NewFromConfig(cfg).CreateDomainName(ctx, regionalDomain("typo"))), "BadRequestException")
		time.Sleep(29 * time.Second)
		expect(t, answer(apigatewayv2.NewFromConfig(cfg).CreateDomainName(ctx, domainV2(arn))), "TooManyRequestsException")
		time.Sleep(time.Second)
		expect(t, answer(apigatewayv2.NewFromConfig(cfg).CreateDomainName(ctx, domainV2(arn))), "ok")

		sim.ResetCalls()
		var wg sync.WaitGroup
		for range 25 {
			wg.Go(func() { _, _ = elbv2.NewFromConfig(cfg).CreateListener(ctx, httpsListener(arn)) })
		}
		wg.Wait()
		outcomes := map[string]int{}
		for _, call := range sim.Writes() {
			outcomes[call.Outcome]++
		}
		equal(t, outcomes, map[string]int{simulator.OK: 20, "Throttling": 5})
		equal(t, len(sim.Objects(simulator.KindListener)), 1)
	})
}
