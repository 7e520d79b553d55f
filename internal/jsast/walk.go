package jsast

import (
	"iter"

	"github.com/tdewolff/parse/v2/js"
)

// Walk calls visit for root and for each node within it, unless visit returned false for a node around that one.
// Parents has those nodes, outermost first, and is valid only during the call.
// An if statement's condition comes before its branches; other siblings come in no set order.
func Walk(root js.INode, visit func(node js.INode, parents []js.INode) bool) {
	js.Walk(&walker{visit: visit}, root)
}

// A walker mends js.Walk, which skips the name of a method or a field, and takes a condition last.
type walker struct {
	visit   func(js.INode, []js.INode) bool
	parents []js.INode
}

func (w *walker) Enter(node js.INode) js.IVisitor {
	if !w.visit(node, w.parents) {
		return nil
	}
	w.parents = append(w.parents, node)
	switch node := node.(type) {
	case *js.ClassElementName:
		js.Walk(w, &node.PropertyName)
	case *js.IfStmt:
		js.Walk(w, node.Cond)
		js.Walk(w, node.Body)
		js.Walk(w, node.Else)
		w.Exit(node)
		return nil
	}
	return w
}

func (w *walker) Exit(js.INode) { w.parents = w.parents[:len(w.parents)-1] }

// All yields each node of a type within root, with its parents.
func All[Node js.INode](root js.INode) iter.Seq2[Node, []js.INode] {
	return func(yield func(Node, []js.INode) bool) {
		more := true
		Walk(root, func(node js.INode, parents []js.INode) bool {
			if wanted, ok := node.(Node); ok && more {
				more = yield(wanted, parents)
			}
			return more
		})
	}
}

// Is reports whether a node has a type.
func Is[Node js.INode](node js.INode) bool {
	_, ok := node.(Node)
	return ok
}

// BindsThis reports whether a node is a class, or a function with a "this" of its own.
func BindsThis(node js.INode) bool {
	return Is[*js.FuncDecl](node) || Is[*js.MethodDecl](node) || Is[*js.ClassDecl](node)
}
