package wire

import (
	"fmt"
	"slices"

	"google.golang.org/grpc/mem"
)

// Codec is a gRPC codec that leaves messages as they are. It takes *[]byte and *[Schemas].
type Codec struct{}

// Name is that of the codec which both peers use.
func (Codec) Name() string { return "proto" }

// Marshal returns the bytes that v holds.
func (Codec) Marshal(v any) (mem.BufferSlice, error) {
	switch v := v.(type) {
	case *[]byte:
		return mem.BufferSlice{mem.SliceBuffer(*v)}, nil
	case *Schemas:
		v.pieces.Ref() // gRPC frees what it has sent
		return v.pieces, nil
	}
	return nil, fmt.Errorf("cannot send a %T as raw bytes", v)
}

// Unmarshal stores data in v.
func (Codec) Unmarshal(data mem.BufferSlice, v any) error {
	switch v := v.(type) {
	case *[]byte:
		*v = data.Materialize()
	case *Schemas:
		data.Ref()
		v.pieces = slices.Clone(data)
	default:
		return fmt.Errorf("cannot receive raw bytes into a %T", v)
	}
	return nil
}
