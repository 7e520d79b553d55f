package capability

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/document/jsontree"
	"neuralis/internal/files/filetree"
	"neuralis/internal/files/fspath"
	"neuralis/templates"
)

var deviceNamePattern = lazyPattern(`(?i)^(con|prn|aux|nul|com\d|lpt\d)$`)

// Checkout writes a workspace that assembles to the manifest, and lists its files. It overwrites nothing.
func Checkout(dir string, published Manifest) ([]filetree.File, error) {
	// A section file that is there would join the manifest, even one that we do not write.
	inTheWay := slices.DeleteFunc(workspaceFiles(), func(file string) bool { return !fspath.Present(filepath.Join(dir, file)) })
	if len(inTheWay) > 0 {
		return nil, &filetree.ExistsError{Paths: inTheWay}
	}
	manifest := Manifest{jsontree.Clone(published.Value)}
	files := extractSources(manifest)
	// prompt.md is read as prompt.fragment, so a prompt that is a bare string stays inline.
	if fragment := manifest.Get("prompt", "fragment"); survivesAsFile(fragment) {
		files = append(files, filetree.File{Path: promptFile, Data: []byte(fragment.Text)})
		jsontree.Delete(manifest.Get("prompt"), "fragment")
	}
	for _, section := range sections {
		if value := manifest.Get(section.key); jsontree.Present(value) {
			files = append(files, jsonFile(section.file, value))
			jsontree.Delete(manifest.Value, section.key)
		}
	}
	identity := filetree.File{Path: identityFile, Data: identityText(manifest.Slug())}
	return create(dir, append([]filetree.File{jsonFile(ManifestFile, manifest.Value), identity}, files...), templates.Command{})
}

// extractSources moves each Python tool's code into a file, where every system can hold a file of its name.
func extractSources(manifest Manifest) []filetree.File {
	var files []filetree.File
	taken := map[string]bool{}
	for _, tool := range manifest.Tools() {
		name, config := tool.Name(), tool.Get("config")
		movable := tool.Kind() == Python && survivesAsFile(config.Get("code")) && tool.Get("code") == nil && config.Get("source_file") == nil
		if !movable || !toolNamePattern().MatchString(name) || deviceNamePattern().MatchString(name) || taken[strings.ToLower(name)] {
			continue
		}
		taken[strings.ToLower(name)] = true
		file := filetree.File{Path: path.Join(toolsFolder, name+".py"), Data: []byte(config.Get("code").Text)}
		files = append(files, file)
		jsontree.Delete(config, "code")
		jsontree.Set(config, "source_file", jsontree.String(file.Path))
	}
	return files
}

// survivesAsFile reports whether readText would give the same string back.
func survivesAsFile(text *document.Value) bool {
	return text.Is(document.String) && utf8.ValidString(text.Text) && !strings.ContainsAny(text.Text, "\r\x00") && !strings.HasPrefix(text.Text, diag.BOM)
}
