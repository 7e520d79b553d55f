package lint

import (
	"bytes"
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// networkMark replaces the network's globals in the bundle. esbuild knows the scopes, so a local named fetch is left alone.
const networkMark = "__neuralisNetwork"

// networkGlobals gives the name that a finding has for each.
var networkGlobals = map[string]string{"fetch": "fetch", "Http": "Http.request"}

// fileMethods are those of ctx.fs.
var fileMethods = []string{"read", "create", "write", "list", "search"}

// A privilegedUse is a use of what only a trusted package may use.
type privilegedUse struct {
	name    string
	token   []byte // within the bundle
	network bool
}

// A privilegeFinder collects the uses in a syntax tree. It has no types to go by, so it knows ctx by its members' names.
type privilegeFinder struct {
	uses          []privilegedUse
	globalAliases map[*js.Var]bool // const g = globalThis
	fileAliases   map[*js.Var]bool // const { fs } = ctx
}

func privilegedUses(tree *js.AST) []privilegedUse {
	finder := &privilegeFinder{globalAliases: map[*js.Var]bool{}, fileAliases: map[*js.Var]bool{}}
	js.Walk(finder, tree)
	return finder.uses
}

func (f *privilegeFinder) Enter(node js.INode) js.IVisitor {
	switch node := node.(type) {
	case *js.UnaryExpr:
		// Asking whether a function exists does not call it.
		if object, _ := member(node.X); node.Op == js.TypeofToken && variable(object) != nil {
			return nil
		}
	case *js.BindingElement:
		f.enterBinding(node)
	case *js.DotExpr, *js.IndexExpr:
		object, name := member(node.(js.IExpr))
		f.enterMember(object, string(name), name)
	case *js.CallExpr:
		if object, method := member(node.X); slices.Contains(fileMethods, string(method)) && f.isFiles(object) {
			f.uses = append(f.uses, privilegedUse{name: "ctx.fs." + string(method), token: method})
		}
	}
	return f
}

func (*privilegeFinder) Exit(js.INode) {}

func (f *privilegeFinder) enterMember(object js.IExpr, name string, token []byte) {
	switch {
	case name == "callRoute":
		f.uses = append(f.uses, privilegedUse{name: "ctx.callRoute", token: token})
	case networkGlobals[name] != "" && f.isGlobal(object):
		f.uses = append(f.uses, privilegedUse{name: networkGlobals[name], token: token, network: true})
	}
}

func (f *privilegeFinder) enterBinding(element *js.BindingElement) {
	switch binding := element.Binding.(type) {
	case *js.Var:
		f.globalAliases[variable(binding)] = f.isGlobal(element.Default)
		if f.isFiles(element.Default) {
			f.fileAliases[variable(binding)] = true
		}
	case *js.BindingObject:
		for _, item := range binding.List {
			local, ok := item.Value.Binding.(*js.Var)
			if !ok || item.Key == nil || item.Key.IsComputed() {
				continue
			}
			key := string(item.Key.Literal.Data)
			f.fileAliases[variable(local)] = key == "fs"
			f.enterMember(element.Default, key, local.Data)
		}
	}
}

func (f *privilegeFinder) isGlobal(expression js.IExpr) bool {
	v := variable(expression)
	return v != nil && (f.globalAliases[v] || v.Decl == js.NoDecl && slices.Contains([]string{networkMark, "globalThis"}, string(v.Data)))
}

func (f *privilegeFinder) isFiles(expression js.IExpr) bool {
	_, name := member(expression)
	return string(name) == "fs" || f.fileAliases[variable(expression)]
}

// member splits object.name and object["name"]. Both are nil for any other expression.
func member(expression js.IExpr) (object js.IExpr, name []byte) {
	switch access := expression.(type) {
	case *js.DotExpr:
		if literal, ok := access.Y.(js.LiteralExpr); ok {
			return access.X, literal.Data
		}
	case *js.IndexExpr:
		if literal, ok := access.Y.(*js.LiteralExpr); ok && literal.TokenType == js.StringToken {
			return access.X, bytes.Trim(literal.Data, `"'`)
		}
	}
	return nil, nil
}

// variable gives the one value that all the uses of a variable share, or nil for any other expression.
func variable(expression js.IExpr) *js.Var {
	v, _ := expression.(*js.Var)
	for v != nil && v.Link != nil {
		v = v.Link
	}
	return v
}
