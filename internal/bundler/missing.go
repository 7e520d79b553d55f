package bundler

import (
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/vfs"
)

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
			for _, path := range append(Candidates(target), filepath.Join(target, "package.json")) {
				g.files.Expect(path)
			}
		}
	}
}
