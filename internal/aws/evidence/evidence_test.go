package evidence_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/evidence"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

const (
	region   = "us-east-1"
	prefix   = "arn:aws:elasticloadbalancing:us-east-1:123456789012:"
	balancer = prefix + "loadbalancer/app/shop/0123456789abcdef"
)

type world struct {
	*simulator.Simulator
	inspector *evidence.Inspector
	cfg       aws.Config
}

func inWorld(t *testing.T, name string, test func(*testing.T, world)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			sim := simulator.New(simulator.Config{Latency: 50 * time.Millisecond})
			w := world{Simulator: sim, cfg: sim.AWSConfig(region), inspector: evidence.New(
				func(region string) evidence.ACM { return acm.NewFromConfig(sim.AWSConfig(region)) },
				func() evidence.IAM { return iam.NewFromConfig(sim.AWSConfig(region)) },
			)}
			awsretry.Install(&w.cfg, awsretry.Options{Inspect: w.inspector.Inspect})
			test(t, w)
		})
	})
}

func (w world) listen(ctx context.Context, port int32, certificate string) error {
	_, err := elbv2.NewFromConfig(w.cfg).CreateListener(ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: aws.String(balancer), Port: &port, Protocol: elbv2types.ProtocolEnumHttps,
		Certificates: []elbv2types.Certificate{{CertificateArn: &certificate}},
		DefaultActions: []elbv2types.Action{{
			Type: elbv2types.ActionTypeEnumForward, TargetGroupArn: aws.String(prefix + "targetgroup/shop/0123456789abcdef"),
		}},
	})
	return err
}

// ask puts one question to the evidence for a listener with the certificates.
func (w world) ask(t *testing.T, q retry.Question, certificates ...string) retry.Finding {
	input := &elbv2.AddListenerCertificatesInput{}
	for _, id := range certificates {
		input.Certificates = append(input.Certificates, elbv2types.Certificate{CertificateArn: &id})
	}
	_, ask := w.inspector.Inspect(awsretry.Request{Region: region, Input: input})
	return ask(t.Context(), q)
}

func (w world) counts() (tries, lookups int) {
	return w.Count(simulator.ELBv2, "CreateListener"), w.Count(simulator.ACM, "DescribeCertificate")
}

func wantStop(t *testing.T, err error, stop retry.Stop, within time.Duration, says ...string) {
	t.Helper()
	final, ok := errors.AsType[*retry.Error](err)
	if !ok || final.Stop != stop || final.Elapsed > within {
		t.Fatalf("want a stop for %v within %v, got %v", stop, within, err)
	}
	for _, words := range says {
		if !strings.Contains(err.Error(), words) {
			t.Errorf("no %q in %v", words, err)
		}
	}
}

