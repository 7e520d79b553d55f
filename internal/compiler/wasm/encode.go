package wasm

import (
	"cmp"
	"slices"
)

type encoder struct {
	*Module
	meter            *meter // or nil
	imports, defined []*Func
	index            map[*Func]uint32
	signatures       []Type // Module.types, then those that it lacks
}

// Encode writes the module with the functions that its exports and its tables
// reach, and no others. The same module always gives the same bytes.
func (m *Module) Encode() []byte { return m.encode(nil) }

func (m *Module) encode(meter *meter) []byte {
	return m.prepare(meter).Encode(m.MinPages, m.Data)
}

// Prepared is a module that is encoded but for its memory and its data.
type Prepared struct {
	beforeMemory, afterMemory []byte
	maxPages                  uint32
}

// Prepare does the part of Encode that need not wait for a snapshot.
func (m *Module) Prepare() Prepared { return m.prepare(nil) }

func (m *Module) prepare(meter *meter) Prepared {
	e := encoder{Module: m, meter: meter, index: make(map[*Func]uint32, 2048), signatures: slices.Clone(m.types)}
	e.number()
	// These two add signatures, so they come before the type section.
	imports := appendVector(nil, e.imports, e.appendImport)
	functions := appendVector(nil, e.defined, e.appendSignatureIndex)

	out := append(make([]byte, 0, e.roughCodeSize()), header...)
	add := func(id byte, body []byte) { out = appendSized(append(out, id), body) }
	add(typeSection, appendVector(nil, e.signatures, appendSignature))
	add(importSection, imports)
	add(functionSection, functions)
	add(tableSection, appendVector(nil, m.tables, appendTableType))
	memoryAt := len(out)
	add(globalSection, appendVector(nil, m.globals, func(out, global []byte) []byte { return append(out, global...) }))
	add(exportSection, e.exports())
	add(elementSection, e.elements())
	out = appendLongSection(out, codeSection, e.defined, e.appendCode)
	return Prepared{out[:memoryAt], out[memoryAt:], m.MaxPages}
}

// Encode writes the whole module.
func (p Prepared) Encode(minPages uint32, data []Segment) []byte {
	const spare, segmentHeader = 128 << 10, 10 // licences and a stamp will follow
	size := len(p.beforeMemory) + len(p.afterMemory) + spare
	for _, segment := range data {
		size += len(segment.Bytes) + segmentHeader
	}
	limits := appendUint([]byte{1, 0}, minPages)
	if p.maxPages != 0 {
		limits = appendUint(appendUint([]byte{1, 1}, minPages), p.maxPages)
	}
	out := append(make([]byte, 0, size), p.beforeMemory...)
	out = append(appendSized(append(out, memorySection), limits), p.afterMemory...)
	return appendLongSection(out, dataSection, data, appendSegment)
}

// number finds the functions that can run, and gives each its index.
func (e *encoder) number() {
	uses := make(map[*Func]int, 2048)
	reach := func(f *Func) {
		if uses[f]++; uses[f] > 1 {
			return
		}
		if f.code == nil {
			e.imports = append(e.imports, f)
		} else {
			e.defined = append(e.defined, f)
		}
	}
	if e.meter != nil {
		reach(e.meter.charge)
	}
	for _, export := range e.Exports {
		reach(e.linked(export.Func))
	}
	for _, t := range e.tables {
		for _, f := range t.funcs {
			reach(e.linked(f))
		}
	}
	for i := 0; i < len(e.defined); i++ { //nolint:intrange // the list grows during the loop
		for _, s := range e.defined[i].sites {
			if s.kind == callSite {
				reach(e.linked(s.callee))
			}
		}
	}
	slices.SortStableFunc(e.imports, func(a, b *Func) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	// An index under 128 takes one byte, so the most called come first.
	slices.SortStableFunc(e.defined, func(a, b *Func) int { return cmp.Compare(uses[b], uses[a]) })
	for i, f := range slices.Concat(e.imports, e.defined) {
		e.index[f] = uint32(i)
	}
}

func (m *Module) linked(f *Func) *Func { return cmp.Or(m.Links[f], f) }

func (e *encoder) roughCodeSize() int {
	size := 16 << 10
	for _, f := range e.defined {
		size += len(f.code) + 4*len(f.sites)
	}
	return size
}

func (e *encoder) appendIndex(out []byte, f *Func) []byte {
	return appendUint(out, e.index[e.linked(f)])
}

func (e *encoder) appendSignatureIndex(out []byte, f *Func) []byte {
	index := slices.IndexFunc(e.signatures, f.Type.Equal)
	if index < 0 {
		index = len(e.signatures)
		e.signatures = append(e.signatures, f.Type)
	}
	return appendUint(out, uint32(index))
}

func (e *encoder) appendImport(out []byte, f *Func) []byte {
	out = appendSized(appendSized(out, []byte(f.Namespace)), []byte(f.Name))
	return e.appendSignatureIndex(append(out, functionKind), f)
}

func (e *encoder) exports() []byte {
	out := appendUint(nil, uint32(len(e.Exports)+1))
	out = append(appendSized(out, []byte("memory")), memoryKind, 0)
	for _, export := range e.Exports {
		out = e.appendIndex(append(appendSized(out, []byte(export.Name)), functionKind), export.Func)
	}
	return out
}

func (e *encoder) elements() []byte {
	out := appendUint(nil, uint32(len(e.tables)))
	for i, t := range e.tables {
		if i == 0 {
			out = append(appendConst(append(out, 0), int32(t.start)), opEnd)
		} else {
			out = append(appendConst(append(out, withTableIndex, byte(i)), int32(t.start)), opEnd, functionKind)
		}
		out = appendVector(out, t.funcs, e.appendIndex)
	}
	return out
}

func appendTableType(out []byte, t table) []byte {
	return appendUint(append(out, functionRef, 0), t.start+uint32(len(t.funcs)))
}

func (e *encoder) appendCode(out []byte, f *Func) []byte {
	start, copied, loops := len(out), uint32(0), 0
	for _, s := range f.sites {
		out, copied = append(out, f.code[copied:s.start]...), s.end
		switch {
		case s.kind == callSite:
			out = e.appendIndex(out, s.callee)
		case e.meter == nil:
		case s.kind == loopSite:
			out = append(e.meter.appendLoopTop(out, f, loops), opCall)
			loops++
			out = append(e.appendIndex(out, e.meter.refuel), opEnd)
		case s.kind == bulkSite:
			out = e.appendIndex(append(out, opCall), e.meter.charge)
		}
	}
	return insertLength(append(out, f.code[copied:]...), start)
}

func appendSignature(out []byte, t Type) []byte {
	valueType := func(out []byte, v ValueType) []byte { return append(out, byte(v)) }
	return appendVector(appendVector(append(out, functionType), t.Params, valueType), t.Results, valueType)
}

func appendSegment(out []byte, s Segment) []byte {
	return appendSized(append(appendConst(append(out, 0), int32(s.Offset)), opEnd), s.Bytes)
}

func appendVector[T any](out []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	out = appendUint(out, uint32(len(items)))
	for _, item := range items {
		out = appendItem(out, item)
	}
	return out
}

// appendLongSection writes a section in place, to save a buffer of its size.
func appendLongSection[T any](out []byte, id byte, items []T, appendItem func([]byte, T) []byte) []byte {
	start := len(out) + 1
	return insertLength(appendVector(append(out, id), items, appendItem), start)
}

// insertLength puts the length of out[start:] in front of it.
func insertLength(out []byte, start int) []byte {
	return slices.Insert(out, start, appendUint(make([]byte, 0, 5), uint32(len(out)-start))...)
}
