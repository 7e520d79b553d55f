package ship

import (
	"maps"
	"path"
	"slices"
	"strings"

	"neuralis/internal/build/ui"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel"
)

const hintLeftOut = `list it in "files" of package.json, or take it out of the ignore file`

// judge says what stays out of the archive, and whether the package can do without it.
func (s *fileSelection) judge(pkg *kernel.Package, pageAssets []string) diag.List {
	lacking := map[string]bool{}
	for _, name := range append(loadedFiles(pkg), pageAssets...) {
		lacking[path.Clean(name)] = true
	}
	for _, file := range s.Files {
		delete(lacking, file.Path)
	}

	var findings diag.List
	for _, withheld := range s.Withheld {
		before := len(lacking)
		maps.DeleteFunc(lacking, func(name string, _ bool) bool { return withheld.covers(name) })
		place := diag.InFile(pkg.Abs(withheld.Path))
		if len(lacking) < before || strings.HasPrefix(withheld.Path, ui.Dir+"/") && ui.IsServed(withheld.Path) {
			findings.Add(rulePackIncomplete.At(place, "the package needs this, but %s", withheld.Reason).
				WithHint("keep a secret in a credential, and copy a linked file into the package"))
		} else {
			findings.Add(rulePackWithheld.At(place, "left out of the archive: %s", withheld.Reason).
				WithHint(`move it elsewhere, or leave it out in .gitignore or "files"`))
		}
	}
	for name := range lacking {
		place := diag.InFile(pkg.Abs(name))
		if slices.Contains(builtFiles(pkg), name) {
			findings.Add(rulePackIncomplete.At(place, "the package needs this, but it is not built").
				WithHint("pack its source without --no-build, or build it first with the host's builder"))
		} else {
			findings.Add(rulePackLeftOut.At(place, "this is part of the package, but not of the archive").
				WithHint(hintLeftOut))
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

var (
	rulePackWithheld = diag.Define(diag.Rule{
		ID: "pack/withheld", Basis: diag.Advice, Validate: diag.Note, Check: diag.Note, Command: example.PackDryRun,
		Summary: "A file stays out of the archive, whatever \"files\" says",
		Explanation: "An archive is for handing out, so it never takes keys, environment files, logins, other signed archives " +
			"or links that leave the package.",
		Failing: example.File(".env", "TOKEN=secret"),
		Passing: example.File(".env", "TOKEN=secret").And(example.File(".gitignore", ".env")),
	})
	rulePackLeftOut = diag.Define(diag.Rule{
		ID: "pack/left-out", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning, Command: example.PackDryRun,
		Summary: "A part of the package is not in the archive",
		Explanation: "The \"files\" list or an ignore file leaves out a file that the host would load or that a skill refers to, " +
			"so the archive holds less than what you tested.",
		Failing: example.Tool("", "").And(example.File("package.json", `{"name": "demo", "files": ["skills"], "neuralis": {}}`)),
		Passing: example.Tool("", "").And(example.File("package.json", `{"name": "demo", "files": ["tools"], "neuralis": {}}`)),
	})
	rulePackIncomplete = diag.Define(diag.Rule{
		ID: "pack/incomplete", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: example.PackDryRun,
		Summary: "A file that the package needs cannot be packed",
		Explanation: "The host loads the file, but it is not built, holds a private key, " +
			"or is a link that leaves the package. An archive without it would be broken.",
		Failing: example.File("skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Deploys.\n---\n-----BEGIN PRIVATE KEY-----\n"+diag.FillerMark).Filled("A", 64),
		Passing: example.File("skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Deploys.\n---\nAsk an owner to set the deploy key as a credential."),
	})
)
