package ui

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/diag"
	"neuralis/internal/jsast"
)

// exportedNames lists what an ES module exports. The list is not known if the parser
// cannot read the code, or if `export *` could hide a name.
func exportedNames(code string) (names []string, known bool) {
	script, err := jsast.Parse(strings.TrimPrefix(code, diag.BOM))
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
				names = append(names, jsast.Unquote(alias.Binding))
			}
		}
		for _, declared := range jsast.Declarations(export) {
			names = append(names, jsast.Name(declared.Name))
		}
	}
	return names, true
}
