package ui

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
	"neuralis/internal/files/vfs"
)

// DefaultSharedGlobal is our best guess at the name of the host's table on globalThis, which is not public.
const DefaultSharedGlobal = "__neuralis_shared_modules__"

// The platform's library, and the file in it that defines the table.
const (
	platformPackage   = "@neuralis/package-system"
	platformTableFile = "dist/src/client/sharedModules.js"
)

// sharedGlobal gives the table's name: the one asked for, else the installed platform library's, else the guess.
func sharedGlobal(files *vfs.Files, dir, asked string) string {
	platform := installed(files, dir, platformPackage)
	if asked != "" || platform == nil {
		return cmp.Or(asked, DefaultSharedGlobal)
	}
	code, _ := files.ReadFile(filepath.Join(platform.dir, platformTableFile), MaxFileSize) // another layout leaves the guess
	return cmp.Or(stringConstant(code, "SHARED_MODULE_GLOBAL_KEY"), DefaultSharedGlobal)
}

// stringConstant gives the plain string that a module's top level assigns to a name, or "".
func stringConstant(code, name string) string {
	script, err := bundler.ParseScript(code)
	if err != nil {
		return ""
	}
	for _, statement := range script.Tree.List {
		declaration, _ := statement.(*js.VarDecl)
		if export, ok := statement.(*js.ExportStmt); ok {
			declaration, _ = export.Decl.(*js.VarDecl)
		}
		if declaration == nil {
			continue
		}
		for _, element := range declaration.List {
			variable, _ := element.Binding.(*js.Var)
			literal, _ := element.Default.(*js.LiteralExpr)
			if variable != nil && string(variable.Name()) == name && literal != nil && literal.TokenType == js.StringToken {
				return strings.Trim(string(literal.Data), `"'`)
			}
		}
	}
	return ""
}
