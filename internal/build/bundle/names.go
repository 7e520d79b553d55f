package bundle

import (
	"context"
	"maps"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/cache"
	"neuralis/internal/jsast"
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

func namesIn(ctx context.Context, statements []byte, mayRecur bool) names {
	scan := func() names { return scanNames(statements) }
	if !mayRecur {
		return scan()
	}
	return cache.Scan(ctx, "names", statements, scan)
}

func scanNames(statements []byte) names {
	const opening = "function f() {\n"
	text := slices.Concat([]byte(opening), statements, []byte("}"))
	script, err := jsast.Parse(text)
	if err != nil || len(script.Tree.List) != 1 {
		return names{Unparsed: true}
	}
	body := &script.Tree.List[0].(*js.FuncDecl).Body
	used, atTop, inFunctions := map[string]bool{}, map[string]bool{}, map[string]bool{}
	jsast.Walk(body, func(node js.INode, parents []js.INode) bool {
		if variable, ok := node.(*js.Var); ok {
			used[string(variable.Data)] = true
		}
		for _, variable := range jsast.Assigned(node) {
			if slices.ContainsFunc(parents, jsast.BindsThis) || slices.ContainsFunc(parents, jsast.Is[*js.ArrowFunc]) {
				inFunctions[string(variable.Data)] = true
			} else {
				atTop[string(variable.Data)] = true
			}
		}
		return true
	})
	found := names{Used: sorted(used), AssignedAtTop: sorted(atTop), AssignedInFunctions: sorted(inFunctions)}
	found.Sloppy = shifted(sloppyFilesIn(script, text, body.List), -len(opening))
	for _, variable := range body.Declared {
		found.Declared = append(found.Declared, string(variable.Data))
	}
	return found
}

func sorted(set map[string]bool) []string { return slices.Sorted(maps.Keys(set)) }
