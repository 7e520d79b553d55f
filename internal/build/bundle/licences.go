package bundle

import (
	"path/filepath"

	"neuralis/internal/bundler"
	"neuralis/internal/licences"
	"neuralis/internal/vfs"
)

// Licences returns the texts of the npm packages that the program is bundled from.
func (p *Program) Licences() licences.Texts {
	root := vfs.RealPath(p.dir)
	var names []string
	modules := vfs.RealPath(filepath.Join(root, "node_modules")) // a link may lead to a folder of another name
	seen := map[string]bool{}                                    // one file stands for its folder, which may have hundreds
	for file := range p.loaded {
		if seen[filepath.Dir(file)] {
			continue
		}
		seen[filepath.Dir(file)] = true
		if inside, ok := vfs.Relative(modules, file); ok {
			file = filepath.Join(root, "node_modules", inside)
		}
		names = append(names, bundler.RelativeName(root, file))
	}
	return licences.OfBundle(root, names)
}
