package wasm

import "slices"

// ValueType is the type of a parameter or a result.
type ValueType byte

// The number types.
const (
	I32 ValueType = 0x7f
	I64 ValueType = 0x7e
	F32 ValueType = 0x7d
	F64 ValueType = 0x7c
)

// String gives the type's name in the text format.
func (t ValueType) String() string {
	return map[ValueType]string{I32: "i32", I64: "i64", F32: "f32", F64: "f64"}[t]
}

// PageSize is the unit in which a memory grows, in bytes.
const PageSize = 1 << 16

// SnapshotSection names the custom section that marks a module as a snapshot of an
// engine, whose data a host may therefore load apart from its code.
const SnapshotSection = "snapshot"

// Type is the signature of a function.
type Type struct {
	Params, Results []ValueType
}

// Equal reports whether two signatures are the same.
func (t Type) Equal(other Type) bool {
	return slices.Equal(t.Params, other.Params) && slices.Equal(t.Results, other.Results)
}

// Func is an imported or a defined function. Functions refer to each other by
// pointer and are numbered only by [Module.Encode], so linking is free.
// A Func is never changed once made, and modules may share it.
type Func struct {
	Type Type
	// Namespace and Name are set for an import.
	Namespace, Name string

	code  []byte // locals and instructions; nil for an import
	sites []site
}

// Export names a function for the host.
type Export struct {
	Name string
	Func *Func
}

// Segment is bytes that the memory starts with.
type Segment struct {
	Offset uint32
	Bytes  []byte
}

// Module has one memory, exported as "memory".
//
// Its code may call the functions of another module, if those use no global,
// no table and no block type of their own.
type Module struct {
	// Imports is what Decode found. Encode imports only what the code reaches.
	Imports []*Func
	Exports []Export
	// Links redirects the calls of one function, usually an import, to another.
	Links map[*Func]*Func
	// MinPages and MaxPages bound the memory. A MaxPages of 0 is no bound.
	MinPages, MaxPages uint32
	Data               []Segment

	types   []Type // code refers to these by index
	tables  []table
	globals [][]byte // each as encoded
}

// A table is filled by one element segment.
type table struct {
	start uint32 // the first slot that is filled; slot 0 may be C's null pointer
	funcs []*Func
}

// Export gives the function exported under that name, or nil.
func (m *Module) Export(name string) *Func {
	for _, export := range m.Exports {
		if export.Name == name {
			return export.Func
		}
	}
	return nil
}
