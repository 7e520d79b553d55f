package wasm

import "slices"

// Code builds the instructions of a small function that has no locals beyond
// its parameters. Each method appends an instruction and returns the receiver.
type Code struct {
	bytes []byte
	sites []site
}

// NewCode starts a function.
func NewCode() *Code { return &Code{bytes: []byte{0}} }

func (c *Code) raw(bytes ...byte) *Code {
	c.bytes = append(c.bytes, bytes...)
	return c
}

func (c *Code) withIndex(op byte, index int) *Code {
	c.bytes = appendUint(append(c.bytes, op), uint32(index))
	return c
}

// Const pushes an i32.
func (c *Code) Const(value int) *Code {
	c.bytes = appendConst(c.bytes, int32(value))
	return c
}

// Param pushes a parameter.
func (c *Code) Param(index int) *Code { return c.withIndex(opLocalGet, index) }

// Load replaces an address with the value at that offset from it.
func (c *Code) Load(t ValueType, offset int) *Code {
	return c.raw(opFirstLoad+byte(I32-t)).withIndex(0, offset)
}

// Store pops a value and an address, and writes the value at that offset from it.
func (c *Code) Store(t ValueType, offset int) *Code {
	return c.raw(opFirstStore+byte(I32-t)).withIndex(0, offset)
}

// Call calls a function.
func (c *Code) Call(f *Func) *Code {
	at := uint32(len(c.raw(opCall).bytes))
	c.sites = append(c.sites, site{f, at, at, callSite})
	return c
}

// IfEqual pops two i32s and, if they are equal, runs the code up to End.
func (c *Code) IfEqual() *Code { return c.raw(opI32Eq, opIf, voidBlock) }

// Return leaves the function.
func (c *Code) Return() *Code { return c.raw(opReturn) }

// End closes an IfEqual.
func (c *Code) End() *Code { return c.raw(opEnd) }

// Func finishes the function.
func (c *Code) Func(t Type) *Func {
	return &Func{Type: t, code: c.End().bytes, sites: c.sites}
}

// appendConst appends "i32.const value", whose operand is a signed LEB128.
func appendConst(out []byte, value int32) []byte {
	out = append(out, opI32Const)
	for value < -64 || value > 63 {
		out = append(out, byte(value)|0x80)
		value >>= 7
	}
	return append(out, byte(value)&0x7f)
}

// Callees lists the functions that f calls directly, once for each call.
func (f *Func) Callees() []*Func {
	var callees []*Func
	for _, s := range f.sites {
		if s.kind == callSite {
			callees = append(callees, s.callee)
		}
	}
	return callees
}

// IsRecursive reports whether f calls itself directly.
func (f *Func) IsRecursive() bool { return slices.Contains(f.Callees(), f) }

// WithLargerFrame gives a function to link in place of f, which does the same
// but takes that many more bytes of the C stack. The stack pointer must be global 0.
func (f *Func) WithLargerFrame(bytes int) *Func {
	lowerStack := func(c *Code, by int) *Code {
		return c.withIndex(opGlobalGet, 0).Const(by).raw(opI32Sub).withIndex(opGlobalSet, 0)
	}
	code := lowerStack(NewCode(), bytes)
	for i := range f.Type.Params {
		code.Param(i)
	}
	// The call is to a copy, which the link does not redirect.
	return lowerStack(code.Call(new(*f)), -bytes).Func(f.Type)
}
