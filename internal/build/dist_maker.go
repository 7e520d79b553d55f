package build

import (
	"fmt"
	"path/filepath"

	"neuralis/internal/build/abi"
	"neuralis/internal/compiler/wasm"
	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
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

// IsShipped reports whether the package in dir was written by `deploy`, or extracted from an archive of portable source.
func IsShipped(files *vfs.Files, dir string) bool {
	return project.IsDeployed(dir) || hasPortableSource(files, dir)
}

// InDropFolder reports whether dir lies in a _packages/, by its own path or through a link.
func InDropFolder(dir string) bool {
	for _, path := range []string{dir, vfs.RealPath(dir)} {
		for above := range vfs.Upwards(filepath.Dir(path)) {
			if filepath.Base(above) == kernel.DropFolder {
				return true
			}
		}
	}
	return false
}

// CheckLocalFits returns an error if the package's dist/ is meant for a host. A host cannot load a local module,
// and does not offer to build a package that has one.
func CheckLocalFits(pkg *project.Package) error {
	var harm string
	switch maker := MakerIn(pkg.Dir); {
	case maker == HostBuilder || maker == OtherBuilder:
		harm = "replace the one that another builder made"
	case InDropFolder(pkg.Dir):
		harm = "lie in a " + kernel.DropFolder + "/"
	case IsShipped(pkg.Files, pkg.Dir):
		harm = "lie in a deployed folder"
	default:
		return nil
	}
	return fmt.Errorf("did not build %s: a local module, which no host can load, would %s\n"+
		"For a host's module, install %s or name it with --kernel. `run` and `test` need no build. To write it anyway, give --builder local",
		diag.Quote(pkg.Dir), harm, hostkit.Name)
}

// KernelFor returns the kernel whose builder makes a package's dist/, or nil for the local builder.
// Unless one of the two is asked for, it is the host's builder where it is installed.
func KernelFor(asked Maker, pkg *project.Package) (*hostkit.Kit, error) {
	switch {
	case asked == LocalBuilder:
		return nil, nil
	case pkg.Kit == nil && asked == HostBuilder:
		return nil, fmt.Errorf("the host's builder is part of %[1]s, which is not installed; run `npm install --save-dev %[1]s`, or name its folder with --kernel", hostkit.Name)
	case pkg.Kit == nil && pkg.HasHandlers():
		return nil, CheckLocalFits(pkg)
	}
	return pkg.Kit, nil
}
