package ruleconfig

import (
	"context"
	"reflect"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// host is the least provider that embeds the block.
type host struct{ settings Settings }

func (*host) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse) {}
func (*host) Resources(context.Context) []func() resource.Resource                           { return nil }

func (*host) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (*host) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{Blocks: map[string]schema.Block{"retry": Block()}}
}

func (h *host) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var value types.Object
	if resp.Diagnostics = req.Config.GetAttribute(ctx, path.Root("retry"), &value); !resp.Diagnostics.HasError() {
		h.settings, resp.Diagnostics = Decode(ctx, value)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// serve validates and configures a block, given as JSON, with the value at one path made unknown.
func serve(ctx context.Context, block string, unknown *tftypes.AttributePath) (_ Settings, validate, configure []*tfprotov6.Diagnostic) {
	h := &host{}
	server := providerserver.NewProtocol6(h)()
	configType := must(server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})).Provider.ValueType()
	value := must(tftypes.ValueFromJSONWithOpts([]byte(`{"retry":`+block+`}`), configType, tftypes.ValueFromJSONOpts{}))
	value = must(tftypes.Transform(value, func(at *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if unknown != nil && at.Equal(unknown) {
			return tftypes.NewValue(v.Type(), tftypes.UnknownValue), nil
		}
		return v, nil
	}))
	config := must(tfprotov6.NewDynamicValue(configType, value))
	validate = must(server.ValidateProviderConfig(ctx, &tfprotov6.ValidateProviderConfigRequest{Config: &config})).Diagnostics
	configure = must(server.ConfigureProvider(ctx, &tfprotov6.ConfigureProviderRequest{Config: &config})).Diagnostics
	return h.settings, validate, configure
}

func TestProviderAndFileAgree(t *testing.T) {
	for block, file := range map[string]string{
		`null`: "",
		`{"rule": [{"name": "mine", "services": ["Widgets"], "operations": ["Create*"], "codes": ["Busy"], "statuses": [503],
			"message": "isn’t ready \\(yet\\)\n", "except": "never", "phases": ["create", "delete"],
			"after_write": true, "recently": ["granted", "created"], "advice": "Ask for faster widgets.",
			"budget": "90s", "min_wait": "2s", "reason": "Widgets are slow."}]}`: ownRule,
	} {
		got, validate, configure := serve(t.Context(), block, nil)
		if len(validate)+len(configure) > 0 || !reflect.DeepEqual(got, parse(t, file)) {
			t.Errorf("%s gives other settings than its file: %v %v", block, validate, configure)
		}
	}
}

func TestValidationPointsAtTheAttribute(t *testing.T) {
	_, got, _ := serve(t.Context(), `{"rule": [{"name": "connection-lost"}, {"name": "mine", "message": "(", "budget": "1m"}]}`, nil)
	want := tftypes.NewAttributePath().WithAttributeName("retry").WithAttributeName("rule").WithElementKeyInt(1).WithAttributeName("message")
	if len(got) != 1 || !got[0].Attribute.Equal(want) {
		t.Errorf("got %+v", got)
	}
}

func TestAnyValueMayBeUnknownUntilConfigure(t *testing.T) {
	const block = `{"disable": ["mine"], "max_wait": "1s", "family": [{"name": "network", "budget": "1m"}], "rule": [
		{"name": "mine", "codes": ["X"], "budget": "1m"}, {"name": "endpoint-silent", "budget": "1m"}, {"name": "stop", "message": "no way", "final": true}]}`
	blockType := Block().Type().TerraformType(t.Context())
	root := tftypes.NewAttributePath().WithAttributeName("retry").Steps()
	value := must(tftypes.ValueFromJSONWithOpts([]byte(block), blockType, tftypes.ValueFromJSONOpts{}))
	err := tftypes.Walk(value, func(inner *tftypes.AttributePath, v tftypes.Value) (bool, error) {
		if len(inner.Steps()) > 0 && v.Type().Is(tftypes.Object{}) {
			return true, nil // Terraform makes a list of blocks unknown, or their arguments, but never one block
		}
		at := tftypes.NewAttributePathWithSteps(append(root[:1:1], inner.Steps()...))
		_, validate, configure := serve(t.Context(), block, at)
		for _, d := range validate {
			t.Errorf("%s: validate says %s: %s", at, d.Summary, d.Detail)
		}
		if len(configure) != 1 || !configure[0].Attribute.Equal(at) {
			t.Errorf("%s: configure says %+v", at, configure)
		}
		return true, nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
