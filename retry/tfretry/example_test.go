package tfretry_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/tfretry"
)

type apiClient struct{ engine *retry.Engine }

// team is a resource that knows nothing of retries. Its first two deletes fail.
type team struct {
	resource.Resource
	deletes int
}

func newTeam() resource.Resource { return &team{} }

func (t *team) Delete(_ context.Context, _ resource.DeleteRequest, resp *resource.DeleteResponse) {
	t.deletes++
	fmt.Println("delete", t.deletes)
	if t.deletes <= 2 {
		resp.Diagnostics.AddError("Deleting team", "409: the team still has members")
	}
}

// A delete is run again while the text of its error matches a rule.
func ExampleWrap() {
	engine, err := retry.New([]retry.Rule{{
		Name: "team-not-empty", Message: "still has members", Phases: retry.Delete,
		Budget: time.Minute, Pace: retry.Pace{Max: time.Millisecond},
	}}, retry.Options{})
	if err != nil {
		log.Fatal(err)
	}

	resources := tfretry.Wrap(tfretry.Options{
		Timeouts:   tfretry.Timeouts{Create: 10 * time.Minute, Delete: 10 * time.Minute},
		Rerun:      retry.Delete,
		EngineFrom: tfretry.ProviderData(func(c *apiClient) *retry.Engine { return c.engine }),
	}, newTeam)

	// A provider returns these from its Resources method, and its Configure sets
	// the client as resource data. The framework does the rest.
	r := resources[0]().(resource.ResourceWithConfigure)
	r.Configure(context.Background(), resource.ConfigureRequest{ProviderData: &apiClient{engine}}, &resource.ConfigureResponse{})
	var resp resource.DeleteResponse
	r.Delete(context.Background(), resource.DeleteRequest{}, &resp)
	fmt.Println("failed:", resp.Diagnostics.HasError())
	// Output:
	// delete 1
	// delete 2
	// delete 3
	// failed: false
}

func ExampleDiagnostic() {
	// What retry.Do returns when a budget runs out.
	refusal := retry.Failure{Operation: "AddMember", Message: "no such team", RequestID: "7f3a"}
	err := &retry.Error{
		Err: &refusal, Failure: refusal, Attempts: 58, Elapsed: 2 * time.Minute, Stop: retry.StopBudget,
		Rule:   retry.Rule{Name: "team-not-visible", Budget: 2 * time.Minute, Reason: "The team is not visible yet."},
		Advice: "Check that the team exists.",
	}

	var diagnostics diag.Diagnostics
	diagnostics.Append(tfretry.Diagnostic("Adding member", err))
	fmt.Printf("Error: %s\n\n%s\n", diagnostics[0].Summary(), diagnostics[0].Detail())
	// Output:
	// Error: The team is not visible yet
	//
	// Adding member: no such team (operation AddMember, request id 7f3a)
	//
	// Stopped after 58 attempts in 2m under rule "team-not-visible": the budget of 2m ran out.
	//
	// Check that the team exists.
}
