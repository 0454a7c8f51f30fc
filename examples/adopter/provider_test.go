package main

import (
	"context"
	"fmt"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	framework "github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry/retrytest" // adopt
)

// scenario is an API that refuses the first few members, and a provider to run against it.
type scenario struct {
	api    *fakeAPI
	server *httptest.Server
	adds   func() int
}

func newScenario(t *testing.T, refusals int) scenario {
	chooseCLI(t)
	api := &fakeAPI{objects: map[string]object{}}

	add, unseen := retrytest.Route("POST /teams/{id}/members"), `{"message": "no such team", "about": "id-1"}`           // adopt
	faults := retrytest.New(retrytest.Rule{On: add, Times: refusals, Fault: retrytest.Reply{Status: 404, Body: unseen}}) // adopt
	s := scenario{api, httptest.NewServer(faults.Handler(api)), func() int { return faults.Calls(add) }}                 // adopt

	t.Cleanup(s.server.Close)
	return s
}

func (s scenario) run(t *testing.T, p provider.Provider, timeout string, step resource.TestStep) {
	step.Config = fmt.Sprintf(`
provider "teams" {
  endpoint = %q
}

resource "teams_team" "ops" {
  name = "ops"
}

resource "teams_member" "robot" {
  name    = "robot"
  team_id = teams_team.ops.id

  timeouts {
    create = %q
  }
}`, s.server.URL, timeout)
	resource.UnitTest(t, resource.TestCase{
		ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){"teams": providerserver.NewProtocol6WithError(p)},
		Steps:                    []resource.TestStep{step},
		CheckDestroy: func(*terraform.State) error {
			if n := s.api.count(); n != 0 {
				return fmt.Errorf("%d objects were left behind", n)
			}
			return nil
		},
	})
}

// inOrder matches the phrases in that order, however the CLI wraps them.
func inOrder(phrases ...string) *regexp.Regexp {
	for i, phrase := range phrases {
		phrases[i] = strings.ReplaceAll(regexp.QuoteMeta(phrase), " ", `\s+`)
	}
	return regexp.MustCompile("(?s)" + strings.Join(phrases, ".*"))
}

func TestApplyOutlastsTheRace(t *testing.T) {
	s := newScenario(t, 2)
	s.run(t, teamsProvider{}, "1m", resource.TestStep{Check: resource.TestCheckResourceAttr("teams_member.robot", "id", "id-2")})
	if s.adds() != 3 {
		t.Errorf("%d calls added the member, want 3", s.adds())
	}
}

func TestDestroyOutlastsThrottling(t *testing.T) {
	s := newScenario(t, 1)
	s.api.throttledDeletes = 2
	s.run(t, teamsProvider{}, "1m", resource.TestStep{})
	if s.api.throttledDeletes != 0 {
		t.Errorf("%d deletes were never throttled", s.api.throttledDeletes)
	}
}

type unwrappedProvider struct{ teamsProvider }

func (unwrappedProvider) Resources(context.Context) []func() framework.Resource {
	return []func() framework.Resource{newTeam, newMember}
}

func TestTheSameApplyFailsWithoutTheWrapper(t *testing.T) {
	s := newScenario(t, 2)
	s.run(t, unwrappedProvider{}, "1m", resource.TestStep{ExpectError: inOrder("Error: Adding member", "no such team")})
	if s.adds() != 1 {
		t.Errorf("%d calls added the member, want 1", s.adds())
	}
}

func TestATimeoutSaysWhatToChange(t *testing.T) {
	newScenario(t, 1000).run(t, teamsProvider{}, "2s", resource.TestStep{ExpectError: inOrder(
		"Error: The team is not visible yet",
		"team_id = teams_team.ops.id",
		"Adding member: status 404: no such team",
		`under rule "team-not-visible"`,
		"raise timeouts.create above 2s",
	)})
}
