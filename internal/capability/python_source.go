package capability

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

var (
	// pythonLiteralPattern matches a comment or a string. The group is a string's prefix.
	pythonLiteralPattern = lazyPattern(`(?s)#[^\n]*|(\b[A-Za-z]{1,2})?(?:"""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*')`)
	pythonImportPattern  = lazyPattern(`(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\pL\w.]+)[ \t]+import\b|import[ \t]+([\pL\w., \t]+))`)
)

// changesPython reports whether a value, put in a placeholder's place, could be read as anything but that value.
func changesPython(code string, literals [][]int, at Placeholder, value *document.Value) bool {
	text := document.TextOf(value)
	i := slices.IndexFunc(literals, func(literal []int) bool { return literal[0] <= at.Start && at.End <= literal[1] })
	if i < 0 {
		return value.Is(document.String) || holdsJSONKeyword(value)
	}
	literal := strings.ToLower(code[literals[i][0]:literals[i][1]])
	if literal[0] == '#' {
		return strings.ContainsAny(text, "\r\n")
	}
	quote := literal[len(literal)-1:]
	prefix, _, _ := strings.Cut(literal, quote)
	special := quote + "\\\x00"
	if !strings.HasPrefix(literal[len(prefix):], strings.Repeat(quote, 3)) {
		special += "\r\n"
	}
	if strings.ContainsAny(prefix, "ft") {
		special += "{}"
	}
	return strings.ContainsAny(text, special)
}

// holdsJSONKeyword looks for true, false and null, which Python spells otherwise.
func holdsJSONKeyword(value *document.Value) bool {
	return value.Is(document.Bool) || value.Is(document.Null) || slices.ContainsFunc(value.Children, holdsJSONKeyword)
}

// CodeChangers lists the keys whose values would change the meaning of a Python tool's code, once each.
func (c *Configuration) CodeChangers(tool Tool) []string {
	code := tool.Get("config", "code").Str()
	placeholders := configPlaceholders(code)
	if tool.Kind() != Python || placeholders == nil {
		return nil
	}
	literals := pythonLiteralPattern().FindAllStringIndex(code, -1)
	var keys []string
	for _, placeholder := range placeholders {
		if value := c.Get(placeholder.Name); value != nil && !slices.Contains(keys, placeholder.Name) && changesPython(code, literals, placeholder, value) {
			keys = append(keys, placeholder.Name)
		}
	}
	return keys
}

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
