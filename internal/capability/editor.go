package capability

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
	"neuralis/templates"
)

const schemasFolder = ".neuralis/schemas"

// SchemaName is "capability" for capability.json, and "capability-tools" for tools.json.
func SchemaName(file string) string {
	if file == ManifestFile {
		return "capability"
	}
	return "capability-" + strings.TrimSuffix(file, ".json")
}

// SchemaNames names the JSON Schema of each JSON file of a workspace.
func SchemaNames() []string {
	return mapped(slices.DeleteFunc(workspaceFiles(), func(file string) bool { return file == promptFile }), SchemaName)
}

// Schemas returns each JSON Schema by name, in draft-07 and complete in itself.
// A section's is cut from that of capability.json, where the section may stand inline.
func Schemas() map[string]json.RawMessage {
	text := templates.Read(templates.FS, "capability/schema.json")
	whole := document.ParseValue("", []byte(text))
	schemas := map[string]json.RawMessage{SchemaName(ManifestFile): json.RawMessage(text)}
	for _, section := range sections {
		root, part := document.NewObject(), whole.Get("properties", section.key)
		document.SetMember(root, "$schema", whole.Get("$schema"))
		document.SetMember(root, "title", document.NewString("A section of a capability: "+section.file))
		root.Children = append(root.Children, part.Children...)
		copyDefinitions(whole, part, root)
		schemas[SchemaName(section.file)] = jsonFile("", root).Data
	}
	return schemas
}

// copyDefinitions gives root those definitions of the whole schema that a part refers to, directly or not.
func copyDefinitions(whole, part, root *document.Value) {
	for text := range document.AllStrings(part) {
		if name, ok := strings.CutPrefix(text.Text, "#/definitions/"); ok && root.Get("definitions", name) == nil {
			document.SetMember(document.EnsureMember(root, "definitions", document.Object), name, whole.Get("definitions", name))
			copyDefinitions(whole, whole.Get("definitions", name), root)
		}
	}
}

// create writes a workspace's files. It adds the schemas, the settings that wire them up
// and the rules for coding assistants, where the folder lacks them.
func create(dir string, files []safewrite.File, command templates.Command) ([]safewrite.File, error) {
	optional := []safewrite.File{
		{Path: "AGENTS.md", Data: []byte(command.Rewrite(templates.Read(templates.FS, "capability/AGENTS.md")))},
		{Path: ".vscode/settings.json", Data: []byte(templates.Read(templates.FS, "capability/settings.json"))},
	}
	schemas := Schemas()
	for _, name := range SchemaNames() {
		optional = append(optional, safewrite.File{Path: schemasFolder + "/" + name + ".json", Data: schemas[name]})
	}
	files = append(files, slices.DeleteFunc(optional, func(file safewrite.File) bool { return vfs.Present(filepath.Join(dir, file.Path)) })...)
	_, err := safewrite.CreateAll(dir, files)
	return files, err
}
