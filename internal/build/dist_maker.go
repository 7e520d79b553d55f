package build

import (
	"neuralis/internal/build/abi"
	"neuralis/internal/compiler/wasm"
)

// A Maker is the builder that a module comes from.
type Maker string

// The makers.
const (
	NoBuilder    Maker = ""      // it is no module, or a damaged one
	LocalBuilder Maker = "local" // ours, in our own wire format
	HostBuilder  Maker = "host"  // the kernel's, run by us
	OtherBuilder Maker = "other" // one that left no stamp
)

// MakerOf reads a module's stamp.
func MakerOf(module []byte) Maker {
	switch stamp, stamped := abi.ReadStamp(module); {
	case !wasm.IsModule(module):
		return NoBuilder
	case !stamped:
		return OtherBuilder
	case stamp.Host != nil:
		return HostBuilder
	}
	return LocalBuilder
}

// MakerIn is MakerOf for the dist/ of the package in dir.
func MakerIn(dir string) Maker {
	module, _ := read(dir, DistFolder, ModuleFile) // what cannot be read is no module
	return MakerOf(module)
}
