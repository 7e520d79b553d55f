package capability

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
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

var deviceNamePattern = lazyPattern(`(?i)^(con|prn|aux|nul|com\d|lpt\d)$`)

// Checkout writes a workspace that assembles to the manifest, and lists its files. It overwrites nothing.
func Checkout(dir string, published Manifest) ([]safewrite.File, error) {
	// A section file that is there would join the manifest, even one that we do not write.
	inTheWay := slices.DeleteFunc(workspaceFiles(), func(file string) bool { return !vfs.Present(filepath.Join(dir, file)) })
	if len(inTheWay) > 0 {
		return nil, &safewrite.ExistsError{Paths: inTheWay}
	}
	manifest := Manifest{document.Clone(published.Value)}
	files := extractSources(manifest)
	// prompt.md is read as prompt.fragment, so a prompt that is a bare string stays inline.
	if fragment := manifest.Get("prompt", "fragment"); survivesAsFile(fragment) {
		files = append(files, safewrite.File{Path: promptFile, Data: []byte(fragment.Text)})
		document.DeleteMember(manifest.Get("prompt"), "fragment")
	}
	for _, section := range sections {
		if value := manifest.Get(section.key); document.Present(value) {
			files = append(files, jsonFile(section.file, value))
			document.DeleteMember(manifest.Value, section.key)
		}
	}
	identity := safewrite.File{Path: identityFile, Data: identityText(manifest.Slug())}
	return create(dir, append([]safewrite.File{jsonFile(ManifestFile, manifest.Value), identity}, files...), templates.Command{})
}

// extractSources moves each Python tool's code into a file, where every system can hold a file of its name.
func extractSources(manifest Manifest) []safewrite.File {
	var files []safewrite.File
	taken := map[string]bool{}
	for _, tool := range manifest.Tools() {
		name, config := tool.Name(), tool.Get("config")
		movable := tool.Kind() == Python && survivesAsFile(config.Get("code")) && tool.Get("code") == nil && config.Get("source_file") == nil
		if !movable || !toolNamePattern().MatchString(name) || deviceNamePattern().MatchString(name) || taken[strings.ToLower(name)] {
			continue
		}
		taken[strings.ToLower(name)] = true
		file := safewrite.File{Path: path.Join(toolsFolder, name+".py"), Data: []byte(config.Get("code").Text)}
		files = append(files, file)
		document.DeleteMember(config, "code")
		document.SetMember(config, "source_file", document.NewString(file.Path))
	}
	return files
}

// survivesAsFile reports whether readText would give the same string back.
func survivesAsFile(text *document.Value) bool {
	return text.Is(document.String) && utf8.ValidString(text.Text) && !strings.ContainsAny(text.Text, "\r\x00") && !strings.HasPrefix(text.Text, diag.BOM)
}
