package cloudfront

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const withAlias = `"aliases": ["www.example.com"]`

var (
	slowToShow = simulator.Config{ReadLag: simulator.Delay{For: 7 * time.Second}, PageSize: 1}
	slowDeploy = simulator.Config{Transition: simulator.Delay{For: 4 * time.Minute}}

	aliasTaken = simulator.Refuse(http.StatusConflict, "CNAMEAlreadyExists", "One or more of the CNAMEs you provided are already associated.")
)

func TestCreateRecoversItsOwnDistribution(t *testing.T) {
	noID := simulator.Refuse(http.StatusConflict, "DistributionAlreadyExists", "The caller reference is in use.")
	for name, c := range map[string]struct {
		settings  simulator.Config
		effects   []simulator.Effect
		denyLists bool
	}{
		"lost reply":                   {effects: []simulator.Effect{simulator.LostReply}},
		"truncated reply":              {effects: []simulator.Effect{simulator.TruncatedReply}},
		"5xx before":                   {effects: []simulator.Effect{simulator.ServerError, simulator.Reset}},
		"slow to show":                 {settings: slowToShow, effects: []simulator.Effect{simulator.ServerErrorAfter}},
		"the alias is refused first":   {settings: slowToShow, effects: []simulator.Effect{simulator.LostReply, aliasTaken}},
		"the refusal has no id":        {settings: slowToShow, effects: []simulator.Effect{simulator.LostReply, noID}},
		"the next try is denied":       {settings: slowToShow, effects: []simulator.Effect{simulator.LostReply, simulator.Denied}},
		"listing is not permitted":     {effects: []simulator.Effect{simulator.LostReply}, denyLists: true},
		"no listing, and slow to show": {settings: slowToShow, effects: []simulator.Effect{simulator.LostReply}, denyLists: true},
	} {
		inWorld(t, name, c.settings, func(w *world) {
			w.neighbour() // alike but for its caller reference and the alias
			w.Inject(opCreate, c.effects...)
			if c.denyLists {
				w.Sim.Inject(simulator.Fault{Operation: "ListDistributions", Effect: simulator.Denied})
			}
			w.Must(w.apply(withAlias))
			w.wantNewest(2)
			for _, sent := range simulator.Inputs[cloudfront.CreateDistributionWithTagsInput](w.Sim) {
				w.WantText("caller_reference", *sent.DistributionConfigWithTags.DistributionConfig.CallerReference)
			}
			w.WantText("arn", *w.remote(w.Text("id")).Distribution.ARN)
		})
	}
}

func TestCreateSurvivesAnInterrupt(t *testing.T) {
	for name, effect := range map[string]simulator.Effect{"in flight": simulator.HangAfter, "in the pause after a lost reply": simulator.LostReply} {
		inWorld(t, name, slowToShow, func(w *world) {
			w.Inject(opCreate, effect)
			w.InterruptAfter(10 * time.Millisecond)
			w.WantError(w.apply(), "interrupted")
			w.wantNewest(1)
		})
	}
	inWorld(t, "while deploying", slowDeploy, func(w *world) {
		w.InterruptAfter(time.Minute)
		w.WantError(w.apply(), "still InProgress.*interrupted")
		w.wantNewest(1)
		w.WantText("status", statusInProgress)
	})
}

func TestCreateAdoptsNothing(t *testing.T) {
	for name, effects := range map[string][]simulator.Effect{"an alias is taken": nil, "also after a 5xx": {simulator.ServerError}} {
		inWorld(t, name, simulator.Config{}, func(w *world) {
			id := w.neighbour(withAlias).State.Get("id").Text()
			w.Inject(opCreate, effects...)
			began := time.Now()
			w.WantError(w.apply(withAlias), `CNAMEAlreadyExists.*`+id+` has the alias www\.example\.com.*id = "`+id+`"`)
			w.wantElapsed(began, 0, 3*time.Second)
			w.WantText("id", "")
			w.WantWrites()
		})
	}
	inWorld(t, "by another account", simulator.Config{}, func(w *world) {
		w.Inject(opCreate, aliasTaken)
		w.WantError(w.apply(withAlias), "CNAMEAlreadyExists")
		w.WantText("id", "")
	})
	inWorld(t, "the refusal names a stranger", simulator.Config{}, func(w *world) {
		id := w.neighbour().State.Get("id").Text()
		w.Inject(opCreate, simulator.Refuse(http.StatusConflict, "DistributionAlreadyExists", "Already exists: "+id))
		w.WantError(w.apply(), `id = "`+id+`"`)
		w.WantText("id", "")
	})
}

