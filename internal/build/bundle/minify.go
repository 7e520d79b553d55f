package bundle

import (
	"bytes"
	"slices"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
	"neuralis/internal/jsast"
)

// minifiedFile is minified for a dependency, in which every function and class keeps its name, by the calls of __name that the code has.
func minifiedFile(prefix string, code []byte, suffix string) []byte {
	named, mayRename := withNamesSetFirst(code)
	return minified(prefix, named, suffix, mayRename)
}

// minified minifies code that is valid between a prefix and a suffix, which must be minified already. Top-level variables keep their names.
// Minifying the syntax too would save 4% of a module, and turn a run of ifs into nesting, for a parser that has no stack check.
func minified(prefix string, code []byte, suffix string, mayRename bool) []byte {
	result := api.Transform(prefix+string(code)+suffix, api.TransformOptions{
		Target: bundler.GuestTarget, MinifyWhitespace: true, MinifyIdentifiers: mayRename, LegalComments: api.LegalCommentsInline,
	})
	inner, hasPrefix := bytes.CutPrefix(result.Code, []byte(prefix))
	inner, hasSuffix := bytes.CutSuffix(inner, []byte(suffix))
	if len(result.Errors) > 0 || !hasPrefix || !hasSuffix {
		return code
	}
	return inner
}

// withNamesSetFirst moves the `__name(f, "f")` that follows a function's declaration to the start of its block,
// since code before the declaration can read the name too. It returns false, and the code as it is, if the variables
// must keep their names: for an eval; for a `with`, within which esbuild can give two variables one name; for a function
// that has no such call; or for a declaration after a return, whose call would now slow each run of the block.
func withNamesSetFirst(code []byte) (moved []byte, mayRename bool) {
	type block struct {
		start      int // after its directives
		function   []byte
		hasReturns bool
	}
	var edits []edit
	blocks := map[int]*block{} // the open ones, by the depth of their statements
	tokens := slices.Collect(jsast.Tokens(code))
	for i, token := range tokens {
		rest, within := tokens[i:], blocks[token.Depth]
		switch {
		case token.Is("eval"), token.Depth > 0 && namesFunction(rest):
			return code, false
		case token.Is("with") && bytes.HasPrefix(code[token.End():], []byte(" (")): // a method has no space
			return code, false
		case token.Is("{"):
			for rest = rest[1:]; startWith(rest, "", ";") && rest[0].Kind == js.StringToken; rest = rest[2:] {
				token = rest[1]
			}
			blocks[tokens[i].Depth+1] = &block{start: token.End()}
		case token.Is("}"):
			delete(blocks, token.Depth+1)
		case within == nil:
		case token.Is("return") && token.StartsLine:
			within.hasReturns = true
		case startWith(rest, "function", "*", ""):
			within.function = rest[2].Text
		case startWith(rest, "function", ""):
			within.function = rest[1].Text
		case token.StartsLine && isNameCall(rest) && bytes.Equal(rest[2].Text, within.function):
			if within.hasReturns {
				return code, false
			}
			edits = append(edits, edit{within.start, within.start, string(code[token.Start:rest[6].End()])}, edit{token.Start, rest[6].End(), ""})
		}
	}
	return edited(code, edits), true
}

// namesFunction reports whether the tokens start with a variable from which a function takes its name, as in `(done = () => {})`.
func namesFunction(tokens []jsast.Token) bool {
	if !tokens[0].IsName() || !startWith(tokens, "", "=", "") {
		return false
	}
	switch value := tokens[2:]; {
	case value[0].Is("("):
		return startWith(afterBrackets(value), "=>")
	case startWith(value, "class", "{"), startWith(value, "class", "extends"): // esbuild's own `(_a = class {}, __name(_a, "A"), _a)` is named
		body := slices.IndexFunc(value, func(t jsast.Token) bool { return t.Is("{") && t.Depth == value[0].Depth })
		return body < 0 || !startWith(afterBrackets(value[body:]), ",", "__name")
	default:
		return value[0].Is("async") || startWith(value, "", "=>") || startWith(value, "function", "(") || startWith(value, "function", "*", "(")
	}
}

// isNameCall reports whether the tokens start with the statement by which esbuild keeps a name: `__name(f, "f");`.
func isNameCall(tokens []jsast.Token) bool {
	return startWith(tokens, "__name", "(", "", ",", "", ")", ";")
}

// An edit replaces a range of bytes.
type edit struct {
	start, end int
	text       string
}

// edited applies edits that do not overlap. Those at one offset keep their order.
func edited(text []byte, edits []edit) (result []byte) {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	copied := 0
	for _, e := range edits {
		result, copied = append(append(result, text[copied:e.start]...), e.text...), e.end
	}
	return append(result, text[copied:]...)
}
