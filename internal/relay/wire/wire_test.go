package wire_test

import (
	"fmt"
	"slices"
	"testing"

	// These register the protocol's own descriptors, which the field numbers are checked against.
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"
	"pgregory.net/rapid"

	_ "github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/seeded" // fixes the seed
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
)

type checker struct {
	*testing.T
	protocol wire.Protocol
}

func eachProtocol(t *testing.T, test func(checker)) {
	for _, protocol := range []wire.Protocol{5, 6} {
		t.Run(fmt.Sprint(protocol), func(t *testing.T) { test(checker{t, protocol}) })
	}
}

func (c checker) method(rpc wire.RPC) protoreflect.MethodDescriptor {
	name := []byte(c.protocol.Method(rpc)[1:])
	name[slices.Index(name, '/')] = '.'
	found, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(name))
	c.ok(err)
	return found.(protoreflect.MethodDescriptor)
}

func (c checker) ok(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c checker) encode(kind protoreflect.MessageDescriptor, text string) []byte {
	m := dynamicpb.NewMessage(kind)
	c.ok(prototext.Unmarshal([]byte(text), m))
	data, err := proto.Marshal(m)
	c.ok(err)
	return data
}

func (c checker) encodes(kind protoreflect.MessageDescriptor, data []byte, text string) {
	c.Helper()
	got, want := dynamicpb.NewMessage(kind), dynamicpb.NewMessage(kind)
	c.ok(proto.Unmarshal(data, got))
	c.ok(prototext.Unmarshal([]byte(text), want))
	if !proto.Equal(got, want) {
		c.Errorf("got %v\nwant %v", got, want)
	}
}

func TestMethodNames(t *testing.T) {
	eachProtocol(t, func(c checker) {
		for _, rpc := range []wire.RPC{
			wire.GetSchema, wire.GetIdentitySchemas, wire.GetMetadata, wire.GetFunctions, wire.CallFunction,
			wire.ValidateProvider, wire.Configure, wire.Read, wire.Plan, wire.Apply, wire.Stop, "InvokeAction",
			wire.ReadData, wire.Import, wire.ValidateResource, wire.OpenEphemeral, wire.CloseEphemeral,
		} {
			c.method(rpc)
			if back, ok := c.protocol.RPC(c.protocol.Method(rpc)); back != rpc || !ok {
				c.Errorf("%s came back as %s, %v", rpc, back, ok)
			}
		}
		if _, ok := c.protocol.RPC("/plugin.GRPCController/Shutdown"); ok {
			c.Error("go-plugin's method was taken for the provider's")
		}
	})
}

// Each response is turned into the next request, as a continuation does.
func TestObjectsTravel(t *testing.T) {
	const (
		state    = `{msgpack: "state"}`
		identity = `{identity_data {msgpack: "identity"}}`
		common   = `type_name: "thing" provider_meta {msgpack: "meta"} `
		able     = ` client_capabilities {write_only_attributes_allowed: true} `
	)
	eachProtocol(t, func(c checker) {
		configure, err := wire.ParseConfigureRequest(c.encode(c.method(wire.Configure).Input(), `config {msgpack: "config"}`+able))
		c.ok(err)
		meta := wire.MsgPackValue([]byte("meta"))

		read, err := wire.ParseReadResponse(c.encode(c.method(wire.Read).Output(),
			`new_state `+state+` private: "p" new_identity `+identity+` deferred {} diagnostics {severity: WARNING}`))
		c.ok(err)
		if !read.Deferred || read.Diagnostics.Failed() || len(read.Diagnostics) != 1 {
			c.Errorf("read: %+v", read)
		}
		c.encodes(c.method(wire.Read).Input(),
			wire.ReadRequest{Type: "thing", Current: read.New, ProviderMeta: meta, Capabilities: configure.Capabilities}.Encode(),
			common+able+`current_state `+state+` private: "p" current_identity `+identity)

		planText := common + able + `prior_state ` + state + ` prior_private: "p" prior_identity ` + identity +
			` config {msgpack: "config"} proposed_new_state {msgpack: "proposed"}`
		asked := wire.PlanRequest{
			Type: "thing", Prior: read.New, Config: configure.Config, Proposed: wire.MsgPackValue([]byte("proposed")),
			ProviderMeta: meta, Capabilities: configure.Capabilities,
		}
		c.encodes(c.method(wire.Plan).Input(), asked.Encode(), planText)
		asked, err = wire.ParsePlanRequest(asked.Encode())
		c.ok(err)
		c.encodes(c.method(wire.Plan).Input(), asked.Encode(), planText)

		plan, err := wire.ParsePlanResponse(c.encode(c.method(wire.Plan).Output(), `planned_state `+state+` planned_private: "p" planned_identity `+identity+
			` legacy_type_system: true diagnostics {severity: ERROR} requires_replace {steps {attribute_name: "a"} steps {attribute_name: "b"}} requires_replace {}`))
		c.ok(err)
		if !plan.Legacy || plan.Deferred || !plan.Diagnostics.Failed() || !slices.EqualFunc(plan.Replace, [][]string{{"a", "b"}, nil}, slices.Equal) {
			c.Errorf("plan: %+v", plan)
		}

		kept := common + `prior_state {msgpack: "prior"} config {msgpack: "config"} `
		apply, err := wire.ParseApplyRequest(c.encode(c.method(wire.Apply).Input(), kept+`planned_private: "old"`))
		c.ok(err)
		apply.Planned = plan.Planned
		c.encodes(c.method(wire.Apply).Input(), apply.Encode(), kept+`planned_state `+state+` planned_private: "p" planned_identity `+identity)

		result := `new_state ` + state + ` private: "p" new_identity ` + identity + ` legacy_type_system: true ` +
			`diagnostics {severity: ERROR summary: "s" attribute {steps {attribute_name: "a"}} detail: `
		applied, err := wire.ParseApplyResponse(c.encode(c.method(wire.Apply).Output(), result+`"d"}`))
		c.ok(err)
		applied.Diagnostics[0] = applied.Diagnostics[0].WithNote("note")
		c.encodes(c.method(wire.Apply).Output(), applied.Encode(), result+`"d\n\nnote"}`)
	})
}

