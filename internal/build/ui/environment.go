package ui

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
)

// checkEnvironment finds reads of what Node or Vite provides and a browser does not.
// A dependency's functions may be meant for Node alone, so only its top level counts.
func (s *scanned) checkEnvironment() diag.List {
	reads := environmentReads{scanned: s, tested: map[string]bool{}}
	js.Walk(&reads, s.script.Tree)
	return reads.findings
}

type environmentReads struct {
	*scanned
	findings diag.List
	path     []js.INode      // from the root to the current node
	tested   map[string]bool // the names whose presence the script has tested so far
}

func (e *environmentReads) Enter(node js.INode) js.IVisitor {
	if name, token := probeIn(node); name != "" && name != "import.meta.url" {
		if tests(e.path[len(e.path)-1], node, name) {
			e.tested[name] = true
		} else if e.mayThrow(name) {
			e.report(name, e.offsetOf(token, len(probe+".")))
		}
	}
	if condition, ok := node.(*js.IfStmt); ok { // the walk comes to the condition last
		js.Walk(&environmentReads{scanned: e.scanned, tested: e.tested, path: []js.INode{node}}, condition.Cond)
	}
	e.path = append(e.path, node)
	return e
}

func (e *environmentReads) Exit(js.INode) { e.path = e.path[:len(e.path)-1] }

// tests reports whether parent only asks if the name is there. A missing variable throws everywhere but after typeof.
func tests(parent, node js.INode, name string) bool {
	if unary, ok := parent.(*js.UnaryExpr); ok && unary.Op == js.TypeofToken {
		return true
	}
	if name != "import.meta.env" {
		return false
	}
	switch parent := parent.(type) {
	case *js.DotExpr:
		return parent.Optional
	case *js.IndexExpr:
		return parent.Optional
	case *js.CondExpr:
		return js.INode(parent.Cond) == node
	case *js.BinaryExpr:
		return parent.Op != js.EqToken
	case *js.IfStmt, *js.UnaryExpr:
		return true
	default:
		return false
	}
}

func (e *environmentReads) mayThrow(name string) bool {
	return !slices.ContainsFunc(e.path, func(outer js.INode) bool {
		switch outer := outer.(type) {
		case *js.TryStmt:
			return outer.Catch != nil
		case *js.FuncDecl, *js.ArrowFunc, *js.MethodDecl, *js.IfStmt, *js.CondExpr:
			return e.tested[name] || e.isDependency
		case *js.BinaryExpr:
			return (e.tested[name] || e.isDependency) && (outer.Op == js.AndToken || outer.Op == js.OrToken)
		default:
			return false
		}
	})
}

func (e *environmentReads) report(name string, offset int) {
	hint := "write the value in the source, or fetch it from a route; only process.env.NODE_ENV is filled in"
	if e.isDependency {
		hint = "import the dependency's build for browsers, or use another"
	} else if name == "Buffer" {
		hint = "use Uint8Array, TextEncoder, atob and btoa"
	}
	e.findings.Add(ruleUIEnvironment.At(e.source.Span(offset, offset+len(name)), "a browser has no %s, so this throws when it runs", name).WithHint("%s", hint))
}

var ruleUIEnvironment = diag.Define(diag.Rule{
	ID: "ui/missing-environment", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Warning, Command: example.BuildUI,
	Summary: "Browser code reads what only Node or Vite provides",
	Explanation: "The module builds, and throws in the host's page. The names are process, import.meta.env, Buffer, __dirname and __filename. " +
		"A read behind a test for the name, or in a try block, passes. Of a dependency, only unconditional reads at its top level count.",
	Failing: example.UISource("export const base = process.env.API_BASE;"),
	Passing: example.UISource("export const mode = process.env.NODE_ENV;"),
})
