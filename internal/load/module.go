package load

import (
	"math"

	"neuralis/internal/build/abi"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
)

// LocalModule is the reason why a package is partial if its module is the local builder's, which no host can load.
const LocalModule = "local-module"

// Partial is the kernel's, which knows only whether there is a module.
func (p *Package) Partial() string {
	if reason := p.Package.Partial(); reason != "" || p.Runtime.Type != kernel.WASM {
		return reason
	}
	module, _ := p.Files.ReadFile(p.Abs(p.Runtime.Module), math.MaxInt32) // what cannot be read has no stamp
	if stamp, ok := abi.ReadStamp([]byte(module)); ok && stamp.Host == nil {
		return LocalModule
	}
	return ""
}

// Inspect is the kernel's, with the status that Partial gives.
func (p *Package) Inspect() (kernel.Inspection, diag.List) {
	return p.Package.Inspect(p.Partial())
}
