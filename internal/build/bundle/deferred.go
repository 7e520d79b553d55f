package bundle

import (
	"bytes"
	"slices"
)

// Deferred returns the same program with a script that runs its top level in an instance's first call, and not while it is compiled.
// The stages stay as they are: our compiler defers those by itself.
func (p *Program) Deferred() *Program {
	deferred := *p
	deferred.isDeferred = true
	return &deferred
}

// deferLoading hands the bundle's function to guest/layer/deferred.ts. No code moves to another line.
func deferLoading(bundle []byte) []byte {
	const start = "module.exports = __neuralis.deferLoading(function " + loadFunction + "(module) {"
	end := bytes.LastIndex(bundle, []byte(scopeEnd))
	return slices.Concat([]byte(start), bundle[len(scopeStart):end], []byte("});"), bundle[end+len(scopeEnd):])
}
