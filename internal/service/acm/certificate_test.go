package acm_test

import (
	"fmt"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/acm"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func TestRequest(t *testing.T) {
	slow := simulator.Config{ReadLag: simulator.Delay{For: time.Minute}, Records: simulator.Delay{For: 3 * time.Minute}}
	inWorld(t, "waits for every record", slow, func(w world) {
		c := w.certificate()
		w.must(c.Apply(w.Context(), requested))
		records := c.State.Get("domain_validation_options").Elems()
		if len(records) != 2 || records[0].Get("resource_record_value").IsZero() || records[1].Get("resource_record_value").IsZero() {
			w.Errorf("the records are %v", records)
		}
	})
	inWorld(t, "keeps a certificate whose records never come", simulator.Config{Records: simulator.Delay{Forever: true}}, func(w world) {
		c := w.certificate()
		w.wantError(c.Apply(w.Context(), requested), "validate *.example.com, example.com")
		w.wantOwned(c)
	})
	inWorld(t, "lost replies make one certificate for each resource", slow, func(w world) {
		a, b := w.certificate(), w.certificate()
		w.inject("RequestCertificate", 3, simulator.LostReply)
		w.must(a.Apply(w.Context(), requested))
		w.must(b.Apply(w.Context(), requested))
		w.wantOwned(a, b)
	})
	inWorld(t, "an interrupt after a lost reply keeps the id", slow, func(w world) {
		c := w.certificate()
		w.wantError(c.Apply(w.interruptAt("RequestCertificate"), requested), "interrupted")
		w.wantOwned(c)
	})
	inWorld(t, "a refusal after a lost reply keeps the id", simulator.Config{}, func(w world) {
		c := w.certificate()
		w.inject("RequestCertificate", 1, simulator.LostReply)
		w.inject("RequestCertificate", 1, simulator.Denied)
		w.must(c.Apply(w.Context(), requested))
		w.wantOwned(c)
	})
	inWorld(t, "with no reply at all, it says where to look", simulator.Config{}, func(w world) {
		w.inject("RequestCertificate", 0, simulator.ServerErrorAfter)
		w.wantError(w.certificate().Apply(w.Context(), requested), "may exist", "Look in us-east-1 for a new certificate for example.com")
	})
	inWorld(t, "a timed-out validation leaves the state at once", simulator.Config{}, func(w world) {
		c := w.certificate()
		w.must(c.Apply(w.Context(), requested))
		w.sim.SetStatus(id(c), "VALIDATION_TIMED_OUT")
		if w.must(c.Refresh(w.Context())); !c.State.IsNull() {
			w.Errorf("the state is %v", c.State)
		}
	})
}

func TestRefusedConfigurations(t *testing.T) {
	const dns = `"domain_name": "example.com", "validation_method": "DNS"`
	inWorld(t, "cost no call", simulator.Config{}, func(w world) {
		c := w.certificate()
		for config, says := range map[string]string{
			``:                               "set domain_name to request",
			`"certificate_body": "x"`:        "set domain_name to request",
			`"domain_name": "example.com"`:   "set validation_method",
			`"domain_name": "example.com."`:  "must not end with a dot",
			dns + `, "private_key_wo": "x"`:  "private_key_wo imports a certificate",
			dns + `, "key_algorithm": "RSA"`: "must be one of",
			dns + `, "subject_alternative_names": ["a.com."]`:                          "must not end with a dot",
			dns + `, "early_renewal_duration": "P1D"`:                                  "together with validation_method",
			dns + `, "certificate_authority_arn": "` + authority + `"`:                 "together with certificate_authority_arn",
			`"certificate_body": "x", "private_key": "x", "private_key_wo": "x"`:       "only one of",
			`"certificate_body": "x", "private_key": "x", "private_key_wo_version": 1`: "needs private_key_wo",
		} {
			w.wantError(c.Apply(w.Context(), "{"+config+"}"), says)
		}
		w.wantCalls("", 0)
	})
}

func TestOptions(t *testing.T) {
	inWorld(t, "are sent, and checked for drift", simulator.Config{}, func(w world) {
		const config = `{"domain_name": "example.com", "validation_method": "DNS", "options": [{}]}`
		c := w.certificate()
		w.must(c.Apply(w.Context(), config))
		other := w.certificate()
		w.must(other.Import(w.Context(), id(c)))
		w.must(other.Apply(w.Context(), `{"domain_name": "example.com", "options": [{"certificate_transparency_logging_preference": "DISABLED"}]}`))
		w.must(c.Refresh(w.Context()))
		w.must(c.Apply(w.Context(), config))
		var sent []string
		for _, in := range simulator.Inputs[sdk.UpdateCertificateOptionsInput](w.sim) {
			sent = append(sent, string(in.Options.CertificateTransparencyLoggingPreference)) //nolint:staticcheck // part of the schema
		}
		if fmt.Sprint(sent) != "[DISABLED ENABLED]" {
			w.Errorf("the updates set %v", sent)
		}
	})
}

func TestEarlyRenewal(t *testing.T) {
	private := func(duration string) string {
		return fmt.Sprintf(`{"domain_name": "example.com", "certificate_authority_arn": %q, "early_renewal_duration": %q}`, authority, duration)
	}
	slow := simulator.Config{Validation: simulator.Delay{For: time.Minute}, Transition: simulator.Delay{For: 30 * time.Second}}
	inWorld(t, "renews once each time it falls due", slow, func(w world) {
		c := w.certificate()
		w.must(c.Apply(w.Context(), private("P1M")))
		w.must(c.Apply(w.Context(), private("P2M")))
		w.wantCalls("RenewCertificate", 0)

		for renewals, duration := range []string{"P2M", "P2M", "P12M"} {
			if duration == "P2M" {
				time.Sleep(350 * 24 * time.Hour)
			} else {
				time.Sleep(60 * 24 * time.Hour) // due only by the new duration
			}
			w.must(c.Refresh(w.Context()))
			if pending := c.State.Get("pending_renewal").Boolean(); pending != (duration == "P2M") {
				w.Errorf("before renewal %d, pending_renewal is %v", renewals, pending)
			}
			expiry := c.State.Get("not_after").Text()
			w.inject("RenewCertificate", 1, simulator.LostReply)
			w.must(c.Apply(w.Context(), private(duration)))
			if c.State.Get("not_after").Text() <= expiry || c.State.Get("pending_renewal").Boolean() ||
				c.State.Get("renewal_summary").At(0).Get("renewal_status").Text() != "SUCCESS" {
				w.Errorf("after renewal %d, the state is %v", renewals, c.State)
			}
			w.wantCalls("RenewCertificate", renewals+1)
		}
	})
}

func TestDeleteWaitsForRelease(t *testing.T) {
	inWorld(t, "and names the holder", simulator.Config{}, func(w world) {
		const holder = "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/other/1"
		c := w.certificate()
		w.must(c.Apply(w.Context(), requested))
		w.sim.SetInUse(id(c), holder)
		w.wantError(c.Destroy(w.Context()), holder, "20m")
		w.wantOwned(c)

		arn := id(c)
		time.AfterFunc(17*time.Minute, func() {
			w.sim.SetInUse(arn)
			w.inject("DeleteCertificate", 1, simulator.LostReply)
		})
		w.must(c.Destroy(w.Context()))
		w.wantOwned()
	})
}
