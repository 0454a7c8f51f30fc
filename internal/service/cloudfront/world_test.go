package cloudfront

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const (
	opCreate = "CreateDistributionWithTags"
	opUpdate = "UpdateDistribution"
	opDelete = "DeleteDistribution"

	originSecret = "correct-horse<battery"
)

var newDistribution = Resources()[0]

// world is one distribution and its AWS, with a client for what happens outside Terraform.
type world struct {
	*kittest.World
	outside     *cloudfront.Client
	certificate string
}

func inWorld(t *testing.T, name string, settings simulator.Config, test func(w *world)) {
	t.Helper()
	kittest.InWorld(t, name, newDistribution, settings, func(w *kittest.World) {
		test(&world{
			World: w, outside: cloudfront.NewFromConfig(w.Sim.AWSConfig(simulator.DefaultRegion)),
			certificate: w.Sim.Seed(simulator.Certificate{}).ARN,
		})
	})
}

// config returns a configuration with further top-level members.
func (w *world) config(members ...string) string {
	return fmt.Sprintf(`{%s "enabled": true,
		"origin": [{"origin_id": "web", "domain_name": "web.s3.amazonaws.com", "custom_header": [{"name": "Referer", "value": %q}]}],
		"default_cache_behavior": [{"target_origin_id": "web", "viewer_protocol_policy": "allow-all",
			"allowed_methods": ["GET", "HEAD"], "cached_methods": ["GET", "HEAD"], "cache_policy_id": "optimized"}],
		"restrictions": [{"geo_restriction": [{"restriction_type": "none"}]}],
		"viewer_certificate": [{"acm_certificate_arn": %q, "ssl_support_method": "sni-only"}]}`,
		strings.Join(append(members, ""), ","), originSecret, w.certificate)
}

func (w *world) apply(members ...string) error { return w.Apply(w.Ctx, w.config(members...)) }

// neighbour makes a distribution that another state owns.
func (w *world) neighbour(members ...string) *kittest.Instance {
	w.T.Helper()
	other := kittest.New(w.T, newDistribution, w.Sim)
	w.Must(other.Apply(w.Ctx, w.config(members...)))
	w.Sim.ResetCalls()
	return other
}

func (w *world) remote(id string) *cloudfront.GetDistributionOutput {
	w.T.Helper()
	out, err := w.outside.GetDistribution(w.T.Context(), &cloudfront.GetDistributionInput{Id: &id})
	w.Must(err)
	return out
}

func (w *world) edit(id string, change func(*config)) {
	w.T.Helper()
	out := w.remote(id)
	change(out.Distribution.DistributionConfig)
	_, err := w.outside.UpdateDistribution(w.T.Context(),
		&cloudfront.UpdateDistributionInput{Id: &id, IfMatch: out.ETag, DistributionConfig: out.Distribution.DistributionConfig})
	w.Must(err)
}

// wantNewest checks that there are so many distributions, and that the state has the last one made.
func (w *world) wantNewest(total int) {
	w.T.Helper()
	objects := w.Sim.Objects(simulator.KindDistribution)
	if len(objects) != total || objects[total-1].ID != w.Text("id") {
		w.T.Errorf("AWS has %+v and the state %q, want the last of %d", objects, w.Text("id"), total)
	}
}

func (w *world) wantElapsed(since time.Time, least, most time.Duration) {
	w.T.Helper()
	if got := time.Since(since); got < least || got > most {
		w.T.Errorf("it took %s, want %s to %s", got, least, most)
	}
}
