package compiler

import (
	"maps"
	"slices"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// reachableGlobals gives, sorted, those of the globals that a script may use.
//
// A global counts as used if its name occurs as a variable, a property or a
// whole string. All do if the script could find one without spelling its name:
// through eval or Function, or by using the global object in any way other
// than to read a fixed property. At the top level, "this" is the global object.
func reachableGlobals(source []byte, globals map[string]string) []string {
	r := reach{globals: globals, used: map[string]bool{}}
	// The parser appends to its input, and the source is shared.
	ast, err := js.Parse(parse.NewInputBytes(slices.Clip(source)), js.Options{})
	if err == nil {
		js.Walk(&r, ast)
	}
	if err != nil || r.dynamic {
		return slices.Sorted(maps.Keys(globals))
	}
	return slices.Sorted(maps.Keys(r.used))
}

type reach struct {
	globals map[string]string
	used    map[string]bool
	dynamic bool
	depth   int // of the functions and classes that have their own "this"
}

func (r *reach) Exit(node js.INode) {
	if bindsThis(node) {
		r.depth--
	}
}

func bindsThis(node js.INode) bool {
	switch node.(type) {
	case *js.FuncDecl, *js.MethodDecl, *js.ClassDecl:
		return true
	}
	return false
}

// Enter returns nil where the node's children need no visit.
func (r *reach) Enter(node js.INode) js.IVisitor {
	if r.dynamic {
		return nil
	}
	if bindsThis(node) {
		r.depth++
	}
	switch n := node.(type) {
	case *js.Var:
		r.note(n.Name())
		r.dynamic = isGateway(n)
	case *js.LiteralExpr:
		r.note(literalText(n))
		r.dynamic = n.TokenType == js.ThisToken && r.depth == 0
	case js.LiteralExpr:
		r.note(literalText(&n))
	case *js.UnaryExpr:
		if n.Op == js.TypeofToken && isGateway(n.X) {
			return nil
		}
	case *js.BinaryExpr:
		if n.Op == js.InstanceofToken && isGateway(n.Y) {
			js.Walk(r, n.X)
			return nil
		}
	case *js.DotExpr:
		return r.member(n.X, n.Y)
	case *js.IndexExpr:
		return r.member(n.X, n.Y)
	}
	return r
}

// member passes over the harmless use of a gateway: "globalThis.URL", "Function.prototype".
func (r *reach) member(object, key js.IExpr) js.IVisitor {
	literal, fixed := key.(*js.LiteralExpr)
	if plain, ok := key.(js.LiteralExpr); ok {
		literal, fixed = &plain, true
	}
	if !fixed || !isGateway(object) {
		return r
	}
	name := literalText(literal)
	r.note(name)
	r.dynamic = isGatewayName(name) || string(name) == "call" || string(name) == "apply"
	return nil
}

func (r *reach) note(name []byte) {
	if _, ok := r.globals[string(name)]; ok {
		r.used[string(name)] = true
	}
}

// isGateway reports whether an expression is a built-in that leads to every global.
func isGateway(expression js.IExpr) bool {
	v, ok := expression.(*js.Var)
	for ok && v.Link != nil {
		v = v.Link
	}
	return ok && v.Decl == js.NoDecl && isGatewayName(v.Data)
}

func isGatewayName(name []byte) bool {
	switch string(name) {
	case "globalThis", "global", "self", "eval", "Function":
		return true
	}
	return false
}

// literalText gives a property's name, or a string without its quotes.
func literalText(literal *js.LiteralExpr) []byte {
	if literal.TokenType == js.StringToken {
		return literal.Data[1 : len(literal.Data)-1]
	}
	return literal.Data
}
