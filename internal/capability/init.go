package capability

import (
	"cmp"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/document/jsontree"
	"neuralis/internal/files/filetree"
	"neuralis/templates"
)

// Metadata describes a new capability. Only the slug is needed, and it must be valid.
type Metadata struct {
	Slug, Name, Description, Category string
	Command                           templates.Command // how AGENTS.md spells this program
}

// Init writes a workspace with every section empty, and lists its files. It overwrites nothing.
func Init(dir string, metadata Metadata) ([]filetree.File, error) {
	words := strings.NewReplacer("-", " ", "_", " ").Replace(metadata.Slug)
	name := cmp.Or(metadata.Name, strings.ToUpper(words[:1])+words[1:])
	manifest := Manifest{jsontree.Object()}
	jsontree.Set(manifest.Value, "slug", jsontree.String(metadata.Slug))
	jsontree.Set(manifest.Value, "name", jsontree.String(name))
	jsontree.Set(manifest.Value, "description", jsontree.String(cmp.Or(metadata.Description, name+".")))
	jsontree.Set(manifest.Value, "category", jsontree.String(cmp.Or(metadata.Category, "general")))
	jsontree.Set(jsontree.Ensure(manifest.Value, "prompt", document.Object), "token", jsontree.String(manifest.Token()))

	files := []filetree.File{jsonFile(ManifestFile, manifest.Value), {Path: promptFile, Data: []byte("## " + name + "\n")}}
	for _, section := range sections {
		files = append(files, jsonFile(section.file, jsontree.Parse(section.file, []byte(section.empty))))
	}
	return create(dir, files, metadata.Command)
}

func jsonFile(path string, value *document.Value) filetree.File {
	return filetree.File{Path: path, Data: []byte(jsontree.Indent(value) + "\n")}
}
