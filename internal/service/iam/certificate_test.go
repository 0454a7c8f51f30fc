package iam_test

import (
	"context"
	"crypto/sha1" //nolint:gosec // the digest that old states hold
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/service/iam"
)

// world is a simulated AWS in which waiting takes no time, and one resource in it.
type world struct {
	*testing.T
	*kittest.Instance
	sim  *simulator.Simulator
	pair simulator.KeyPair
}

func inWorld(t *testing.T, name string, config simulator.Config, test func(world)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			sim := simulator.New(config)
			test(world{t, kittest.New(t, iam.Resources()[0], sim), sim, ecPair()})
		})
	})
}

func ecPair() simulator.KeyPair { return simulator.Certificate{Key: "EC_prime256v1"}.SelfSigned() }

func (w world) config(more string) string {
	return fmt.Sprintf(`{"certificate_body": %q, "private_key": %q, %s}`, w.pair.Certificate, w.pair.PrivateKey, more)
}

func (w world) apply(more string) error { return w.Apply(w.Context(), w.config(more)) }

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) wantError(err error, part string) {
	w.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		w.Errorf("the error should say %q: %v", part, err)
	}
}

func (w world) inject(operation string, effect simulator.Effect) {
	w.sim.Inject(simulator.Fault{Operation: operation, Times: 1, Effect: effect})
}

// wantOwned checks that AWS has one certificate, whose ARN holds part, and that the state has it too.
func (w world) wantOwned(part string) {
	w.Helper()
	objects := w.sim.Objects(simulator.KindIAMCertificate)
	if len(objects) != 1 || objects[0].ID != w.State.Get("id").Text() || objects[0].ARN != w.State.Get("arn").Text() ||
		!strings.Contains(objects[0].ARN, part) {
		w.Errorf("want one certificate like %s: AWS has %v, and the state %v %v", part, objects, w.State.Get("id"), w.State.Get("arn"))
	}
}

func (w world) client() *sdk.Client {
	return sdk.NewFromConfig(w.sim.AWSConfig(simulator.DefaultRegion))
}

func (w world) upload(pair simulator.KeyPair) {
	_, err := w.client().UploadServerCertificate(w.Context(),
		&sdk.UploadServerCertificateInput{ServerCertificateName: new("a"), CertificateBody: &pair.Certificate, PrivateKey: &pair.PrivateKey})
	w.must(err)
}

func TestLostReplies(t *testing.T) {
	for name, lag := range map[string]simulator.Delay{"no": {}, "timed": {For: time.Minute}, "counted": {Calls: 5}} {
		for _, effect := range []simulator.Effect{simulator.LostReply, simulator.TruncatedReply, simulator.ServerErrorAfter, simulator.Reset} {
			inWorld(t, fmt.Sprintf("%s lag, %s", name, effect), simulator.Config{ReadLag: lag}, func(w world) {
				for _, operation := range []string{"Upload", "Update", "Delete"} {
					w.inject(operation+"ServerCertificate", effect)
				}
				w.must(w.apply(`"name": "a", "tags": {"k": "v"}`))
				w.wantOwned("certificate/a")
				w.must(w.apply(`"name_prefix": "b-", "path": "/p/"`))
				w.wantOwned("certificate/p/b-")
				if w.must(w.Destroy(w.Context())); len(w.sim.Census()) > 0 {
					w.Error("it still exists")
				}
			})
		}
	}
	inWorld(t, "an interrupt keeps the id", simulator.Config{ReadLag: simulator.Delay{For: 3 * time.Second}}, func(w world) {
		ctx, interrupt := context.WithCancel(w.Context())
		w.sim.SetHook(func(call simulator.Call) simulator.Effect {
			if !call.Write {
				return simulator.Effect{}
			}
			interrupt()
			return simulator.LostReply
		})
		w.wantError(w.Apply(ctx, w.config(`"path": "/"`)), "Cannot create")
		w.wantOwned("certificate/terraform-")
	})
}

func TestAnotherCertificateIsNotAdopted(t *testing.T) {
	for name, arrange := range map[string]func(world){
		"an identical one": func(w world) {
			w.upload(w.pair)
			w.inject("UploadServerCertificate", simulator.Reset)
		},
		"one that does not show yet": func(w world) {
			w.sim.Configure(func(c *simulator.Config) { c.ReadLag.Calls = 1 })
			w.upload(w.pair)
		},
		"one that shows during a recovery": func(w world) {
			w.sim.Configure(func(c *simulator.Config) { c.ReadLag.Calls = 3 })
			w.upload(ecPair())
			w.inject("UploadServerCertificate", simulator.Reset)
		},
	} {
		inWorld(t, name, simulator.Config{}, func(w world) {
			arrange(w)
			if w.wantError(w.apply(`"name": "a"`), `id = "a"`); !w.State.IsNull() {
				w.Error("it is in the state")
			}
		})
	}
	inWorld(t, "one that took the name since", simulator.Config{}, func(w world) {
		w.must(w.apply(`"name": "a"`))
		w.sim.Remove(simulator.KindIAMCertificate, w.State.Get("id").Text())
		w.upload(w.pair)
		if w.must(w.Refresh(w.Context())); !w.State.IsNull() {
			w.Error("it is in the state")
		}
	})
}

