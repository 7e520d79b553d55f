package dist

import (
	"path/filepath"

	"neuralis/internal/build/abi"
	"neuralis/internal/compiler/wasm"
	"neuralis/internal/files/fspath"
	"neuralis/internal/files/vfs"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/installed"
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

// DeployMark is the file by which `deploy` knows a folder that it wrote.
const DeployMark = ".neuralis-deploy.json"

// asideFolder takes the local module where dist/ is meant for a host.
const asideFolder = WorkFolder + "/local"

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

// LocalFolder gives the folder for a local module that nobody asked `build` for. It is dist/, unless that is meant
// for a host: one cannot load the module, and offers no Build button while it is there.
func LocalFolder(files *vfs.Files, dir string) (string, error) {
	found, err := installed.Find(files, dir)
	if found != nil || isDrop(dir) || isDrop(fspath.Real(dir)) {
		return asideFolder, err
	}
	if maker := MakerIn(dir); maker == Host || maker == Other {
		return asideFolder, err
	}
	return Folder, err
}

func isDrop(dir string) bool {
	for above := range fspath.Upwards(filepath.Dir(dir)) {
		if filepath.Base(above) == kernel.DropFolder {
			return true
		}
	}
	return IsDeployed(dir)
}

// IsDeployed reports whether `deploy` wrote the package in dir.
func IsDeployed(dir string) bool { return fspath.Exists(filepath.Join(dir, DeployMark)) }
