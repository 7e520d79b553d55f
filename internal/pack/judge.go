package pack

import (
	"maps"
	"path"
	"slices"
	"strings"

	"neuralis/internal/build/ui"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
)

// judge says what stays out of the archive, and whether the package can do without it.
func (s *Selection) judge(pkg *kernel.Package) diag.List {
	lacking := map[string]bool{}
	for _, name := range loadedFiles(pkg) {
		lacking[path.Clean(name)] = true
	}
	for _, file := range s.Files {
		delete(lacking, file.Path)
	}

	var findings diag.List
	for _, withheld := range s.Withheld {
		before := len(lacking)
		maps.DeleteFunc(lacking, func(name string, _ bool) bool {
			return name == withheld.Path || strings.HasPrefix(name, withheld.Path+"/")
		})
		place := diag.InFile(pkg.Abs(withheld.Path))
		if len(lacking) < before || strings.HasPrefix(withheld.Path, ui.Dir+"/") && ui.IsServed(withheld.Path) {
			findings.Add(diag.PackIncomplete.At(place, "the package needs this, but %s", withheld.Reason).
				WithHint("keep a secret in a credential, and copy a linked file into the package"))
		} else {
			findings.Add(diag.PackWithheld.At(place, "left out of the archive: %s", withheld.Reason).
				WithHint(`move it elsewhere, or leave it out in .gitignore or "files"`))
		}
	}
	for name := range lacking {
		place := diag.InFile(pkg.Abs(name))
		if slices.Contains(builtFiles(pkg), name) {
			findings.Add(diag.PackIncomplete.At(place, "the package needs this, but it is not built").
				WithHint("build it first, or pack its source without --no-build"))
		} else {
			findings.Add(diag.PackLeftOut.At(place, "this is part of the package, but not of the archive").
				WithHint(`list it in "files" of package.json, or take it out of the ignore file`))
		}
	}
	return findings
}

// loadedFiles are the files that the host reads when it loads the package.
func loadedFiles(pkg *kernel.Package) []string {
	names := builtFiles(pkg)
	if pkg.NPM != nil {
		names = append(names, kernel.NPMManifest)
	}
	if pkg.Definition != nil && pkg.NPM.Get("neuralis") == nil {
		names = append(names, kernel.FlatManifest)
	}
	for _, tool := range pkg.Tools {
		names = append(names, tool.Path)
	}
	for _, workflow := range pkg.Workflows {
		names = append(names, workflow.Path)
	}
	for _, markdown := range slices.Concat(pkg.Skills, pkg.Instructions, pkg.Rules, pkg.Agents, pkg.Docs) {
		names = append(names, markdown.Path)
	}
	for _, surface := range pkg.Surfaces {
		if surface.Entry != "" {
			names = append(names, surface.Entry)
		}
	}
	return names
}

func builtFiles(pkg *kernel.Package) []string {
	var names []string
	if pkg.Runtime.Type == kernel.WASM {
		names = append(names, path.Clean(pkg.Runtime.Module))
	}
	if pkg.AppModule != nil && pkg.Trust == kernel.FirstParty {
		names = append(names, path.Clean(pkg.AppModule.Entry))
	}
	return names
}
