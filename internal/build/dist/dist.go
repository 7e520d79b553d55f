// Package dist reads, judges and writes the four artifacts of a WASM build.
package dist

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/build/abi"
	"neuralis/internal/build/bundle"
	"neuralis/internal/build/portable"
	"neuralis/internal/compiler"
	"neuralis/internal/files/atomicfile"
	"neuralis/internal/files/filetree"
	"neuralis/internal/files/vfs"
	"neuralis/internal/kernel/installed"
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

// WorkFolder is this tool's own, within a package. The host's watcher ignores it.
const WorkFolder = ".neuralis"

// LocalFolder holds the artifacts that `run`, `test`, `dev` and `mcp` build for themselves.
const LocalFolder = WorkFolder + "/local"

// Names are the artifacts, in the order in which they are published.
var Names = []string{ModuleFile, SourceFile, InterfaceFile, RoutesFile}

// Artifacts are the contents of the four files, by name.
type Artifacts map[string][]byte

// IsArtifact takes a slash-separated path within a package.
func IsArtifact(name string) bool {
	base, inFolder := strings.CutPrefix(name, Folder+"/")
	return inFolder && slices.Contains(Names, base)
}

// Files gives the artifacts by their paths within a package.
func (a Artifacts) Files() (files []filetree.File) {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		files = append(files, filetree.File{Path: Folder + "/" + name, Data: a[name]})
	}
	return files
}

// Sources is what a module is made from, ready for the compiler.
type Sources struct {
	Program  *bundle.Program
	Handlers routes.Handlers
	Routes   routes.Table
}

// Portable is the same code, for the host's builder.
func (s Sources) Portable() portable.Code {
	return portable.Code{Program: s.Program, Handlers: s.Handlers, Routes: s.Routes}
}

// companions are the artifacts beside a local module.
func (s Sources) companions(script []byte) Artifacts {
	return Artifacts{SourceFile: script, InterfaceFile: []byte(abi.Interface), RoutesFile: s.Routes.Encode()}
}

func (a Artifacts) companionHashes() map[string]string {
	hashes := map[string]string{}
	for name, content := range a {
		if name != ModuleFile {
			hashes[name] = abi.Hash(content)
		}
	}
	return hashes
}

// StampLocal gives the artifacts of a local build, around the module that a compiler made from the program's script.
func (s Sources) StampLocal(script, module []byte, by compiler.Compiler) Artifacts {
	return s.stamped(s.companions(script), module, by, abi.Stamp{Wire: abi.WireVersion})
}

// StampHosts gives what a kernel's builder made of the portable source, with a stamp in the module.
func (s Sources) StampHosts(built Artifacts, source []filetree.File, by compiler.Compiler, kernel *installed.Kernel) Artifacts {
	host := &abi.HostStamp{Kernel: kernel.Version, Source: s.Portable().Fingerprint(), Files: map[string]string{}}
	for _, file := range source {
		host.Files[file.Path] = abi.Hash(file.Data)
	}
	return s.stamped(maps.Clone(built), built[ModuleFile], by, abi.Stamp{Host: host})
}

func (s Sources) stamped(artifacts Artifacts, module []byte, by compiler.Compiler, stamp abi.Stamp) Artifacts {
	stamp.Compiler, stamp.Fingerprint = by.Name(), by.Fingerprint()
	stamp.Inputs, stamp.Program, stamp.Artifacts = s.Program.Hashes, s.Program.Identity(), artifacts.companionHashes()
	artifacts[ModuleFile] = stamp.Apply(module)
	return artifacts
}

// Publish puts the artifacts in a folder of the package in dir, and leaves everything else there alone.
// If it is stopped halfway, routes.json is missing, so the host never serves a route from a mixed set.
func (a Artifacts) Publish(ctx context.Context, dir, folder string) error {
	return atomicfile.Set{Root: dir, Dir: filepath.Join(dir, folder), Lock: filepath.Join(dir, WorkFolder, "build.lock"), Entries: Names, Files: a}.Publish(ctx)
}

func read(dir, folder, name string) ([]byte, error) {
	path := filepath.Join(dir, folder, name)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, vfs.ErrSpecial // opening a pipe would wait for ever
	}
	return os.ReadFile(path)
}
