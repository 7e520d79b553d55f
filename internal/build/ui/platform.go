package ui

import (
	"cmp"
	"path/filepath"

	"neuralis/internal/hostkit"
	"neuralis/internal/jsast"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// DefaultSharedGlobal is our best guess at the name of the host's table on globalThis, which is not public.
const DefaultSharedGlobal = "__neuralis_shared_modules__"

// platformPackage is the platform's library.
const platformPackage = "@neuralis/package-system"

// sharedGlobal gives the table's name: the known one, else the installed platform library's, else the guess.
func sharedGlobal(files *vfs.Files, dir, known string) string {
	platform := installed(files, dir, platformPackage)
	if known != "" || platform == nil {
		return cmp.Or(known, DefaultSharedGlobal)
	}
	// A file that cannot be evaluated may still have the name as a literal.
	code, _ := files.ReadFile(filepath.Join(platform.dir, hostkit.SharedModulesFile), maxFileSize) // another layout leaves the guess
	return cmp.Or(stringConstant(code, "SHARED_MODULE_GLOBAL_KEY"), DefaultSharedGlobal)
}

// apiVersion returns the version of the host's API: the installed kernel's, else the last that is known.
func apiVersion(pkg *kernel.Package) int {
	return cmp.Or(pkg.HostUI.APIVersion, hostAPIVersion)
}

// stringConstant gives the plain string that a module's top level assigns to a name, or "".
func stringConstant(code, name string) string {
	script, err := jsast.Parse(code)
	if err != nil {
		return ""
	}
	for _, statement := range script.Tree.List {
		for _, declared := range jsast.Declarations(statement) {
			if value, ok := jsast.String(declared.Value); ok && jsast.Name(declared.Name) == name {
				return value
			}
		}
	}
	return ""
}
