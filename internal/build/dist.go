package build

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/build/abi"
	"neuralis/internal/build/bundle"
	"neuralis/internal/compiler"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/safewrite"
	"neuralis/internal/self"
	"neuralis/internal/vfs"
)

// The folder within a package, and the artifacts within it.
const (
	DistFolder    = "dist"
	SourceFile    = compiler.SourceName
	InterfaceFile = "plugin-interface.d.ts"
	ModuleFile    = "package.wasm"
	RoutesFile    = "routes.json"
)

// WorkFolder is this tool's own, within a package. The host's watcher ignores it.
const WorkFolder = ".neuralis"

// LocalFolder holds the artifacts that `run`, `test`, `dev` and `mcp` build for themselves.
const LocalFolder = WorkFolder + "/local"

// instrumentedFolder holds those of `test --coverage`, which nothing else runs.
const instrumentedFolder = WorkFolder + "/instrumented"

// ArtifactNames are the artifacts, in the order in which they are published.
var ArtifactNames = []string{ModuleFile, SourceFile, InterfaceFile, RoutesFile}

// Artifacts are the contents of the four files, by name.
type Artifacts map[string][]byte

// IsArtifact takes a slash-separated path within a package.
func IsArtifact(name string) bool {
	base, inFolder := strings.CutPrefix(name, DistFolder+"/")
	return inFolder && slices.Contains(ArtifactNames, base)
}

// Files gives the artifacts by their paths within a package.
func (a Artifacts) Files() (files []safewrite.File) {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		files = append(files, safewrite.File{Path: DistFolder + "/" + name, Data: a[name]})
	}
	return files
}

// Sources is what a module is made from, ready for the compiler.
type Sources struct {
	Program  *bundle.Program
	Handlers routes.Handlers
	Routes   routes.Table
	Kit      *hostkit.Kit // the installed kernel, or nil
}

// hash stands for the bundle, with its dependencies and settings, and for the routes.
func (s Sources) hash() string {
	return abi.Hash(s.Program.Source) + abi.Hash(s.Routes.Encode())
}

// stampLocal returns the artifacts of a local build, around the module that a compiler made from the program's script.
func (s Sources) stampLocal(script, module []byte, by compiler.Compiler) Artifacts {
	artifacts := Artifacts{ModuleFile: module, SourceFile: script, InterfaceFile: []byte(abi.Interface), RoutesFile: s.Routes.Encode()}
	return s.stamped(artifacts, by, abi.Stamp{Wire: abi.WireVersion})
}

// stampHosts returns what a kernel's builder made of the portable source, with a stamp in the module.
func (s Sources) stampHosts(built Artifacts, source []safewrite.File, by compiler.Compiler, kernel *hostkit.Kit) Artifacts {
	host := &abi.HostStamp{Kernel: kernel.Version, Files: map[string]string{}}
	for _, file := range source {
		host.Files[file.Path] = abi.Hash(file.Data)
	}
	return s.stamped(built, by, abi.Stamp{Host: host})
}

func (s Sources) stamped(artifacts Artifacts, by compiler.Compiler, stamp abi.Stamp) Artifacts {
	stamp.Compiler, stamp.Fingerprint = by.Name(), self.Identity
	stamp.Inputs, stamp.Program, stamp.Artifacts = s.Program.Hashes, s.hash(), map[string]string{}
	for _, name := range ArtifactNames[1:] { // all but the module
		stamp.Artifacts[name] = abi.Hash(artifacts[name])
	}
	artifacts[ModuleFile] = stamp.Apply(artifacts[ModuleFile])
	return artifacts
}

// Publish puts the artifacts in a folder of the package in dir, and leaves everything else there alone.
// If it is stopped halfway, routes.json is missing, so the host never serves a route from a mixed set.
func (a Artifacts) Publish(ctx context.Context, dir, folder string) error {
	err := safewrite.Set{Root: dir, Dir: filepath.Join(dir, folder), Lock: filepath.Join(dir, WorkFolder, "build.lock"), Entries: ArtifactNames, Files: a}.Publish(ctx)
	if err != nil || folder == DistFolder {
		return err
	}
	// Local runs keep ctx.data in the work folder, and a package need not have a .gitignore of its own.
	ignore := filepath.Join(dir, WorkFolder, ".gitignore")
	if _, err := os.Lstat(ignore); err == nil {
		return nil
	}
	return safewrite.WriteWithin(dir, ignore, []byte("*\n"), 0o644)
}

func read(dir, folder, name string) ([]byte, error) {
	path := filepath.Join(dir, folder, name)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, vfs.ErrSpecial // opening a pipe would wait for ever
	}
	return os.ReadFile(path)
}
