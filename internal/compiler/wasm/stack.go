package wasm

import "slices"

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
