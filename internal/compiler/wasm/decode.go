package wasm

import (
	"errors"
	"fmt"
)

const (
	functionKind = 0x00
	memoryKind   = 0x02
	functionType = 0x60
	functionRef  = 0x70

	withTableIndex = 2 // a kind of element segment
)

type decoder struct {
	reader
	module Module
	funcs  []*Func // by index: the imports, then the definitions
}

// Decode reads a module. It drops custom sections and exports other than
// functions. The result refers to binary, which must not change.
func Decode(binary []byte) (*Module, error) {
	sections, err := readSections(binary)
	if err != nil {
		return nil, err
	}
	return decode(sections)
}

// DecodeMemory is Decode for a module's memory and data alone. The rest is its other sections, but for custom ones.
func DecodeMemory(binary []byte) (memory *Module, rest [][]byte, err error) {
	sections, err := readSections(binary)
	if err != nil {
		return nil, nil, err
	}
	var wanted []section
	for _, s := range sections {
		switch s.id {
		case memorySection, dataSection:
			wanted = append(wanted, s)
		case customSection, dataCountSection:
		default:
			rest = append(rest, []byte{s.id}, s.body)
		}
	}
	memory, err = decode(wanted)
	return memory, rest, err
}

func decode(sections []section) (*Module, error) {
	var d decoder
	for _, s := range sections {
		d.reader = reader{data: s.body}
		d.section(s.id)
		if d.err != nil {
			return nil, fmt.Errorf("section %d: %w", s.id, d.err)
		}
	}
	for _, f := range d.funcs[len(d.module.Imports):] {
		if f.code == nil {
			return nil, errors.New("a function has no code")
		}
	}
	return &d.module, nil
}

func (d *decoder) section(id byte) {
	r, m := &d.reader, &d.module
	switch id {
	case customSection, dataCountSection:
	case typeSection:
		m.types = vector(r, d.signature)
	case importSection:
		m.Imports = vector(r, d.importedFunc)
		d.funcs = append(d.funcs, m.Imports...)
	case functionSection:
		d.funcs = append(d.funcs, vector(r, func() *Func { return &Func{Type: indexed(r, m.types)} })...)
	case tableSection: // the element section implies it
	case memorySection:
		d.memory()
	case globalSection:
		m.globals = vector(r, d.global)
	case exportSection:
		d.exports()
	case elementSection:
		d.elements()
	case codeSection:
		d.code()
	case dataSection:
		m.Data = vector(r, d.segment)
	default:
		r.fail(errors.New("unsupported section"))
	}
}

// indexed reads an index and gives that item.
func indexed[T any](r *reader, items []T) (item T) {
	index := r.uint()
	if uint64(index) >= uint64(len(items)) {
		r.fail(fmt.Errorf("index %d is out of range", index))
		return item
	}
	return items[index]
}

func (d *decoder) signature() Type {
	valueType := func() ValueType { return ValueType(d.byte()) }
	d.expect(functionType, "type")
	return Type{Params: vector(&d.reader, valueType), Results: vector(&d.reader, valueType)}
}

func (d *decoder) importedFunc() *Func {
	f := &Func{Namespace: string(d.sized()), Name: string(d.sized())}
	d.expect(functionKind, "import kind")
	f.Type = indexed(&d.reader, d.module.types)
	return f
}

func (d *decoder) memory() {
	d.expect(1, "number of memories")
	bounded := d.byte() == 1
	d.module.MinPages = d.uint()
	if bounded {
		d.module.MaxPages = d.uint()
	}
}

// constant reads "i32.const N; end". No N that matters here is negative.
func (d *decoder) constant() uint32 {
	d.expect(opI32Const, "initializer")
	value := d.uint()
	d.expect(opEnd, "initializer")
	return value
}

func (d *decoder) global() []byte {
	start := d.at
	d.bytes(2) // type and mutability
	d.constant()
	return d.data[start:d.at]
}

func (d *decoder) exports() {
	for count := d.uint(); count > 0 && d.err == nil; count-- {
		if name := d.sized(); d.byte() == functionKind {
			d.module.Exports = append(d.module.Exports, Export{string(name), indexed(&d.reader, d.funcs)})
		} else {
			d.uint()
		}
	}
}

func (d *decoder) elements() {
	for index := range d.uint() {
		var t table
		if index == 0 {
			d.expect(0, "element segment kind")
			t.start = d.constant()
		} else { // extism-js has a second table, for the host's functions
			d.expect(withTableIndex, "element segment kind")
			d.expect(byte(index), "table of an element segment")
			t.start = d.constant()
			d.expect(functionKind, "element kind")
		}
		t.funcs = vector(&d.reader, func() *Func { return indexed(&d.reader, d.funcs) })
		if d.err != nil {
			return
		}
		d.module.tables = append(d.module.tables, t)
	}
}

func (d *decoder) code() {
	defined := d.funcs[len(d.module.Imports):]
	if int(d.uint()) != len(defined) {
		d.fail(errors.New("the functions and their code differ in number"))
		return
	}
	// One array holds all the sites; about one byte in 32 starts one.
	sites := make([]site, 0, len(d.data)/32)
	for _, f := range defined {
		f.code = d.sized()
		code, first := reader{data: f.code}, len(sites)
		sites = findSites(&code, d.funcs, sites)
		f.sites = sites[first:]
		if code.err != nil {
			d.fail(code.err)
			return
		}
	}
}

func (d *decoder) segment() Segment {
	d.expect(0, "data segment kind")
	return Segment{Offset: d.constant(), Bytes: d.sized()}
}
