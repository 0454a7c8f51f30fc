package tfretry_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/tfretry"
)

const everyPhase = retry.Create | retry.Read | retry.Update | retry.Delete

func says(details ...string) thing {
	return func(_ context.Context, r response) {
		for _, detail := range details {
			r.AddError("Working", detail)
		}
	}
}

func carries(failures ...retry.Failure) thing {
	return func(_ context.Context, r response) {
		for _, f := range failures {
			r.Append(tfretry.AttributeDiagnostic(path.Root("name"), "Working", &f))
		}
	}
}

// rerunWith runs a resource whose tries are the given ones. The last is repeated.
func rerunWith(ctx context.Context, t *testing.T, phase retry.Phase, json string, tries ...thing) (_ response, runs int) {
	t.Helper()
	r := wrapped(tfretry.Options{Rerun: everyPhase, Engine: newEngine(t)}, thing(func(ctx context.Context, r response) {
		runs++
		tries[min(runs, len(tries))-1](ctx, r)
	}))
	resp := apply(ctx, r, phase, valueOf(t, thingSchema, json))
	return resp, runs
}

func TestWhatIsRunAgain(t *testing.T) {
	engine := newEngine(t)
	waitedOut := func(err error, report func(response, error)) thing {
		return func(ctx context.Context, r response) { report(r, failFor(ctx, engine, time.Hour, err)) }
	}
	after := func(effect retry.Effect, err error) thing {
		return func(ctx context.Context, r response) {
			_, _ = retry.Do(ctx, engine, retry.Call{Effect: effect}, func(context.Context) (int, error) { return 0, err })
			r.AddError("Reading it back", "not visible")
		}
	}
	outage := &retry.Failure{Status: 503, Message: "busy"}
	lost := retry.Failure{Code: retry.CodeConnectionLost, Outcome: retry.Unknown}

	for name, test := range map[string]struct {
		first thing
		again retry.Phase
	}{
		"matching text":      {says("role not\nvisible"), everyPhase},
		"matching summary":   {func(_ context.Context, r response) { r.AddError("Busy", "") }, everyPhase},
		"matching Go error":  {carries(retry.Failure{Code: "Lagging", Err: errors.New("opaque")}), everyPhase},
		"no rule":            {says("denied"), 0},
		"final rule":         {says("not visible: revoked"), 0},
		"rule of one phase":  {says("in use"), retry.Delete},
		"all match":          {says("busy", "not visible"), everyPhase},
		"second is unknown":  {says("busy", "denied"), 0},
		"first is unknown":   {says("denied", "busy"), 0},
		"second is final":    {says("busy", "revoked"), 0},
		"throttled":          {carries(retry.Failure{Status: 429}), everyPhase},
		"never sent":         {carries(retry.Failure{Code: retry.CodeConnectionRefused, Outcome: retry.NotSent}), everyPhase},
		"5xx":                {carries(retry.Failure{Status: 500}), retry.Read | retry.Delete},
		"5xx as text":        {says("bad gateway"), retry.Read | retry.Delete},
		"5xx as second text": {says("busy", "bad gateway"), retry.Read | retry.Delete},
		"lost reply second":  {carries(retry.Failure{Message: "busy"}, lost), retry.Read | retry.Delete},
		"the Go error outranks the text": {func(_ context.Context, r response) {
			r.Append(tfretry.Diagnostic("busy", errors.New("denied")))
		}, 0},
		"permanent, beside another error": {func(_ context.Context, r response) {
			r.AddError("Working", "busy")
			r.Append(tfretry.Diagnostic("Working", retry.Permanent(errors.New("not visible"))))
		}, 0},
		"status in the text":        {says("unexpected response code '429': slow down"), everyPhase},
		"status by its name":        {says("GET /teams: 429 Too Many Requests"), everyPhase},
		"a Failure's own text":      {says((&retry.Failure{Status: 429, Message: "{}"}).Error()), everyPhase},
		"5xx status as text":        {says("StatusCode: 503, busy"), retry.Read | retry.Delete},
		"5xx behind a 4xx":          {says("status 429, then HTTP/1.1 502"), retry.Read | retry.Delete},
		"a number, no status":       {says("team 429 has status 4290 at port 429"), 0},
		"after a read":              {after(retry.ReadOnly, nil), everyPhase},
		"after a refused write":     {after(retry.Write, errors.New("denied")), everyPhase},
		"after an idempotent write": {after(retry.Idempotent, nil), everyPhase &^ retry.Create},
		"after a write":             {after(retry.Write, nil), retry.Read | retry.Delete},
		"after a lost write":        {after(retry.Write, &lost), retry.Read | retry.Delete},
		"state was set": {func(ctx context.Context, r response) {
			r.Append(r.state.SetAttribute(ctx, path.Root("id"), "1")...)
			r.AddError("Working", "busy")
		}, everyPhase &^ retry.Create},
		"identity was set": {func(ctx context.Context, r response) {
			r.Append(r.identity.SetAttribute(ctx, path.Root("id"), "1")...)
			r.AddError("Working", "busy")
		}, everyPhase &^ retry.Create},
		"inner wait": {waitedOut(errors.New("busy"), func(r response, err error) {
			r.Append(tfretry.Diagnostic("Working", err))
		}), 0},
		"inner wait as text, beside another error": {func(_ context.Context, r response) {
			r.AddError("Working", "busy")
			r.AddError("Working", (&retry.Error{Err: errors.New("not visible"), Attempts: 1}).Error())
		}, 0},
		"inner wait with only its message kept": {waitedOut(&retry.Failure{Status: 429, Message: "slow down"}, func(r response, _ error) {
			r.AddError("Not visible", "slow down")
		}), 0},
		"inner wait hidden by WithPath": {waitedOut(outage, func(r response, err error) {
			r.Append(diag.WithPath(path.Root("name"), tfretry.Diagnostic("Not visible", err)))
		}), 0},
	} {
		for _, phase := range phases {
			t.Run(fmt.Sprintf("%s/%s", name, phase), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					engine = newEngine(t)
					resp, runs := rerunWith(t.Context(), t, phase, `{}`, test.first, says())
					if again := test.again&phase != 0; again != (runs == 2) || again == resp.HasError() {
						t.Errorf("%d runs, want again = %t:\n%s", runs, again, resp.text())
					}
				})
			})
		}
	}
}

