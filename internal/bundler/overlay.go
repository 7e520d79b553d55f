package bundler

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/vfs"
)

const tsconfigName = "tsconfig.json"

// implicitExtensions are those that esbuild tries for an import that has none, in its order.
var implicitExtensions = []string{".tsx", ".ts", ".jsx", ".js", ".css", ".json"}

// typeScriptFor lists the source files that an import of a JavaScript file can stand for.
var typeScriptFor = map[string][]string{".js": {".ts", ".tsx"}, ".jsx": {".ts", ".tsx"}, ".mjs": {".mts"}, ".cjs": {".cts"}}

// withOverlay shows esbuild's resolver, which reads only the disk, an unsaved tsconfig.json and the new files
// that a relative import names.
func withOverlay(files *vfs.Files, dir string, options api.BuildOptions) api.BuildOptions {
	if !files.HasOverlay() {
		return options
	}
	if text, ok := files.Unsaved(filepath.Join(dir, tsconfigName)); ok {
		options.TsconfigRaw = text
	}
	options.Plugins = append(slices.Clip(options.Plugins), api.Plugin{Name: "overlay", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^\.\.?(/|$)`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			for _, path := range candidates(filepath.Join(args.ResolveDir, args.Path)) {
				if info, err := files.Stat(path); err != nil || info.IsDir() {
					continue
				}
				if vfs.Exists(path) {
					break // esbuild finds it
				}
				return api.OnResolveResult{Path: vfs.RealPath(path)}, nil
			}
			return api.OnResolveResult{}, nil
		})
		build.OnResolve(api.OnResolveOptions{Filter: "^", Namespace: "file"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return fromUnsavedFolder(build, args), nil
		})
	}})
	return options
}

// fromUnsavedFolder resolves an import in a folder that is not on disk yet, from the nearest one that is.
func fromUnsavedFolder(build api.PluginBuild, args api.OnResolveArgs) api.OnResolveResult {
	folder, specifier := args.ResolveDir, args.Path
	for !vfs.Exists(folder) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	if folder == args.ResolveDir {
		return api.OnResolveResult{}
	}
	if strings.HasPrefix(specifier, ".") {
		specifier = filepath.Join(args.ResolveDir, specifier)
	}
	found := build.Resolve(specifier, api.ResolveOptions{ResolveDir: folder, Kind: args.Kind})
	return api.OnResolveResult{Path: found.Path, Namespace: found.Namespace, External: found.External}
}

// candidates lists the files that an import of a path can stand for, the preferred one first.
func candidates(path string) []string {
	paths := []string{path}
	for _, extension := range implicitExtensions {
		paths = append(paths, path+extension)
	}
	written := filepath.Ext(path)
	for _, extension := range typeScriptFor[written] {
		paths = append(paths, strings.TrimSuffix(path, written)+extension)
	}
	for _, extension := range implicitExtensions {
		paths = append(paths, filepath.Join(path, "index"+extension))
	}
	return paths
}
