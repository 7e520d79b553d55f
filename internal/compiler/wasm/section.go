// Package wasm reads, links and writes WebAssembly modules.
//
// [CustomSection] and [WithCustomSection] work on any module. [Decode] accepts
// the subset that the JavaScript engine uses, and refuses the rest.
package wasm

import (
	"bytes"
	"encoding/binary"
	"errors"
)

const header = "\x00asm\x01\x00\x00\x00"

const (
	customSection byte = iota
	typeSection
	importSection
	functionSection
	tableSection
	memorySection
	globalSection
	exportSection
	_ // start
	elementSection
	codeSection
	dataSection
	dataCountSection
)

type section struct {
	id   byte
	body []byte
}

func readSections(module []byte) ([]section, error) {
	rest, ok := bytes.CutPrefix(module, []byte(header))
	if !ok {
		return nil, errors.New("not a WebAssembly module")
	}
	var sections []section
	r := reader{data: rest}
	for r.more() {
		sections = append(sections, section{r.byte(), r.sized()})
	}
	return sections, r.err
}

// custom gives the payload if s is the custom section with that name.
func (s section) custom(name string) ([]byte, bool) {
	r := reader{data: s.body}
	if s.id != customSection || string(r.sized()) != name || r.err != nil {
		return nil, false
	}
	return s.body[r.at:], true
}

// IsModule reports whether data is a whole module, judging by its sections' lengths.
func IsModule(data []byte) bool {
	_, err := readSections(data)
	return err == nil
}

// CustomSection gives the payload of the named custom section.
// A damaged module has none.
func CustomSection(module []byte, name string) ([]byte, bool) {
	sections, err := readSections(module)
	if err != nil {
		return nil, false
	}
	for _, s := range sections {
		if payload, ok := s.custom(name); ok {
			return payload, true
		}
	}
	return nil, false
}

// WithCustomSection gives a module that ends with the named custom section, in place of any other of that name.
// Like append, it may write into the module's spare capacity. A damaged module is returned as it is.
// The payload should not be empty: wazero refuses a module that ends with such a section.
func WithCustomSection(module []byte, name string, payload []byte) []byte {
	sections, err := readSections(module)
	if err != nil {
		return module
	}
	if _, has := CustomSection(module, name); !has {
		return AppendCustomSection(module, name, payload)
	}
	out := append(make([]byte, 0, len(module)+len(name)+len(payload)+1+2*binary.MaxVarintLen32), header...)
	for _, s := range sections {
		if _, replaced := s.custom(name); !replaced {
			out = appendSized(append(out, s.id), s.body)
		}
	}
	return AppendCustomSection(out, name, payload)
}

// AppendCustomSection is like append: it may write into the module's spare capacity.
func AppendCustomSection(module []byte, name string, payload []byte) []byte {
	return appendSized(append(module, customSection), append(appendSized(nil, []byte(name)), payload...))
}

func appendUint(out []byte, value uint32) []byte {
	return binary.AppendUvarint(out, uint64(value))
}

func appendSized(out, data []byte) []byte {
	return append(appendUint(out, uint32(len(data))), data...)
}