func TestWaits(t *testing.T) {
	inWorld(t, "one lookup serves a crowd", func(t *testing.T, w world) {
		cert := w.Seed(simulator.Certificate{})
		w.SetLag(cert.ARN, simulator.Lag{For: 20 * time.Second})
		var group sync.WaitGroup
		for port := range int32(30) {
			group.Go(func() {
				if err := w.listen(t.Context(), 8000+port, cert.ARN); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		if tries, lookups := w.counts(); lookups != 1 || tries > 60+15 {
			t.Errorf("%d tries and %d lookups", tries, lookups)
		}
	})
	inWorld(t, "one slow lookup serves a crowd", func(t *testing.T, w world) {
		cert := w.Seed(simulator.Certificate{Validation: simulator.Delay{For: time.Minute}})
		w.Configure(func(c *simulator.Config) { c.Latency = 2 * time.Second })
		start := time.Now()
		var group sync.WaitGroup
		for range 10 {
			group.Go(func() { w.ask(t, retry.Question{}, cert.ARN) })
		}
		group.Wait()
		if _, lookups := w.counts(); lookups != 1 {
			t.Errorf("%d lookups in %v", lookups, time.Since(start))
		}
	})
	inWorld(t, "mute lookups of several certificates do not add up", func(t *testing.T, w world) {
		first, second, start := w.Seed(simulator.Certificate{}), w.Seed(simulator.Certificate{}), time.Now()
		w.Inject(simulator.Fault{Service: simulator.ACM, Effect: simulator.Hang})
		if w.ask(t, retry.Question{}, first.ARN, second.ARN); time.Since(start) > 5*time.Second {
			t.Errorf("took %v", time.Since(start))
		}
	})
	inWorld(t, "two lookups far apart prove no absence", func(t *testing.T, w world) {
		const id = "arn:aws:iam::123456789012:server-certificate/late"
		w.ask(t, retry.Question{}, id)
		time.Sleep(time.Minute)
		refused := retry.Question{Rule: retry.Rule{Family: awsretry.FamilyCertificate}, FirstRefusal: time.Now()}
		if found := w.ask(t, refused, id); found.Verdict != retry.Undecided {
			t.Errorf("found %+v", found)
		}
	})
	inWorld(t, "a pending certificate holds the call, through a failed lookup", func(t *testing.T, w world) {
		cert := w.Seed(simulator.Certificate{Validation: simulator.Delay{For: 7 * time.Minute}})
		w.Inject(simulator.Fault{Service: simulator.ACM, Skip: 5, Times: 2, Effect: simulator.Throttled})
		err := w.listen(t.Context(), 443, cert.ARN)
		if tries, _ := w.counts(); err != nil || tries != 1 {
			t.Errorf("%d tries: %v", tries, err)
		}
	})
	inWorld(t, "a hold ends, and lists the records", func(t *testing.T, w world) {
		w.Configure(func(c *simulator.Config) { c.Validation.Forever = true })
		out, err := acm.NewFromConfig(w.cfg).RequestCertificate(t.Context(), &acm.RequestCertificateInput{
			DomainName: aws.String("shop.example.com"), ValidationMethod: acmtypes.ValidationMethodDns,
		})
		if err != nil {
			t.Fatal(err)
		}
		wantStop(t, w.listen(t.Context(), 443, *out.CertificateArn), retry.StopBudget, 10*time.Minute+time.Second,
			"pending validation", ".shop.example.com. CNAME _", "settle_acm_certificate_validation", "UnsupportedCertificate")
		if tries, _ := w.counts(); tries != 1 {
			t.Errorf("%d tries", tries)
		}
	})
	inWorld(t, "a certificate that ACM is slow to show is not given up on", func(t *testing.T, w world) {
		cert := w.Seed(simulator.Certificate{})
		w.SetLag(cert.ARN, simulator.Lag{For: time.Minute})
		w.Inject(simulator.Fault{Service: simulator.ACM, Times: 5, Effect: simulator.Refuse(400, "ResourceNotFoundException", "")})
		if err := w.listen(t.Context(), 443, cert.ARN); err != nil {
			t.Error(err)
		}
	})
	inWorld(t, "a denied lookup is tried once, and named", func(t *testing.T, w world) {
		cert := w.Seed(simulator.Certificate{Status: acmtypes.CertificateStatusRevoked})
		w.Inject(simulator.Fault{Service: simulator.ACM, Effect: simulator.Denied})
		wantStop(t, w.listen(t.Context(), 443, cert.ARN), retry.StopBudget, 5*time.Minute+time.Second, "acm:DescribeCertificate")
		if _, lookups := w.counts(); lookups > 2 {
			t.Errorf("%d lookups", lookups)
		}
	})
	inWorld(t, "a mute source delays the call by seconds", func(t *testing.T, w world) {
		cert, start := w.Seed(simulator.Certificate{}), time.Now()
		w.Inject(simulator.Fault{Service: simulator.ACM, Effect: simulator.Hang})
		if err := w.listen(t.Context(), 443, cert.ARN); err != nil || time.Since(start) > 6*time.Second {
			t.Errorf("after %v: %v", time.Since(start), err)
		}
	})
	inWorld(t, "a lookup from before the refusal ends nothing", func(t *testing.T, w world) {
		cert := w.Seed(simulator.Certificate{Status: acmtypes.CertificateStatusRevoked})
		w.Inject(simulator.Fault{Service: simulator.ACM, Skip: 1, Effect: simulator.ServerError})
		time.AfterFunc(time.Minute, func() { w.SetStatus(cert.ARN, acmtypes.CertificateStatusIssued) })
		if err := w.listen(t.Context(), 443, cert.ARN); err != nil {
			t.Error(err)
		}
	})
	inWorld(t, "a delete names what holds the certificate", func(t *testing.T, w world) {
		cert := w.Seed(simulator.Certificate{})
		w.SetInUse(cert.ARN, balancer)
		start := time.Now()
		_, err := acm.NewFromConfig(w.cfg).DeleteCertificate(t.Context(), &acm.DeleteCertificateInput{CertificateArn: &cert.ARN})
		wantStop(t, err, retry.StopBudget, 20*time.Minute+time.Second, "still in use by "+balancer)
		if time.Since(start) < 20*time.Minute {
			t.Errorf("gave up after %v", time.Since(start))
		}
	})
}

func TestStops(t *testing.T) {
	for status, says := range map[acmtypes.CertificateStatus]string{
		acmtypes.CertificateStatusRevoked: "revoked", acmtypes.CertificateStatusExpired: "expired",
		acmtypes.CertificateStatusFailed: "failed to issue", acmtypes.CertificateStatusValidationTimedOut: "timed out",
	} {
		inWorld(t, says, func(t *testing.T, w world) {
			wantStop(t, w.listen(t.Context(), 443, w.Seed(simulator.Certificate{Status: status}).ARN), retry.StopEvidence, time.Second, says)
		})
	}
	for _, id := range []string{
		"arn:aws:acm:us-east-1:123456789012:certificate/11111111-2222-3333-4444-555555555555",
		"arn:aws:iam::123456789012:server-certificate/absent",
		"arn:aws:iam::123456789012:server-certificate/wrong-path/shop",
	} {
		inWorld(t, "missing", func(t *testing.T, w world) {
			w.Seed(simulator.Certificate{IAM: true, Name: "shop"})
			wantStop(t, w.listen(t.Context(), 443, id), retry.StopEvidence, 27*time.Second, id+" does not exist")
		})
	}
	inWorld(t, "in time despite throttled lookups", func(t *testing.T, w world) {
		cert := w.Seed(simulator.Certificate{Status: acmtypes.CertificateStatusRevoked})
		w.Inject(simulator.Fault{Service: simulator.ACM, Times: 2, Effect: simulator.Throttled})
		wantStop(t, w.listen(t.Context(), 443, cert.ARN), retry.StopEvidence, 3*time.Second, "revoked")
	})
	inWorld(t, "revoked during the wait", func(t *testing.T, w world) {
		cert := w.Seed(simulator.Certificate{})
		w.SetLag(cert.ARN, simulator.Lag{Forever: true})
		time.AfterFunc(time.Minute, func() { w.SetStatus(cert.ARN, acmtypes.CertificateStatusRevoked) })
		wantStop(t, w.listen(t.Context(), 443, cert.ARN), retry.StopEvidence, 95*time.Second, "revoked")
	})
}
