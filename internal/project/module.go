package project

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

// Inspect is the kernel's, and also tells of a local module. That makes the package partial where it lies on a host.
func (p *Package) Inspect(isOnHost bool) (kernel.Inspection, diag.List) {
	reason := p.Partial()
	isLocal := reason == LocalModule
	if isLocal && !isOnHost {
		reason = ""
	}
	inspection, findings := p.Package.Inspect(reason)
	inspection.LocalOnly = isLocal
	return inspection, findings
}
