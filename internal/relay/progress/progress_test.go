package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func TestMessagesAndReport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var messages, report strings.Builder
		log := New(&messages, &report, "/stack")
		rule := retry.Rule{Name: "lag", Family: "iam", Budget: time.Minute, Reason: "It lags."}
		failure := retry.Failure{Service: "Lambda", Operation: "Update", Code: "Invalid", Subject: "a role", Message: "password hunter2"}

		wait := log.Begin(Change{Provider: "a/b/c", Type: "c_thing", ID: "one", Phase: retry.Update})
		wait.Judged(diagnose.Verdict{Rule: rule, Failure: failure})
		for i := range 4 {
			remaining := rule.Budget - time.Duration(i)*4*time.Second
			wait.Observe(retry.Event{Kind: retry.EventWaiting, Rule: rule, Failure: failure, Subject: failure.Subject, Attempts: i + 1, Remaining: remaining})
			time.Sleep(4 * time.Second)
		}
		wait.End(Ending{Attempts: 5})
		wait = log.Begin(Change{Provider: "a/b/c", Type: "c_thing", Phase: retry.Create})
		wait.Judged(diagnose.Verdict{Rule: rule})
		wait.End(Ending{1, "budget", "time is up"})
		log.Summarise()

		wantMessages := `settle: update of c_thing [id=one] is waiting for a role (rule lag, 1m0s of budget left). It lags.
settle: update of c_thing [id=one] is still waiting after 4 attempts (rule lag, 48s of budget left).
settle: update of c_thing [id=one] went through after 5 attempts in 16s.
settle: gave up on the create of c_thing after 1 attempt in 0s: time is up.
settle: saved 1 change and gave up on 1, after 16s of waiting in all.
`
		const start = `{"time":"2000-01-01T00:00:16Z","directory":"/stack","provider":"a/b/c","resource_type":"c_thing",`
		wantReport := start + `"id":"one","phase":"update","rule":"lag","family":"iam","service":"Lambda","operation":"Update","code":"Invalid",` +
			`"subject":"a role","attempts":5,"waited_seconds":16,"budget_seconds":60,"outcome":"succeeded"}` + "\n" +
			start + `"phase":"create","rule":"lag","family":"iam","attempts":1,"waited_seconds":0,"budget_seconds":60,"outcome":"failed","stop":"budget"}` + "\n"
		if messages.String() != wantMessages {
			t.Errorf("messages:\n%s", &messages)
		}
		if report.String() != wantReport {
			t.Errorf("report:\n%s", &report)
		}
	})
}
