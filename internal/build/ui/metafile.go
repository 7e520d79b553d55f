package ui

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

// A metafile is esbuild's account of the browser module, with the means to read its inputs.
type metafile struct {
	bundler.Metafile
	dir      string // with links followed
	source   *vfs.Files
	reporter *bundler.Reporter
}

// dropUnreachableOutputs forgets what nothing would load: the chunk of an import() that tree shaking removed,
// and each lazy chunk's own stylesheet, whose rules are in host.css too.
func (m *metafile) dropUnreachableOutputs() {
	reached := map[string]bool{CSSPath: true}
	var reach func(path string)
	reach = func(path string) {
		if !reached[path] {
			reached[path] = true
			for _, edge := range m.Outputs[path].Imports {
				reach(edge.Path)
			}
		}
	}
	reach(EntryPath)
	for path := range m.Outputs {
		if !reached[path] {
			delete(m.Outputs, path)
		}
	}
}

// sharedImports lists the shared ids whose shims outlived tree shaking.
func (m *metafile) sharedImports() []string {
	ids := []string{}
	for _, output := range m.Outputs {
		for input, use := range output.Inputs {
			if namespace, id, _ := strings.Cut(input, ":"); shimSources[namespace] != "" && use.BytesInOutput > 0 {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// file gives an input's absolute path, or "" for one that is not a file.
func (m *metafile) file(input string) string {
	name := filepath.FromSlash(m.reporter.FileOf(input))
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(m.dir, name)
}

// read gives the text of an input that is a file, as the bundler had it.
func (m *metafile) read(input string) *diag.Source {
	return m.reporter.Source(m.reporter.FileOf(input))
}

func (m *metafile) files() []string {
	var files []string
	for _, input := range slices.Sorted(maps.Keys(m.Inputs)) {
		if file := m.file(input); file != "" {
			files = append(files, file)
		}
	}
	return files
}
