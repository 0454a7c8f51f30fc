// Package schema gives meaning to a resource's values: it decodes them, proposes
// a new state as the CLI would, and compares one plan with another.
package schema

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
)

// Block describes a resource, or an object nested in one, by attribute name.
// Nested blocks count as attributes.
type Block map[string]Attribute

// Attribute describes one part of a [Block].
type Attribute struct {
	Required, Optional, Computed bool
	Sensitive                    bool // or write-only

	valueType cty.Type
	nested    Block // nil for a plain attribute
	nesting   nesting
}

// nesting has the protocol's values. Any other stands for a single object.
type nesting uint64

const (
	nestingList nesting = 2
	nestingSet  nesting = 3
	nestingMap  nesting = 4
)

// The field numbers of the protocol's schema messages.
const (
	responseResources   = 2
	responseDataSources = 3

	entryKey   = 1
	entryValue = 2

	schemaBlock = 2

	blockAttributes = 2
	blockTypes      = 3

	nestedName    = 1
	nestedBlock   = 2
	nestedNesting = 3

	attributeName      = 1
	attributeType      = 2
	attributeRequired  = 4
	attributeOptional  = 5
	attributeComputed  = 6
	attributeSensitive = 7
	attributeObject    = 10 // in protocol 6
	attributeWriteOnly = 11 // in protocol 6; protocol 5 has it at attributeObject

	objectAttributes = 1
	objectNesting    = 3
)

// Type names a resource type or a data source.
type Type struct {
	Name string
	Data bool
}

// Find returns the schema of one type from a response to [wire.GetSchema].
func Find(response []byte, protocol wire.Protocol, t Type) (Block, error) {
	p := parser{protocol: protocol}
	m := p.message(response)
	entries := m.All(responseResources)
	if t.Data {
		entries = m.All(responseDataSources)
	}
	for _, encoded := range entries {
		if entry := p.message(encoded); string(entry.Bytes(entryKey)) == t.Name {
			block := p.block(p.message(entry.Bytes(entryValue)).Bytes(schemaBlock))
			return block, p.err
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return nil, fmt.Errorf("the provider has no schema for %s", t.Name)
}

// parser keeps the first error that it meets.
type parser struct {
	protocol wire.Protocol
	err      error
}

func (p *parser) message(data []byte) wire.Message {
	m, err := wire.Parse(data)
	if p.err == nil {
		p.err = err
	}
	return m
}

func (p *parser) block(data []byte) Block {
	m := p.message(data)
	block := p.attributes(m.All(blockAttributes))
	for _, encoded := range m.All(blockTypes) {
		nested := p.message(encoded)
		a := Attribute{nested: p.block(nested.Bytes(nestedBlock)), nesting: nesting(nested.Uint(nestedNesting))}
		// The collection is a tuple or an object if its elements can differ in type.
		if a.valueType = a.nestedType(); a.valueType.HasDynamicTypes() && (a.nesting == nestingList || a.nesting == nestingMap) {
			a.valueType = cty.DynamicPseudoType
		}
		block[string(nested.Bytes(nestedName))] = a
	}
	return block
}

func (p *parser) attributes(entries [][]byte) Block {
	block := Block{}
	for _, encoded := range entries {
		m := p.message(encoded)
		a := Attribute{Required: m.Bool(attributeRequired), Optional: m.Bool(attributeOptional), Computed: m.Bool(attributeComputed)}
		a.Sensitive = m.Bool(attributeSensitive) || m.Bool(attributeWriteOnly) && p.protocol >= 6 || m.Bool(attributeObject)
		if p.protocol >= 6 && m.Bytes(attributeObject) != nil {
			object := p.message(m.Bytes(attributeObject))
			a.nested, a.nesting = p.attributes(object.All(objectAttributes)), nesting(object.Uint(objectNesting))
			a.valueType = a.nestedType()
		} else if valueType, err := ctyjson.UnmarshalType(m.Bytes(attributeType)); err == nil {
			a.valueType = valueType
		} else {
			a.valueType, p.err = cty.DynamicPseudoType, fmt.Errorf("attribute %s: %w", m.Bytes(attributeName), err)
		}
		block[string(m.Bytes(attributeName))] = a
	}
	return block
}

func (a Attribute) nestedType() cty.Type {
	switch object := a.nested.valueType(); a.nesting {
	case nestingList:
		return cty.List(object)
	case nestingSet:
		return cty.Set(object)
	case nestingMap:
		return cty.Map(object)
	default:
		return object
	}
}

func (b Block) valueType() cty.Type {
	types := make(map[string]cty.Type, len(b))
	for name, a := range b {
		types[name] = a.valueType
	}
	return cty.Object(types)
}

// unset returns the value of an attribute that a configuration leaves out.
func (a Attribute) unset() cty.Value {
	isBlock := a.nested != nil && !a.Required && !a.Optional && !a.Computed
	switch {
	case isBlock && a.valueType.IsListType():
		return cty.ListValEmpty(a.valueType.ElementType())
	case isBlock && a.valueType.IsSetType():
		return cty.SetValEmpty(a.valueType.ElementType())
	case isBlock && a.valueType.IsMapType():
		return cty.MapValEmpty(a.valueType.ElementType())
	}
	return cty.NullVal(a.valueType)
}

// Decode reads a state, a plan or a configuration.
func (b Block) Decode(v wire.Value) (cty.Value, error) {
	packed, json, err := v.Documents()
	switch {
	case err != nil:
		return cty.NilVal, err
	case len(packed) > 0:
		return msgpack.Unmarshal(packed, b.valueType())
	case len(json) > 0:
		return ctyjson.Unmarshal(json, b.valueType())
	}
	return cty.NullVal(b.valueType()), nil
}

// Encode is the inverse of [Block.Decode].
func (b Block) Encode(v cty.Value) (wire.Value, error) {
	packed, err := msgpack.Marshal(v, b.valueType())
	return wire.MsgPackValue(packed), err
}
