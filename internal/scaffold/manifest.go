package scaffold

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

// A manifest is the text of the file that holds a package's definition, under edits that keep its layout.
type manifest struct {
	file           string   // relative to the package
	definition     []string // the keys that lead to the definition
	original, text string   // original is "" if there is no file yet
	err            error    // the first edit that could not be made
}

// openManifests gives the file that holds the definition, and package.json. Mostly they are one.
func openManifests(pkg *kernel.Package) (definition, npm *manifest) {
	npm = &manifest{file: kernel.NPMManifest, definition: []string{"neuralis"}}
	if pkg.NPM != nil {
		npm.original, npm.text = pkg.NPM.Place.Source.Text, pkg.NPM.Place.Source.Text
	}
	if pkg.Definition == nil || pkg.NPM.Get("neuralis") != nil {
		return npm, npm
	}
	flat := pkg.Definition.Place.Source.Text
	return &manifest{file: kernel.FlatManifest, original: flat, text: flat}, npm
}

// set gives a key of the definition a value, unless it has one.
func (m *manifest) set(valueJSON string, keys ...string) {
	m.edit(slices.Concat(m.definition, keys), valueJSON, nil)
}

// add appends to a list of the definition.
func (m *manifest) add(itemJSON string, keys ...string) {
	m.edit(slices.Concat(m.definition, keys), "["+itemJSON+"]", func(list *document.Value) {
		if m.expect(list, document.Array) {
			m.text = document.Apply(m.text, list.Append("", itemJSON))
		}
	})
}

// listInFiles keeps a "files" list from leaving a new file out of the archive. It lists the file's
// folder, as the host's installer wants, or the file alone where the author has picked from that folder.
func (m *manifest) listInFiles(file string) {
	files := m.root().Get("files")
	if !files.Is(document.Array) {
		return
	}
	folder, _, _ := strings.Cut(file, "/")
	wanted := folder
	for _, entry := range files.Strings() {
		if first, _, _ := strings.Cut(entry, "/"); first != folder {
			continue
		}
		if doublestar.MatchUnvalidated(path.Clean(entry), file) || doublestar.MatchUnvalidated(path.Join(entry, "**"), file) {
			return
		}
		wanted = file
	}
	// After an exclusion, the entry would undo it.
	at := slices.IndexFunc(files.Items(), func(entry *document.Value) bool { return strings.HasPrefix(entry.Str(), "!") })
	if at < 0 {
		at = len(files.Items())
	}
	m.text = document.Apply(m.text, files.Insert(at, "", document.QuoteJSON(wanted)))
}

// edit follows the keys. It calls present with the value there, or else makes it, with the objects that lead to it.
func (m *manifest) edit(keys []string, absentJSON string, present func(*document.Value)) {
	if m.text == "" {
		m.text = "{}\n"
	}
	value := m.root()
	for i, key := range keys {
		if !m.expect(value, document.Object) {
			return
		}
		if value.Get(key) == nil {
			for _, inner := range slices.Backward(keys[i+1:]) {
				absentJSON = "{" + document.QuoteJSON(inner) + ": " + absentJSON + "}"
			}
			m.text = document.Apply(m.text, value.Append(key, absentJSON))
			return
		}
		value = value.Get(key)
	}
	if present != nil {
		present(value)
	}
}

func (m *manifest) root() *document.Value {
	return document.ParseJSON(diag.NewSource(m.file, m.text), new(diag.List))
}

func (m *manifest) expect(value *document.Value, kind document.Kind) bool {
	if !value.Is(kind) && m.err == nil {
		m.err = fmt.Errorf("cannot edit %s: it has %s where %s should be; `neuralis validate` shows the place", m.file, value.Describe(), kind)
	}
	return value.Is(kind)
}
