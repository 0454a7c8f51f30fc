package cloudfront

import (
	"net/http"
	"testing"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

func TestDelete(t *testing.T) {
	inWorld(t, "waits, disables, waits and deletes", slowDeploy, func(w *world) {
		w.create(`"wait_for_deployment": false`)
		began := time.Now()
		w.Must(w.Destroy(w.Ctx))
		w.wantElapsed(began, 8*time.Minute, 10*time.Minute)
		w.WantWrites(opUpdate, opDelete)
	})
	inWorld(t, "only disables with retain_on_delete", slowDeploy, func(w *world) {
		w.create(`"retain_on_delete": true`)
		id := w.Text("id")
		w.Must(w.Destroy(w.Ctx))
		if d := w.remote(id).Distribution; *d.DistributionConfig.Enabled || *d.Status != statusDeployed || !w.State.IsNull() {
			w.T.Errorf("it is %s with Enabled = %t, and the state has %q", *d.Status, *d.DistributionConfig.Enabled, w.Text("id"))
		}
	})
	inWorld(t, "stops continuous deployment first", slowDeploy, func(w *world) {
		staging := w.neighbour(`"staging": true`)
		w.create()
		w.create(`"continuous_deployment_policy_id": "` + w.policyFor(staging.State.Get("domain_name").Text()) + `"`)
		w.Inject("UpdateContinuousDeploymentPolicy", simulator.LostReply)
		w.Must(w.Destroy(w.Ctx))
		w.Must(staging.Destroy(w.Ctx))
		w.WantWrites("UpdateContinuousDeploymentPolicy", opUpdate, opDelete, opUpdate, opDelete)
	})
	inWorld(t, "outlasts stale answers and lost replies", simulator.Config{}, func(w *world) {
		w.create()
		stale := simulator.Refuse(http.StatusPreconditionFailed, "PreconditionFailed", "The request didn't meet the preconditions.")
		w.Inject(opUpdate, stale, simulator.LostReply)
		w.Inject(opDelete, simulator.Refuse(http.StatusConflict, "DistributionNotDisabled", "It has not been disabled."), stale, simulator.LostReply)
		w.Must(w.Destroy(w.Ctx))
		w.WantWrites(opUpdate, opDelete)
	})
	inWorld(t, "turns off logging to a bucket that is gone", simulator.Config{}, func(w *world) {
		w.create(`"logging_config": [{"bucket": "logs.s3.amazonaws.com"}]`, `"retain_on_delete": true`)
		id := w.Text("id")
		w.Inject(opUpdate, simulator.Refuse(http.StatusBadRequest, "InvalidArgument", "The S3 bucket that you specified for CloudFront logs doesn't exist: logs"))
		w.Must(w.Destroy(w.Ctx))
		if c := w.remote(id).Distribution.DistributionConfig; *c.Enabled || *c.Logging.Enabled {
			w.T.Error("the distribution or its logging is still enabled")
		}
	})
	inWorld(t, "resumes after an interrupt", slowDeploy, func(w *world) {
		w.create()
		w.InterruptAfter(time.Minute)
		w.WantError(w.Destroy(w.Ctx), "still InProgress.*interrupted")
		w.wantNewest(1)
		w.Must(w.Destroy(w.T.Context()))
		w.WantWrites(opUpdate, opDelete)
	})
	inWorld(t, "is done at once if the distribution is gone", simulator.Config{}, func(w *world) {
		w.create()
		w.Sim.Remove(simulator.KindDistribution, w.Text("id"))
		began := time.Now()
		w.Must(w.Destroy(w.Ctx))
		w.wantElapsed(began, 0, 0)
	})
}
