package project

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"neuralis/guest"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/safewrite"
	"neuralis/templates"
)

// TypesFolder is where the declarations lie within a package.
const TypesFolder = ".neuralis/types"

const (
	generatedMark = "// Written by `neuralis types`. Do not edit.\n"
	guestModule   = "@neuralis/package-system/pdk-guest"

	maxDeclarationSize = 16 << 20
)

// Declarations returns the files of TypesFolder.
func Declarations(pkg *kernel.Package) []safewrite.File {
	files := []safewrite.File{textFile("tools.d.ts", toolDeclarations(pkg.Tools))}
	if pkg.Runtime.Type == kernel.WASM {
		api := fmt.Sprintf("declare module %q {\n%s}\n", guestModule, templates.Read(guest.FS, "pdk/types.d.ts"))
		files = append(files, textFile("pdk.d.ts", api), fromTemplate("test.d.ts", "editor/test.d.ts"), fromTemplate("secrets.d.ts", "editor/secrets.d.ts"))
		files = append(files, globalDeclarations(authorsGlobals(pkg))...)
	}
	if pkg.AppModule != nil {
		files = append(files, fromTemplate("app/host.d.ts", "editor/host.d.ts"))
		if bundler.Installed(pkg.Dir, "@types/react") == "" {
			files = append(files, fromTemplate("app/react.d.ts", "editor/react.d.ts"))
		}
	}
	for i, file := range files {
		files[i].Data = append([]byte(generatedMark), file.Data...)
	}
	return files
}

// globalDeclarations takes the globals' types from the sources that implement them, so that the two cannot
// differ. The author's compiler options have no say over those sources.
func globalDeclarations(declaredAlready, typesAlready []string) []safewrite.File {
	sources := map[string]string{}
	files, layerSources := layerDeclarations(sources, declaredAlready)
	for _, name := range declaredAlready {
		delete(sources, name)
	}

	var globals strings.Builder
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		member := fmt.Sprintf(`import("./guest/%s.js").%s`, strings.TrimSuffix(sources[name], ".ts"), name)
		fmt.Fprintf(&globals, "declare var %s: typeof %s;\n", name, member)
		switch source := templates.Read(guest.FS, sources[name]); {
		case strings.Contains(source, "export class "+name+" "), strings.Contains(source, "export type "+name+" "):
			fmt.Fprintf(&globals, "type %s = %s;\n", name, member)
		case strings.Contains(source, "export class "+name+"<"):
			fmt.Fprintf(&globals, "type %s<T = unknown> = %s<T>;\n", name, member)
		}
	}
	// The standards' types that have no value, one to a line.
	for line := range strings.Lines(templates.Read(templates.FS, "editor/web.d.ts")) {
		if !slices.Contains(typesAlready, wordsOf(line)[1]) {
			globals.WriteString(line)
		}
	}
	files = append(files, textFile("globals.d.ts", globals.String()))
	for _, name := range slices.Concat(templates.FilesBelow(guest.FS, "web"), layerSources) {
		if path.Ext(name) == ".ts" {
			files = append(files, textFile("guest/"+name, "// @ts-nocheck\n"+templates.Read(guest.FS, name)))
		}
	}
	return files
}

// authorsGlobals names the values and the types that the package's own src/**/*.d.ts declare, which tsc would not have declared twice.
// No parser of ours reads declaration files, so it goes by their words.
func authorsGlobals(pkg *kernel.Package) (values, types []string) {
	for path := range pkg.Files.Walk(pkg.Abs("src")) {
		if !strings.HasSuffix(path, ".d.ts") {
			continue
		}
		text, _ := pkg.Files.ReadFile(path, maxDeclarationSize) // tsc reports one that cannot be read
		for line := range strings.Lines(text) {
			words := wordsOf(line)
			if len(words) > 2 && words[0] == "declare" && slices.Contains([]string{"const", "let", "var", "function", "class", "namespace"}, words[1]) {
				values = append(values, words[2])
			} else if words = wordsOf(strings.Replace(line, "declare ", "", 1)); len(words) > 1 && (words[0] == "type" || words[0] == "interface") {
				types = append(types, words[1])
			}
		}
	}
	return values, types
}

func wordsOf(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(":(<{="+diag.BOM, r) })
}

// TypeFaults gives the errors in the files that types are made from.
func TypeFaults(pkg *kernel.Package) diag.List {
	paths := []string{pkg.Abs(kernel.NPMManifest), pkg.Abs(kernel.FlatManifest)}
	for _, tool := range pkg.Tools {
		paths = append(paths, pkg.Abs(tool.Path))
	}
	return slices.DeleteFunc(slices.Clone(pkg.Findings), func(f diag.Finding) bool {
		return f.Severity != diag.Error || !slices.Contains(paths, f.Place.Path())
	})
}

func fromTemplate(path, template string) safewrite.File {
	return textFile(path, templates.Read(templates.FS, template))
}

func textFile(path, text string) safewrite.File {
	return safewrite.File{Path: path, Data: []byte(text)}
}