func TestEachTryStartsClean(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		resp, _ := rerunWith(t.Context(), t, retry.Update, `{"name": "old"}`, func(ctx context.Context, r response) {
			r.state.SetAttribute(ctx, path.Root("name"), "half")
			r.identity.SetAttribute(ctx, path.Root("id"), "half")
			r.AddWarning("First", "")
			r.AddError("Working", "busy")
		}, func(_ context.Context, r response) {
			if len(*r.Diagnostics) > 0 || !r.identity.Raw.IsNull() || !r.state.Raw.Equal(valueOf(t, thingSchema, `{"name": "old"}`).Raw) {
				t.Errorf("the second try got %v, %v, %v", r.Diagnostics, r.identity.Raw, r.state.Raw)
			}
			r.AddWarning("Second", "")
		})
		if got := resp.text(); got != "Warning: Second\n\n" {
			t.Errorf("got %q", got)
		}
	})
}

func TestAFailedUpdateKeepsWhatAnEarlierTryDid(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		resp, _ := rerunWith(t.Context(), t, retry.Update, `{"name": "old"}`, func(ctx context.Context, r response) {
			r.state.SetAttribute(ctx, path.Root("name"), "half")
			r.AddError("Working", "busy")
		}, says("denied"))
		if !resp.state.Raw.Equal(valueOf(t, thingSchema, `{"name": "half"}`).Raw) {
			t.Errorf("state is %v", resp.state.Raw)
		}
		resp.mustSay(t, "Error: Working\ndenied", `2 attempts`, `"busy"`)
	})
}

func TestHowRerunsEnd(t *testing.T) {
	hangs := thing(func(ctx context.Context, r response) {
		<-ctx.Done()
		r.AddError("Working", ctx.Err().Error())
	})
	const timeout = `{"timeouts": {"create": "20s"}}`
	for name, test := range map[string]struct {
		json  string
		tries []thing
		took  time.Duration
		want  []string
	}{
		"budget": {`{}`, []thing{says("not visible")}, 5 * time.Minute, []string{
			"Error: The role is not visible yet\nWorking: not visible\n", "the budget of 5m ran out", "Check the role.",
		}},
		"shortest budget": {`{}`, []thing{says("not visible", "busy")}, time.Minute, []string{"not visible", `under rule "busy"`}},
		"deadline":        {timeout, []thing{says("not visible")}, 20 * time.Second, []string{"not visible", "raise timeouts.create above 20s"}},
		"deadline in a try": {timeout, []thing{says("not visible"), hangs}, 20 * time.Second, []string{
			"Working: not visible", `under rule "lag"`, "may have taken effect", "timeouts.create",
		}},
		"after a write": {`{}`, []thing{func(ctx context.Context, r response) {
			_ = failFor(ctx, newEngine(t), 0, nil)
			r.AddError("Working", "not visible")
		}}, 0, []string{"Working\nnot visible", "not safe to repeat", "may exist"}},
		"unknown outcome": {`{}`, []thing{carries(retry.Failure{Status: 502})}, 0, []string{"Bad Gateway", "may exist"}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				began := time.Now()
				resp, _ := rerunWith(t.Context(), t, retry.Create, test.json, test.tries...)
				resp.mustSay(t, test.want...)
				if took := time.Since(began); took != test.took || strings.Count(resp.text(), "Stopped after") != 1 {
					t.Errorf("took %s, want %s and one reason to stop:\n%s", took, test.took, resp.text())
				}
			})
		})
	}
}

