package bundle

import (
	"maps"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
	"neuralis/internal/cache"
	"neuralis/internal/compiler"
)

// names are the variables in some top-level statements of a bundle. Inner scopes need no telling apart:
// esbuild renames an inner variable that has the name of a top-level one.
type names struct {
	Declared            []string // at the top level
	Used                []string // or declared, anywhere
	AssignedAtTop       []string
	AssignedInFunctions []string
	Sloppy              []sloppyFile
	// Unparsed is true if the text is not whole statements.
	Unparsed bool
}

func namesIn(statements []byte, mayRecur bool) names {
	scan := func() names { return scanNames(statements) }
	if !mayRecur {
		return scan()
	}
	return cache.Scan("names", compiler.ExecutableID(), statements, scan)
}

func scanNames(statements []byte) names {
	const opening = "function f() {\n"
	text := slices.Concat([]byte(opening), statements, []byte("}"))
	script, err := bundler.ParseScript(string(text))
	if err != nil || len(script.Tree.List) != 1 {
		return names{Unparsed: true}
	}
	body := &script.Tree.List[0].(*js.FuncDecl).Body
	s := &nameScan{used: variables{}, atTop: variables{}, inFunctions: variables{}}
	js.Walk(s, body)
	found := names{Used: s.used.sorted(), AssignedAtTop: s.atTop.sorted(), AssignedInFunctions: s.inFunctions.sorted()}
	found.Sloppy = shifted(sloppyFilesIn(script, text, body.List), -len(opening))
	for _, variable := range body.Declared {
		found.Declared = append(found.Declared, string(variable.Data))
	}
	return found
}

type nameScan struct {
	used, atTop, inFunctions variables
	depth                    int // of functions and classes
}

func (s *nameScan) Enter(node js.INode) js.IVisitor {
	switch n := node.(type) {
	case *js.FuncDecl, *js.MethodDecl, *js.ArrowFunc, *js.ClassDecl:
		s.depth++
	case *js.Var:
		s.used[string(n.Data)] = true
	case *js.BinaryExpr:
		if slices.Contains(assignmentOperators, n.Op) {
			s.assign(n.X)
		}
	case *js.UnaryExpr:
		if slices.Contains(updateOperators, n.Op) {
			s.assign(n.X)
		}
	case *js.ForInStmt:
		s.assign(n.Init)
	case *js.ForOfStmt:
		s.assign(n.Init)
	}
	return s
}

func (s *nameScan) Exit(node js.INode) {
	switch node.(type) {
	case *js.FuncDecl, *js.MethodDecl, *js.ArrowFunc, *js.ClassDecl:
		s.depth--
	}
}

func (s *nameScan) assign(target js.INode) {
	if s.depth == 0 {
		js.Walk(s.atTop, target)
	} else {
		js.Walk(s.inFunctions, target)
	}
}

var (
	assignmentOperators = []js.TokenType{
		js.EqToken, js.AddEqToken, js.SubEqToken, js.MulEqToken, js.DivEqToken, js.ModEqToken, js.ExpEqToken, js.LtLtEqToken, js.GtGtEqToken,
		js.GtGtGtEqToken, js.BitAndEqToken, js.BitOrEqToken, js.BitXorEqToken, js.AndEqToken, js.OrEqToken, js.NullishEqToken,
	}
	updateOperators = []js.TokenType{js.PreIncrToken, js.PreDecrToken, js.PostIncrToken, js.PostDecrToken}
)

// variables is a set of names. As a visitor, it collects those in the target of an assignment.
type variables map[string]bool

func (v variables) Enter(node js.INode) js.IVisitor {
	switch n := node.(type) {
	case *js.Var:
		v[string(n.Data)] = true
	case *js.DotExpr, *js.IndexExpr:
		return nil // it is a property that changes
	}
	return v
}

func (variables) Exit(js.INode) {}

func (v variables) sorted() []string { return slices.Sorted(maps.Keys(v)) }
