package ship

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"neuralis/internal/archive"
	"neuralis/internal/build"
	"neuralis/internal/build/ui"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/jsast"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/secret"
	"neuralis/internal/vfs"
)

// bundledImports returns the imports of the handlers' bundle, and those of the browser module.
func bundledImports(ctx context.Context, pkg *project.Package) (handlers, browser []bundler.Import, err error) {
	if module, err := ui.Analyse(ctx, pkg); err != nil {
		return nil, nil, err
	} else if module != nil {
		browser = module.Imports()
	}
	if pkg.Runtime.Type == kernel.WASM && pkg.HasHandlers() {
		program, err := pkg.Bundle(ctx)
		if err != nil {
			return nil, nil, err
		}
		handlers = program.Imports()
	}
	return handlers, browser, nil
}

// checkBundled reports each import that would carry a private or an excluded file into the bundled code.
func (s *fileSelection) checkBundled(pkg *kernel.Package, imports []bundler.Import) (findings diag.List, err error) {
	type verdict struct{ secret, excluded string }
	verdicts, others := map[string]verdict{}, map[string]*gitIgnores{}
	for _, imported := range imports {
		// A dependency's files are published already.
		if bundler.IsDependency(imported.Name) {
			continue
		}
		v, judged := verdicts[imported.Name]
		if !judged {
			text, _ := pkg.Files.ReadFile(imported.Path, archive.MaxSize) // the bundler has read it
			v.secret = secret.ByContent(imported.Name, []byte(text))
			if bundler.IsOutside(imported.Name) {
				v.excluded, err = s.whyIgnoredOutside(vfs.RealPath(imported.Path), others)
			} else {
				v.excluded, err = s.whyExcluded(imported.Name)
			}
			if err != nil {
				return nil, err
			}
			verdicts[imported.Name] = v
		}
		if v.secret != "" {
			findings.Add(rulePackBundledSecret.At(imported.Place(), "%s would ship inside the bundled code, and %s", diag.Quote(imported.Name), v.secret).
				WithHint(secret.Advice))
		} else if v.excluded != "" {
			findings.Add(rulePackBundledExcluded.At(imported.Place(), "%s would ship inside the bundled code, though %s", diag.Quote(imported.Name), v.excluded).
				WithHint(`if it is private, remove the import; if it may ship, as generated code may, name it in "files" or switch this rule off in neuralis.check.json`))
		}
	}
	return findings, nil
}

// whyExcluded says what keeps one of the package's files from shipping, or returns "".
func (s *fileSelection) whyExcluded(name string) (string, error) {
	if ignorer, err := s.git.ignorer(name, false); ignorer != "" || err != nil {
		return s.git.shown(ignorer) + " lists it", err
	}
	// Authors keep code and src/ from npm because the build stands in for them.
	top, _, _ := strings.Cut(name, "/")
	if isCode(name) || top == build.DistFolder || (top == "src" || top == "app") && !s.notExcluded.admits(top, true) {
		return "", nil
	}
	if admitted, err := s.notExcluded.admitsFile(name); admitted || err != nil {
		return "", err
	}
	return `an ignore file or "files" excludes it`, nil
}

// whyIgnoredOutside is whyExcluded for a file elsewhere in the repository. known caches the ignore files by folder.
func (s *fileSelection) whyIgnoredOutside(file string, known map[string]*gitIgnores) (reason string, err error) {
	for dir := range vfs.Upwards(filepath.Dir(file)) {
		manifest, isAbove := filepath.Join(dir, kernel.NPMManifest), vfs.Within(dir, s.git.root)
		if !isAbove && !vfs.Exists(manifest) {
			continue
		}
		// Git ignores the built code of another npm package, which is what that package hands out.
		if !isAbove && isCode(file) {
			break
		}
		if known[dir] == nil {
			if known[dir], err = readGitIgnores(dir, document.ReadJSON(vfs.Disk, manifest, new(diag.List))); err != nil {
				return "", err
			}
		}
		name, _ := vfs.Relative(dir, file)
		if ignorer, err := known[dir].ignorer(filepath.ToSlash(name), false); ignorer != "" || err != nil {
			return s.git.shown(ignorer) + " lists it", err
		}
		break
	}
	return "", nil
}

func isCode(name string) bool {
	return jsast.IsScript(name) || path.Ext(name) == ".css"
}

var rulePackBundledExcluded = diag.Define(diag.Rule{
	ID: "pack/bundled-excluded", Basis: diag.Advice, Check: diag.Error, Command: example.PackDryRun,
	Summary: "The code imports a file that git ignores, or data that the author has excluded",
	Explanation: "The file stays out of the archive, but its content would be copied into the bundled code. " +
		"If it may ship, name it in \"files\", or override this rule for the file that imports it.",
	Failing: exampleImportedData.And(example.File(".gitignore", "clients.json")),
	Passing: exampleImportedData,
})

var exampleImportedData = example.ToolSource("import '../../clients.json';\n" + example.EchoHandler).And(example.File("clients.json", "[]"))

var rulePackBundledSecret = diag.Define(diag.Rule{
	ID: "pack/bundled-secret", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: example.PackDryRun,
	Summary:     "The bundled code holds a private key",
	Explanation: "What the code imports is copied into the bundled code, where whoever has the archive can read it.",
	Failing:     example.ToolSource("export const key = `-----BEGIN PRIVATE KEY-----\n"+diag.FillerMark+"`;\n"+example.EchoHandler).Filled("A", 64),
	Passing:     example.ToolSource(example.EchoHandler),
})
