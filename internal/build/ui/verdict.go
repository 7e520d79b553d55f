package ui

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/jsast"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// Check gives the host's verdict on a package's built module. It has none where the host would not look:
// below first-party, or for a path outside dist/app, both of which the loader reports.
func Check(pkg *kernel.Package) diag.List {
	module := pkg.AppModule
	if module == nil || pkg.Trust != kernel.FirstParty || !isInDir(module.Entry) {
		return nil
	}
	entry := module.Value.Get("entry").Place
	hasEntry, hasRecord := vfs.Exists(pkg.Abs(module.Entry)), vfs.Exists(pkg.Abs(RecordPath))
	if !hasEntry && !hasRecord {
		return diag.List{ruleUINotBuilt.At(entry, "the browser module is not built (not-built)").WithHint("run `neuralis build ui` before you pack or install the package")}
	}
	var findings diag.List
	missing := func(place diag.Place, file, code string) {
		findings.Add(ruleUIFileMissing.At(place, "the built module has no %s (%s)", diag.Quote(file), code).WithHint("run `neuralis build ui`"))
	}
	if hasRecord {
		readRecord(pkg.Abs(RecordPath), apiVersion(pkg), &findings)
	} else {
		missing(entry, RecordPath, "not-built")
	}
	if hasEntry {
		findings.Add(checkEntry(pkg.Dir, pkg.Abs(module.Entry), entry)...)
	} else {
		missing(entry, module.Entry, "entry-missing")
	}
	if isInDir(module.CSS) && !vfs.Exists(pkg.Abs(module.CSS)) {
		missing(module.Value.Get("css").Place, module.CSS, "css-missing")
	}
	for file := range vfs.Disk.Walk(pkg.Abs(Dir)) {
		if info, err := os.Stat(file); err == nil && IsServed(file) {
			findings.Add(checkSize(bundler.RelativeName(pkg.Dir, file), info.Size(), entry)...)
		}
	}
	return findings
}

func checkEntry(dir, file string, declared diag.Place) diag.List {
	if info, err := os.Stat(file); err == nil && info.Size() > maxFileSize {
		return nil // checkSize refuses it unread
	}
	var findings diag.List
	source := document.Read(vfs.Disk.Confined(dir), file, &findings)
	if source == nil {
		return findings
	}
	if names, known := exportedNames(source.Text); known {
		return checkExports(names, declared)
	}
	return nil
}

// checkExports judges the names that a module's entry exports.
func checkExports(names []string, place diag.Place) diag.List {
	if slices.ContainsFunc(names, func(name string) bool {
		return strings.HasPrefix(name, "install") && strings.HasSuffix(name, "HostComponents")
	}) {
		return nil
	}
	found := "it exports nothing"
	if len(names) > 0 {
		found = "it exports " + diag.Quote(strings.Join(names, ", "))
	}
	return diag.List{ruleUINoInstallExport.At(place, "the module has no install<Name>HostComponents export for the host to call (no-install-export); %s", found).
		WithHint("in app/host.tsx, write `export function installMyHostComponents({ registry, port }) { … }`")}
}

// checkSize judges the size of one of a module's files.
func checkSize(name string, size int64, place diag.Place) diag.List {
	if size <= maxFileSize {
		return nil
	}
	return diag.List{ruleUIFileTooLarge.At(place, "%s is %s (%d bytes), and the host serves at most %s of one file", diag.Quote(name), diag.Size(size), size, diag.Size(maxFileSize)).
		WithHint("load large libraries with import(), and shrink images and fonts, which are inlined")}
}

// IsServed reports whether the host serves a file of this name from dist/app.
func IsServed(name string) bool {
	return slices.Contains([]string{".js", ".mjs", ".css"}, filepath.Ext(name))
}

func isInDir(name string) bool {
	return strings.HasPrefix(name, Dir+"/") && path.Clean(name) == name
}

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

var (
	ruleUIFileTooLarge = diag.Define(diag.Rule{
		ID: "ui/file-too-large", Basis: diag.HostSource, Validate: diag.Error, Check: diag.Error, Command: example.BuildUI,
		Summary:     "A file of the module is larger than 8 MiB",
		Explanation: "The host does not serve it. Images and fonts count, as data URLs, towards the file that imports them.",
		Failing:     example.UISource(`export const table = "`+diag.FillerMark+`";`).Filled("x", 9<<20),
		Passing:     example.UISource(`export const table = "x";`),
	})
	ruleUINoInstallExport = diag.Define(diag.Rule{
		ID: "ui/no-install-export", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.BuildUI,
		Summary:     "The module exports no install<Name>HostComponents function",
		Explanation: "The host attaches a module by calling each export of that name with { registry, port }, and refuses a module that has none.",
		Failing:     example.UISource("").Replacing("installDemoHostComponents", "install"),
		Passing:     example.UISource(""),
	})
	ruleUINotBuilt = diag.Define(diag.Rule{
		ID: "ui/not-built", Basis: diag.Spec, Validate: diag.Note, Check: diag.Note, Command: example.CheckFirstParty,
		Summary:     "The browser module is not built",
		Explanation: "The host shows none of the package's direct surfaces until it is. This is only a note, because a fresh checkout has no dist/.",
		Failing:     example.UISource(""),
		Passing:     example.UIBuilt(`{"version": 1, "imports": []}`),
	})
	ruleUIFileMissing = diag.Define(diag.Rule{
		ID: "ui/file-missing", Basis: diag.HostSource, Validate: diag.Error, Check: diag.Error, Command: example.CheckFirstParty,
		Summary:     "The built module lacks its entry, its stylesheet or its record",
		Explanation: "The host refuses it as entry-missing, css-missing or not-built. The manifest changed after the build, or a build was killed.",
		Failing:     example.Manifest(example.UIModule).And(example.File("dist/app/host.js", example.UIInstall)),
		Passing:     example.UIBuilt(`{"version": 1, "imports": []}`),
	})
)
