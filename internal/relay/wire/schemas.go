package wire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
)

// Schemas is a response to [GetSchema]. It stays in the pieces that it arrived
// in: a large provider's is most of the relay's memory, and a copy would double that.
type Schemas struct{ pieces mem.BufferSlice }

// About returns the response with only the server's capabilities and the schemas of one type name.
func (s *Schemas) About(typeName string) ([]byte, error) {
	source := s.pieces.Reader()
	defer func() { _ = source.Close() }()
	in, key := bufio.NewReader(source), Message{}.With(entryKey, []byte(typeName)).Encode()
	var kept Message
	for {
		tag, err := binary.ReadUvarint(in)
		if errors.Is(err, io.EOF) {
			return kept.Encode(), nil
		}
		number, kind := protowire.DecodeTag(tag)
		size, sizeErr := binary.ReadUvarint(in)
		if err != nil || sizeErr != nil || kind != protowire.BytesType && kind != protowire.VarintType {
			return nil, errMalformedSchemas
		}
		if kind == protowire.VarintType {
			continue
		}
		if size > uint64(in.Buffered()+source.Remaining()) {
			return nil, errMalformedSchemas
		}
		if start, _ := in.Peek(len(key)); number != schemaCapabilities && !bytes.Equal(start, key) {
			_, _ = in.Discard(int(size)) // its size has been checked
			continue
		}
		content := make([]byte, size)
		_, _ = io.ReadFull(in, content)
		kept = append(kept, Message{}.With(number, content)...)
	}
}

var errMalformedSchemas = errors.New("the provider's schema is malformed")

// Optional reports whether the provider's other processes will work without being asked for their schema.
func (s *Schemas) Optional() bool {
	response, _ := s.About("")
	m, _ := Parse(response)
	capabilities, _ := Parse(m.Bytes(schemaCapabilities))
	return capabilities.Bool(capabilitySchemaOptional)
}
