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
	"neuralis/internal/secret"
	"neuralis/internal/vfs"
)

const hintLeftOut = `name it in "files" of package.json, or take it out of the ignore file`

// judge says what stays out of the archive, and whether the package can do without it.
func (s *fileSelection) judge(pkg *kernel.Package, pageAssets []string) diag.List {
	lacking := map[string]bool{}
	for _, name := range append(loadedFiles(pkg), pageAssets...) {
		// The host would load CLAUDE.local.md, but no package needs it.
		if !secret.IsPersonal(name) {
			lacking[path.Clean(name)] = true
		}
	}
	for _, file := range s.Files {
		delete(lacking, file.Path)
	}

	var findings diag.List
	for _, folder := range s.Nested {
		before := len(lacking)
		maps.DeleteFunc(lacking, func(name string, _ bool) bool { return strings.HasPrefix(name, folder+"/") })
		finding := rulePackWithheld.At(diag.InFile(pkg.Abs(folder)), "left out of the archive: it is a package of its own")
		if lost := before - len(lacking); lost > 0 {
			finding = rulePackLeftOut.At(finding.Place, "%s, though this one loads %s from it", finding.Message, diag.Count(lost, "file"))
		}
		findings.Add(finding.WithHint(`ship it by itself, or name it in "files" to make it a part of this one`))
	}
	for _, withheld := range s.Withheld {
		before := len(lacking)
		maps.DeleteFunc(lacking, func(name string, _ bool) bool { return withheld.covers(name) })
		place := diag.InFile(pkg.Abs(withheld.Path))
		if len(lacking) < before || strings.HasPrefix(withheld.Path, ui.Dir+"/") && ui.IsServed(withheld.Path) {
			findings.Add(rulePackIncomplete.At(place, "the package needs this, but %s", withheld.Reason).
				WithHint(secret.Advice + ", and copy a linked file into the package"))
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
		ID: "pack/withheld", Basis: diag.Advice, Validate: diag.Note, Check: diag.Note, NeverFolded: true, Command: example.PackDryRun,
		Summary: "A private file, or another package, stays out of the archive",
		Explanation: "An archive is for handing out, so it never takes keys, environment files, logins, other signed archives " +
			"or links that leave the package. It takes a package within this one only if \"files\" names it.",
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

// checkNames reports each file or folder that Windows or macOS could not extract.
func (s *fileSelection) checkNames(pkg *kernel.Package) diag.List {
	var findings diag.List
	seen, byFolded := map[string]bool{}, map[string]string{}
	for _, file := range s.Files {
		for name := file.Path; name != "." && !seen[name]; name = path.Dir(name) {
			seen[name] = true
			place := diag.InFile(pkg.Abs(name))
			if fault := vfs.WindowsFault(path.Base(name)); fault != "" {
				findings.Add(rulePackUnportableName.At(place, "Windows cannot hold the name %s: %s", diag.Quote(path.Base(name)), fault).WithHint("rename it"))
			}
			folded := path.Join(path.Dir(name), vfs.FoldPath(path.Base(name)))
			if other, taken := byFolded[folded]; taken {
				findings.Add(rulePackUnportableName.At(place, "%s and %s are one name on macOS or Windows", diag.Quote(other), diag.Quote(name)).
					WithHint("rename one, so that they differ by more than letter case or the encoding of an accent"))
			}
			byFolded[folded] = name
		}
	}
	return findings
}

var rulePackUnportableName = diag.Define(diag.Rule{
	ID: "pack/unportable-name", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning, Command: example.PackDryRun,
	Summary: "A packed name cannot be extracted on Windows or macOS",
	Explanation: "Both take names that differ only in letter case for one. Windows also refuses the names of devices, " +
		`such as aux.md, the characters < > : " | ? *, and a dot or a space at the end.`,
	Failing: example.File("notes/10:00.txt", "Stand-up."),
	Passing: example.File("notes/10-00.txt", "Stand-up."),
})
