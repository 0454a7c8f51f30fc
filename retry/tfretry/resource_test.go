package tfretry_test

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry/tfretry"
)

// complete has every optional interface, and notes the method last called.
type complete struct {
	thing
	called string
}

func (c *complete) Configure(context.Context, resource.ConfigureRequest, *resource.ConfigureResponse) {
	c.called = "Configure"
}

func (c *complete) ImportState(context.Context, resource.ImportStateRequest, *resource.ImportStateResponse) {
	c.called = "ImportState"
}

func (c *complete) ModifyPlan(context.Context, resource.ModifyPlanRequest, *resource.ModifyPlanResponse) {
	c.called = "ModifyPlan"
}

func (c *complete) ValidateConfig(context.Context, resource.ValidateConfigRequest, *resource.ValidateConfigResponse) {
	c.called = "ValidateConfig"
}

func (c *complete) IdentitySchema(context.Context, resource.IdentitySchemaRequest, *resource.IdentitySchemaResponse) {
	c.called = "IdentitySchema"
}

func (c *complete) ConfigValidators(context.Context) []resource.ConfigValidator {
	c.called = "ConfigValidators"
	return []resource.ConfigValidator{nil}
}

func (c *complete) MoveState(context.Context) []resource.StateMover {
	c.called = "MoveState"
	return []resource.StateMover{{}}
}

func (c *complete) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	c.called = "UpgradeState"
	return map[int64]resource.StateUpgrader{0: {}}
}

func (c *complete) UpgradeIdentity(context.Context) map[int64]resource.IdentityUpgrader {
	c.called = "UpgradeIdentity"
	return map[int64]resource.IdentityUpgrader{0: {}}
}

func goList(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

// optionalMethods reads the framework's source for the interfaces that extend a kind.
func optionalMethods(t *testing.T, kind reflect.Type) (methods []string) {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(goList(t, "-f", "{{.Dir}}", kind.PkgPath()), "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.TypeSpec)
			if !ok || !strings.HasPrefix(spec.Name.Name, kind.Name()) || spec.Name.Name == kind.Name() {
				continue
			}
			if extension, ok := spec.Type.(*ast.InterfaceType); ok {
				for _, field := range extension.Methods.List {
					for _, method := range field.Names {
						methods = append(methods, method.Name)
					}
				}
			}
		}
	}
	return methods
}

func TestEveryOptionalInterfaceIsForwarded(t *testing.T) {
	methods := optionalMethods(t, reflect.TypeFor[resource.Resource]())
	if want := reflect.TypeFor[*complete]().NumMethod() - reflect.TypeFor[thing]().NumMethod(); len(methods) != want {
		t.Errorf("the framework has the optional methods %v, and this test knows %d", methods, want)
	}
	inner := &complete{}
	for _, name := range methods {
		if has := reflect.ValueOf(wrapped(tfretry.Options{}, says())).MethodByName(name).IsValid(); has == (name == "IdentitySchema") {
			t.Errorf("the wrapper of a resource without identity has %s: %t", name, has)
		}
		method := reflect.ValueOf(wrapped(tfretry.Options{}, inner)).MethodByName(name)
		if !method.IsValid() {
			t.Errorf("the wrapper lacks %s", name)
			continue
		}
		args := []reflect.Value{reflect.ValueOf(t.Context())}
		for i := 1; i < method.Type().NumIn(); i++ {
			args = append(args, reflect.Zero(method.Type().In(i)))
		}
		if results := method.Call(args); inner.called != name || len(results) > 0 && results[0].Len() != 1 {
			t.Errorf("%s reached %s and returned %v", name, inner.called, results)
		}
	}
}

type oneResource struct{ resource.Resource }

func (oneResource) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse) {}

func (oneResource) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (oneResource) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}
func (oneResource) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p oneResource) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return p.Resource }}
}

func TestAMissingInterfaceFailsAsInTheFramework(t *testing.T) {
	refusals := func(r resource.Resource) (summaries []string) {
		server, state := providerserver.NewProtocol6(oneResource{r})(), &tfprotov6.RawState{JSON: []byte(`{}`)}
		imported, _ := server.ImportResourceState(t.Context(), &tfprotov6.ImportResourceStateRequest{TypeName: "test_thing", ID: "1"})
		moved, _ := server.MoveResourceState(t.Context(), &tfprotov6.MoveResourceStateRequest{TargetTypeName: "test_thing", SourceState: state})
		upgraded, _ := server.UpgradeResourceState(t.Context(), &tfprotov6.UpgradeResourceStateRequest{TypeName: "test_thing", Version: 7, RawState: state})
		for _, d := range slices.Concat(imported.Diagnostics, moved.Diagnostics, upgraded.Diagnostics) {
			summaries = append(summaries, d.Summary)
		}
		return summaries
	}
	if got, want := refusals(wrapped(tfretry.Options{}, says())), refusals(says()); len(want) != 3 || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestImports(t *testing.T) {
	const retry = "github.com/terraformprovidersettle/terraform-provider-settle/retry"
	for name := range strings.FieldsSeq(goList(t, "-deps", ".")) {
		if strings.Contains(name, "aws") || strings.Contains(name, "terraform-plugin-sdk") || strings.Contains(name, "settle/internal") {
			t.Errorf("tfretry links %s", name)
		}
	}
	// go mod tidy puts what a dependency's tests import into the adopter's go.sum.
	for name := range strings.FieldsSeq(goList(t, "-deps", "-test", ".", retry, retry+"/retrytest")) {
		if strings.Contains(name, "aws") || strings.Contains(name, "terraform-plugin-sdk") {
			t.Errorf("the packages' tests import %s", name)
		}
	}
	if got := goList(t, "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", retry, retry+"/retrytest"); got != retry+"\n"+retry+"/retrytest" {
		t.Errorf("retry and retrytest link more than the standard library:\n%s", got)
	}
}
