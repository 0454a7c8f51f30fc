package awsclient

import (
	"testing"
	"testing/synctest"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func TestEvidenceHelpsAndNeverHinders(t *testing.T) {
	lagging := func(sim *simulator.Simulator, arn string) { sim.SetLag(arn, simulator.Lag{Calls: 2}) }
	for name, tc := range map[string]struct {
		acmEndpoint string
		arrange     func(*simulator.Simulator, string)
		says        string
		creates     int
		mostLookups int
	}{
		"a revoked certificate ends the wait": {
			acmEndpoint: emulator, says: "revoked", creates: 1, mostLookups: 2,
			arrange: func(sim *simulator.Simulator, arn string) { sim.SetStatus(arn, "REVOKED") },
		},
		"a lookup that would leave the emulator is not sent": {arrange: lagging, creates: 3},
		"throttled lookups back off, and delay no try": {
			acmEndpoint: emulator, creates: 3, mostLookups: 4,
			arrange: func(sim *simulator.Simulator, arn string) {
				lagging(sim, arn)
				sim.Inject(simulator.Fault{Service: simulator.ACM, Effect: simulator.Throttled})
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			cfg, _ := setUp(t)
			synctest.Test(t, func(t *testing.T) {
				sim := simulator.New(simulator.Config{})
				arn := sim.Seed(simulator.Certificate{}).ARN
				tc.arrange(sim, arn)
				cfg.Transport, cfg.Endpoints = sim, map[string]string{"elbv2": emulator, "acm": tc.acmEndpoint}

				const prefix = "arn:aws:elasticloadbalancing:us-east-1:" + account
				_, err := mustNew(t, cfg).ELBv2("").CreateListener(t.Context(), &elbv2.CreateListenerInput{
					LoadBalancerArn: new(prefix + ":loadbalancer/app/a/1"), Port: new(int32(443)), Protocol: "HTTPS",
					Certificates:   []elbv2types.Certificate{{CertificateArn: &arn}},
					DefaultActions: []elbv2types.Action{{Type: "forward", TargetGroupArn: new(prefix + ":targetgroup/a/1")}},
				})
				if tc.says != "" {
					wantError(t, err, tc.says)
				} else if err != nil {
					t.Fatal(err)
				}
				if creates, lookups := sim.Count(simulator.ELBv2, ""), sim.Count(simulator.ACM, ""); creates != tc.creates || lookups > tc.mostLookups {
					t.Errorf("%d creates and %d lookups", creates, lookups)
				}
			})
		})
	}
}
