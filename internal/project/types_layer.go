package project

import (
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
