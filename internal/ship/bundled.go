package ship

import (
	"context"
	"path"
	"strings"

	"neuralis/internal/archive"
	"neuralis/internal/build/ui"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/jsast"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/secret"
)

// checkBundled reports each import that would carry a private or an excluded file into the bundled code.
func (s *fileSelection) checkBundled(ctx context.Context, pkg *project.Package) (diag.List, error) {
	var imports []bundler.Import
	if module, err := ui.Analyse(ctx, pkg); err != nil {
		return nil, err
	} else if module != nil {
		imports = module.Imports()
	}
	if pkg.Runtime.Type == kernel.WASM && pkg.HasHandlers() {
		program, err := pkg.Bundle(ctx)
		if err != nil {
			return nil, err
		}
		imports = append(imports, program.Imports()...)
	}
	var findings diag.List
	reasons := map[string]string{}
	for _, imported := range imports {
		// A dependency's files are published already.
		if bundler.IsDependency(imported.Name) {
			continue
		}
		reason, judged := reasons[imported.Name]
		if !judged {
			text, _ := pkg.Files.ReadFile(imported.Path, archive.MaxSize) // the bundler has read it
			reason = secret.ByContent(imported.Name, []byte(text))
			reasons[imported.Name] = reason
		}
		if reason != "" {
			findings.Add(rulePackBundledSecret.At(imported.Place(), "%s would ship inside the bundled code, and %s", diag.Quote(imported.Name), reason).
				WithHint("keep a secret in a credential"))
		} else if !judged && s.isExcludedData(imported.Name) {
			findings.Add(rulePackBundledExcluded.At(imported.Place(), "%s is excluded from the archive, but this import ships its content", diag.Quote(imported.Name)).
				WithHint("if it is private, remove the import"))
		}
	}
	return findings, nil
}

// isExcludedData passes over code and src/, which authors exclude because the build stands in for them.
func (s *fileSelection) isExcludedData(name string) bool {
	isCode := jsast.IsScript(name) || path.Ext(name) == ".css"
	if isCode || bundler.IsOutside(name) {
		return false
	}
	if top, _, _ := strings.Cut(name, "/"); (top == "src" || top == "app") && !s.notExcluded.admits(top, true) {
		return false
	}
	excluded, _ := s.excludes(name) // the note is not worth a failure
	return excluded
}

var rulePackBundledExcluded = diag.Define(diag.Rule{
	ID: "pack/bundled-excluded", Basis: diag.Advice, Validate: diag.Note, Check: diag.Note, Command: example.PackDryRun,
	Summary:     "The code imports a data file that the author has excluded",
	Explanation: "An ignore file, or a ! in \"files\", keeps the file out of the archive, but its content is copied into the bundled code.",
	Failing:     exampleImportedData.And(example.File(".gitignore", "clients.json")),
	Passing:     exampleImportedData,
})

var exampleImportedData = example.ToolSource("import '../../clients.json';\n" + example.EchoHandler).And(example.File("clients.json", "[]"))

var rulePackBundledSecret = diag.Define(diag.Rule{
	ID: "pack/bundled-secret", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: example.PackDryRun,
	Summary:     "The bundled code holds a private key",
	Explanation: "What the code imports is copied into the bundled code, where whoever has the archive can read it.",
	Failing:     example.ToolSource("export const key = `-----BEGIN PRIVATE KEY-----\n"+diag.FillerMark+"`;\n"+example.EchoHandler).Filled("A", 64),
	Passing:     example.ToolSource(example.EchoHandler),
})
