// Package jsast parses JavaScript and answers questions about it: which nodes and tokens it has, what a literal says,
// and what a statement declares. The nodes are those of tdewolff's parser.
package jsast

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/document"
)

// IsScript reports whether a file is JavaScript or TypeScript, by its extension.
func IsScript(name string) bool {
	return slices.Contains([]string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}, path.Ext(name))
}

// A Script is parsed JavaScript whose tokens can be found in its text.
type Script struct {
	Tree *js.AST
	code []byte
}

// Parse parses JavaScript, such as esbuild's output. It refuses some valid code, such as a chain of over
// 1,000 operators, so a caller that must not miss anything falls back on Tokens. After an error, the tree is empty.
func Parse[Text string | []byte](text Text) (*Script, error) {
	// The spare byte is for the parser's end mark. Without it, the parser would work on a copy.
	code := append(make([]byte, 0, len(text)+1), text...)
	tree, err := js.Parse(parse.NewInputBytes(code), js.Options{})
	if err != nil && respell(code) {
		tree, err = js.Parse(parse.NewInputBytes(code), js.Options{})
	}
	return &Script{cmp.Or(tree, new(js.AST)), code}, err
}

// respell rewrites two things that the parser does not know, and reports whether it found any: `using` becomes const,
// and a parameter that a sloppy function repeats is blanked. No offset changes.
func respell(code []byte) (changed bool) {
	overwrite := func(start, end int, text string) {
		copy(code[start:], text+string(bytes.Repeat([]byte(" "), end-start-len(text))))
		changed = true
	}
	tokens := slices.Collect(Tokens(code))
	at := func(i int) Token { return tokens[max(0, min(i, len(tokens)-1))] }
	for i, token := range tokens {
		switch {
		case token.Is("using") && at(i+1).IsName() && !at(i+1).StartsLine && (at(i+2).Is("=") || at(i+2).Is("of")):
			if at(i - 1).Is("await") {
				overwrite(at(i-1).Start, at(i-1).End(), "")
			}
			overwrite(token.Start, token.End(), "const")
		case token.Is("(") && (at(i-1).Is("function") || at(i-2).Is("function") || at(i-2).Is("*") && at(i-3).Is("function")):
			seen := map[string]bool{}
			for j := i + 1; j < len(tokens) && at(j).IsName() && (j == i+1 || at(j-1).Is(",")); j += 2 {
				if seen[string(at(j).Text)] {
					overwrite(at(j-1).Start, at(j).End(), "")
				}
				seen[string(at(j).Text)] = true
			}
		}
	}
	return changed
}

// Offset finds a token of the tree in the text. The uses of a variable share one node, so its token is that of any one.
func (s *Script) Offset(token []byte) (offset int, found bool) {
	return document.OffsetIn(s.code, token)
}
