package tfretry_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/retrytest"
)

// Each Go or text block of the guide is a passage of a test or an example, white space aside.
func TestTheGuideQuotesWorkingCode(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	squeeze := func(text string) string { return strings.Join(strings.Fields(strings.ReplaceAll(text, "//", "")), " ") }

	var code strings.Builder
	for _, pattern := range []string{"example_test.go", "guide_test.go", "../../examples/adopter/*.go"} {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			code.WriteString(squeeze(strings.ReplaceAll(read(name), "// adopt", "")))
		}
	}
	blocks := regexp.MustCompile("(?s)```(?:go|text)\r?\n(.*?)```").FindAllStringSubmatch(read("../../docs/guides/adopting-the-packages.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the guide has no Go blocks")
	}
	for _, block := range blocks {
		if !strings.Contains(code.String(), squeeze(block[1])) {
			t.Errorf("no test or example has this block:\n%s", block[1])
		}
	}
}

type guideClient struct{ http *http.Client }

func (c guideClient) send(ctx context.Context, method, path string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, method, "https://api.example.com"+path, nil)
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
		return "", &retry.Failure{
			Status:     resp.StatusCode,
			Message:    string(body),
			RequestID:  resp.Header.Get("X-Request-Id"),
			RetryAfter: retry.ParseRetryAfter(resp.Header.Get("Retry-After")),
		}
	}
	return string(body), err
}

func TestTheGuidesSnippets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, began := t.Context(), time.Now()
		backend := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "active") })

		rules := append([]retry.Rule{{
			Name:     "team-not-visible",
			Statuses: []int{404},
			Message:  "no such team",
			Phases:   retry.Create | retry.Update,
			Budget:   2 * time.Minute,
			Reason:   "The team is not visible yet.",
			Advice:   "Check that the team exists.",
		}}, retry.TransportRules()...)
		engine, err := retry.New(rules, retry.Options{})
		if err != nil {
			t.Fatal(err)
		}

		faults := retrytest.New(retrytest.Rule{
			After: retrytest.Route("POST /teams"),
			On:    retrytest.Route("POST /teams/{id}/members"),
			Fault: retrytest.Reply{Status: 404, Body: "no such team"},
			For:   90 * time.Second,
		})
		httpClient := &http.Client{Transport: faults.Transport(retrytest.InProcess(backend))}

		api := guideClient{httpClient}
		if _, err := api.send(ctx, "POST", "/teams"); err != nil {
			t.Fatal(err)
		}

		member, err := retry.Do(ctx, engine, retry.Call{Operation: "AddMember", Subject: "ops"},
			func(ctx context.Context) (string, error) {
				return api.send(ctx, "POST", "/teams/ops/members")
			})
		if took := time.Since(began); err != nil || member == "" || took < 90*time.Second {
			t.Errorf("got %q, %v after %s", member, err, took)
		}

		lookup := retrytest.Route("GET /teams/{id}")
		faults.Add(
			retrytest.Rule{On: lookup, Fault: retrytest.Status(404), Times: 2},
			retrytest.Rule{On: lookup, Fault: retrytest.Throttle(time.Minute), Times: 1},
			retrytest.Rule{On: lookup, Fault: retrytest.Reply{Status: 200, Body: "creating"}, Times: 1},
		)

		_, err = retry.Poll(ctx, engine, retry.Wait[string]{
			Subject:        "team ops",
			Pending:        []string{"creating"},
			Target:         []string{"active"},
			Confirmations:  3,
			NotFoundBudget: time.Minute,
			Budget:         10 * time.Minute,
		}, func(ctx context.Context) (team, status string, err error) {
			status, err = retry.Do(ctx, engine, retry.Call{Effect: retry.ReadOnly},
				func(ctx context.Context) (string, error) { return api.send(ctx, "GET", "/teams/ops") })
			if f, ok := errors.AsType[*retry.Failure](err); ok && f.Status == 404 {
				err = retry.ErrNotFound
			}
			return "ops", status, err
		})
		if err != nil || faults.Calls(lookup) != 7 {
			t.Errorf("%v after %d lookups, want 7", err, faults.Calls(lookup))
		}
	})
}
