package bundler

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

// A specialGuard looks for pipes and devices ahead of esbuild's resolver, which opens files itself and
// would wait on one for ever. It also keeps esbuild from the files that vfs withholds.
type specialGuard struct {
	files     *vfs.Files
	dir, root string

	mutex    sync.Mutex
	seen     map[string]bool // paths passed to checkPath
	configs  map[string]bool // paths passed to checkTSConfig
	aliases  []alias
	findings diag.List
}

func newSpecialGuard(files *vfs.Files, dir string) *specialGuard {
	return &specialGuard{files: files, dir: dir, root: vfs.RealPath(dir), seen: map[string]bool{}, configs: map[string]bool{}}
}

// TSConfigs returns the content of each tsconfig.json that may apply to the named files of the package in dir, and of what those extend.
func TSConfigs(files *vfs.Files, dir string, names []string) (content string) {
	g := newSpecialGuard(files.Confined(dir), dir)
	for _, name := range names {
		g.checkPath(filepath.Dir(filepath.Join(g.root, name)))
	}
	for _, path := range slices.Sorted(maps.Keys(g.configs)) {
		if config := g.read(path); config != nil {
			content += path + document.Compact(config)
		}
	}
	return content
}

// BuildGuarded is api.Build, with a finding for each pipe, device or withheld file in the resolver's way.
func BuildGuarded(files *vfs.Files, dir string, options api.BuildOptions) (api.BuildResult, diag.List) {
	files = files.Confined(dir)
	g := newSpecialGuard(files, dir)
	if g.checkPath(g.root); len(g.findings) > 0 {
		return api.BuildResult{}, g.findings
	}
	options = withOverlay(files, dir, options)
	options.Plugins = slices.Insert(slices.Clone(options.Plugins), 0, api.Plugin{Name: "special", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^"}, g.beforeResolve)
		build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: "file"}, g.beforeLoad)
	}})
	result := api.Build(options)
	g.expectMissing(result.Errors)
	if options.SourcesContent != api.SourcesContentExclude {
		g.dropWithheldSources(result.OutputFiles)
	}
	return result, g.findings
}

func (g *specialGuard) beforeResolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if args.ResolveDir != "" {
		g.checkPath(args.ResolveDir)
		g.checkImport(args.ResolveDir, args.Path)
	}
	if len(g.findings) > 0 {
		return api.OnResolveResult{}, errReported
	}
	return api.OnResolveResult{Errors: g.refuseLinkName(args)}, nil
}

func (g *specialGuard) checkImport(folder, specifier string) {
	if strings.HasPrefix(specifier, ".") || filepath.IsAbs(specifier) {
		g.checkPath(pathFrom(folder, specifier))
		return
	}
	if name := PackageName(specifier); name != "" {
		for above := range vfs.Upwards(folder) {
			if g.checkPath(filepath.Join(above, "node_modules", name)) {
				g.checkPath(filepath.Join(above, "node_modules", specifier))
				break
			}
		}
	}
	for _, path := range g.aliased(specifier) {
		g.checkPath(path)
	}
}

// checkPath checks a path, and the configuration in each folder on the way to it. It reports whether the path is a folder.
func (g *specialGuard) checkPath(path string) bool {
	path = vfs.WithoutVirtual(path)
	if isFolder, seen := g.seen[path]; seen {
		return isFolder
	}
	g.seen[path] = false
	if parent := filepath.Dir(path); parent != path && !g.checkPath(parent) {
		return false
	}
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() || !info.IsDir() && g.refuse(path) {
		return false
	}
	g.seen[path] = true
	manifest := g.read(filepath.Join(path, "package.json"))
	for _, field := range []string{"main", "module", "browser", "exports"} {
		g.addAliases(manifest.Get("name").Str(), path, manifest.Get(field))
	}
	for _, member := range manifest.Get("imports").Members() {
		g.addAliases(member.Key, path, member)
	}
	g.checkTSConfig(filepath.Join(path, tsconfigName))
	g.checkTSConfig(filepath.Join(path, "jsconfig.json"))
	for _, name := range vfs.YarnManifests {
		g.refuse(filepath.Join(path, name))
	}
	if _, notLink := os.Readlink(path); notLink == nil {
		g.checkPath(vfs.RealPath(path))
	}
	return true
}

func (g *specialGuard) checkTSConfig(path string) {
	if g.configs[path] {
		return
	}
	g.configs[path] = true
	config := g.read(path)
	if config == nil {
		return
	}
	folder := filepath.Dir(vfs.RealPath(path))
	base := config.Get("compilerOptions", "baseUrl").Str()
	if base != "" {
		g.aliases = append(g.aliases, alias{"*", pathFrom(folder, base), "./*"})
	}
	for _, member := range config.Get("compilerOptions", "paths").Members() {
		g.addAliases(member.Key, pathFrom(folder, base), member)
	}
	for _, extended := range append(config.Get("extends").Strings(), config.Get("extends").Str()) {
		if extended == "" {
			continue
		}
		target := pathFrom(folder, extended)
		if name := PackageName(extended); name != "" && Installed(folder, name) != "" {
			g.checkImport(folder, extended)
			target = filepath.Join(Installed(folder, name), strings.TrimPrefix(extended, name))
		}
		for _, candidate := range []string{target, target + ".json", filepath.Join(target, tsconfigName)} {
			g.files.Expect(g.shown(candidate)) // it may be missing yet
			if withheld := g.files.CheckReference(candidate, vfs.AsCode); withheld != nil {
				g.findings.Add(withheldFinding(config.Get("extends").Place, extended, withheld))
				break
			}
			g.checkTSConfig(candidate)
		}
	}
}

// read returns a configuration file, or nil. Any fault but its being special is for esbuild to report.
func (g *specialGuard) read(path string) *document.Value {
	if info, err := g.files.Stat(path); err != nil || info.IsDir() || g.refuse(path) {
		return nil
	}
	return document.ReadJSON(g.files, g.shown(path), new(diag.List))
}

// refuse reports a path that is neither a file nor a folder, or is a link to a withheld file.
func (g *specialGuard) refuse(path string) bool {
	var cause error
	if info, err := os.Lstat(path); err != nil || info.Mode().IsRegular() {
		return false
	} else if isSpecial(path) {
		cause = vfs.ErrSpecial
	} else if withheld := g.files.CheckReference(path, vfs.AsCode); withheld != nil {
		cause = withheld
	} else {
		return false
	}
	g.files.Expect(g.shown(path))
	g.findings = diag.Merge(g.findings, diag.List{document.Unreadable(g.shown(path), cause)})
	return true
}

func (g *specialGuard) shown(path string) string {
	return pathIn(g.dir, g.root, RelativeName(g.root, path))
}

func pathFrom(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}