func TestCreateWaitsForDeployment(t *testing.T) {
	inWorld(t, "by default", slowDeploy, func(w *world) {
		began := time.Now()
		w.Must(w.apply())
		w.wantElapsed(began, 4*time.Minute, 5*time.Minute)
		w.WantText("status", statusDeployed)
	})
	inWorld(t, "unless told not to", slowDeploy, func(w *world) {
		began := time.Now()
		w.Must(w.apply(`"wait_for_deployment": false`))
		w.wantElapsed(began, 0, 0)
		w.WantText("status", statusInProgress)
	})
	inWorld(t, "until the timeout", slowDeploy, func(w *world) {
		began := time.Now()
		w.WantError(w.apply(`"timeouts": {"create": "1m"}`), "still InProgress.*create")
		w.wantElapsed(began, time.Minute, time.Minute)
		w.wantNewest(1)
	})
}

func TestMistakesFailAtPlan(t *testing.T) {
	const iamARN = "arn:aws:iam::123456789012:server-certificate/cloudfront/site"
	inWorld(t, "certificates", simulator.Config{}, func(w *world) {
		w.certificate = strings.Replace(w.certificate, "us-east-1", "eu-west-1", 1)
		w.WantError(w.apply(), "is in eu-west-1, but must be in us-east-1")
		w.certificate = iamARN
		w.WantError(w.apply(), "only an ACM certificate")
		w.WantError(w.Apply(w.Ctx, strings.Replace(w.config(), "acm_certificate_arn", "iam_certificate_id", 1)), "iam_certificate_id.*not an ARN")
		if calls := w.Sim.Count(simulator.CloudFront, ""); calls > 0 {
			w.T.Errorf("%d calls to CloudFront, want none", calls)
		}
	})
}

func TestHidingAHeaderDoesNotHideAMessageFromRules(t *testing.T) {
	inWorld(t, "lag", simulator.Config{}, func(w *world) {
		w.Inject(opCreate, simulator.Refuse(http.StatusBadRequest, "InvalidViewerCertificate", "The specified SSL certificate doesn't exist."))
		w.Must(w.Apply(w.Ctx, strings.Replace(w.config(), originSecret, "certificate", 1)))
	})
}

func TestOriginHeadersStayOutOfErrors(t *testing.T) {
	quoted := "The parameter HeaderValue " + originSecret + " is not valid."
	inWorld(t, "every write", simulator.Config{}, func(w *world) {
		var log bytes.Buffer
		w.Ctx = tflogtest.RootLogger(w.Ctx, &log)
		refused := func(operation string, run func() error) {
			w.Inject(operation, simulator.Refuse(http.StatusBadRequest, "Throttling", quoted), simulator.Refuse(http.StatusBadRequest, "InvalidArgument", quoted))
			err := run()
			w.WantError(err, `HeaderValue \[redacted\] is not valid`)
			log.WriteString(err.Error())
		}
		refused(opCreate, func() error { return w.apply() })
		w.Must(w.apply())
		refused(opUpdate, func() error { return w.apply(`"comment": "new"`) })
		refused(opUpdate, func() error { return w.Destroy(w.Ctx) })
		if text := log.String(); strings.Contains(text, "correct-horse") || !strings.Contains(text, "Throttling") {
			w.T.Errorf("the log and the errors hold the secret, or no retry:\n%s", text)
		}
	})
}
