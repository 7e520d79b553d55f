package bundle

import (
	"maps"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/jsast"
)

// names are the variables in some top-level statements of a bundle. Inner scopes need no telling apart:
// esbuild renames an inner variable that has the name of a top-level one.
type names struct {
	Declared            nameList // at the top level
	Used                nameList // those, and the ones that the statements do not declare
	AssignedAtTop       nameList
	AssignedInFunctions nameList
	// Guessed is true if the parser refused the statements. Used then has too many names, and the other lists too few.
	Guessed bool
}

// A nameList is one string in JSON, which is read several times as fast as an array.
type nameList []string

func (l nameList) MarshalText() ([]byte, error) { return []byte(strings.Join(l, " ")), nil }

func (l *nameList) UnmarshalText(text []byte) error {
	*l = strings.Fields(string(text))
	return nil
}

func (n *names) add(more names) {
	n.Declared, n.Used, n.Guessed = append(n.Declared, more.Declared...), append(n.Used, more.Used...), n.Guessed || more.Guessed
	n.AssignedAtTop = append(n.AssignedAtTop, more.AssignedAtTop...)
	n.AssignedInFunctions = append(n.AssignedInFunctions, more.AssignedInFunctions...)
}

func namesIn(statements []byte) (found names) {
	script, err := jsast.Parse(statements)
	if err != nil {
		return guessNames(statements)
	}
	used := map[string]bool{}
	for _, variable := range script.Tree.Declared {
		found.Declared, used[jsast.Name(variable)] = append(found.Declared, jsast.Name(variable)), true
	}
	for _, variable := range script.Tree.Undeclared {
		used[jsast.Name(variable)] = true
	}
	jsast.Walk(script.Tree, func(node js.INode, parents []js.INode) bool {
		for _, variable := range jsast.Assigned(node) {
			switch name := jsast.Name(variable); {
			case !used[name]:
			case slices.ContainsFunc(parents, jsast.BindsThis), slices.ContainsFunc(parents, jsast.Is[*js.ArrowFunc]):
				found.AssignedInFunctions = append(found.AssignedInFunctions, name)
			default:
				found.AssignedAtTop = append(found.AssignedAtTop, name)
			}
		}
		return true
	})
	found.Used = slices.Sorted(maps.Keys(used))
	return found
}

// guessNames reads the tokens. It finds each declaration that esbuild itself writes, which is all that a sloppy file can need.
func guessNames(statements []byte) names {
	found, used := names{Guessed: true}, map[string]bool{}
	var previous jsast.Token
	for token := range jsast.Tokens(statements) {
		if token.IsName() {
			used[string(token.Text)] = true
			if token.Depth == 0 && (previous.Is("var") || previous.Is("function")) {
				found.Declared = append(found.Declared, string(token.Text))
			}
		}
		previous = token
	}
	found.Used = slices.Sorted(maps.Keys(used))
	return found
}
