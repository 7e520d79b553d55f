package jsast

import (
	"slices"
	"strings"
)

// blockKeywords have a block, and no function's body, after their parentheses.
var blockKeywords = strings.Fields("if for while switch catch with")

// FunctionBytes adds up the lengths of all the bodies of functions and classes in some code, nested ones too.
func FunctionBytes(code []byte) (total int) {
	type bracket struct {
		start            int
		isBody, isHeader bool // the latter for the parentheses after one of blockKeywords
	}
	var open []bracket
	var previous Token
	var closed bracket
	classDepth := -1
	for token := range Tokens(code) {
		switch {
		case token.Is("class"):
			classDepth = token.Depth
		case token.Is("("):
			open = append(open, bracket{isHeader: slices.ContainsFunc(blockKeywords, previous.Is)})
		case token.Is("{"):
			open = append(open, bracket{start: token.Start, isBody: previous.Is("=>") || previous.Is(")") && !closed.isHeader || token.Depth == classDepth})
			classDepth = -1
		case (token.Is(")") || token.Is("}")) && len(open) > 0:
			if closed, open = open[len(open)-1], open[:len(open)-1]; closed.isBody {
				total += token.Start - closed.start
			}
		}
		previous = token
	}
	return total
}
