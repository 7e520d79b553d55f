package bundle

import (
	"bytes"
	"sync"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/jsast"
)

// A landmark is one of the few tokens that a layout is read from, with the token before it.
type landmark struct{ previous, token jsast.Token }

// landmarksOf reads the halves of esbuild's output side by side, since nothing else can be done meanwhile.
func landmarksOf(output []byte) []landmark {
	middle := len(output) / 2
	before, _, found := bytes.Cut(output[middle:], []byte(";\n\n// "))
	if found {
		cut := middle + len(before) + len(";")
		var second []landmark
		var other sync.WaitGroup
		other.Go(func() { second, _ = landmarksFrom(output, cut, topDepth) })
		first, last := landmarksFrom(output[:cut], 0, 0)
		other.Wait()
		if last.Is(";") && last.End() == cut && last.Depth == topDepth { // or else the cut is within a template or a comment
			return append(first, second...)
		}
	}
	all, _ := landmarksFrom(output, 0, 0)
	return all
}

// landmarksFrom reads a text from an offset between two statements, which has that many brackets around it.
func landmarksFrom(text []byte, start, depth int) (found []landmark, last jsast.Token) {
	for token := range jsast.Tokens(text[start:]) {
		token.Start, token.Depth = token.Start+start, token.Depth+depth
		if token.Kind == js.RegExpToken || last.Kind == js.NewToken || token.Depth <= topDepth && (token.Comments != nil || token.Kind == js.OpenParenToken) ||
			token.Depth == wrapperDepth && (token.Kind == js.CloseBraceToken || last.Kind == js.StringToken) {
			for i := range token.Comments {
				token.Comments[i] += start
			}
			found = append(found, landmark{last, token})
		}
		last = token
	}
	return found, last
}
