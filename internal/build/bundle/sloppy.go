package bundle

// As in Node, a CommonJS file is sloppy unless it says "use strict", and an ES module is strict. A function cannot leave
// the strict mode around it, and extism-js runs a whole script as strict. So each sloppy file's code moves out of
// the bundle into a list of functions that is evaluated apart, and gets the bundle's names that it uses as arguments.

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
	"neuralis/internal/jsast"
)

const sloppyList = "__sloppyFiles"

// A sloppyFile is the section of one, which is only its wrapper.
type sloppyFile struct {
	section
	// needs are the bundle's variables that it uses. They are all set before any file is required.
	needs   []string
	globals []string // the others that it does not declare
}

func (l layout) isSloppy(file section) bool {
	if !file.isCommonJS || isOwnFile(file.name) || path.Ext(file.name) == ".json" {
		return false
	}
	for token := range jsast.Tokens(l.text[file.labelEnd:file.wrapperEnd]) {
		if token.StartsLine && token.Is(`"use strict"`) {
			return false
		} else if token.Depth > 0 && token.StartsLine && token.Kind != js.StringToken { // past the directives
			break
		}
	}
	return true
}

// takeSloppyFiles parts source[start:end] into the strict code and an array literal with the files that lie there.
// In both, each line keeps its number and its columns. The array is nil if there is no such file.
func takeSloppyFiles(source []byte, start, end int, files []sloppyFile) (strict, array []byte) {
	count, copied := 0, 0
	for _, file := range files {
		if file.label < start || file.label >= end {
			continue
		}
		getter, function := file.apart(source, count)
		strict = fmt.Appendf(strict, "%s%s%s", source[start:file.label], getter, lineBreaks(source[file.label:file.wrapperEnd]))
		array = fmt.Appendf(array, "%s%s,", lineBreaks(source[copied:file.label]), function)
		count, start, copied = count+1, file.wrapperEnd, file.wrapperEnd
	}
	if array == nil {
		return source[start:end:end], nil
	}
	return append(strict, source[start:end]...), slices.Concat([]byte("["), array, []byte("]"))
}

// apart returns what stays in place of the file's wrapper, and the function that the list has at that index.
func (f sloppyFile) apart(source []byte, index int) (getter, function []byte) {
	needs := strings.Join(append(slices.Clip(f.needs), ""), ", ")
	// esbuild's helper reads the property at the first require.
	return fmt.Appendf(nil, "get %s() { return %s[%d].bind(void 0, %s); }", source[f.label:f.labelEnd], sloppyList, index, needs),
		fmt.Appendf(nil, "function (%s%s", needs, source[f.labelEnd+len("("):f.wrapperEnd])
}

func lineBreaks(text []byte) []byte {
	return bytes.Repeat([]byte("\n"), bytes.Count(text, []byte("\n")))
}

var templateEscapes = strings.NewReplacer(`\`, `\\`, "`", "\\`", "${", `\${`)

// script returns the bundle as one script, which may run as strict. No strict code moves to another line.
func (o outline) script(isDeferred bool) []byte {
	strict, array := takeSloppyFiles(o.text, 0, len(o.text), o.sloppy)
	if isDeferred {
		strict = deferLoading(strict)
	}
	if array == nil {
		return strict
	}
	const load = "__loadSloppyFiles"
	return fmt.Appendf(nil, "var %s = %s(); %sfunction %[2]s() {\nreturn %[4]s;\n}\n", sloppyList, load, strict, evaluated(array))
}

// evaluated returns an expression that runs a script in the global scope.
func evaluated(script []byte) string {
	return "(0, eval)(`" + templateEscapes.Replace(string(script)) + "`)"
}

// keepCJSSloppy stops a tsconfig.json from making the .cjs files beside it strict, which Node would not.
// esbuild applies no tsconfig.json to a path that a plugin returns.
func keepCJSSloppy() api.Plugin {
	return api.Plugin{Name: "cjs", Setup: func(build api.PluginBuild) {
		bundler.OnResolve(build, api.OnResolveOptions{Filter: `^\..*\.cjs$`}, func(args api.OnResolveArgs, usual func() api.ResolveResult) api.OnResolveResult {
			if strings.Contains(args.Importer, "node_modules") {
				return api.OnResolveResult{}
			}
			found := usual()
			if len(found.Errors) > 0 || found.External || path.Ext(found.Path) != ".cjs" { // it may stand for a .cts file
				return api.OnResolveResult{}
			}
			return api.OnResolveResult{Path: found.Path, Namespace: found.Namespace}
		})
	}}
}
