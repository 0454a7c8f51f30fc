package settletest_test

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/settletest"
)

type fakeV6 struct {
	tfprotov6.ProviderServer
	*script
}

func (f fakeV6) answer(ctx context.Context, rpc string) (*tfprotov6.DynamicValue, []*tfprotov6.Diagnostic, error) {
	r := f.next(ctx, rpc)
	var diagnostics []*tfprotov6.Diagnostic
	if r.warning != "" {
		diagnostics = append(diagnostics, &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityWarning, Summary: r.warning})
	}
	for _, text := range r.errors {
		diagnostics = append(diagnostics, &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: text})
	}
	return &tfprotov6.DynamicValue{JSON: orNull(r.state)}, diagnostics, r.err
}

func (f fakeV6) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	schema := &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{
		Attributes: []*tfprotov6.SchemaAttribute{
			{Name: "id", Type: tftypes.String},
			{Name: "team_id", Type: tftypes.String},
			{Name: "name", Type: tftypes.String, Sensitive: true},
		},
		BlockTypes: []*tfprotov6.SchemaNestedBlock{
			{TypeName: "timeouts", Nesting: tfprotov6.SchemaNestedBlockNestingModeSingle, Block: &tfprotov6.SchemaBlock{
				Attributes: []*tfprotov6.SchemaAttribute{{Name: "create", Type: tftypes.String}},
			}},
			{TypeName: "metadata", Nesting: tfprotov6.SchemaNestedBlockNestingModeList, Block: &tfprotov6.SchemaBlock{
				Attributes: []*tfprotov6.SchemaAttribute{{Name: "generate_name", Type: tftypes.String}, {Name: "name", Type: tftypes.String, WriteOnly: true}},
			}},
		},
	}}
	schemas := map[string]*tfprotov6.Schema{}
	for _, name := range typeNames {
		schemas[name] = schema
	}
	return &tfprotov6.GetProviderSchemaResponse{ResourceSchemas: schemas, DataSourceSchemas: schemas}, nil
}

func (f fakeV6) StopProvider(ctx context.Context, _ *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	f.stopped = true
	return &tfprotov6.StopProviderResponse{}, ctx.Err()
}

func (f fakeV6) ApplyResourceChange(ctx context.Context, _ *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	state, diagnostics, err := f.answer(ctx, "apply")
	return &tfprotov6.ApplyResourceChangeResponse{NewState: state, Diagnostics: diagnostics}, err
}

func (f fakeV6) ReadResource(ctx context.Context, _ *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	state, diagnostics, err := f.answer(ctx, "read")
	return &tfprotov6.ReadResourceResponse{NewState: state, Diagnostics: diagnostics}, err
}

func (f fakeV6) ReadDataSource(ctx context.Context, _ *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	state, diagnostics, err := f.answer(ctx, "data")
	return &tfprotov6.ReadDataSourceResponse{State: state, Diagnostics: diagnostics}, err
}

func (f fakeV6) PlanResourceChange(ctx context.Context, _ *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	state, diagnostics, err := f.answer(ctx, "plan")
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: state, Diagnostics: diagnostics}, err
}

func (f fakeV6) ImportResourceState(ctx context.Context, _ *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	state, diagnostics, err := f.answer(ctx, "import")
	return &tfprotov6.ImportResourceStateResponse{ImportedResources: []*tfprotov6.ImportedResource{{State: state}}, Diagnostics: diagnostics}, err
}

// cliV6 returns a function that starts a wrapped server, as each command of a test does.
func cliV6(t testing.TB, s *script, rules ...retry.Rule) func() cli {
	factories := settletest.ProtoV6(t, map[string]func() (tfprotov6.ProviderServer, error){
		"example": func() (tfprotov6.ProviderServer, error) { return fakeV6{script: s}, nil },
	}, rules...)
	return func() cli {
		server, _ := factories["example"]()
		_, _ = server.GetProviderSchema(t.Context(), nil)
		return func(ctx context.Context, c call) reply { return callV6(ctx, server, c) }
	}
}

func callV6(ctx context.Context, server tfprotov6.ProviderServer, c call) reply {
	prior, wanted := &tfprotov6.DynamicValue{JSON: orNull(c.prior)}, &tfprotov6.DynamicValue{JSON: orNull(c.wanted)}
	switch c.rpc {
	case "apply":
		r, err := server.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{TypeName: c.typeName, PriorState: prior, PlannedState: wanted})
		return replyV6(r.NewState, r.Diagnostics, err)
	case "read":
		r, err := server.ReadResource(ctx, &tfprotov6.ReadResourceRequest{TypeName: c.typeName, CurrentState: prior})
		return replyV6(r.NewState, r.Diagnostics, err)
	case "data":
		r, err := server.ReadDataSource(ctx, &tfprotov6.ReadDataSourceRequest{TypeName: c.typeName, Config: wanted})
		return replyV6(r.State, r.Diagnostics, err)
	case "plan":
		r, err := server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{TypeName: c.typeName})
		return replyV6(r.PlannedState, r.Diagnostics, err)
	case "import":
		r, err := server.ImportResourceState(ctx, &tfprotov6.ImportResourceStateRequest{TypeName: c.typeName})
		return replyV6(r.ImportedResources[0].State, r.Diagnostics, err)
	}
	_, err := server.StopProvider(ctx, nil)
	return reply{err: err}
}

func replyV6(state *tfprotov6.DynamicValue, diagnostics []*tfprotov6.Diagnostic, err error) reply {
	r := reply{state: string(state.JSON), err: err}
	for _, d := range diagnostics {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			r.errors = append(r.errors, d.Summary+" "+d.Detail)
		} else {
			r.warning += d.Summary
		}
	}
	return r
}
