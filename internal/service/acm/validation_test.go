package acm_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func validating(arn, more string) string { return fmt.Sprintf(`{"certificate_arn": %q %s}`, arn, more) }

func TestValidation(t *testing.T) {
	pending := simulator.Certificate{Status: types.CertificateStatusPendingValidation}
	inWorld(t, "outlasts every rule's budget, and brief outages", simulator.Config{}, func(w world) {
		arn := w.sim.Seed(simulator.Certificate{Validation: simulator.Delay{For: 74 * time.Minute}}).ARN
		began := time.Now()
		w.sim.SetHook(func(call simulator.Call) simulator.Effect {
			if at := call.Time.Sub(began); at%(10*time.Minute) < 15*time.Second {
				return []simulator.Effect{{}, simulator.ServerError, simulator.Throttled, simulator.Reset}[at/(10*time.Minute)%4]
			}
			return simulator.Effect{}
		})
		v := w.validation()
		w.must(v.Apply(w.Context(), validating(arn, "")))
		if waited := time.Since(began); waited < 74*time.Minute || id(v) == "" {
			w.Errorf("after %s the state is %v", waited, v.State)
		}
	})
	inWorld(t, "does not sit out a lasting outage", simulator.Config{}, func(w world) {
		w.sim.Inject(simulator.Fault{Skip: 3, Effect: simulator.ServerError})
		w.wantError(w.validation().Apply(w.Context(), validating(w.sim.Seed(pending).ARN, "")), "budget of 1m", "ACM is waiting for")
	})
	inWorld(t, "waits for a certificate that is slow to show", simulator.Config{ReadLag: simulator.Delay{For: time.Minute}}, func(w world) {
		c := w.certificate()
		w.wantError(c.Apply(w.interruptAt("RequestCertificate"), requested), "interrupted")
		w.must(w.validation().Apply(w.Context(), validating(id(c), "")))
	})
	inWorld(t, "gives up on one that never shows", simulator.Config{}, func(w world) {
		w.wantError(w.validation().Apply(w.Context(), validating("arn:aws:acm:us-east-1:123456789012:certificate/typo", "")), "Could not find certificate", "2m")
	})
	inWorld(t, "a timeout lists the records", simulator.Config{}, func(w world) {
		v := w.validation()
		err := v.Apply(w.Context(), validating(w.sim.Seed(pending).ARN, `, "timeouts": {"create": "3h"}`))
		if w.wantError(err, "still PENDING_VALIDATION", "in 3h", ".example.com. CNAME _", "timeouts"); !v.State.IsNull() {
			w.Errorf("the state is %v", v.State)
		}
	})
	for status, reason := range map[types.CertificateStatus]string{"FAILED": "CAA_ERROR", "REVOKED": "UNSPECIFIED", "VALIDATION_TIMED_OUT": "72 hours"} {
		inWorld(t, string(status), simulator.Config{}, func(w world) {
			arn := w.sim.Seed(pending).ARN
			time.AfterFunc(time.Minute, func() { w.sim.SetStatus(arn, status) })
			w.wantError(w.validation().Apply(w.Context(), validating(arn, "")), string(status), reason)
		})
	}
	inWorld(t, "refuses at once what cannot succeed", simulator.Config{}, func(w world) {
		c, email, v := w.certificate(), w.certificate(), w.validation()
		w.must(c.Apply(w.Context(), imported(ecPair("example.com"), "")))
		w.must(email.Apply(w.Context(), `{"domain_name": "example.com", "validation_method": "EMAIL"}`))
		const fqdns = `, "validation_record_fqdns": ["_wrong.example.com"]`
		began := time.Now()
		w.wantError(v.Apply(w.Context(), validating(id(c), "")), "IMPORTED and needs no validation")
		w.wantError(v.Apply(w.Context(), validating(id(email), fqdns)), "validated by EMAIL")
		w.wantError(v.Apply(w.Context(), validating(w.sim.Seed(pending).ARN, fqdns)), "lacks", ".example.com, which validates *.example.com")
		w.wantError(v.Apply(w.Context(), validating(w.sim.Seed(simulator.Certificate{Region: "eu-west-1"}).ARN, "")), "eu-west-1", "us-east-1")
		if waited := time.Since(began); waited > 0 {
			w.Errorf("it waited %s", waited)
		}
	})
	inWorld(t, "imports, and leaves the state with the certificate", simulator.Config{}, func(w world) {
		arn, v := w.sim.Seed(simulator.Certificate{}).ARN, w.validation()
		if w.must(v.Import(w.Context(), arn)); v.State.Get("certificate_arn").Text() != arn || id(v) == arn {
			w.Errorf("the state is %v", v.State)
		}
		w.sim.SetStatus(arn, types.CertificateStatusRevoked)
		if w.must(v.Refresh(w.Context())); !v.State.IsNull() {
			w.Errorf("the state is %v", v.State)
		}
	})
}
