package ui

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/hostkit"
	"neuralis/internal/vfs"
)

// findCopies reports each import that brings a shared module's own files into the bundle.
// It knows a file by the package.json above its real path, so no spelling of the import hides one.
func findCopies(meta *metafile) diag.List {
	entry := meta.Outputs[EntryPath].EntryPoint
	finder := copyFinder{meta: meta, owners: map[string]*npmPackage{}, entries: map[string]map[string]string{}}
	var findings diag.List
	// Breadth first, so that each chain is the shortest.
	seen := map[string]bool{entry: true}
	for queue := [][]bundler.Edge{{{Path: entry}}}; len(queue) > 0; queue = queue[1:] {
		reported := map[string]bool{}
		for _, edge := range meta.Inputs[queue[0][len(queue[0])-1].Path].Imports {
			chain := append(slices.Clip(queue[0]), edge)
			if id := finder.copiedID(edge); id == "" && !seen[edge.Path] {
				seen[edge.Path] = true
				queue = append(queue, chain)
			} else if id != "" && !reported[id] { // React requires its development build, or else its production one
				reported[id] = true
				findings.Add(finder.report(id, chain))
			}
		}
	}
	return findings
}

type copyFinder struct {
	meta    *metafile
	owners  map[string]*npmPackage       // by folder
	entries map[string]map[string]string // by a package's folder, the id that each of its shared files stands for
}

// copiedID gives the shared id of which an import's target is a copy, or "".
func (c copyFinder) copiedID(edge bundler.Edge) string {
	file := c.meta.file(edge.Path)
	if file == "" || slices.Contains([]string{".json", ".css"}, filepath.Ext(file)) {
		return ""
	}
	dir := filepath.Dir(file)
	if _, known := c.owners[dir]; !known {
		c.owners[dir] = owner(c.meta.source, dir)
	}
	pkg := c.owners[dir]
	if pkg == nil || pkg.dir == c.meta.dir {
		return ""
	}
	switch name := pkg.name; {
	case name == "react" || name == "react-dom":
		return reactID(name, filepath.Base(file))
	case name == platformPackage && isPartOfClient(file, edge.Original):
		return platformClient
	}
	if _, known := c.entries[pkg.dir]; !known {
		c.entries[pkg.dir] = sharedFiles(c.meta.source, pkg)
	}
	return c.entries[pkg.dir][file]
}

// reactID gives the shared id that a file of react or react-dom is part of. Some are part of none:
// the server renderers and the compiler's runtime are libraries on top of React, which the host does not share.
func reactID(name, base string) string {
	part := strings.TrimPrefix(base, name+"-")
	for _, library := range []string{"server", "static", "test-utils", "compiler-runtime"} {
		if strings.HasPrefix(part, library) {
			return ""
		}
	}
	stem, _, _ := strings.Cut(part, ".")
	if id := name + "/" + stem; IsHostID(id) {
		return id
	}
	return name
}

// isPartOfClient reports whether an import reaches past the client library's entry, for one of the files behind it.
func isPartOfClient(file, specifier string) bool {
	return strings.Contains(specifier, "/client/") && specifier != tableLibrary && filepath.Base(file) != filepath.Base(hostkit.SharedModulesFile)
}

// sharedFiles maps the file behind each id that a package shares to that id.
func sharedFiles(source *vfs.Files, pkg *npmPackage) map[string]string {
	ids := Provides(pkg.manifest)
	if pkg.name == platformPackage {
		ids = append(ids, platformClient)
	}
	files := map[string]string{}
	for _, id := range ids {
		subpath := strings.TrimPrefix(id, pkg.name+"/")
		// With no "exports" to say where the id leads, its source is looked for under its own name.
		for _, specifier := range []string{id, "./" + subpath, "./app/" + subpath, "./src/" + subpath} {
			if file, ok := bundler.Resolve(source, pkg.dir, pkg.dir, specifier); ok {
				files[file] = id
				break
			}
		}
	}
	return files
}

func (c copyFinder) report(id string, chain []bundler.Edge) diag.Finding {
	paths := make([]string, len(chain))
	for i, edge := range chain {
		paths[i] = diag.Printable(edge.Path)
	}
	// The finding goes to the last import that the author can edit.
	last := len(chain) - 1
	blamed := last
	for blamed > 1 && slices.Contains(strings.Split(chain[blamed-1].Path, "/"), "node_modules") {
		blamed--
	}
	place, _ := c.meta.reporter.PlaceOfImport(c.meta.reporter.FileOf(chain[blamed-1].Path), chain[blamed].Original)
	finding := ruleUIBundledSharedModule.At(place,
		"BUNDLED_SHARED_MODULE: this bundles a second copy of %s, which the host shares: %s", diag.Quote(id), strings.Join(paths, " → "))
	if blamed < last {
		return finding.WithHint("%s imports %s in place of %s; update, patch or replace that dependency", paths[last-1], diag.Quote(chain[last].Original), diag.Quote(id))
	}
	return finding.WithHint(importByName, diag.Quote(id))
}

const importByName = "import %s by exactly that name"

// idBehind gives the host's id whose own files a specifier names, or "". It serves the imports that
// lead nowhere, because the package is not installed or because its "exports" hide the file.
func idBehind(specifier string) string {
	if _, within, ok := strings.Cut(specifier, "/node_modules/"); ok {
		specifier = within
	}
	if id := strings.TrimSuffix(strings.TrimSuffix(path.Clean(specifier), ".js"), "/index"); IsHostID(id) && !strings.HasPrefix(specifier, ".") {
		return id
	}
	if name, file, _ := strings.Cut(specifier, "/cjs/"); name == "react" || name == "react-dom" {
		return reactID(name, file)
	}
	return ""
}

func reportDeepPath(place diag.Place, specifier string) diag.Finding {
	id := diag.Quote(idBehind(specifier))
	return ruleUIBundledSharedModule.At(place, "BUNDLED_SHARED_MODULE: %s asks for a second copy of %s, which the host shares", diag.Quote(specifier), id).
		WithHint(importByName, id)
}

var ruleUIBundledSharedModule = diag.Define(diag.Rule{
	ID: "ui/bundled-shared-module", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.BuildUI,
	Summary: "The bundle holds a copy of a module that the host shares (BUNDLED_SHARED_MODULE)",
	Explanation: "An import of a shared id reads the host's one instance. A deep path, a relative path, a link or an alias " +
		"bundles a second one, and a second React breaks every hook and context.",
	Failing: example.UIWithReact("../node_modules/react/index.js"),
	Passing: example.UIWithReact("react"),
})
