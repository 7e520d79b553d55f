package routes

import (
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/jsast"
	"neuralis/internal/vfs"
)

// A module is the top level of one source file. esbuild strips its types, and the parser reads what is left.
type module struct {
	source    *diag.Source
	script    *jsast.Script
	sourceMap bundler.SourceMap

	exports  map[string]reference
	imports  map[string]reference
	locals   map[string]jsast.Declaration
	stars    []reference // each `export * from`
	commonJS token       // a use of `module` or `exports`, if there is one
}

// A token is a slice of a module's script, which can tell where it is.
type token []byte

// A reference is to a local name, or, if from is set, to an export of another module.
type reference struct {
	name, from string
	at         token
}

// namespace is the name in a reference to a module as a whole.
const namespace = "*"

// parseModule gives nil, and says why, for a file that cannot be read or parsed.
func parseModule(files *vfs.Files, path string, findings *diag.List) *module {
	source := document.Read(files, path, findings)
	if source == nil {
		return nil
	}
	stripped := stripTypes(source)
	if len(stripped.Errors) > 0 {
		reporter := bundler.NewReporter(files, filepath.Dir(path))
		for _, message := range stripped.Errors {
			findings.Add(reporter.Error(message))
		}
		return nil
	}
	code := string(stripped.Code)
	script, err := jsast.Parse(code)
	if err != nil {
		findings.Add(ruleRouteNotStatic.At(source.Span(0, 0), "the exports of this file cannot be read: %s", diag.Shorten(err.Error(), 120)).
			WithHint("keep pattern and feature here, and import the handlers from another file"))
		return nil
	}
	m := &module{
		source: source, script: script, sourceMap: bundler.NewSourceMap(code, stripped.Map),
		exports: map[string]reference{}, imports: map[string]reference{}, locals: map[string]jsast.Declaration{},
	}
	for _, statement := range script.Tree.List {
		m.addStatement(statement)
	}
	m.commonJS = m.findCommonJS()
	return m
}

func stripTypes(source *diag.Source) api.TransformResult {
	options := api.TransformOptions{
		Sourcefile: source.Path, Loader: api.LoaderTS, Target: bundler.GuestTarget, Charset: api.CharsetUTF8,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude, LegalComments: api.LegalCommentsNone,
		TsconfigRaw: `{"compilerOptions": {"verbatimModuleSyntax": true}}`, // keeps the imports that nothing uses
		Supported:   bundler.GuestOptions("").Supported,                    // with any others, esbuild parses its helpers again
	}
	if strings.Contains(source.Text, "using") { // to lower it, esbuild would turn each top-level const into a var
		options.Supported = map[string]bool{"using": true}
	}
	if extension := filepath.Ext(source.Path); extension == ".tsx" || extension == ".jsx" {
		options.Loader = api.LoaderTSX
	}
	result := api.Transform(source.Text, options)
	if len(result.Errors) > 0 {
		// What the target or a tsconfig.json allows is for the bundler to judge.
		options.Target, options.TsconfigRaw = api.ES2022, `{"compilerOptions": {"experimentalDecorators": true}}`
		if lenient := api.Transform(source.Text, options); len(lenient.Errors) == 0 {
			return lenient
		}
	}
	return result
}

func (m *module) addStatement(statement js.IStmt) {
	switch statement := statement.(type) {
	case *js.ImportStmt:
		from := jsast.Unquote(statement.Module)
		if statement.Default != nil {
			m.imports[string(statement.Default)] = reference{"default", from, statement.Default}
		}
		for _, alias := range statement.List {
			m.imports[string(alias.Binding)] = aliased(alias, from)
		}
	case *js.ExportStmt:
		m.addExport(statement)
	default:
		m.declare(statement)
	}
}

func (m *module) addExport(statement *js.ExportStmt) {
	if statement.Default {
		m.locals["default"] = jsast.Declaration{Name: &js.Var{}, Value: statement.Decl} // its name has no token
		m.exports["default"] = reference{name: "default"}
		return
	}
	for _, name := range m.declare(statement.Decl) {
		m.exports[string(name)] = reference{name: string(name), at: name}
	}
	from := jsast.Unquote(statement.Module)
	for _, alias := range statement.List {
		if string(alias.Binding) == namespace {
			m.stars = append(m.stars, reference{namespace, from, statement.Module})
		} else if alias.Binding != nil {
			m.exports[jsast.Unquote(alias.Binding)] = aliased(alias, from)
		}
	}
}

// aliased reads `name as binding`, or a lone `binding`.
func aliased(alias js.Alias, from string) reference {
	if alias.Name == nil {
		return reference{jsast.Unquote(alias.Binding), from, alias.Binding}
	}
	return reference{jsast.Unquote(alias.Name), from, alias.Binding}
}

// declare records the names that a statement declares, and lists them.
func (m *module) declare(node js.INode) (names []token) {
	for _, declared := range jsast.Declarations(node) {
		m.locals[jsast.Name(declared.Name)] = declared
		names = append(names, declared.Name.Data)
	}
	return names
}

// findCommonJS returns a use of `module` or `exports`, or nil. An ES module that asks with typeof learns
// that it has neither, so its uses are for another platform.
func (m *module) findCommonJS() (use token) {
	isCommonJS := func(node js.INode) bool { return jsast.Name(node) == "module" || jsast.Name(node) == "exports" }
	for _, global := range m.script.Tree.Undeclared {
		if isCommonJS(global) && m.imports[string(global.Data)].at == nil {
			use = global.Data
		}
	}
	if use != nil && len(m.exports)+len(m.stars) > 0 {
		for unary := range jsast.All[*js.UnaryExpr](m.script.Tree) {
			if unary.Op == js.TypeofToken && isCommonJS(unary.X) {
				return nil
			}
		}
	}
	return use
}

// place finds a token in the author's text. It spans the first token there.
func (m *module) place(at token) diag.Place {
	offset, _ := m.script.Offset(at) // a name without a token is placed at the first statement
	origin, ok := m.sourceMap.AtOffset(offset)
	if !ok {
		return m.source.Span(0, 0)
	}
	start := origin.Offset(m.source)
	_, text := js.NewLexer(parse.NewInputString(m.source.Text[start:])).Next()
	return m.source.Span(start, start+len(text))
}
