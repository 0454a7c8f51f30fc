package wire

import (
	"fmt"
	"strings"
)

// Protocol is the major version of the plugin protocol: 5 or 6.
type Protocol int

// RPC is a method of the provider service, by its name in protocol 6.
type RPC string

// The methods that the relay treats specially.
const (
	GetSchema          RPC = "GetProviderSchema"
	GetIdentitySchemas RPC = "GetResourceIdentitySchemas"
	GetMetadata        RPC = "GetMetadata"
	GetFunctions       RPC = "GetFunctions"
	CallFunction       RPC = "CallFunction"
	ValidateProvider   RPC = "ValidateProviderConfig"
	Configure          RPC = "ConfigureProvider"
	ValidateResource   RPC = "ValidateResourceConfig"
	Upgrade            RPC = "UpgradeResourceState"
	Read               RPC = "ReadResource"
	ReadData           RPC = "ReadDataSource"
	Import             RPC = "ImportResourceState"
	OpenEphemeral      RPC = "OpenEphemeralResource"
	CloseEphemeral     RPC = "CloseEphemeralResource"
	Plan               RPC = "PlanResourceChange"
	Apply              RPC = "ApplyResourceChange"
	Stop               RPC = "StopProvider"
)

var namesInProtocol5 = [...]struct {
	rpc  RPC
	name string
}{
	{GetSchema, "GetSchema"},
	{ValidateProvider, "PrepareProviderConfig"},
	{ValidateResource, "ValidateResourceTypeConfig"},
	{Configure, "Configure"},
	{Stop, "Stop"},
}

// Method returns the full gRPC name of rpc.
func (p Protocol) Method(rpc RPC) string {
	name := string(rpc)
	for _, old := range namesInProtocol5 {
		if p == 5 && old.rpc == rpc {
			name = old.name
		}
	}
	return p.service() + name
}

// RPC is the inverse of [Protocol.Method]. It reports whether the method
// belongs to the provider service.
func (p Protocol) RPC(method string) (RPC, bool) {
	name, ok := strings.CutPrefix(method, p.service())
	for _, old := range namesInProtocol5 {
		if p == 5 && old.name == name {
			return old.rpc, ok
		}
	}
	return RPC(name), ok
}

func (p Protocol) service() string { return fmt.Sprintf("/tfplugin%d.Provider/", p) }
