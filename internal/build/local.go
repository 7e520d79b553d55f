package build

import (
	"fmt"

	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
)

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
