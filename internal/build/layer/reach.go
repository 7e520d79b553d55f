package layer

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
	"neuralis/internal/files/cachedir"
)

// reachedBy names the features that a bundle's code can reach. The bundle may come in stages.
func (t table) reachedBy(scripts ...[]byte) []string {
	var found []*mentions
	last := scripts[len(scripts)-1]
	for _, script := range scripts[:len(scripts)-1] {
		version := fmt.Sprint(compiler.ExecutableID(), t)
		found = append(found, cachedir.Scan("mentions", version, script, func() *mentions { return mentionsIn(script, t.wordsIn(script)) }))
	}
	// Most small scripts hold no word that matters, and parsing costs more than looking.
	words := t.wordsIn(last)
	if reached := t.matching(scripts, found); slices.Equal(reached, t.matching(scripts, append(found, &mentions{Globals: words, Members: words}))) {
		return reached
	}
	return t.matching(scripts, append(found, mentionsIn(last, words)))
}

// mentionsIn finds how a script uses some words. If it cannot be parsed, it may use them in any way.
func mentionsIn(source []byte, words map[string]bool) *mentions {
	script, err := bundler.ParseScript(string(source))
	if err != nil {
		return &mentions{Globals: words, Members: words}
	}
	found := &mentions{wanted: words, Globals: map[string]bool{}, Members: map[string]bool{}}
	js.Walk(found, script.Tree)
	return found
}

func (t table) matching(scripts [][]byte, found []*mentions) (names []string) {
	contains := func(text string) bool {
		return slices.ContainsFunc(scripts, func(script []byte) bool { return bytes.Contains(script, []byte(text)) })
	}
	hasModules := contains(sharedGlobal + ".modules")
	// esbuild writes a key that is a name after a dot only when it minifies.
	isImported := func(module string) bool { return hasModules && contains(moduleExpression(module)) }
	isUsed := func(use string) bool {
		global, member, _ := strings.Cut(use, ".")
		return (global == "" || slices.ContainsFunc(found, func(m *mentions) bool { return m.Globals[global] })) &&
			(member == "" || slices.ContainsFunc(found, func(m *mentions) bool { return m.Members[member] }))
	}
	for _, feature := range t {
		isNamed := slices.ContainsFunc(feature.Globals, isUsed) || slices.ContainsFunc(feature.Uses, isUsed) || slices.ContainsFunc(feature.Modules, isImported)
		if isNamed && contains(feature.OnlyWith) {
			names = append(names, feature.Name)
		}
	}
	return names
}

// wordsIn gives those of the table's names that occur in the text as whole words.
func (t table) wordsIn(source []byte) map[string]bool {
	wanted, words := map[string]bool{}, map[string]bool{}
	for _, feature := range t {
		for _, use := range slices.Concat(feature.Globals, feature.Uses) {
			global, member, _ := strings.Cut(use, ".")
			wanted[global], wanted[member] = true, true
		}
	}
	for word := range bytes.FieldsFuncSeq(source, isNotInName) {
		if wanted[string(word)] {
			words[string(word)] = true
		}
	}
	return words
}

func isNotInName(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '$'
}

// mentions collects the names that code may look up. A member or a whole string may
// name a global too, since the global object goes by many names: `root.setTimeout`.
type mentions struct {
	wanted, Globals, Members map[string]bool
}

func (m *mentions) Exit(js.INode) {}

func (m *mentions) Enter(node js.INode) js.IVisitor {
	switch n := node.(type) {
	case *js.Var:
		for n.Link != nil {
			n = n.Link
		}
		if n.Decl == js.NoDecl && m.wanted[string(n.Data)] {
			m.Globals[string(n.Data)] = true
		}
	case *js.DotExpr:
		m.noteMember(literalText(n.Y))
	case *js.BindingObject:
		for _, item := range n.List {
			if item.Key != nil && !item.Key.IsComputed() {
				m.noteMember(literalText(item.Key.Literal))
			}
		}
	case *js.BinaryExpr:
		if pattern, ok := n.X.(*js.ObjectExpr); ok && n.Op == js.EqToken {
			for _, property := range pattern.List {
				if property.Name != nil && !property.Name.IsComputed() {
					m.noteMember(literalText(property.Name.Literal))
				}
			}
		}
	case *js.LiteralExpr:
		if n.TokenType == js.StringToken {
			m.noteMember(literalText(n))
		}
	}
	return m
}

func (m *mentions) noteMember(name string) {
	if m.wanted[name] {
		m.Globals[name], m.Members[name] = true, true
	}
}

// literalText gives a property's name, or a string without its quotes. Any other expression gives "".
func literalText(expression js.IExpr) string {
	literal, ok := expression.(js.LiteralExpr)
	if pointer, isPointer := expression.(*js.LiteralExpr); isPointer {
		literal, ok = *pointer, true
	}
	if ok && literal.TokenType == js.StringToken {
		return string(literal.Data[1 : len(literal.Data)-1])
	}
	return string(literal.Data)
}
