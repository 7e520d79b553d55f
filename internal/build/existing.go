package build

import (
	"fmt"
	"math"

	"neuralis/internal/build/abi"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// Existing returns a local module as it is, without reading the code: the one in dist/ or, if dist/ has no module at all,
// the one of the last local run. The result has only the loader's findings, and no module if they have errors.
// An error means that there is none that can be called.
func Existing(pkg *project.Package) (Result, error) {
	hasModule := func(folder string) bool { return vfs.Present(pkg.Abs(folder + "/" + ModuleFile)) }
	folder := DistFolder
	if !hasModule(folder) && hasModule(LocalFolder) {
		folder = LocalFolder
	}
	moduleName, routesName := folder+"/"+ModuleFile, folder+"/"+RoutesFile
	result := Result{Findings: kernel.WithoutTrustNote(pkg.Verdict()), pkg: pkg}
	if result.Findings.HasErrors() {
		return result, nil
	}
	unusable := func(name, reason string) (Result, error) {
		return result, fmt.Errorf("the %s of %s %s; leave out --no-build, or run `neuralis build --builder local`", name, pkg.ID, reason)
	}
	text, err := vfs.Disk.ReadFile(pkg.Abs(moduleName), math.MaxInt32)
	module := []byte(text)
	switch stamp, _ := abi.ReadStamp(module); {
	case err != nil:
		return unusable(moduleName, "is missing or cannot be read")
	case MakerOf(module) != LocalBuilder:
		return unusable(moduleName, "was not built for local runs")
	case stamp.Wire != abi.WireVersion:
		return unusable(moduleName, "was built by another version of neuralis")
	}
	if text, err = vfs.Disk.ReadFile(pkg.Abs(routesName), math.MaxInt32); err == nil {
		result.Routes, err = routes.Decode([]byte(text))
	}
	if err != nil {
		return unusable(routesName, "is missing or cannot be read")
	}
	result.Module = module
	return result, nil
}
