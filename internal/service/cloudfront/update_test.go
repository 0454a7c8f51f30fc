package cloudfront

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const newComment = `"comment": "new"`

func (w *world) create(members ...string) {
	w.T.Helper()
	w.Must(w.apply(members...))
	w.Sim.ResetCalls()
}

func TestUpdate(t *testing.T) {
	inWorld(t, "rereads when the ETag goes stale during a certificate's lag", simulator.Config{}, func(w *world) {
		w.create()
		id := w.Text("id")
		w.certificate = w.Sim.Seed(simulator.Certificate{}).ARN
		w.Sim.SetLag(w.certificate, simulator.Lag{For: 90 * time.Second})
		time.AfterFunc(30*time.Second, func() {
			w.edit(id, func(c *config) { c.Origins.Items[0].S3OriginConfig.OriginReadTimeout = new(int32(55)) })
		})
		w.Must(w.apply())
		out := w.remote(id)
		if c := out.Distribution.DistributionConfig; *c.ViewerCertificate.ACMCertificateArn != w.certificate ||
			orZero(c.Origins.Items[0].S3OriginConfig.OriginReadTimeout) != 55 {
			w.T.Error("one of the two changes was lost")
		}
		w.WantText("etag", *out.ETag)
	})
	for _, effect := range []simulator.Effect{simulator.LostReply, simulator.ServerErrorAfter, simulator.ServerError, simulator.Reset} {
		inWorld(t, "deploys once after "+effect.String(), simulator.Config{}, func(w *world) {
			w.create()
			w.Inject(opUpdate, effect)
			w.Must(w.apply(newComment))
			w.WantWrites(opUpdate)
		})
	}
	inWorld(t, "keeps the old values when refused", simulator.Config{}, func(w *world) {
		w.create(`"comment": "old"`)
		w.Inject(opUpdate, simulator.Denied)
		w.WantError(w.apply(newComment), "not authorized")
		w.WantText("comment", "old")
	})
	inWorld(t, "keeps the new values when interrupted in flight", simulator.Config{}, func(w *world) {
		w.create()
		w.Inject(opUpdate, simulator.HangAfter)
		w.InterruptAfter(time.Second)
		w.WantError(w.apply(newComment), "interrupted")
		w.WantText("comment", "new")
	})
	inWorld(t, "keeps the new values, but not the tags, when the wait times out", slowDeploy, func(w *world) {
		w.create()
		w.WantError(w.apply(newComment, `"tags": {"a": "b"}`, `"timeouts": {"update": "1m"}`), "still InProgress")
		w.WantText("comment", "new")
		if tags := w.State.Get("tags_all"); !tags.IsZero() {
			w.T.Errorf("the state has the tags %v, which were never sent", tags)
		}
	})
	inWorld(t, "deploys nothing for tags and the provider's own arguments", slowDeploy, func(w *world) {
		w.create(`"tags": {"old": "x"}`)
		w.Must(w.apply(`"tags": {"new": "x"}`, `"wait_for_deployment": false`, `"retain_on_delete": true`))
		w.WantWrites("UntagResource", "TagResource")
	})
	inWorld(t, "fails at once if the distribution is gone", simulator.Config{}, func(w *world) {
		w.create()
		w.Sim.Remove(simulator.KindDistribution, w.Text("id"))
		began := time.Now()
		w.WantError(w.apply(newComment), "NoSuchDistribution")
		w.wantElapsed(began, 0, 0)
	})
	inWorld(t, "keeps the policy that a staging distribution was given since the plan", simulator.Config{}, func(w *world) {
		w.create(`"staging": true`)
		w.neighbour(`"continuous_deployment_policy_id": "` + w.policyFor(w.Text("domain_name")) + `"`)
		w.Must(w.apply(`"staging": true`, newComment))
		w.WantWrites(opUpdate)
	})
}

func (w *world) policyFor(stagingDomain string) string {
	w.T.Helper()
	out, err := w.outside.CreateContinuousDeploymentPolicy(w.Ctx, &cloudfront.CreateContinuousDeploymentPolicyInput{
		ContinuousDeploymentPolicyConfig: &types.ContinuousDeploymentPolicyConfig{
			Enabled:                     new(true),
			StagingDistributionDnsNames: &types.StagingDistributionDnsNames{Quantity: new(int32(1)), Items: []string{stagingDomain}},
		},
	})
	w.Must(err)
	return *out.ContinuousDeploymentPolicy.Id
}

