package apidomain_test

import (
	"cmp"
	"context"
	"testing"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const create = "CreateDomainName"

func TestCreateWithUnknownOutcome(t *testing.T) {
	for _, effect := range []simulator.Effect{simulator.LostReply, simulator.TruncatedReply, simulator.ServerErrorAfter} {
		inEachWorld(t, effect.String(), func(_ *testing.T, w *world) {
			w.sim.Inject(simulator.Fault{Operation: create, Times: 1, Effect: effect})
			w.must(w.apply(w.first))
			w.wantServed(w.first)
			w.wantWrites(create)
		})
	}
	inEachWorld(t, "not carried out", func(_ *testing.T, w *world) {
		w.sim.Inject(simulator.Fault{Operation: create, Times: 1, Effect: simulator.ServerError})
		w.must(w.apply(w.first))
		w.wantServed(w.first)
	})
	inEachWorld(t, "slow to show", func(_ *testing.T, w *world) {
		w.sim.Configure(func(c *simulator.Config) { c.ReadLag.For = 90 * time.Second })
		w.sim.Inject(simulator.Fault{Operation: create, Times: 1, Effect: simulator.LostReply})
		w.must(w.apply(w.first))
		w.wantServed(w.first)
	})
	inEachWorld(t, "interrupted before it shows", func(t *testing.T, w *world) {
		w.sim.Configure(func(c *simulator.Config) { c.ReadLag.For = 2 * time.Second })
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		w.sim.SetHook(func(call simulator.Call) simulator.Effect {
			if call.Operation != create {
				return simulator.Effect{}
			}
			interrupt()
			return simulator.LostReply
		})
		if err := w.Apply(ctx, w.config(w.first, "ours")); err == nil {
			t.Error("the interrupted create succeeded")
		}
		w.wantServed(w.first)
	})
}

func TestCreateNeverAdopts(t *testing.T) {
	refused := func(w *world, err error) {
		w.t.Helper()
		w.wantError(err, "already exists", `id = "`+w.sim.Objects(w.kind)[0].ID+`"`)
		if !w.State.IsNull() {
			w.t.Errorf("the state holds %v", w.State)
		}
	}
	inPublicWorlds(t, "identical", func(t *testing.T, w *world) {
		w.create()
		w.Instance = kittest.New(t, w.resources[0], w.sim)
		refused(w, w.apply(w.first))
		w.wantWrites()
	})
	inPublicWorlds(t, "identical and not shown yet", func(t *testing.T, w *world) {
		w.sim.Configure(func(c *simulator.Config) { c.RateLimits = false })
		w.create()
		w.Instance = kittest.New(t, w.resources[0], w.sim)
		w.sim.Inject(simulator.Fault{Operation: "GetDomainName", Times: 1, Effect: simulator.Refuse(404, "NotFoundException", "Invalid domain name identifier specified")})
		refused(w, w.apply(w.first))
	})
	for name, rival := range map[string]func(*world) string{
		"race lost to other tags":          func(w *world) string { return w.config(w.first, "theirs") },
		"race lost to another certificate": func(w *world) string { return w.config(w.second, "ours") },
	} {
		inPublicWorlds(t, name, func(t *testing.T, w *world) {
			w.sim.SetHook(func(call simulator.Call) simulator.Effect {
				if call.Operation != create {
					return simulator.Effect{}
				}
				w.sim.SetHook(nil)
				if err := kittest.New(t, w.resources[0], w.sim).Apply(t.Context(), rival(w)); err != nil {
					t.Error(err)
				}
				return simulator.ServerError
			})
			refused(w, w.apply(w.first))
		})
	}
	inPublicWorlds(t, "identical, with the lookup denied", func(t *testing.T, w *world) {
		w.create()
		w.Instance = kittest.New(t, w.resources[0], w.sim)
		w.sim.Inject(simulator.Fault{Operation: "GetDomainName", Times: 1, Effect: simulator.Denied},
			simulator.Fault{Operation: create, Times: 1, Effect: simulator.ServerError})
		refused(w, w.apply(w.first))
	})
}

func TestCreateWithTheLookupDenied(t *testing.T) {
	// A policy that asks for a tag cannot match a domain that does not exist, nor a listing.
	deny := func(w *world) {
		w.sim.SetHook(func(call simulator.Call) simulator.Effect {
			if call.Operation == "GetDomainNames" || !call.Write && len(w.sim.Objects(w.kind)) == 0 {
				return simulator.Denied
			}
			return simulator.Effect{}
		})
	}
	inEachWorld(t, "goes on", func(_ *testing.T, w *world) {
		deny(w)
		w.must(w.apply(w.first))
		w.wantServed(w.first)
	})
	inPublicWorlds(t, "sends again", func(_ *testing.T, w *world) {
		deny(w)
		w.sim.Inject(simulator.Fault{Operation: create, Times: 1, Effect: simulator.ServerError})
		w.must(w.apply(w.first))
		w.wantServed(w.first)
	})
	inPrivateWorld(t, "does not risk a second domain", func(_ *testing.T, w *world) {
		deny(w)
		w.sim.Inject(simulator.Fault{Operation: create, Times: 1, Effect: simulator.LostReply})
		w.wantError(w.apply(w.first), "may have")
		w.wantWrites(create)
	})
}

func TestPrivateDomainsShareAName(t *testing.T) {
	for _, effect := range []simulator.Effect{{}, simulator.LostReply, simulator.ServerError} {
		inPrivateWorld(t, "after "+cmp.Or(effect.String(), "no fault"), func(t *testing.T, w *world) {
			w.create()
			w.Instance = kittest.New(t, w.resources[0], w.sim)
			w.sim.Configure(func(c *simulator.Config) { c.ReadLag.For = 40 * time.Second })
			w.sim.Inject(simulator.Fault{Operation: create, Times: 1, Effect: effect})
			w.must(w.apply(w.first))
			if objects := w.sim.Objects(w.kind); len(objects) != 2 || objects[1].ID != w.State.Get("id").Text() {
				t.Errorf("AWS has %+v and the state %v, want the second of two", objects, w.State)
			}
		})
	}
	inPrivateWorld(t, "twins made at once cannot be told apart", func(t *testing.T, w *world) {
		w.sim.Configure(func(c *simulator.Config) { c.RateLimits = false })
		w.sim.SetHook(func(call simulator.Call) simulator.Effect {
			if call.Operation != create {
				return simulator.Effect{}
			}
			w.sim.SetHook(nil)
			if err := kittest.New(t, w.resources[0], w.sim).Apply(t.Context(), w.config(w.first, "ours")); err != nil {
				t.Error(err)
			}
			return simulator.LostReply
		})
		err, objects := w.apply(w.first), w.sim.Objects(w.kind)
		if w.wantError(err, objects[0].ID, objects[1].ID); len(objects) != 2 || !w.State.IsNull() {
			t.Errorf("AWS has %+v and the state %v", objects, w.State)
		}
	})
}

func TestCreateWaits(t *testing.T) {
	inEachWorld(t, "not at all", func(t *testing.T, w *world) {
		began := time.Now()
		w.must(w.apply(w.first))
		if took := time.Since(began); took != 0 {
			t.Errorf("it took %v", took)
		}
	})
	inEachWorld(t, "for the certificate, within the quota", func(_ *testing.T, w *world) {
		w.sim.SetLag(w.first, simulator.Lag{For: 50 * time.Second})
		w.must(w.apply(w.first))
		w.wantWrites(create, create, create)
	})
	inEachWorld(t, "until available", func(t *testing.T, w *world) {
		w.sim.Configure(func(c *simulator.Config) { c.Transition.For = 3 * time.Minute })
		began := time.Now()
		w.must(w.apply(w.first))
		if took := time.Since(began); took < 3*time.Minute {
			t.Errorf("it returned after %v, while the domain was UPDATING", took)
		}
	})
	for _, status := range []string{"PENDING_OWNERSHIP_VERIFICATION", "PENDING_CERTIFICATE_REIMPORT", "FAILED"} {
		inEachWorld(t, "not in "+status, func(t *testing.T, w *world) {
			w.sim.SetHook(func(simulator.Call) simulator.Effect {
				w.sim.SetDomainStatus(host, status, "The reason.")
				return simulator.Effect{}
			})
			began := time.Now()
			w.wantError(w.apply(w.first), status, "The reason.")
			if took := time.Since(began); took != 0 {
				t.Errorf("it took %v", took)
			}
			w.wantServed(w.first)
		})
	}
}

func TestCertificateInAnotherRegionFailsThePlan(t *testing.T) {
	inEachWorld(t, "create", func(t *testing.T, w *world) {
		w.sim.ResetCalls()
		w.wantError(w.apply(w.sim.Seed(simulator.Certificate{Region: "eu-west-1"}).ARN), "is in eu-west-1, but must be in us-east-1")
		if calls := w.sim.Calls("", ""); len(calls) > 0 {
			t.Errorf("it called %s", calls[0].Operation)
		}
	})
}
