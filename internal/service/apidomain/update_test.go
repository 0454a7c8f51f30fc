package apidomain_test

import (
	"context"
	"maps"
	"testing"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const update = "UpdateDomainName"

func TestUpdateSpendsOneWrite(t *testing.T) {
	slow := func(c *simulator.Config) { c.Transition.For = 5 * time.Minute }
	inEachWorld(t, "lost reply", func(_ *testing.T, w *world) {
		w.create()
		w.sim.Configure(slow)
		w.sim.Inject(simulator.Fault{Operation: update, Times: 1, Effect: simulator.LostReply})
		w.must(w.apply(w.second))
		w.wantServed(w.second)
		w.wantWrites(update)
	})
	inEachWorld(t, "after an interrupted one", func(t *testing.T, w *world) {
		w.create()
		w.sim.Configure(slow)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		w.wantError(w.Apply(ctx, w.config(w.second, "ours")), "still UPDATING")
		w.wantServed(w.second)
		w.must(w.apply(w.first))
		w.wantServed(w.first)
		w.wantWrites(update, update)
	})
	inEachWorld(t, "on a stranded domain", func(_ *testing.T, w *world) {
		w.create()
		w.sim.SetDomainStatus(host, "PENDING_CERTIFICATE_REIMPORT", "")
		w.must(w.apply(w.second))
		w.wantWrites(update)
	})
}

func TestUpdateOfTagsSpendsNone(t *testing.T) {
	inEachWorld(t, "swap", func(t *testing.T, w *world) {
		w.create()
		w.must(w.Apply(t.Context(), w.config(w.first, "other")))
		w.wantWrites("UntagResource", "TagResource")
		if got := w.sim.Objects(w.kind)[0].Tags; !maps.Equal(got, map[string]string{"other": "yes"}) {
			t.Errorf("the tags are %v", got)
		}
	})
}

func TestUpdateLeavesTheStateTrue(t *testing.T) {
	inEachWorld(t, "not carried out at first", func(_ *testing.T, w *world) {
		w.create()
		w.sim.Inject(simulator.Fault{Operation: update, Times: 1, Effect: simulator.ServerError})
		w.must(w.apply(w.second))
		w.wantServed(w.second)
	})
	inEachWorld(t, "denied", func(_ *testing.T, w *world) {
		w.create()
		w.sim.Inject(simulator.Fault{Operation: update, Effect: simulator.Denied})
		w.wantError(w.apply(w.second), "not authorized")
		w.wantServed(w.first)
	})
}

func TestDeleteWithLostReply(t *testing.T) {
	inEachWorld(t, "once", func(t *testing.T, w *world) {
		w.create()
		w.sim.Inject(simulator.Fault{Operation: "DeleteDomainName", Times: 1, Effect: simulator.LostReply})
		w.must(w.Destroy(t.Context()))
		if objects := w.sim.Objects(w.kind); len(objects) > 0 || !w.State.IsNull() {
			t.Errorf("AWS has %v and the state %v", objects, w.State)
		}
	})
}

func TestAnotherAccountIsNotDeletion(t *testing.T) {
	inEachWorld(t, "refresh", func(t *testing.T, w *world) {
		w.create()
		w.sim.Configure(func(c *simulator.Config) { c.AccountID = "999999999999" })
		stranger := kittest.New(t, w.resources[0], w.sim)
		stranger.State = w.State
		w.wantError(stranger.Refresh(t.Context()), "belongs to account "+simulator.DefaultAccountID)
	})
}
