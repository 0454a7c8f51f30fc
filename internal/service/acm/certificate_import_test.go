package acm_test

import (
	"crypto/sha1" //nolint:gosec // the digest that old states hold
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/acm"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

func ecPair(names ...string) simulator.KeyPair {
	return simulator.Certificate{Names: names, Key: "EC_prime256v1"}.SelfSigned()
}

func TestImportRecovery(t *testing.T) {
	lags := map[string]simulator.Delay{"no": {}, "brief": {For: 3 * time.Second}, "long": {For: 40 * time.Second}, "counted": {Calls: 12}}
	for name, lag := range lags {
		for _, effect := range []simulator.Effect{simulator.LostReply, simulator.TruncatedReply, simulator.ServerErrorAfter, simulator.ServerError} {
			inWorld(t, fmt.Sprintf("%s lag, %s", name, effect), simulator.Config{ReadLag: lag, PageSize: 2}, func(w world) {
				config := imported(ecPair("example.com"), `, "tags": {"team": "web"}`)
				twins := []*kittest.Instance{w.certificate(), w.certificate(), w.certificate(), w.certificate()}
				w.must(twins[0].Apply(w.Context(), config))
				w.inject("ImportCertificate", 2, effect)
				var siblings sync.WaitGroup
				for _, c := range twins[1:] {
					siblings.Go(func() {
						if err := c.Apply(w.Context(), config); err != nil {
							w.Error(err)
						}
					})
				}
				siblings.Wait()
				w.wantOwned(twins...)
				if lag.For < 5*time.Second && lag.Calls == 0 {
					w.wantCalls("DeleteCertificate", 0)
				}
			})
		}
	}
	inWorld(t, "the first try shows before the second", simulator.Config{ReadLag: simulator.Delay{For: 14 * time.Second}}, func(w world) {
		c := w.certificate()
		w.inject("ImportCertificate", 2, simulator.ServerErrorAfter)
		w.must(c.Apply(w.Context(), imported(ecPair("example.com"), "")))
		w.wantCalls("ImportCertificate", 2)
		w.wantOwned(c)
	})
	inWorld(t, "a deletion between two pages hides the first try", simulator.Config{ReadLag: lags["long"], PageSize: 1}, func(w world) {
		c, older, pages := w.certificate(), w.sim.Seed(simulator.Certificate{}).ARN, 0
		w.sim.CatchUp()
		w.inject("ImportCertificate", 1, simulator.LostReply)
		w.sim.SetHook(func(call simulator.Call) simulator.Effect {
			if call.Operation == "ListCertificates" && w.sim.Count(simulator.ACM, "ImportCertificate") == 2 {
				w.sim.CatchUp()
				if pages++; pages == 2 {
					w.sim.Remove(simulator.KindACMCertificate, older)
				}
			}
			return simulator.Effect{}
		})
		w.must(c.Apply(w.Context(), imported(ecPair("example.com"), "")))
		w.wantOwned(c)
	})
	inWorld(t, "an interrupt keeps the id and removes the marker", simulator.Config{ReadLag: lags["brief"]}, func(w world) {
		c := w.certificate()
		w.wantError(c.Apply(w.interruptAt("ImportCertificate"), imported(ecPair("example.com"), "")), "Cannot create")
		w.wantOwned(c)
	})
	inWorld(t, "a search that is denied names the marker", simulator.Config{}, func(w world) {
		w.inject("ImportCertificate", 1, simulator.LostReply)
		w.inject("ListCertificates", 0, simulator.Denied)
		err := w.certificate().Apply(w.Context(), imported(ecPair("example.com"), ""))
		w.wantError(err, "settle-import-token = "+w.sim.Objects(simulator.KindACMCertificate)[0].Tags["settle-import-token"]+".")
		w.wantCalls("ImportCertificate", 1)
	})
}

func TestImportWithoutTheMarker(t *testing.T) {
	inWorld(t, "a caller who may not tag", simulator.Config{}, func(w world) {
		c := w.certificate()
		w.inject("ImportCertificate", 1, simulator.Refuse(http.StatusBadRequest, "AccessDeniedException", "not authorized to perform: acm:AddTagsToCertificate"))
		w.must(c.Apply(w.Context(), imported(ecPair("example.com"), "")))
		w.wantOwned(c)
		w.wantCalls("RemoveTagsFromCertificate", 0)
	})
	inWorld(t, "a caller who may not import", simulator.Config{}, func(w world) {
		w.inject("ImportCertificate", 0, simulator.Denied)
		w.wantError(w.certificate().Apply(w.Context(), imported(ecPair("example.com"), "")), "not authorized")
		w.wantCalls("", 1)
	})
	inWorld(t, "no room for another tag", simulator.Config{}, func(w world) {
		var tags []string
		for i := range 50 {
			tags = append(tags, fmt.Sprintf(`"k%d": "v"`, i))
		}
		c := w.certificate()
		w.must(c.Apply(w.Context(), imported(ecPair("example.com"), `, "tags": {`+strings.Join(tags, ",")+`}`)))
		w.wantOwned(c)
	})
	inWorld(t, "the next apply removes one that stayed", simulator.Config{}, func(w world) {
		c, config := w.certificate(), imported(ecPair("example.com"), "")
		w.inject("RemoveTagsFromCertificate", 1, simulator.Denied)
		w.must(c.Apply(w.Context(), config))
		w.must(c.Refresh(w.Context()))
		w.must(c.Apply(w.Context(), config))
		w.wantOwned(c)
	})
}

func TestReimport(t *testing.T) {
	writeOnly := func(pair simulator.KeyPair, version int) string {
		return fmt.Sprintf(`{"certificate_body": %q, "private_key_wo": %q, "private_key_wo_version": %d}`, pair.Certificate, pair.PrivateKey, version)
	}
	inWorld(t, "only for new material", simulator.Config{}, func(w world) {
		c, first, second := w.certificate(), ecPair("a.example.com"), ecPair("b.example.com")
		w.must(c.Apply(w.Context(), imported(first, "")))
		c.State = c.State.With("private_key", shape.Text(fmt.Sprintf("%x", sha1.Sum([]byte(strings.TrimSpace(first.PrivateKey)))))) //nolint:gosec // as above
		w.must(c.Apply(w.Context(), imported(first, "")))
		w.must(c.Apply(w.Context(), writeOnly(first, 1)))
		w.must(c.Refresh(w.Context()))
		w.wantCalls("ImportCertificate", 1)
		w.wantCalls("GetCertificate", 0)
		if strings.Contains(c.State.String(), "PRIVATE KEY") {
			w.Error("the state still holds the key")
		}
		w.must(c.Apply(w.Context(), writeOnly(first, 2)))
		w.wantCalls("ImportCertificate", 2)

		w.inject("ImportCertificate", 1, simulator.Denied)
		if w.wantError(c.Apply(w.Context(), writeOnly(second, 2)), "not authorized"); c.State.Get("certificate_body").Text() != first.Certificate {
			w.Error("a failed update changed the state")
		}
		w.inject("ImportCertificate", 1, simulator.LostReply)
		w.must(c.Apply(w.Context(), writeOnly(second, 2)))
		if w.wantOwned(c); c.State.Get("domain_name").Text() != "b.example.com" {
			w.Errorf("the state is %v", c.State)
		}
	})
	inWorld(t, "after a Terraform import, only for a chain that ACM lacks", simulator.Config{}, func(w world) {
		pair, chain := ecPair("example.com"), ecPair("ca.example.com").Certificate
		with := func(chain string) string {
			return fmt.Sprintf(`{"certificate_body": %q, "private_key": %q, "certificate_chain": %q}`, pair.Certificate, pair.PrivateKey, chain)
		}
		first := w.certificate()
		w.must(first.Apply(w.Context(), with("")))
		for _, imports := range []int{1, 0} {
			adopted := w.certificate()
			w.sim.ResetCalls()
			w.must(adopted.Import(w.Context(), id(first)))
			w.must(adopted.Apply(w.Context(), with(chain)))
			w.wantCalls("ImportCertificate", imports)
		}
	})
	inWorld(t, "of a certificate that was changed outside", simulator.Config{}, func(w world) {
		c, ours, theirs := w.certificate(), ecPair("example.com"), ecPair("example.com")
		w.must(c.Apply(w.Context(), imported(ours, "")))
		_, err := sdk.NewFromConfig(w.sim.AWSConfig(simulator.DefaultRegion)).ImportCertificate(w.Context(), &sdk.ImportCertificateInput{
			CertificateArn: new(id(c)), Certificate: []byte(theirs.Certificate), PrivateKey: []byte(theirs.PrivateKey),
		})
		w.must(err)
		w.inject("GetCertificate", 1, simulator.Denied)
		for _, want := range []simulator.KeyPair{ours, theirs} {
			if w.must(c.Refresh(w.Context())); c.State.Get("certificate_body").Text() != want.Certificate {
				w.Error("the refresh gave the wrong body")
			}
		}

		adopted := w.certificate()
		w.sim.ResetCalls()
		w.must(adopted.Import(w.Context(), id(c)))
		w.must(adopted.Apply(w.Context(), imported(theirs, "")))
		w.wantCalls("ImportCertificate", 0)
		w.must(c.Apply(w.Context(), imported(ours, "")))
		w.wantCalls("ImportCertificate", 1)
	})
}
