package ui

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

// A metafile is esbuild's account of a bundle. Its paths are relative to the package, with forward slashes.
type metafile struct {
	dir      string // with links followed
	source   *vfs.Files
	reporter *bundler.Reporter
	text     string

	Inputs map[string]struct {
		Imports []importEdge
		Format  string // "cjs", "esm" or ""
	}
	Outputs map[string]struct {
		EntryPoint string
		Imports    []importEdge
		Exports    []string
		Inputs     map[string]struct{ BytesInOutput int }
	}
}

type importEdge struct {
	Path     string // the input, or the output, that it resolved to
	Original string // the specifier as written
	Kind     string
}

func parseMetafile(files *vfs.Files, reporter *bundler.Reporter, run *bundler.Run) (*metafile, error) {
	meta := &metafile{dir: run.Root, source: files, reporter: reporter, text: run.Metafile}
	if err := json.Unmarshal([]byte(run.Metafile), meta); err != nil {
		return nil, fmt.Errorf("cannot read esbuild's metafile: %w", err)
	}
	meta.dropUnreachableOutputs()
	return meta, nil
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
			if id, ok := sharedID(input); ok && use.BytesInOutput > 0 {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// file gives an input's absolute path, or "" for one that is not a file.
func (m *metafile) file(input string) string {
	path := filepath.FromSlash(input)
	if !filepath.IsAbs(path) {
		path = filepath.Join(m.dir, path)
	}
	if m.source.Exists(path) {
		return path
	}
	// esbuild keeps an import's ?query or #fragment in the name.
	if cut := strings.LastIndexAny(input, "?#"); cut > 0 {
		return m.file(input[:cut])
	}
	return ""
}

// read gives the text of an input that is a file, as the bundler had it.
func (m *metafile) read(input string) *diag.Source {
	return m.reporter.Source(bundler.RelativeName(m.dir, m.file(input)))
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