func TestAnErrorThatWasNotRetriedIsLeftAlone(t *testing.T) {
	want := diag.NewAttributeErrorDiagnostic(path.Root("name"), "Working", "denied")
	resp, _ := rerunWith(t.Context(), t, retry.Create, `{}`, func(_ context.Context, r response) { r.Append(want) })
	if !(diag.Diagnostics{want}).Equal(*resp.Diagnostics) {
		t.Errorf("got %v", resp.Diagnostics)
	}
}

func TestTheLongestRetryAfterIsHonoured(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		rerunWith(t.Context(), t, retry.Create, `{}`, carries(retry.Failure{Message: "busy"}, retry.Failure{Status: 429, RetryAfter: 25 * time.Second}), says())
		if took := time.Since(began); took < 25*time.Second {
			t.Errorf("tried again after %s", took)
		}
	})
}

func TestAnInterruptBeforeTheFirstTryIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if resp, runs := rerunWith(ctx, t, retry.Delete, `{}`, says()); runs != 0 || !resp.HasError() {
		t.Errorf("%d runs: %s", runs, resp.text())
	}
}

type providerData struct{ engine *retry.Engine }

func (p providerData) RetryEngine() *retry.Engine { return p.engine }

type choosy struct {
	thing
	phases retry.Phase
}

func (c choosy) RerunPhases(context.Context) retry.Phase { return c.phases }

func TestOptingIn(t *testing.T) {
	for name, test := range map[string]struct {
		options, own retry.Phase
		data         any
		runs         int
	}{
		"not asked for":          {0, 0, providerData{newEngine(t)}, 1},
		"another phase":          {retry.Delete, 0, providerData{newEngine(t)}, 1},
		"by option":              {retry.Create, 0, providerData{newEngine(t)}, 2},
		"by the resource":        {0, retry.Create, providerData{newEngine(t)}, 2},
		"the resource overrules": {retry.Create, retry.Read, providerData{newEngine(t)}, 1},
		"provider unconfigured":  {retry.Create, 0, nil, 1},
		"a nil engine":           {retry.Create, 0, providerData{}, 0},
		"no engine anywhere":     {retry.Create, 0, "a client", 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				runs := 0
				once := thing(func(_ context.Context, r response) {
					if runs++; runs == 1 {
						r.AddError("Working", "busy")
					}
				})
				r := wrapped(tfretry.Options{Rerun: test.options}, once)
				if test.own != 0 {
					r = wrapped(tfretry.Options{Rerun: test.options}, choosy{once, test.own})
				}
				r.(resource.ResourceWithConfigure).Configure(t.Context(), resource.ConfigureRequest{ProviderData: test.data}, nil)
				resp := apply(t.Context(), r, retry.Create, valueOf(t, thingSchema, `{}`))
				if runs != test.runs {
					t.Errorf("%d runs, want %d", runs, test.runs)
				}
				if runs == 0 {
					resp.mustSay(t, "RetryEngine")
				}
			})
		})
	}
}

func TestTheEngineCanComeFromConfigure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var engine *retry.Engine // as when Terraform asks for the resources
		late := tfretry.Options{Rerun: retry.Delete, EngineFrom: tfretry.ProviderData(func(*http.Client) *retry.Engine { return engine })}
		early := tfretry.Options{Rerun: retry.Delete, Engine: engine}
		if late == early {
			t.Error("the options are equal")
		}
		engine = newEngine(t)

		run := func(options tfretry.Options, data any, phase retry.Phase, method thing) response {
			r := wrapped(options, method)
			r.(resource.ResourceWithConfigure).Configure(t.Context(), resource.ConfigureRequest{ProviderData: data}, nil)
			return apply(t.Context(), r, phase, valueOf(t, thingSchema, `{}`))
		}
		run(late, &http.Client{}, retry.Delete, says("busy")).mustSay(t, `under rule "busy"`)
		run(late, "other data", retry.Delete, says()).mustSay(t, "Error: Provider has no retry engine", "of type string")
		run(early, &http.Client{}, retry.Create, says()).mustSay(t, "Warning: Provider has no retry engine", "EngineFrom")
	})
}
