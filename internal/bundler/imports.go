package bundler

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

// An Import is one file's use of another.
type Import struct {
	Name, Path string // esbuild's name for the imported file, and where it is

	reporter            *Reporter
	importer, specifier string
}

// Imports lists the imports of files in the metafile of a run for the package in dir.
func Imports(files *vfs.Files, dir, metafile string) []Import {
	var graph struct {
		Inputs map[string]struct {
			Imports []struct{ Path, Original string }
		}
	}
	_ = json.Unmarshal([]byte(metafile), &graph) // a run that failed has none
	reporter := NewReporter(files, dir)
	var imports []Import
	for _, input := range slices.Sorted(maps.Keys(graph.Inputs)) {
		importer := fileOf(files, dir, input)
		for _, edge := range graph.Inputs[input].Imports {
			if name := fileOf(files, dir, edge.Path); name != "" {
				imports = append(imports, Import{name, pathOf(dir, name), reporter, importer, cmp.Or(edge.Original, edge.Path)})
			}
		}
	}
	return imports
}

// fileOf drops the attributes, query or fragment from an input's name. It returns "" for an input that is no file.
func fileOf(files *vfs.Files, dir, input string) string {
	for !files.Exists(pathOf(dir, input)) {
		end := max(strings.LastIndex(input, " with {"), strings.LastIndexAny(input, "?#"))
		if end <= 0 {
			return ""
		}
		input = input[:end]
	}
	return input
}

// Place returns where the import is written, or the imported file if generated code imports it.
func (i Import) Place() diag.Place {
	if i.importer == "" {
		return diag.InFile(i.Path)
	}
	source := i.reporter.Source(i.importer)
	for _, opening := range []string{`"`, "'", "`", "("} {
		if at := strings.Index(source.Text, opening+i.specifier); at >= 0 {
			return source.Span(at+1, at+1+len(i.specifier))
		}
	}
	return diag.InFile(source.Path)
}