func TestQueries(t *testing.T) {
	eachProtocol(t, func(c checker) {
		for _, rpc := range []wire.RPC{wire.Upgrade, wire.Read, wire.ReadData, wire.Plan, wire.Import, wire.Configure} {
			answer, err := wire.ParseAnswer(rpc, c.encode(c.method(rpc).Output(), `diagnostics {severity: ERROR summary: "s" detail: "d"}`))
			c.ok(err)
			answer.Diagnostics.Annotate("note")
			c.encodes(c.method(rpc).Output(), answer.Encode(), `diagnostics {severity: ERROR summary: "s" detail: "d\n\nnote"}`)
		}

		data, err := wire.ParseAnswer(wire.ReadData, c.encode(c.method(wire.ReadData).Output(), `state {msgpack: "v"}`))
		c.ok(err)
		request, err := wire.ParseDataRequest(wire.DataRequest{Type: "thing", Config: data.Data()}.Encode())
		c.ok(err)
		c.encodes(c.method(wire.ReadData).Input(), request.Encode(), `type_name: "thing" config {msgpack: "v"}`)

		c.encodes(c.method(wire.Import).Input(), wire.ImportRequest("thing", "one"), `type_name: "thing" id: "one"`)
		answer, err := wire.ParseAnswer(wire.Import, c.encode(c.method(wire.Import).Output(),
			`imported_resources {state {msgpack: "v"} private: "p" identity {identity_data {msgpack: "i"}}}`))
		c.ok(err)
		object, err := answer.Imported()
		c.ok(err)
		c.encodes(c.method(wire.Read).Input(), wire.ReadRequest{Type: "thing", Current: object}.Encode(),
			`type_name: "thing" current_state {msgpack: "v"} private: "p" current_identity {identity_data {msgpack: "i"}}`)
	})
}

func TestProviderResponses(t *testing.T) {
	eachProtocol(t, func(c checker) {
		for text, want := range map[string]bool{"plan_destroy: true": false, "get_provider_schema_optional: true": true} {
			if received(c.encode(c.method(wire.GetSchema).Output(), "server_capabilities {"+text+"}")).Optional() != want {
				c.Errorf("with %s, Optional is not %v", text, want)
			}
		}
	})
}

// received returns a response as if it had come in pieces of three bytes.
func received(response []byte) *wire.Schemas {
	var pieces mem.BufferSlice
	for piece := range slices.Chunk(response, 3) {
		pieces = append(pieces, mem.SliceBuffer(piece))
	}
	var schemas wire.Schemas
	_ = wire.Codec{}.Unmarshal(pieces, &schemas)
	return &schemas
}

func TestSchemasAboutOneType(t *testing.T) {
	eachProtocol(t, func(c checker) {
		const wanted = `resource_schemas {key: "thing" value {version: 1}} data_source_schemas {key: "thing" value {version: 2}}`
		output := c.method(wire.GetSchema).Output()
		whole := c.encode(output, wanted+` provider {version: 3} resource_schemas {key: "thing_part" value {version: 4}}`)
		part, err := received(whole).About("thing")
		c.ok(err)
		c.encodes(output, part, wanted)
		if _, err := received(whole[:len(whole)-1]).About("thing"); err == nil {
			c.Error("a response that is cut short gives no error")
		}
	})
}

func TestIsNull(t *testing.T) {
	for value, want := range map[string]bool{"": true, "\x0a\x01\xc0": true, "\x12\x04null": true, "\x0a\x01\x80": false, "\x12\x02{}": false, "\x0a\x09": false} {
		if wire.Value(value).IsNull() != want {
			t.Errorf("IsNull(%q) is not %v", value, want)
		}
	}
}

func TestUnknownFieldsSurvive(t *testing.T) {
	response, err := wire.ParseApplyResponse(wire.Message{}.With(99, []byte("future")).Encode())
	if m, _ := wire.Parse(response.Encode()); err != nil || string(m.Bytes(99)) != "future" {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestParseKeepsOrRejects(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := rapid.SliceOf(rapid.Byte()).Draw(t, "data")
		if m, err := wire.Parse(data); err == nil && !slices.Equal(m.Encode(), data) {
			t.Fatalf("%x came back as %x", data, m.Encode())
		}
	})
}
