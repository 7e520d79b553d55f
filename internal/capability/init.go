package capability

import (
	"cmp"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/safewrite"
	"neuralis/templates"
)

// Metadata describes a new capability. Only the slug is needed, and it must be valid.
type Metadata struct {
	Slug, Name, Description, Category string
	Command                           templates.Command // how AGENTS.md spells this program
}

// Init writes a workspace with every section empty, and lists its files. It overwrites nothing.
func Init(dir string, metadata Metadata) ([]safewrite.File, error) {
	words := strings.NewReplacer("-", " ", "_", " ").Replace(metadata.Slug)
	name := cmp.Or(metadata.Name, strings.ToUpper(words[:1])+words[1:])
	manifest := Manifest{document.NewObject()}
	document.SetMember(manifest.Value, "slug", document.NewString(metadata.Slug))
	document.SetMember(manifest.Value, "name", document.NewString(name))
	document.SetMember(manifest.Value, "description", document.NewString(cmp.Or(metadata.Description, name+".")))
	document.SetMember(manifest.Value, "category", document.NewString(cmp.Or(metadata.Category, "general")))
	document.SetMember(document.EnsureMember(manifest.Value, "prompt", document.Object), "token", document.NewString(manifest.Token()))

	files := []safewrite.File{jsonFile(ManifestFile, manifest.Value), {Path: promptFile, Data: []byte("## " + name + "\n")}}
	for _, section := range sections {
		files = append(files, jsonFile(section.file, document.ParseValue(section.file, []byte(section.empty))))
	}
	return create(dir, files, metadata.Command)
}

func jsonFile(path string, value *document.Value) safewrite.File {
	return safewrite.File{Path: path, Data: []byte(document.Indent(value) + "\n")}
}
