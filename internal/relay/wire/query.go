package wire

import (
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
)

// TypeOf returns the resource or data source type that a request is about.
func TypeOf(request []byte) string {
	m, _ := Parse(request) // the provider reports a malformed one
	return string(m.Bytes(requestType))
}

// StateOf returns the object's state in a request to [Read] or [Plan].
func StateOf(request []byte) Value {
	m, _ := Parse(request)
	return m.Bytes(readState)
}

// Answer is a response of which only the diagnostics matter.
type Answer struct {
	Diagnostics Diagnostics

	fields Message
	number protowire.Number
}

// ParseAnswer decodes a response to [Upgrade], [Read], [ReadData], [Plan], [Import] or [Configure].
func ParseAnswer(rpc RPC, data []byte) (Answer, error) {
	var a Answer
	switch rpc {
	case Upgrade:
		a.number = upgradedDiagnostics
	case Read:
		a.number = foundDiagnostics
	case ReadData:
		a.number = dataDiagnostics
	case Plan:
		a.number = plannedDiagnostics
	case Import:
		a.number = importedDiagnostics
	case Configure:
		a.number = configuredDiagnostics
	default:
		return a, fmt.Errorf("%s has no known response", rpc)
	}
	var err error
	if a.fields, err = Parse(data); err == nil {
		a.Diagnostics, err = parseDiagnostics(a.fields.All(a.number))
	}
	return a, err
}

// Encode returns the response as it is sent.
func (a Answer) Encode() []byte { return a.fields.With(a.number, a.Diagnostics.encode()...).Encode() }

// DataRequest asks a data source.
type DataRequest struct {
	Type   string
	Config Value
}

// ParseDataRequest decodes a request for [ReadData].
func ParseDataRequest(data []byte) (DataRequest, error) {
	m, err := Parse(data)
	return DataRequest{Type: string(m.Bytes(requestType)), Config: m.Bytes(dataConfig)}, err
}

// Encode returns the request as it is sent.
func (r DataRequest) Encode() []byte {
	return Message{}.With(requestType, []byte(r.Type)).With(dataConfig, r.Config).Encode()
}

// Data returns the result in an answer to [ReadData].
func (a Answer) Data() Value { return a.fields.Bytes(dataState) }

// ImportRequest returns a request for [Import].
func ImportRequest(resourceType, id string) []byte {
	return Message{}.With(requestType, []byte(resourceType)).With(importID, []byte(id)).Encode()
}

// Imported returns the object in an answer to [Import]. It has yet to be read.
func (a Answer) Imported() (Object, error) {
	m, err := Parse(a.fields.Bytes(importedResources))
	return Object{State: m.Bytes(importedState), Private: m.Bytes(importedPrivate), Identity: m.Bytes(importedIdentity)}, err
}
