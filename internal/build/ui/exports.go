package ui

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
)

// exportedNames lists what an ES module exports. The list is not known if the parser
// cannot read the code, or if `export *` or a destructuring could hide a name.
func exportedNames(code string) (names []string, known bool) {
	script, err := bundler.ParseScript(strings.TrimPrefix(code, diag.BOM))
	if err != nil {
		return nil, false
	}
	for _, statement := range script.Tree.List {
		export, ok := statement.(*js.ExportStmt)
		if !ok {
			continue
		}
		if export.Default {
			names = append(names, "default")
			continue
		}
		for _, alias := range export.List {
			if name := string(alias.Binding); name == "*" {
				return nil, false
			} else if name != "" {
				names = append(names, strings.Trim(name, `"'`))
			}
		}
		switch declaration := export.Decl.(type) {
		case *js.FuncDecl:
			names = append(names, string(declaration.Name.Name()))
		case *js.ClassDecl:
			names = append(names, string(declaration.Name.Name()))
		case *js.VarDecl:
			for _, element := range declaration.List {
				variable, ok := element.Binding.(*js.Var)
				if !ok {
					return nil, false
				}
				names = append(names, string(variable.Name()))
			}
		}
	}
	return names, true
}
