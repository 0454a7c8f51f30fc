package beanstalk

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const (
	create = "CreateEnvironment"
	update = "UpdateEnvironment"
)

var newEnvironment = Resources()[0]

// world is one environment and its AWS, with a client for what happens outside Terraform.
type world struct {
	*kittest.World
	outside *beanstalk.Client
	// tamper, if set, rewrites each reply, for what the simulator does not do.
	tamper func(reply string) string
}

// Rollouts take a while, and every listing has several pages.
var slow = simulator.Config{Transition: simulator.Delay{For: 30 * time.Second}, PageSize: 1}

func inWorld(t *testing.T, name string, settings simulator.Config, test func(w *world)) {
	t.Helper()
	kittest.InWorld(t, name, newEnvironment, settings, func(w *kittest.World) {
		own := &world{World: w, outside: beanstalk.NewFromConfig(w.Sim.AWSConfig(simulator.DefaultRegion))}
		w.Transport = own
		test(own)
	})
}

func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	resp, err := w.Sim.RoundTrip(r)
	if err != nil || w.tamper == nil {
		return resp, err
	}
	body, err := io.ReadAll(resp.Body)
	reply := w.tamper(string(body))
	resp.Body, resp.ContentLength = io.NopCloser(strings.NewReader(reply)), int64(len(reply))
	return resp, err
}

func (w *world) apply(members string, list ...setting) error {
	var blocks []string
	for _, s := range list {
		blocks = append(blocks, fmt.Sprintf(`{"namespace": %q, "name": %q, "resource": %q, "value": %q}`, s.namespace, s.name, s.resource, s.value))
	}
	if !strings.Contains(members, `"application"`) {
		members += `"application": "shop",`
	}
	w.Sim.ResetCalls()
	return w.Apply(w.Ctx, `{`+members+`"name": "shop-web", "solution_stack_name": "Go", "setting": [`+strings.Join(blocks, ",")+`]}`)
}

func variable(name, value string) setting {
	return setting{namespace: variables, name: name, value: value}
}

// certificate returns a setting whose certificate fails rollouts for as long as it lags.
func (w *world) certificate(lag simulator.Lag) setting {
	arn := w.Sim.Seed(simulator.Certificate{}).ARN
	lag.Events = true
	w.Sim.SetLag(arn, lag)
	return setting{namespace: "aws:elbv2:listener:443", name: "SSLCertificateArns", value: arn}
}

// wantSettings checks that AWS has just the environment in the state, and that the state has these values
// both before and after a refresh.
func (w *world) wantSettings(want ...string) {
	w.T.Helper()
	if objects := w.Sim.Objects(simulator.KindEnvironment); len(objects) != 1 || objects[0].ID != w.State.Get("id").Text() {
		w.T.Fatalf("AWS has %+v and the state %v", objects, w.State)
	}
	check := func() {
		w.T.Helper()
		var got []string
		for _, s := range w.State.Get("setting").Elems() {
			got = append(got, s.Get("value").Text())
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			w.T.Errorf("the state has the settings %q, want %q", got, want)
		}
	}
	check()
	w.Must(w.Refresh(w.T.Context()))
	check()
}
