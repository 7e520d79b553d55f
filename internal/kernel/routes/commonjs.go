package routes

import "github.com/tdewolff/parse/v2/js"

// findCommonJS gives a use of `module` or `exports`, or nil. An ES module that asks with typeof learns
// that it has neither, so its uses are for another platform.
func (m *module) findCommonJS() (use token) {
	for _, global := range m.script.Tree.Undeclared {
		if isCommonJSName(global) && m.imports[string(global.Data)].at == nil {
			use = global.Data
		}
	}
	if use != nil && len(m.exports)+len(m.stars) > 0 {
		var search typeofSearch
		if js.Walk(&search, m.script.Tree); search.found {
			return nil
		}
	}
	return use
}

func isCommonJSName(name *js.Var) bool {
	return string(name.Data) == "module" || string(name.Data) == "exports"
}

// A typeofSearch looks for `typeof module` and `typeof exports`.
type typeofSearch struct{ found bool }

func (s *typeofSearch) Enter(node js.INode) js.IVisitor {
	if unary, ok := node.(*js.UnaryExpr); ok && unary.Op == js.TypeofToken {
		name, isName := unary.X.(*js.Var)
		s.found = s.found || isName && isCommonJSName(name)
	}
	return s
}

func (*typeofSearch) Exit(js.INode) {}