func TestRead(t *testing.T) {
	inWorld(t, "shows drift", simulator.Config{}, func(w *world) {
		w.create(newComment)
		w.edit(w.Text("id"), func(c *config) {
			c.Comment, c.Origins.Items[0].CustomHeaders.Items[0].HeaderValue = new(""), new("other")
			c.ViewerCertificate = &types.ViewerCertificate{CloudFrontDefaultCertificate: new(true)}
		})
		w.Must(w.Refresh(w.Ctx))
		w.WantText("comment", "")
		viewer, header := w.State.Get("viewer_certificate").At(0), w.State.Get("origin").At(0).Get("custom_header").At(0)
		if !viewer.Get("acm_certificate_arn").IsNull() || !viewer.Get("cloudfront_default_certificate").Boolean() || header.Get("value").Text() != "other" {
			w.T.Errorf("the state has %v and %v", viewer, header)
		}
	})
	inWorld(t, "refuses to import what it cannot manage", simulator.Config{}, func(w *world) {
		other := w.neighbour().State
		w.WantError(w.Import(w.Ctx, other.Get("arn").Text()), "must be a distribution's id")
		w.edit(other.Get("id").Text(), func(c *config) { c.ConnectionMode = types.ConnectionModeTenantOnly })
		w.WantError(w.Import(w.Ctx, other.Get("id").Text()), "multi-tenant")
	})
}

func TestAliasesAreSentInLowerCase(t *testing.T) {
	inWorld(t, "and once each", simulator.Config{}, func(w *world) {
		w.Must(w.apply(`"aliases": ["WWW.example.com"]`))
		const aliases = `"aliases": ["Shop.example.com", "shop.EXAMPLE.com"]`
		w.Must(w.apply(aliases))
		if got := w.remote(w.Text("id")).Distribution.DistributionConfig.Aliases.Items; !slices.Equal(got, []string{"shop.example.com"}) {
			w.T.Errorf("AWS has the aliases %q", got)
		}
		w.wantEmptyPlan(w.config(aliases))
	})
}

func TestVPCOriginOwner(t *testing.T) {
	owned := func(w *world, owner string) string {
		return strings.Replace(w.config(), `"custom_header"`,
			`"vpc_origin_config": [{"vpc_origin_id": "vo_1", "owner_account_id": "`+owner+`"}], "custom_header"`, 1)
	}
	const other = "210987654321"
	inWorld(t, "never differs", simulator.Config{}, func(w *world) {
		for _, owner := range []string{simulator.DefaultAccountID, other, simulator.DefaultAccountID} {
			w.Sim.ResetCalls()
			w.Inject(opUpdate, simulator.LostReply)
			w.Must(w.Apply(w.Ctx, owned(w, owner)))
			if writes := w.Sim.Writes(); len(writes) != 1 {
				w.T.Errorf("%d writes for the owner %s, want 1", len(writes), owner)
			}
			w.wantEmptyPlan(owned(w, owner))
		}
	})
	inWorld(t, "deploys nothing after an import", simulator.Config{}, func(w *world) {
		w.Must(w.Apply(w.Ctx, owned(w, simulator.DefaultAccountID)))
		w.Must(w.Import(w.Ctx, w.Text("id")))
		w.Sim.ResetCalls()
		w.Must(w.Apply(w.Ctx, owned(w, simulator.DefaultAccountID)))
		w.WantWrites()
		w.wantEmptyPlan(owned(w, simulator.DefaultAccountID))
	})
	inWorld(t, "shows another account's as drift once it is gone", simulator.Config{}, func(w *world) {
		w.Must(w.Apply(w.Ctx, owned(w, other)))
		w.edit(w.Text("id"), func(c *config) { c.Origins.Items[0].VpcOriginConfig.OwnerAccountId = nil })
		if w.Must(w.Refresh(w.Ctx)); strings.Contains(w.State.String(), other) {
			w.T.Error("the state still names the account")
		}
	})
}

func (w *world) wantEmptyPlan(config string) {
	w.T.Helper()
	w.Must(w.Refresh(w.Ctx))
	plan, err := w.Plan(w.Ctx, config)
	if w.Must(err); !plan.Empty() {
		w.T.Errorf("the plan is not empty for the state %v", w.State)
	}
}
