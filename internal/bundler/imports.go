package bundler

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/jsast"
	"neuralis/internal/vfs"
)

// A Metafile is esbuild's account of a bundle, by its names for the files.
type Metafile struct {
	Inputs map[string]struct {
		Imports []Edge
		Format  string // "cjs", "esm" or ""
	}
	Outputs map[string]struct {
		EntryPoint string
		Imports    []Edge
		Exports    []string
		Inputs     map[string]struct{ BytesInOutput int }
	}
}

// An Edge is one import in a Metafile.
type Edge struct {
	Path     string // the input, or the output, that it resolved to
	Original string // the specifier as written
	Kind     string
}

// ParseMetafile returns an empty Metafile for a run that failed, or made none.
func ParseMetafile(text string) (meta Metafile) {
	_ = json.Unmarshal([]byte(text), &meta) // esbuild writes valid JSON or nothing
	return meta
}

// An Import is one file's use of another.
type Import struct {
	Name, Path string // esbuild's name for the imported file, and where it is

	reporter            *Reporter
	importer, specifier string
}

// Imports lists the imports of files in a metafile.
func (r *Reporter) Imports(meta Metafile) (imports []Import) {
	for _, input := range slices.Sorted(maps.Keys(meta.Inputs)) {
		importer := r.FileOf(input)
		for _, edge := range meta.Inputs[input].Imports {
			if name := r.FileOf(edge.Path); name != "" {
				if path := pathOf(r.dir, name); vfs.WithoutVirtual(path) != path {
					name = RelativeName(vfs.RealPath(r.dir), vfs.RealPath(path))
				}
				imports = append(imports, Import{name, pathOf(r.dir, name), r, importer, cmp.Or(edge.Original, edge.Path)})
			}
		}
	}
	return imports
}

// FileOf drops the attributes, query or fragment from an input's name. It returns "" for an input that is no file.
func (r *Reporter) FileOf(input string) string {
	for !r.files.Exists(pathOf(r.dir, input)) {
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
	place, found := i.reporter.PlaceOfImport(i.importer, i.specifier)
	if found {
		return place.Source.Span(place.Start+1, place.End-1) // within the quotes
	}
	return place
}

// PlaceOfImport finds a specifier, with its quotes, in the file of that name, since a metafile has no positions.
// If it is not there, the place is the whole file.
func (r *Reporter) PlaceOfImport(name, specifier string) (place diag.Place, found bool) {
	source := r.Source(name)
	var previous jsast.Token
	for token := range jsast.Tokens([]byte(source.Text)) {
		if (previous.Is("from") || previous.Is("import") || previous.Is("(")) && jsast.IsQuoted(token.Text) && jsast.Unquote(token.Text) == specifier {
			return source.Span(token.Start, token.End()), true
		}
		previous = token
	}
	// The lexer knows neither JSX nor a stylesheet's url(…).
	for _, written := range []string{`"` + specifier + `"`, "'" + specifier + "'", "(" + specifier + ")"} {
		if at := strings.Index(source.Text, written); at >= 0 {
			return source.Span(at, at+len(written)), true
		}
	}
	return diag.InFile(source.Path), false
}

// Sizes returns the bytes that each input has in the outputs.
func (m Metafile) Sizes() map[string]int {
	sizes := map[string]int{}
	for _, output := range m.Outputs {
		for name, input := range output.Inputs {
			sizes[name] += input.BytesInOutput
		}
	}
	return sizes
}
