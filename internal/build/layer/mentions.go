package layer

import (
	"bytes"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
)

// mentions are the names that code may look up. A member or a whole string may
// name a global too, since the global object goes by many names: `root.setTimeout`.
type mentions struct {
	Globals, Members map[string]bool
	// AnyGlobal is true if the code can find a global without spelling its name: through eval or Function,
	// or by using the global object in any way other than to read a fixed property.
	AnyGlobal bool
}

// findMentions looks for the wanted names. A script that cannot be parsed may use those in its text in any way.
func findMentions(source []byte, wanted map[string]bool) mentions {
	finder := &mentionFinder{wanted: wanted, mentions: mentions{Globals: map[string]bool{}, Members: map[string]bool{}}}
	script, err := bundler.ParseScript(string(source))
	if err != nil {
		for name := range wanted {
			if bytes.Contains(source, []byte(name)) {
				finder.noteMember(name)
			}
		}
		finder.AnyGlobal = true
		return finder.mentions
	}
	js.Walk(finder, script.Tree)
	// A var at the top level of a script is the global of that name: `var URL = URL || fallback`.
	for _, variable := range slices.Concat(script.Tree.Undeclared, script.Tree.Declared) {
		if name := string(variable.Data); wanted[name] && (variable.Decl == js.NoDecl || variable.Decl == js.VariableDecl) {
			finder.Globals[name] = true
		}
	}
	return finder.mentions
}

type mentionFinder struct {
	mentions
	wanted map[string]bool
	depth  int // of the functions and classes that have their own "this"
}

func (m *mentionFinder) Exit(node js.INode) {
	if bindsThis(node) {
		m.depth--
	}
}

// Enter returns nil where the node's children need no visit.
func (m *mentionFinder) Enter(node js.INode) js.IVisitor {
	if bindsThis(node) {
		m.depth++
	}
	switch n := node.(type) {
	case *js.Var:
		m.AnyGlobal = m.AnyGlobal || isGateway(n)
	case *js.LiteralExpr:
		if n.TokenType == js.StringToken {
			m.noteMember(literalText(n))
		}
		m.AnyGlobal = m.AnyGlobal || n.TokenType == js.ThisToken && m.depth == 0
	case *js.DotExpr:
		return m.member(n.X, n.Y)
	case *js.IndexExpr:
		return m.member(n.X, n.Y)
	case *js.UnaryExpr:
		if n.Op == js.TypeofToken && isGateway(n.X) {
			return nil
		}
	case *js.BindingObject:
		for _, item := range n.List {
			m.noteKey(item.Key)
		}
	case *js.BinaryExpr:
		if n.Op == js.InstanceofToken && isGateway(n.Y) {
			js.Walk(m, n.X)
			return nil
		}
		if pattern, ok := n.X.(*js.ObjectExpr); ok && n.Op == js.EqToken {
			for _, property := range pattern.List {
				m.noteKey(property.Name)
			}
		}
	}
	return m
}

// member passes over the harmless use of a gateway: `globalThis.URL`, `Function.prototype`.
func (m *mentionFinder) member(object, key js.IExpr) js.IVisitor {
	name := literalText(key)
	m.noteMember(name)
	if name == "" || !isGateway(object) || isGatewayName(name) || name == "call" || name == "apply" {
		return m
	}
	return nil
}

func (m *mentionFinder) noteKey(key *js.PropertyName) {
	if key != nil && !key.IsComputed() {
		m.noteMember(literalText(key.Literal))
	}
}

func (m *mentionFinder) noteMember(name string) {
	if m.wanted[name] {
		m.Globals[name], m.Members[name] = true, true
	}
}

func bindsThis(node js.INode) bool {
	switch node.(type) {
	case *js.FuncDecl, *js.MethodDecl, *js.ClassDecl:
		return true
	}
	return false
}

// isGateway reports whether an expression is a built-in that leads to every global.
func isGateway(expression js.IExpr) bool {
	v, ok := expression.(*js.Var)
	for ok && v.Link != nil {
		v = v.Link
	}
	return ok && v.Decl == js.NoDecl && isGatewayName(string(v.Data))
}

func isGatewayName(name string) bool {
	switch name {
	case "globalThis", "global", "self", "eval", "Function":
		return true
	}
	return false
}

// literalText gives a property's name, or a string without its quotes. Any other expression gives "".
func literalText(expression js.IExpr) string {
	literal, ok := expression.(js.LiteralExpr)
	if pointer, isPointer := expression.(*js.LiteralExpr); isPointer {
		literal, ok = *pointer, true
	}
	if ok && literal.TokenType == js.StringToken {
		return string(literal.Data[1 : len(literal.Data)-1])
	}
	return string(literal.Data)
}
