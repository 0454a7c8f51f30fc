package acm_test

import (
	"crypto/sha1" //nolint:gosec // the digest that old states hold
	"crypto/x509"
	"fmt"
	"strings"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

// Whatever is planned in place is applied too, so the simulator has the last word on those.
func TestAReimportThatACMRefusesIsAReplacement(t *testing.T) {
	type spec = simulator.Certificate
	const ec, encipher = "EC_prime256v1", x509.KeyUsageKeyEncipherment
	extended := func(usage x509.ExtKeyUsage) spec { return spec{Key: ec, ExtendedUsage: []x509.ExtKeyUsage{usage}} }
	for name, test := range map[string]struct {
		from, to spec
		replaces bool
	}{
		"another type of key":            {spec{}, spec{Key: ec}, true},
		"another size of key":            {spec{}, spec{Key: "RSA_1024"}, true},
		"another curve":                  {spec{Key: ec}, spec{Key: "EC_secp384r1"}, true},
		"a usage added":                  {spec{}, spec{Usage: encipher}, false},
		"a usage dropped":                {spec{Usage: encipher}, spec{}, true},
		"key encipherment dropped by EC": {spec{Key: ec, Usage: encipher}, spec{Key: ec}, false},
		"an extended usage added":        {spec{Key: ec}, extended(x509.ExtKeyUsageCodeSigning), false},
		"an extended usage dropped":      {extended(x509.ExtKeyUsageCodeSigning), spec{Key: ec}, true},
		"client authentication dropped":  {extended(x509.ExtKeyUsageClientAuth), spec{Key: ec}, false},
	} {
		inWorld(t, name, simulator.Config{}, func(w world) {
			c := w.certificate()
			w.must(c.Apply(w.Context(), imported(test.from.SelfSigned(), "")))
			w.must(c.Apply(w.Context(), imported(test.to.SelfSigned(), "")))
			if (c.Replaces != nil) != test.replaces {
				w.Errorf("the plan replaces for %v", c.Replaces)
			}
		})
	}
	inWorld(t, "in a state that holds only the body's digest", simulator.Config{}, func(w world) {
		c, pair := w.certificate(), ecPair("example.com")
		w.must(c.Apply(w.Context(), imported(pair, "")))
		c.State = c.State.With("certificate_body", shape.Text(fmt.Sprintf("%x", sha1.Sum([]byte(strings.TrimSpace(pair.Certificate)))))) //nolint:gosec // as above
		if w.must(c.Apply(w.Context(), imported(simulator.SelfSigned("example.com"), ""))); c.Replaces == nil {
			w.Error("another type of key is planned in place")
		}
		if w.must(c.Apply(w.Context(), imported(ecPair("example.com"), ""))); c.Replaces != nil {
			w.Error("the same type of key is planned as a replacement")
		}
	})
}

func TestAChangeOfExportIsAReplacement(t *testing.T) {
	const public, private = `"validation_method": "DNS"`, `"certificate_authority_arn": "` + authority + `"`
	const none, bare, on, off = ``, `{}`, `{"export": "ENABLED"}`, `{"export": "DISABLED"}`
	for i, test := range []struct {
		kind, from, to string
		replaces       bool
	}{
		{public, none, on, true},
		{public, bare, on, true},
		{public, off, on, true},
		{public, on, off, true},
		{public, none, off, false},
		{public, on, bare, false},
		{public, on, none, false},
		{private, on, off, true},
		{private, none, on, false}, // a private certificate is exportable by default
	} {
		inWorld(t, fmt.Sprint(i), simulator.Config{}, func(w world) {
			c := w.certificate()
			for _, options := range []string{test.from, test.to} {
				w.must(c.Apply(w.Context(), fmt.Sprintf(`{"domain_name": "example.com", %s, "options": [%s]}`, test.kind, options)))
			}
			if w.wantCalls("UpdateCertificateOptions", 0); (c.Replaces != nil) != test.replaces {
				w.Errorf("from %q to %q, the plan replaces for %v", test.from, test.to, c.Replaces)
			}
		})
	}
}
