// Package dist reads, judges and writes the four artifacts of a WASM build.
package dist

import (
	"context"
	"math"
	"path/filepath"

	"neuralis/internal/build/abi"
	"neuralis/internal/build/bundle"
	"neuralis/internal/compiler"
	"neuralis/internal/files/atomicfile"
	"neuralis/internal/files/vfs"
	"neuralis/internal/kernel/routes"
)

// The folder within a package, and the artifacts within it.
const (
	Folder        = "dist"
	SourceFile    = compiler.SourceName
	InterfaceFile = "plugin-interface.d.ts"
	ModuleFile    = "package.wasm"
	RoutesFile    = "routes.json"
)

// Sources is what a module is made from, ready for the compiler.
type Sources struct {
	Program *bundle.Program
	Routes  routes.Table
	// Script is the program with its runtime layer. Judge does without it.
	Script []byte
}

type artifact struct {
	name    string
	content []byte
}

// companions are the artifacts beside the module.
func (s Sources) companions() []artifact {
	return []artifact{{SourceFile, s.Script}, {InterfaceFile, []byte(abi.Interface)}, {RoutesFile, s.Routes.Encode()}}
}

// Stamp is the stamp of the module that a compiler makes from the sources.
func (s Sources) Stamp(by compiler.Compiler) abi.Stamp {
	hashes := map[string]string{}
	for _, companion := range s.companions() {
		hashes[companion.name] = abi.Hash(companion.content)
	}
	return abi.Stamp{Wire: abi.WireVersion, Compiler: by.Name(), Fingerprint: by.Fingerprint(), Inputs: s.Program.Hashes, Artifacts: hashes, Program: s.Program.Identity()}
}

// Publish puts the module and its companions in dist/, and leaves everything else there alone.
// If it is stopped halfway, routes.json is missing, so the host never serves a route from a mixed set.
func (s Sources) Publish(ctx context.Context, dir string, module []byte) error {
	files := map[string][]byte{ModuleFile: module}
	for _, companion := range s.companions() {
		files[companion.name] = companion.content
	}
	return atomicfile.Set{
		Dir: filepath.Join(dir, Folder), Lock: filepath.Join(dir, ".neuralis", "build.lock"),
		Entries: []string{ModuleFile, SourceFile, InterfaceFile, RoutesFile}, Files: files,
	}.Publish(ctx)
}

func read(dir, name string) ([]byte, error) {
	content, err := vfs.Disk.ReadFile(filepath.Join(dir, Folder, name), math.MaxInt64)
	return []byte(content), err
}
