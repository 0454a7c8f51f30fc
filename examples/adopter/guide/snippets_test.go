package guide_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/retry"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/retrytest"
)

// opsClient works on one team, and knows nothing of retries.
type opsClient struct{ http *http.Client }

type opsTeam struct{ Status string }

func (c opsClient) send(ctx context.Context, method, path string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, method, "https://api.test"+path, nil)
	if err != nil {
		return "", err
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if resp.StatusCode >= 400 {
		return "", &retry.Failure{Status: resp.StatusCode, Message: string(body)}
	}
	return string(body), err
}

func (c opsClient) addMember(ctx context.Context, name string) (string, error) {
	return c.send(ctx, http.MethodPost, "/teams/ops/members?name="+name)
}

//nolint:unparam // the guide shows it as a real client would have it
func (c opsClient) getTeam(ctx context.Context, id string) (opsTeam, error) {
	status, err := c.send(ctx, http.MethodGet, "/teams/"+id)
	return opsTeam{status}, err
}

func notFound(err error) bool {
	f, ok := errors.AsType[*retry.Failure](err)
	return ok && f.Status == http.StatusNotFound
}

var backend = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "active") })

func newEngine(t *testing.T) *retry.Engine {
	rules := append([]retry.Rule{{
		Name: "team-not-visible", If: notFound, Phases: retry.Create, Budget: 2 * time.Minute,
		Reason: "The team is not visible yet.", Advice: "Check that the team exists.",
	}}, retry.TransportRules()...)
	engine, err := retry.New(rules, retry.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

// snippet returns "active" if it outlasts the race.
type snippet func(ctx context.Context, engine *retry.Engine, api opsClient) (string, error)

// race runs each snippet in a create, for 90 s of which the team meets the fault.
func race(t *testing.T, fault retrytest.Fault, snippets ...snippet) {
	for i, run := range snippets {
		synctest.Test(t, func(t *testing.T) {
			faults, began := retrytest.New(retrytest.Rule{Fault: fault, For: 90 * time.Second}), time.Now()
			api := opsClient{&http.Client{Transport: faults.Transport(retrytest.InProcess(backend))}}
			got, err := run(retry.Begin(t.Context(), retry.Create), newEngine(t), api)
			if took := time.Since(began); got != "active" || err != nil || took < 90*time.Second {
				t.Errorf("snippet %d: %q, %v after %s", i, got, err, took)
			}
		})
	}
}

func TestRetryAnError(t *testing.T) {
	race(t, retrytest.Status(404), func(ctx context.Context, _ *retry.Engine, api opsClient) (string, error) {
		var member string
		err := sdk.RetryContext(ctx, 2*time.Minute, func() *sdk.RetryError {
			var err error
			if member, err = api.addMember(ctx, "robot"); notFound(err) {
				return sdk.RetryableError(err)
			} else if err != nil {
				return sdk.NonRetryableError(err)
			}
			return nil
		})
		return member, err
	}, func(ctx context.Context, _ *retry.Engine, api opsClient) (string, error) {
		member, err := retry.While(ctx, 2*time.Minute, notFound, func(ctx context.Context) (string, error) {
			return api.addMember(ctx, "robot")
		})
		return member, err
	})
}

func TestReadAfterCreate(t *testing.T) {
	port := func(ctx context.Context, engine *retry.Engine, api opsClient) (string, error) {
		team, err := retry.Do(ctx, engine, retry.Call{Effect: retry.ReadOnly}, func(ctx context.Context) (opsTeam, error) {
			return api.getTeam(ctx, "ops")
		})
		return team.Status, err
	}
	race(t, retrytest.Status(404), port, func(ctx context.Context, _ *retry.Engine, api opsClient) (string, error) {
		d := &schema.ResourceData{}
		d.MarkNewResource()

		var team opsTeam
		err := sdk.RetryContext(ctx, 2*time.Minute, func() *sdk.RetryError {
			var err error
			if team, err = api.getTeam(ctx, "ops"); notFound(err) && d.IsNewResource() {
				return sdk.RetryableError(err)
			} else if err != nil {
				return sdk.NonRetryableError(err)
			}
			return nil
		})
		return team.Status, err
	})

	faults := retrytest.New(retrytest.Rule{Fault: retrytest.Status(404), Times: 1})
	api := opsClient{&http.Client{Transport: faults.Transport(retrytest.InProcess(backend))}}
	if _, err := port(retry.Begin(t.Context(), retry.Read), newEngine(t), api); !notFound(err) {
		t.Errorf("a refresh got %v", err)
	}
}

func TestWaitForAState(t *testing.T) {
	race(t, retrytest.Reply{Status: 200, Body: "creating"}, func(ctx context.Context, _ *retry.Engine, api opsClient) (string, error) {
		wait := sdk.StateChangeConf{
			Pending: []string{"creating"}, Target: []string{"active"}, Timeout: 10 * time.Minute,
			Refresh: func() (any, string, error) {
				team, err := api.getTeam(ctx, "ops")
				return team, team.Status, err
			},
		}
		result, err := wait.WaitForStateContext(ctx)
		team, _ := result.(opsTeam)
		return team.Status, err
	}, func(ctx context.Context, engine *retry.Engine, api opsClient) (string, error) {
		wait := retry.Wait[string]{Pending: []string{"creating"}, Target: []string{"active"}, Budget: 10 * time.Minute}
		team, err := retry.Poll(ctx, engine, wait, func(ctx context.Context) (opsTeam, string, error) {
			team, err := api.getTeam(ctx, "ops")
			return team, team.Status, err
		})
		return team.Status, err
	})
}

func TestAForcedRaceUnderTheTransport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		faults := retrytest.New(retrytest.Rule{
			After: retrytest.Route("POST /teams"),
			On:    retrytest.Route("POST /teams/{id}/members"),
			Fault: retrytest.Reply{Status: 404, Body: "no such team"},
			For:   90 * time.Second,
		})
		httpClient := &http.Client{Transport: faults.Transport(retrytest.InProcess(backend))}

		engine, began := newEngine(t), time.Now()
		httpClient.Transport = engine.Transport(httpClient.Transport)

		api := opsClient{httpClient}
		if _, err := api.send(t.Context(), http.MethodPost, "/teams"); err != nil {
			t.Fatal(err)
		}
		if _, err := api.addMember(t.Context(), "robot"); err != nil || time.Since(began) < 90*time.Second {
			t.Errorf("%v after %s", err, time.Since(began))
		}
	})
}
