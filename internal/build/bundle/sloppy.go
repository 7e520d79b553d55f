package bundle

// As in Node, a CommonJS file is sloppy unless it says "use strict", and an ES module is strict. A function cannot leave
// the strict mode around it, and extism-js runs a whole script as strict. So each sloppy file's code moves out of
// the bundle into a list of functions that is evaluated apart, and gets the bundle's names that it uses as arguments.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/jsast"
)

const sloppyList = "__sloppyFiles"

// A sloppyFile is the method in which esbuild wraps one: `"lib/a.js"(exports, module) { … }`. Its numbers are offsets.
type sloppyFile struct {
	Start  int // of the quoted name
	Params int // after the opening parenthesis
	End    int // after the closing brace
	// Free are the variables that it does not declare.
	Free []string
	// needs are those of Free that the bundle declares. They are all set before any file is required.
	needs []string
}

// sloppyFilesIn looks through top-level statements of a bundle. The script was parsed from text.
func sloppyFilesIn(script *jsast.Script, text []byte, statements []js.IStmt) (files []sloppyFile) {
	for _, statement := range statements {
		variable, method := commonJSWrapper(statement)
		if method == nil || isStrict(method.Body) {
			continue
		}
		label := method.Name.Literal.Data
		start, _ := script.Offset(label)
		var name string
		_ = json.Unmarshal(label, &name) // a name that is not read matches no comment
		// A dependency that was itself bundled has such wrappers too, but without esbuild's comment before them.
		isOurs := bytes.HasSuffix(text[:start], fmt.Appendf(nil, "\n// %s\nvar %s = __commonJS({\n  ", name, variable))
		if !isOurs || isOwnFile(name) || path.Ext(name) == ".json" {
			continue
		}
		file := sloppyFile{Start: start, Params: start + len(label) + len("("), End: wrapperEnd(script, text, start, method)}
		for _, used := range method.Body.Undeclared {
			file.Free = append(file.Free, string(used.Data))
		}
		files = append(files, file)
	}
	return files
}

// shifted returns the files with their offsets moved.
func shifted(files []sloppyFile, by int) (moved []sloppyFile) {
	for _, file := range files {
		moved = append(moved, sloppyFile{Start: file.Start + by, Params: file.Params + by, End: file.End + by, Free: file.Free})
	}
	return moved
}

// commonJSWrapper matches `var variable = __commonJS({ method })`.
func commonJSWrapper(statement js.IStmt) (variable string, method *js.MethodDecl) {
	declaration, ok := statement.(*js.VarDecl)
	if !ok || len(declaration.List) != 1 {
		return "", nil
	}
	call, ok := declaration.List[0].Default.(*js.CallExpr)
	if !ok || len(call.Args.List) != 1 {
		return "", nil
	}
	if object, ok := call.Args.List[0].Value.(*js.ObjectExpr); ok && len(object.List) == 1 {
		method, _ = object.List[0].Value.(*js.MethodDecl)
	}
	return declaration.List[0].Binding.String(), method
}

func isStrict(body js.BlockStmt) bool {
	return slices.ContainsFunc(body.List, func(statement js.IStmt) bool {
		directive, ok := statement.(*js.DirectivePrologueStmt)
		return ok && string(directive.Value) == `"use strict"`
	})
}

// wrapperEnd finds the closing brace, for which the parser keeps no position. esbuild indents all within a wrapper,
// so the first such line is the one, unless it is the text of a template literal.
func wrapperEnd(script *jsast.Script, text []byte, start int, method *js.MethodDecl) int {
	const brace, closing = "\n  }", "\n  }\n});\n"
	var templates templateParts
	js.Walk(&templates, method)
	for at := start; ; at++ {
		at += bytes.Index(text[at:], []byte(closing))
		isText := slices.ContainsFunc(templates, func(part []byte) bool {
			offset, _ := script.Offset(part)
			return offset < at && at < offset+len(part)
		})
		if !isText {
			return at + len(brace)
		}
	}
}

