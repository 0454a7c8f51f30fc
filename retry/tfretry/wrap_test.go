package tfretry_test

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/tfretry"
)

// work stands in for every method of a data source, an ephemeral resource or an action.
type work func(ctx context.Context, method string) diag.Diagnostic

type (
	source struct {
		datasource.DataSource
		work
	}
	lease struct {
		ephemeral.EphemeralResource
		work
	}
	task struct {
		action.Action
		work
	}
)

func (s source) Read(ctx context.Context, _ datasource.ReadRequest, resp *datasource.ReadResponse) {
	resp.Diagnostics.Append(s.work(ctx, "Read"))
}

func (s source) Configure(ctx context.Context, _ datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	s.work(ctx, "Configure")
}

func (s source) ValidateConfig(ctx context.Context, _ datasource.ValidateConfigRequest, _ *datasource.ValidateConfigResponse) {
	s.work(ctx, "ValidateConfig")
}

func (s source) ConfigValidators(ctx context.Context) []datasource.ConfigValidator {
	s.work(ctx, "ConfigValidators")
	return []datasource.ConfigValidator{nil}
}

func (l lease) Open(ctx context.Context, _ ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	resp.Diagnostics.Append(l.work(ctx, "Open"))
}

func (l lease) Renew(ctx context.Context, _ ephemeral.RenewRequest, resp *ephemeral.RenewResponse) {
	resp.Diagnostics.Append(l.work(ctx, "Renew"))
}

func (l lease) Close(ctx context.Context, _ ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	resp.Diagnostics.Append(l.work(ctx, "Close"))
}

func (l lease) Configure(ctx context.Context, _ ephemeral.ConfigureRequest, _ *ephemeral.ConfigureResponse) {
	l.work(ctx, "Configure")
}

func (l lease) ValidateConfig(ctx context.Context, _ ephemeral.ValidateConfigRequest, _ *ephemeral.ValidateConfigResponse) {
	l.work(ctx, "ValidateConfig")
}

func (l lease) ConfigValidators(ctx context.Context) []ephemeral.ConfigValidator {
	l.work(ctx, "ConfigValidators")
	return []ephemeral.ConfigValidator{nil}
}

func (t task) Invoke(ctx context.Context, _ action.InvokeRequest, resp *action.InvokeResponse) {
	resp.Diagnostics.Append(t.work(ctx, "Invoke"))
}

func (t task) ModifyPlan(ctx context.Context, _ action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	resp.Diagnostics.Append(t.work(ctx, "ModifyPlan"))
}

func (t task) Configure(ctx context.Context, _ action.ConfigureRequest, _ *action.ConfigureResponse) {
	t.work(ctx, "Configure")
}

func (t task) ValidateConfig(ctx context.Context, _ action.ValidateConfigRequest, _ *action.ValidateConfigResponse) {
	t.work(ctx, "ValidateConfig")
}

func (t task) ConfigValidators(ctx context.Context) []action.ConfigValidator {
	t.work(ctx, "ConfigValidators")
	return []action.ConfigValidator{nil}
}

// wrappedKinds returns one of each kind, wrapped twice, by its interface.
func wrappedKinds(o tfretry.Options, w work) map[reflect.Type]any {
	return map[reflect.Type]any{
		reflect.TypeFor[datasource.DataSource](): tfretry.WrapDataSources(tfretry.Options{},
			tfretry.WrapDataSources(o, func() datasource.DataSource { return source{work: w} })...)[0](),
		reflect.TypeFor[ephemeral.EphemeralResource](): tfretry.WrapEphemeralResources(tfretry.Options{},
			tfretry.WrapEphemeralResources(o, func() ephemeral.EphemeralResource { return lease{work: w} })...)[0](),
		reflect.TypeFor[action.Action](): tfretry.WrapActions(tfretry.Options{},
			tfretry.WrapActions(o, func() action.Action { return task{work: w} })...)[0](),
	}
}

// callByName calls a method with an empty request and response.
func callByName(ctx context.Context, method reflect.Value) []reflect.Value {
	args := []reflect.Value{reflect.ValueOf(ctx)}
	if kind := method.Type(); kind.NumIn() == 3 {
		args = append(args, reflect.Zero(kind.In(1)), reflect.New(kind.In(2).Elem()))
	}
	return method.Call(args)
}

func TestOtherKindsKeepTheirOptionalInterfaces(t *testing.T) {
	var called string
	for kind, wrapper := range wrappedKinds(tfretry.Options{}, func(_ context.Context, method string) diag.Diagnostic { called = method; return nil }) {
		methods := optionalMethods(t, kind)
		if len(methods) < 3 {
			t.Errorf("%s has only the optional methods %v", kind, methods)
		}
		for _, name := range methods {
			method := reflect.ValueOf(wrapper).MethodByName(name)
			if !method.IsValid() {
				t.Fatalf("the wrapper of %s lacks %s", kind, name)
			}
			if results := callByName(t.Context(), method); called != name || len(results) > 0 && results[0].Len() != 1 {
				t.Errorf("%s of %s reached %s and returned %v", name, kind, called, results)
			}
		}
	}
}

func TestOtherKindsGetPhasesAndLogs(t *testing.T) {
	for name, want := range map[string]struct {
		phase retry.Phase
		runs  int
	}{
		"Read": {retry.Read, 2}, "Open": {retry.Read, 1}, "Renew": {retry.Update, 1}, "Close": {retry.Delete, 1},
		"Invoke": {retry.Update, 1}, "ModifyPlan": {retry.Read, 1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var log bytes.Buffer
				engine, runs := newEngine(t), 0
				kinds := wrappedKinds(tfretry.Options{Rerun: everyPhase, Engine: engine}, func(ctx context.Context, _ string) diag.Diagnostic {
					if runs++; runs > 1 {
						return nil
					}
					if waited := failFor(ctx, engine, time.Second, errors.New("in use")) == nil; waited != (want.phase == retry.Delete) {
						t.Errorf("waited under a rule for deletes: %t", waited)
					}
					_ = failFor(ctx, engine, time.Second, errors.New("busy"))
					return diag.NewErrorDiagnostic("Working", "busy")
				})
				for _, wrapper := range kinds {
					if method := reflect.ValueOf(wrapper).MethodByName(name); method.IsValid() {
						callByName(tflogtest.RootLogger(t.Context(), &log), method)
					}
				}
				if runs != want.runs || !strings.Contains(log.String(), `"retry_phase":"`+want.phase.String()) {
					t.Errorf("%d runs, want %+v:\n%s", runs, want, &log)
				}
			})
		})
	}
}

func TestADataSourceTakesItsTimeoutFromItsConfiguration(t *testing.T) {
	read := func(json string) response {
		var resp datasource.ReadResponse
		engine := newEngine(t)
		tfretry.WrapDataSources(tfretry.Options{}, func() datasource.DataSource {
			return source{work: func(ctx context.Context, _ string) diag.Diagnostic {
				return tfretry.Diagnostic("Reading", failFor(ctx, engine, time.Hour, errors.New("busy")))
			}}
		})[0]().Read(context.Background(), datasource.ReadRequest{Config: tfsdk.Config(valueOf(t, thingSchema, json))}, &resp)
		return response{Diagnostics: &resp.Diagnostics}
	}
	synctest.Test(t, func(t *testing.T) {
		if got := read(`{"timeouts": {"read": "20s"}}`).text(); !strings.HasSuffix(got, "raise timeouts.read above 20s.\n") {
			t.Errorf("got %s", got)
		}
		read(`{"timeouts": {"read": "soon"}}`).mustSay(t, "Error: Invalid timeout")
	})
}
