package capability

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
)

var (
	// pythonLiteralPattern matches a comment or a string. The group is a string's prefix.
	pythonLiteralPattern = lazyPattern(`(?s)#[^\n]*|(\b[A-Za-z]{1,2})?(?:"""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*')`)
	pythonImportPattern  = lazyPattern(`(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\pL\w.]+)[ \t]+import\b|import[ \t]+([\pL\w., \t]+))`)
)

// CodeWithoutPlaceholders is a Python tool's source with a name in the place of each configured value, for a parser.
func (t Tool) CodeWithoutPlaceholders() string {
	code := t.Code().Str()
	return Fill(code, configPlaceholders(code), func(Placeholder) (string, bool) { return "_", true })
}

// pythonImports finds each module that the code imports, outside its strings and comments.
func pythonImports(code string) []Placeholder {
	code = pythonLiteralPattern().ReplaceAllStringFunc(code, func(literal string) string { return strings.Repeat("?", len(literal)) })
	var imports []Placeholder
	for _, match := range pythonImportPattern().FindAllStringSubmatchIndex(code, -1) {
		start, end := max(match[2], match[4]), max(match[3], match[5])
		for clause := range strings.SplitSeq(code[start:end], ",") {
			if words := strings.Fields(clause); len(words) > 0 {
				imports = append(imports, Placeholder{words[0], start, end})
			}
		}
	}
	return imports
}

// checkImports reports an import of another of the workspace's files, since a tool is published as its one file.
func (w *Workspace) checkImports(tool Tool) {
	code := tool.Code()
	for _, module := range pythonImports(code.Str()) {
		top, _, _ := strings.Cut(module.Name, ".")
		if top == "" || w.hasModule(top, code.Place.Path()) {
			w.Findings.Add(ruleCapabilityLocalImport.At(placeWithin(code, module.Start, module.End), "the tool %s imports %s from the workspace, but only its own code is published", diag.Quote(tool.Name()), diag.Quote(module.Name)).
				WithHint("copy what it needs into the tool's own file"))
		}
	}
}

func (w *Workspace) hasModule(name, importer string) bool {
	return slices.ContainsFunc([]string{w.path(toolsFolder), w.Dir, filepath.Dir(importer)}, func(folder string) bool {
		base := filepath.Join(folder, name)
		entries, _ := w.files.ReadDir(base) // it need not be a folder
		return base+".py" != importer && w.files.Present(base+".py") ||
			slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return filepath.Ext(entry.Name()) == ".py" })
	})
}

var ruleCapabilityLocalImport = diag.Define(diag.Rule{
	ID: "capability/local-import", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
	Summary:     "A Python tool imports another file of the workspace",
	Explanation: "Publishing inlines a tool's own file and no other, so the import fails in the host, unless a library there has that name.",
	Failing:     example.PythonTool("tools/total.py").Replacing("def ", "import rates\ndef ").And(example.File("tools/rates.py", "EUR = 2")),
	Passing:     example.PythonTool("tools/total.py").Replacing("def ", "import math\ndef "),
})
