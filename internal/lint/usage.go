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
	"neuralis/internal/jsast"
	"neuralis/internal/kernel"
)

// A mention is a use at an offset of the bundle.
type mention struct {
	path   string
	offset int
}

// findUses returns the uses of paths, in the bundle's order. A path starts with ctx or a global, and may end in * for any
// named member: "fetch", "ctx.fs.read", "process.env.*". What a global returns is written "fetch()". The operand of typeof is not a use.
// A use has the member's name in place of *. The source map is made only if there is a use.
func findUses(program *bundle.Program, paths ...string) []kernel.Named {
	var uses []kernel.Named
	placeOf := program.Placer()
	for _, found := range findMentions(program, paths) {
		if place, ok := placeOf(found.offset); ok {
			rest := place.Source.Text[place.Start:]
			place.End += len(rest) - len(strings.TrimLeftFunc(rest, func(r rune) bool { return js.IsIdentifierContinue([]byte(string(r))) }))
			uses = append(uses, kernel.Named{Name: found.path, Place: place})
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
		name, _, _ := strings.Cut(strings.Replace(path, "()", "", 1), ".")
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

// bareGlobals finds the globals that are used as variables, and not as members of globalThis.
// The parser gives all the uses of a variable one node, so their places come from the tokens. Each name that is no key
// is a use, since esbuild renames any variable that has the name of a global in use.
func bareGlobals(script *jsast.Script, text []byte, names []string) []mention {
	if len(names) == 0 {
		return nil
	}
	keys := map[int]bool{}
	for name := range jsast.All[*js.PropertyName](script.Tree) {
		if offset, ok := script.Offset(name.Literal.Data); ok { // the key of { name } is a copy, which has no offset
			keys[offset] = true
		}
	}
	return slices.DeleteFunc(spelledPaths(text, names), func(m mention) bool { return keys[m.offset] })
}

// spelledPaths finds the paths that are written out in full, as in process.env.A. The operand of typeof is not a use.
func spelledPaths(text []byte, paths []string) (mentions []mention) {
	var path string // the dotted name that ends at the last token
	var before jsast.Token
	var tested *mention
	for token := range jsast.Tokens(text) {
		if tested != nil && (token.Is(".") || token.Is("?.") || token.Is("(") || token.Is("[")) {
			mentions = append(mentions, *tested)
		}
		tested = nil
		switch {
		case token.IsName() && !bytes.HasPrefix(text[token.End():], []byte(":")): // not a key or a label
			path = string(token.Text)
		case token.IsMember:
			path += "." + string(token.Text)
		case !token.Is(".") && !token.Is("?."):
			path = ""
		}
		isWanted := slices.Contains(paths, path) || token.IsMember && slices.Contains(paths, strings.TrimSuffix(path, string(token.Text))+"*")
		if found := (mention{path, token.Start}); isWanted && before.Is("typeof") {
			tested = &found
		} else if isWanted && (token.IsName() || token.IsMember) {
			mentions = append(mentions, found)
		}
		before = token
	}
	return mentions
}
