package project

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"neuralis/guest"
	"neuralis/internal/build/layer"
	"neuralis/internal/safewrite"
	"neuralis/templates"
)

var relativeImport = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`from "(\.[^"]+)"`) })

// layerDeclarations gives the ambient declarations of the runtime layer's features. The globals of a feature
// that has none go into sources, and needed lists the files of guest/layer that their types come from.
func layerDeclarations(sources map[string]string, declaredAlready []string) (files []safewrite.File, needed []string) {
	var need func(name string)
	need = func(name string) {
		if !strings.HasPrefix(name, "layer/") || slices.Contains(needed, name) {
			return
		}
		needed = append(needed, name)
		for _, match := range relativeImport().FindAllStringSubmatch(templates.Read(guest.FS, name), -1) {
			need(path.Join(path.Dir(name), match[1]))
		}
	}
	files, moduleSources := moduleDeclarations()
	for _, name := range moduleSources {
		need(name)
	}
	written := map[string]bool{}
	for _, feature := range layer.Features {
		for _, name := range feature.Globals {
			if feature.Types == "" {
				sources[name] = path.Join("layer", feature.File)
				need(sources[name])
			}
		}
		isAuthors := slices.ContainsFunc(feature.Globals, func(name string) bool { return slices.Contains(declaredAlready, name) })
		if feature.Types != "" && !written[feature.Types] && !isAuthors {
			written[feature.Types] = true
			files = append(files, fromTemplate("layer."+feature.Types, "editor/layer/"+feature.Types))
		}
	}
	return files, needed
}

// relayPackage passes the layer's sources on to node.d.ts, since an ambient module may not import by a relative path.
const relayPackage = "neuralis-layer"

// moduleDeclarations declares each of Node's modules as what its source exports. It returns those sources too.
func moduleDeclarations() (files []safewrite.File, sources []string) {
	var ambient strings.Builder
	for _, feature := range layer.Features {
		if len(feature.Modules) == 0 || !layer.IsNodeModule(feature.Modules[0]) {
			continue
		}
		source := "layer/" + feature.File
		sources = append(sources, source)
		defaultExport := "* as default"
		if strings.Contains(templates.Read(guest.FS, source), "\nexport default ") {
			defaultExport = "{ default }"
		}
		relay := relayPackage + "/" + strings.ReplaceAll(feature.Modules[0], "/", "-")
		files = append(files, textFile("node_modules/"+relay+".d.ts",
			fmt.Sprintf("export * from %q;\nexport %s from %[1]q;\n", "../../guest/"+strings.TrimSuffix(source, ".ts")+".js", defaultExport)))
		for _, name := range feature.Modules {
			for _, specifier := range []string{"node:" + name, name} {
				fmt.Fprintf(&ambient, "declare module %q { export * from %q; export { default } from %[2]q; }\n", specifier, relay)
			}
		}
	}
	return append(files, textFile("node.d.ts", ambient.String())), sources
}
