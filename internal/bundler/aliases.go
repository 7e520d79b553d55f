package bundler

import (
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

// An alias maps imports to paths from a folder, as "paths" and "exports" do. Either side may hold one *.
type alias struct{ from, folder, to string }

// aliased lists the paths that the aliases make of an import.
func (g *specialGuard) aliased(specifier string) (paths []string) {
	for _, alias := range g.aliases {
		prefix, suffix, wild := strings.Cut(alias.from, "*")
		if rest, ok := strings.CutPrefix(specifier, prefix); ok && (rest == "" || wild && strings.HasSuffix(rest, suffix)) {
			paths = append(paths, pathFrom(alias.folder, strings.ReplaceAll(alias.to, "*", strings.TrimSuffix(rest, suffix))))
		}
	}
	return paths
}

// addAliases adds each path within targets. A key that starts with a dot is a subpath, and any other a condition.
func (g *specialGuard) addAliases(from, folder string, targets *document.Value) {
	if targets.Is(document.String) {
		g.aliases = append(g.aliases, alias{from, folder, targets.Str()})
	}
	for _, item := range targets.Items() {
		g.addAliases(from, folder, item)
	}
	for _, member := range targets.Members() {
		if subpath, ok := strings.CutPrefix(member.Key, "."); ok {
			g.addAliases(from+subpath, folder, member)
		} else {
			g.addAliases(from, folder, member)
		}
	}
}

// expectMissing adds to the inputs each file whose arrival would satisfy an import that failed, so that a watcher sees it.
func (g *specialGuard) expectMissing(errors []api.Message) {
	for _, message := range errors {
		specifier, ok := Unresolved(message)
		if !ok || message.Location == nil {
			continue
		}
		folder := filepath.Dir(pathOf(g.dir, message.Location.File))
		// A stylesheet names a file beside it without "./".
		targets := append(g.aliased(specifier), pathFrom(folder, specifier))
		if name := PackageName(specifier); name != "" {
			for above := range vfs.Upwards(folder) {
				if vfs.Exists(filepath.Join(above, "package.json")) {
					targets = append(targets, filepath.Join(above, "node_modules", specifier))
				}
			}
		}
		for _, target := range targets {
			for _, path := range append(candidates(target), filepath.Join(target, "package.json")) {
				g.files.Expect(path)
			}
		}
	}
}
