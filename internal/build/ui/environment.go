package ui

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/jsast"
)

// checkEnvironment finds reads of what Node or Vite provides and a browser does not.
// A dependency's functions may be meant for Node alone, so only its top level counts.
func (s *scanned) checkEnvironment() (findings diag.List) {
	tested := map[string]bool{} // the names whose presence the script has tested so far
	for read, parents := range jsast.All[*js.DotExpr](s.script.Tree) {
		switch name := probeIn(read); {
		case name == "" || name == "import.meta.url":
		case tests(parents[len(parents)-1], read, name):
			tested[name] = true
		case mayThrow(parents, tested[name] || s.isDependency):
			findings.Add(s.missingName(name, s.offsetOf(jsast.Literal(read.Y), len(probe+"."))))
		}
	}
	return findings
}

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

// mayThrow reports whether a read is unguarded. If trustsConditions is set, any condition or function counts as a guard.
func mayThrow(parents []js.INode, trustsConditions bool) bool {
	return !slices.ContainsFunc(parents, func(outer js.INode) bool {
		switch outer := outer.(type) {
		case *js.TryStmt:
			return outer.Catch != nil
		case *js.FuncDecl, *js.ArrowFunc, *js.MethodDecl, *js.IfStmt, *js.CondExpr:
			return trustsConditions
		case *js.BinaryExpr:
			return trustsConditions && (outer.Op == js.AndToken || outer.Op == js.OrToken)
		default:
			return false
		}
	})
}

func (s *scanned) missingName(name string, offset int) diag.Finding {
	hint := "write the value in the source, or fetch it from a route; only process.env.NODE_ENV is filled in"
	if s.isDependency {
		hint = "import the dependency's build for browsers, or use another"
	} else if name == "Buffer" {
		hint = "use Uint8Array, TextEncoder, atob and btoa"
	}
	return ruleUIEnvironment.At(s.source.Span(offset, offset+len(name)), "a browser has no %s, so this throws when it runs", name).WithHint("%s", hint)
}

var ruleUIEnvironment = diag.Define(diag.Rule{
	ID: "ui/missing-environment", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Warning, Command: example.BuildUI,
	Summary: "Browser code reads what only Node or Vite provides",
	Explanation: "The module builds, and throws in the host's page. The names are process, import.meta.env, Buffer, __dirname and __filename. " +
		"A read behind a test for the name, or in a try block, passes. Of a dependency, only unconditional reads at its top level count.",
	Failing: example.UISource("export const base = process.env.API_BASE;"),
	Passing: example.UISource("export const mode = process.env.NODE_ENV;"),
})