func TestRename(t *testing.T) {
	inWorld(t, "keeps the state true wherever it stops", simulator.Config{}, func(w world) {
		w.must(w.apply(`"name": "a"`))
		w.inject("UpdateServerCertificate", simulator.Denied)
		w.wantError(w.apply(`"name": "b"`), "not authorized")
		w.wantOwned("certificate/a")
		w.inject("TagServerCertificate", simulator.Denied)
		w.wantError(w.apply(`"name_prefix": "c-", "tags": {"k": "v"}`), "not authorized")
		w.wantOwned("certificate/c-")
	})
	inWorld(t, "outside Terraform is drift", simulator.Config{}, func(w world) {
		w.must(w.apply(`"name": "a"`))
		_, err := w.client().UpdateServerCertificate(w.Context(),
			&sdk.UpdateServerCertificateInput{ServerCertificateName: new("a"), NewServerCertificateName: new("b")})
		w.must(err)
		w.must(w.Refresh(w.Context()))
		w.wantOwned("certificate/b")
		w.must(w.apply(`"name": "a"`))
		w.wantOwned("certificate/a")
	})
	inWorld(t, `with name = ""`, simulator.Config{}, func(w world) {
		for _, prefix := range []string{"a-", "b-"} {
			w.must(w.apply(fmt.Sprintf(`"name": "", "name_prefix": %q`, prefix)))
			w.must(w.Refresh(w.Context()))
			w.wantOwned("certificate/" + prefix)
		}
	})
}

func TestOnlyNewMaterialReplaces(t *testing.T) {
	inWorld(t, "plans", simulator.Config{}, func(w world) {
		plan := func(body, key, want string) {
			w.Helper()
			w.must(w.Apply(w.Context(), fmt.Sprintf(`{"certificate_body": %q, %s}`, body, key)))
			if got := strings.Join(w.Replaces, ","); got != want {
				w.Errorf("replaced for %q, want %q", got, want)
			}
		}
		body, key := w.pair.Certificate, fmt.Sprintf(`"private_key": %q`, w.pair.PrivateKey)
		writeOnly := fmt.Sprintf(`"private_key_wo": %q, "private_key_wo_version": `, w.pair.PrivateKey)
		w.must(w.apply(`"name": "a"`))
		w.sim.ResetCalls()
		for _, stored := range []string{
			strings.TrimSpace(w.pair.PrivateKey), "",
			fmt.Sprintf("%x", sha1.Sum([]byte(strings.TrimSpace(w.pair.PrivateKey)))), //nolint:gosec // as above
		} {
			w.State = w.State.With("private_key", shape.Text(stored))
			plan(strings.ReplaceAll(body, "\n", "\r\n"), key, "")
		}
		plan(body, writeOnly+"1", "")
		plan(body, key, "")
		if writes := w.sim.Writes(); len(writes) > 0 {
			w.Errorf("it called %s", writes[0].Operation)
		}
		plan(body, `"private_key": "another"`, "private_key")
		plan(body, writeOnly+"1", "")
		plan(body, writeOnly+"2", "private_key_wo_version")
	})
}

func TestDeleteWaitsForRelease(t *testing.T) {
	inWorld(t, "of 17 minutes", simulator.Config{}, func(w world) {
		w.must(w.apply(`"name": "a"`))
		arn := w.State.Get("arn").Text()
		w.sim.SetInUse(arn, "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/other")
		time.AfterFunc(17*time.Minute, func() { w.sim.SetInUse(arn) })
		if w.must(w.Destroy(w.Context())); len(w.sim.Census()) > 0 {
			w.Error("it still exists")
		}
	})
}

func TestCreateWithTheLookupDenied(t *testing.T) {
	const path = `"path": "/cloudfront/"`
	for name, config := range map[string]string{"a name": `"name": "a", ` + path, "a generated name": path} {
		inWorld(t, "goes on with "+name, simulator.Config{}, func(w world) {
			// A policy for one path cannot match a certificate that does not exist.
			w.sim.SetHook(func(call simulator.Call) simulator.Effect {
				if !call.Write && len(w.sim.Census()) == 0 {
					return simulator.Denied
				}
				return simulator.Effect{}
			})
			w.inject("UploadServerCertificate", simulator.ServerError)
			w.must(w.apply(config))
			w.wantOwned("certificate/cloudfront/")
		})
	}
	inWorld(t, "adopts nothing", simulator.Config{}, func(w world) {
		w.upload(w.pair)
		w.inject("GetServerCertificate", simulator.Denied)
		w.inject("UploadServerCertificate", simulator.ServerError)
		if w.wantError(w.apply(`"name": "a"`), `id = "a"`); !w.State.IsNull() {
			w.Error("it is in the state")
		}
	})
}
