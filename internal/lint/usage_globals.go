package lint

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
)

// bareGlobals finds the globals that are used as variables, and not as members of globalThis.
func bareGlobals(tree *js.AST, text []byte, names []string) []mention {
	var numbered []*js.Var
	var mentions []mention
	for i, v := range variablesIn(tree) {
		if v = binding(v); v.Decl != js.NoDecl || !slices.Contains(names, string(v.Data)) {
			continue
		}
		if numbered == nil {
			if numbered = numberedVariables(text, names); numbered == nil {
				return nil
			}
		}
		if offset, err := strconv.Atoi(strings.TrimPrefix(string(numbered[i].Data), string(v.Data)+"$")); err == nil {
			mentions = append(mentions, mention{string(v.Data), offset})
		}
	}
	return mentions
}

// numberedVariables parses a copy of text in which each of names ends in its offset, as in fetch$120.
// The parser gives all the uses of a variable one node, so the first tree cannot tell where each one is.
func numberedVariables(text []byte, names []string) []*js.Var {
	var numbered strings.Builder
	end := 0
	for _, word := range regexp.MustCompile(`[\w$]+`).FindAllIndex(text, -1) {
		if slices.Contains(names, string(text[word[0]:word[1]])) {
			numbered.Write(text[end:word[1]])
			numbered.WriteString("$" + strconv.Itoa(word[0]))
			end = word[1]
		}
	}
	numbered.Write(text[end:])
	script, err := bundler.ParseScript(numbered.String())
	if err != nil {
		return nil
	}
	return variablesIn(script.Tree)
}

type variableList []*js.Var

func variablesIn(tree *js.AST) []*js.Var {
	var list variableList
	js.Walk(&list, tree)
	return list
}

func (l *variableList) Enter(node js.INode) js.IVisitor {
	switch node := node.(type) {
	case *js.UnaryExpr:
		if _, ok := node.X.(*js.Var); ok && node.Op == js.TypeofToken {
			return nil
		}
	case *js.Var:
		*l = append(*l, node)
	}
	return l
}

func (*variableList) Exit(js.INode) {}

// binding returns the one node that stands for a variable in every scope.
func binding(v *js.Var) *js.Var {
	for v.Link != nil {
		v = v.Link
	}
	return v
}