// templateParts collects the pieces of text in template literals.
type templateParts [][]byte

func (t *templateParts) Enter(node js.INode) js.IVisitor {
	if template, ok := node.(*js.TemplateExpr); ok {
		for _, part := range template.List {
			*t = append(*t, part.Value)
		}
		*t = append(*t, template.Tail)
	}
	return t
}

func (*templateParts) Exit(js.INode) {}

// takeSloppyFiles parts source[start:end] into the strict code and an array literal with the files that lie there.
// In both, each line keeps its number and its columns. The array is nil if there is no such file.
func takeSloppyFiles(source []byte, start, end int, files []sloppyFile) (strict, array []byte) {
	count, copied := 0, 0
	for _, file := range files {
		if file.Start < start || file.Start >= end {
			continue
		}
		needs := strings.Join(append(slices.Clip(file.needs), ""), ", ")
		// esbuild's helper reads the property at the first require.
		strict = fmt.Appendf(strict, "%sget %s) { return %s[%d].bind(void 0, %s); }%s",
			source[start:file.Start], source[file.Start:file.Params], sloppyList, count, needs, lineBreaks(source[file.Start:file.End]))
		array = fmt.Appendf(array, "%sfunction (%s%s,", lineBreaks(source[copied:file.Start]), needs, source[file.Params:file.End])
		count, start, copied = count+1, file.End, file.End
	}
	if array != nil {
		array = slices.Concat([]byte("["), array, []byte("]"))
	}
	return append(strict, source[start:end]...), array
}

func lineBreaks(text []byte) []byte {
	return bytes.Repeat([]byte("\n"), bytes.Count(text, []byte("\n")))
}

var templateEscapes = strings.NewReplacer(`\`, `\\`, "`", "\\`", "${", `\${`)

// script returns the bundle as one script, which may run as strict. No strict code moves to another line.
func (o outline) script() []byte {
	strict, array := takeSloppyFiles(o.source, 0, len(o.source), o.sloppy)
	if array == nil {
		return strict
	}
	// A host's bundler cannot see into the string. Naming its globals keeps that bundler's own variables from taking their names.
	var globals []string
	for _, file := range o.sloppy {
		globals = append(globals, slices.DeleteFunc(slices.Clone(file.Free), func(name string) bool {
			return slices.Contains(file.needs, name) || slices.Contains(notForStrictCode, name)
		})...)
	}
	slices.Sort(globals)
	const load = "__loadSloppyFiles"
	return fmt.Appendf(nil, "var %s = %s(); %sfunction %[2]s() {\nreturn (0, eval)(`%[4]s`);\n[%s];\n}\n",
		sloppyList, load, strict, templateEscapes.Replace(string(array)), strings.Join(slices.Compact(globals), ", "))
}

// notForStrictCode are the names that strict code, or a bundler, does not take for plain variables.
var notForStrictCode = strings.Fields("arguments await eval implements interface let package private protected public require static yield")

// asksForPath marks the plugin's own question to esbuild's resolver.
type asksForPath struct{}

// keepCJSSloppy stops a tsconfig.json from making the .cjs files beside it strict, which Node would not.
// esbuild applies no tsconfig.json to a path that a plugin returns.
func keepCJSSloppy() api.Plugin {
	return api.Plugin{Name: "cjs", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^\..*\.cjs$`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.PluginData == (asksForPath{}) || strings.Contains(args.Importer, "node_modules") {
				return api.OnResolveResult{}, nil
			}
			found := build.Resolve(args.Path, api.ResolveOptions{
				Importer: args.Importer, ResolveDir: args.ResolveDir, Kind: args.Kind, With: args.With, PluginData: asksForPath{},
			})
			if len(found.Errors) > 0 || found.External || path.Ext(found.Path) != ".cjs" { // it may stand for a .cts file
				return api.OnResolveResult{}, nil
			}
			return api.OnResolveResult{Path: found.Path, Namespace: found.Namespace}, nil
		})
	}}
}
