package wasm

import (
	"errors"
	"fmt"
)

var errTruncated = errors.New("the module ends too early")

// reader decodes the primitives of the binary format. The first error sticks
// and ends the input, so a caller checks once, when it is done.
type reader struct {
	data []byte
	at   int
	err  error
}

func (r *reader) more() bool { return r.at < len(r.data) }

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.at = len(r.data)
}

func (r *reader) byte() byte {
	if !r.more() {
		r.fail(errTruncated)
		return 0
	}
	r.at++
	return r.data[r.at-1]
}

func (r *reader) expect(want byte, what string) {
	if got := r.byte(); got != want {
		r.fail(fmt.Errorf("unsupported %s 0x%02x", what, got))
	}
}

func (r *reader) uint() uint32 {
	var value uint32
	for shift := 0; shift < 35; shift += 7 {
		b := r.byte()
		value |= uint32(b&0x7f) << shift
		if b < 0x80 {
			return value
		}
	}
	r.fail(errors.New("a number is too long"))
	return 0
}

// skipNumber passes over a LEB128 number of any width and sign.
func (r *reader) skipNumber() {
	for r.byte() >= 0x80 {
	}
}

func (r *reader) bytes(length uint32) []byte {
	if uint64(length) > uint64(len(r.data)-r.at) {
		r.fail(errTruncated)
		return nil
	}
	start := r.at
	r.at += int(length)
	return r.data[start:r.at:r.at]
}

// sized reads bytes that are preceded by their length.
func (r *reader) sized() []byte { return r.bytes(r.uint()) }

// vector reads a count, then that many items.
func vector[T any](r *reader, item func() T) []T {
	count := r.uint()
	if uint64(count) > uint64(len(r.data)-r.at) {
		r.fail(errTruncated)
		return nil
	}
	items := make([]T, count)
	for i := range items {
		items[i] = item()
	}
	return items
}
