package dist

import (
	"neuralis/internal/build/abi"
	"neuralis/internal/compiler/wasm"
)

// A Maker is the builder that a module comes from.
type Maker string

// The makers.
const (
	Nobody Maker = ""      // it is no module, or a damaged one
	Local  Maker = "local" // ours, in our own wire format
	Host   Maker = "host"  // the kernel's, run by us
	Other  Maker = "other" // one that left no stamp
)

// MakerOf reads a module's stamp.
func MakerOf(module []byte) Maker {
	switch stamp, stamped := abi.ReadStamp(module); {
	case !wasm.IsModule(module):
		return Nobody
	case !stamped:
		return Other
	case stamp.Host != nil:
		return Host
	}
	return Local
}

// MakerIn is MakerOf for the dist/ of the package in dir.
func MakerIn(dir string) Maker {
	module, _ := read(dir, Folder, ModuleFile) // what cannot be read is no module
	return MakerOf(module)
}
