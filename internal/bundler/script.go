package bundler

import (
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/document"
)

// A Script is parsed JavaScript whose tokens can be found in its text.
type Script struct {
	Tree *js.AST
	code []byte
}

// ParseScript parses JavaScript, such as esbuild's output.
func ParseScript(text string) (*Script, error) {
	// The spare byte is for the parser's end mark. Without it, the parser would work on a copy.
	code := append(make([]byte, 0, len(text)+1), text...)
	tree, err := js.Parse(parse.NewInputBytes(code), js.Options{})
	return &Script{tree, code}, err
}

// Offset finds a token of the tree in the text.
func (s *Script) Offset(token []byte) (offset int, found bool) {
	return document.OffsetIn(s.code, token)
}
