package layer

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
	"neuralis/internal/pinned"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// folder is the layer's place in guest.FS.
const folder = "layer"

const (
	guestNamespace   = "guest"
	installNamespace = "install"
)

type bundled struct {
	features   table
	statements []byte
	metafile   string
}

// bundle makes the statements that install the features.
func (t table) bundle(ctx context.Context, files fs.FS) (bundled, error) {
	dir, remove, err := safewrite.TempDir("layer")
	if err != nil {
		return bundled{}, err
	}
	defer remove()
	dir = vfs.RealPath(dir)
	credits, err := t.installPackages(ctx, dir)
	if err != nil {
		return bundled{}, err
	}
	var entry []byte
	for _, feature := range t {
		entry = fmt.Appendf(entry, "import %q;", installNamespace+":"+feature.Name)
	}
	options := bundler.GuestOptions(dir)
	options.Stdin = &api.StdinOptions{Contents: string(entry)}
	options.Format, options.Charset = api.FormatESModule, api.CharsetUTF8
	options.MinifyWhitespace, options.MinifySyntax, options.KeepNames = true, true, true
	options.LegalComments, options.Metafile = api.LegalCommentsNone, true
	options.Define = map[string]string{"process.env.NODE_ENV": `"production"`}
	options.Plugins = []api.Plugin{{Name: folder, Setup: func(build api.PluginBuild) { t.serve(build, files, dir) }}}
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return bundled{}, fmt.Errorf("cannot bundle the runtime layer: %s", api.FormatMessages(result.Errors[:1], api.FormatMessagesOptions{})[0])
	}
	return bundled{t, append([]byte(credits), t.withMarkedPatterns(result.OutputFiles[0].Contents)...), result.Metafile}, nil
}

// installPackages lays out a node_modules for esbuild's resolver, and gives a comment that names what is in it.
func (t table) installPackages(ctx context.Context, dir string) (credits string, err error) {
	var packages []pinned.Package
	for _, feature := range t {
		packages = append(packages, feature.Packages...)
	}
	slices.SortFunc(packages, func(a, b pinned.Package) int { return strings.Compare(a.Name, b.Name) })
	// Without this file, the "type" of a package.json above the temporary folder would apply to the libraries.
	tree := []safewrite.File{{Path: "package.json", Data: []byte("{}")}}
	for _, pkg := range slices.CompactFunc(packages, func(a, b pinned.Package) bool { return a.Name == b.Name }) {
		files, err := pkg.Load(ctx)
		if err != nil {
			return "", fmt.Errorf("the code needs a part of the runtime layer: %w", err)
		}
		for name, data := range files {
			file := path.Join("node_modules", pkg.Name, name)
			if file == zoneFile {
				if data, err = shrinkZones(data); err != nil {
					return "", err
				}
			} else if path.Dir(file) == pluralsFolder {
				data = shrinkPlurals(data)
			}
			tree = append(tree, safewrite.File{Path: file, Data: data})
		}
		credits += fmt.Sprintf("// Includes code of the npm package %s, under its licence.\n", pkg)
	}
	return credits, safewrite.Fill(dir, tree)
}

func (t table) serve(build api.PluginBuild, files fs.FS, dir string) {
	build.OnResolve(api.OnResolveOptions{Filter: "^"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if name, ok := strings.CutPrefix(args.Path, installNamespace+":"); ok {
			return api.OnResolveResult{Namespace: installNamespace, Path: "/" + name}, nil
		}
		if name, ok := t.standInFor(args.Path); ok {
			return api.OnResolveResult{Namespace: moduleNamespace, Path: args.Path, PluginData: moduleExpression(name)}, nil
		}
		switch {
		case args.Namespace == installNamespace:
			return api.OnResolveResult{Namespace: guestNamespace, Path: path.Join(folder, args.Path)}, nil
		case args.Namespace == guestNamespace && strings.HasPrefix(args.Path, "."):
			return api.OnResolveResult{Namespace: guestNamespace, Path: path.Join(path.Dir(args.Importer), args.Path)}, nil
		}
		return api.OnResolveResult{}, nil
	})
	loadModules(build)
	build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: guestNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		source, err := fs.ReadFile(files, args.Path)
		return api.OnLoadResult{Contents: new(string(source)), Loader: api.LoaderTS, ResolveDir: dir}, err
	})
	build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: installNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		i := slices.IndexFunc(t, func(f Feature) bool { return "/"+f.Name == args.Path })
		return api.OnLoadResult{Contents: new(t[i].installer())}, nil
	})
}

// installer is a module of its own, so that the feature's globals are there when the next feature's file runs.
func (f Feature) installer() string {
	code := "import * as feature from " + strconv.Quote(f.File) + ";"
	for _, name := range f.Globals {
		code += fmt.Sprintf("globalThis.%s = feature.%[1]s;", name)
	}
	if len(f.Modules) == 0 {
		return code
	}
	code += "const value = feature.default ?? { ...feature };"
	if len(f.Lacks) > 0 {
		code += fmt.Sprintf(`import { withLacking } from "node/internal/lacking.ts"; withLacking(%q, value, %q.split(" "));`, f.Modules[0], strings.Join(f.Lacks, " "))
	}
	for _, name := range f.Modules {
		code += moduleExpression(name) + " = value;"
	}
	return code
}
