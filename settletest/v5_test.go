package settletest_test

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/settletest"
)

type fakeV5 struct {
	tfprotov5.ProviderServer
	*script
}

func (f fakeV5) answer(ctx context.Context, rpc string) (*tfprotov5.DynamicValue, []*tfprotov5.Diagnostic, error) {
	r := f.next(ctx, rpc)
	var diagnostics []*tfprotov5.Diagnostic
	if r.warning != "" {
		diagnostics = append(diagnostics, &tfprotov5.Diagnostic{Severity: tfprotov5.DiagnosticSeverityWarning, Summary: r.warning})
	}
	for _, text := range r.errors {
		diagnostics = append(diagnostics, &tfprotov5.Diagnostic{Severity: tfprotov5.DiagnosticSeverityError, Summary: text})
	}
	return &tfprotov5.DynamicValue{JSON: orNull(r.state)}, diagnostics, r.err
}

func (f fakeV5) GetProviderSchema(context.Context, *tfprotov5.GetProviderSchemaRequest) (*tfprotov5.GetProviderSchemaResponse, error) {
	schema := &tfprotov5.Schema{Block: &tfprotov5.SchemaBlock{
		Attributes: []*tfprotov5.SchemaAttribute{
			{Name: "id", Type: tftypes.String},
			{Name: "team_id", Type: tftypes.String},
			{Name: "name", Type: tftypes.String, Sensitive: true},
		},
		BlockTypes: []*tfprotov5.SchemaNestedBlock{
			{TypeName: "timeouts", Nesting: tfprotov5.SchemaNestedBlockNestingModeSingle, Block: &tfprotov5.SchemaBlock{
				Attributes: []*tfprotov5.SchemaAttribute{{Name: "create", Type: tftypes.String}},
			}},
			{TypeName: "metadata", Nesting: tfprotov5.SchemaNestedBlockNestingModeList, Block: &tfprotov5.SchemaBlock{
				Attributes: []*tfprotov5.SchemaAttribute{{Name: "generate_name", Type: tftypes.String}, {Name: "name", Type: tftypes.String, WriteOnly: true}},
			}},
		},
	}}
	schemas := map[string]*tfprotov5.Schema{}
	for _, name := range typeNames {
		schemas[name] = schema
	}
	return &tfprotov5.GetProviderSchemaResponse{ResourceSchemas: schemas, DataSourceSchemas: schemas}, nil
}

func (f fakeV5) StopProvider(ctx context.Context, _ *tfprotov5.StopProviderRequest) (*tfprotov5.StopProviderResponse, error) {
	f.stopped = true
	return &tfprotov5.StopProviderResponse{}, ctx.Err()
}

func (f fakeV5) ApplyResourceChange(ctx context.Context, _ *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	state, diagnostics, err := f.answer(ctx, "apply")
	return &tfprotov5.ApplyResourceChangeResponse{NewState: state, Diagnostics: diagnostics}, err
}

func (f fakeV5) ReadResource(ctx context.Context, _ *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	state, diagnostics, err := f.answer(ctx, "read")
	return &tfprotov5.ReadResourceResponse{NewState: state, Diagnostics: diagnostics}, err
}

func (f fakeV5) ReadDataSource(ctx context.Context, _ *tfprotov5.ReadDataSourceRequest) (*tfprotov5.ReadDataSourceResponse, error) {
	state, diagnostics, err := f.answer(ctx, "data")
	return &tfprotov5.ReadDataSourceResponse{State: state, Diagnostics: diagnostics}, err
}

func (f fakeV5) PlanResourceChange(ctx context.Context, _ *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	state, diagnostics, err := f.answer(ctx, "plan")
	return &tfprotov5.PlanResourceChangeResponse{PlannedState: state, Diagnostics: diagnostics}, err
}

func (f fakeV5) ImportResourceState(ctx context.Context, _ *tfprotov5.ImportResourceStateRequest) (*tfprotov5.ImportResourceStateResponse, error) {
	state, diagnostics, err := f.answer(ctx, "import")
	return &tfprotov5.ImportResourceStateResponse{ImportedResources: []*tfprotov5.ImportedResource{{State: state}}, Diagnostics: diagnostics}, err
}

// cliV5 returns a function that starts a wrapped server, as each command of a test does.
func cliV5(t testing.TB, s *script, rules ...retry.Rule) func() cli {
	factories := settletest.ProtoV5(t, map[string]func() (tfprotov5.ProviderServer, error){
		"example": func() (tfprotov5.ProviderServer, error) { return fakeV5{script: s}, nil },
	}, rules...)
	return func() cli {
		server, _ := factories["example"]()
		_, _ = server.GetProviderSchema(t.Context(), nil)
		return func(ctx context.Context, c call) reply { return callV5(ctx, server, c) }
	}
}

func callV5(ctx context.Context, server tfprotov5.ProviderServer, c call) reply {
	prior, wanted := &tfprotov5.DynamicValue{JSON: orNull(c.prior)}, &tfprotov5.DynamicValue{JSON: orNull(c.wanted)}
	switch c.rpc {
	case "apply":
		r, err := server.ApplyResourceChange(ctx, &tfprotov5.ApplyResourceChangeRequest{TypeName: c.typeName, PriorState: prior, PlannedState: wanted})
		return replyV5(r.NewState, r.Diagnostics, err)
	case "read":
		r, err := server.ReadResource(ctx, &tfprotov5.ReadResourceRequest{TypeName: c.typeName, CurrentState: prior})
		return replyV5(r.NewState, r.Diagnostics, err)
	case "data":
		r, err := server.ReadDataSource(ctx, &tfprotov5.ReadDataSourceRequest{TypeName: c.typeName, Config: wanted})
		return replyV5(r.State, r.Diagnostics, err)
	case "plan":
		r, err := server.PlanResourceChange(ctx, &tfprotov5.PlanResourceChangeRequest{TypeName: c.typeName})
		return replyV5(r.PlannedState, r.Diagnostics, err)
	case "import":
		r, err := server.ImportResourceState(ctx, &tfprotov5.ImportResourceStateRequest{TypeName: c.typeName})
		return replyV5(r.ImportedResources[0].State, r.Diagnostics, err)
	}
	_, err := server.StopProvider(ctx, nil)
	return reply{err: err}
}

func replyV5(state *tfprotov5.DynamicValue, diagnostics []*tfprotov5.Diagnostic, err error) reply {
	r := reply{state: string(state.JSON), err: err}
	for _, d := range diagnostics {
		if d.Severity == tfprotov5.DiagnosticSeverityError {
			r.errors = append(r.errors, d.Summary+" "+d.Detail)
		} else {
			r.warning += d.Summary
		}
	}
	return r
}
