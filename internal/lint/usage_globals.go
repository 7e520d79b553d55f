package lint

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/jsast"
)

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
