package lint

// This file finds where the author's reachable code uses a global or a member of the handler's ctx.
// It follows values through the bundle without regard to the order of statements, and does not read dependencies.

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/build/bundle"
	"neuralis/internal/diag"
	"neuralis/internal/jsast"
)

// A globalUse is one place that reads a path.
type globalUse struct {
	Path  string // as it was asked for, with the member's name in place of *
	Place diag.Place
}

// A mention is a Use at an offset of the bundle.
type mention struct {
	path   string
	offset int
}

// findUses returns the uses of paths, in the bundle's order. A path starts with ctx or a global, and may end in * for any
// named member: "fetch", "ctx.fs.read", "process.env.*". The operand of typeof is not a use.
// The source map is made only if there is a use.
func findUses(program *bundle.Program, paths ...string) []globalUse {
	var uses []globalUse
	for _, found := range findMentions(program, paths) {
		if place, ok := program.PlaceOf(found.offset); ok {
			rest := place.Source.Text[place.Start:]
			place.End += len(rest) - len(strings.TrimLeftFunc(rest, func(r rune) bool { return js.IsIdentifierContinue([]byte(string(r))) }))
			uses = append(uses, globalUse{found.path, place})
		}
	}
	return uses
}

func findMentions(program *bundle.Program, paths []string) []mention {
	code := program.AuthorsCode()
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		path = strings.TrimSuffix(path, ".*")
		last := []byte(path[strings.LastIndex(path, ".")+1:])
		return !bytes.Contains(code.Text, last) && !bytes.Contains(code.Refused, last)
	})
	if len(paths) == 0 {
		return nil
	}
	globals := map[string]bool{}
	for _, path := range paths {
		name, _, _ := strings.Cut(path, ".")
		isFree := slices.ContainsFunc(code.Script.Tree.Undeclared, func(v *js.Var) bool { return jsast.Global(v) == name })
		globals[name] = globals[name] || name != contextPath && (isFree || code.Refused != nil) && !program.Declares(name)
	}
	bare := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !globals[path] })
	mentions := append(bareGlobals(code.Script, code.Text, bare), members(code.Script, paths, globals)...)
	for _, found := range spelledPaths(code.Refused, paths) {
		if name, _, _ := strings.Cut(found.path, "."); globals[name] || name == contextPath {
			mentions = append(mentions, found)
		}
	}
	slices.SortFunc(mentions, func(a, b mention) int {
		return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.path, b.path))
	})
	return slices.Compact(mentions)
}
