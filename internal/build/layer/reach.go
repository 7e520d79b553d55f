package layer

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
)

// reachedBy names the features that a bundle's code can reach.
func (t table) reachedBy(source []byte) []string {
	// Most small programs hold none of the words, and parsing costs more than looking.
	words := t.wordsIn(source)
	reached := t.matching(source, &mentions{globals: words, members: words})
	if len(reached) == 0 {
		return nil
	}
	script, err := bundler.ParseScript(string(source))
	if err != nil {
		return reached
	}
	found := &mentions{wanted: words, globals: map[string]bool{}, members: map[string]bool{}}
	js.Walk(found, script.Tree)
	return t.matching(source, found)
}

func (t table) matching(source []byte, found *mentions) (names []string) {
	hasModules := bytes.Contains(source, []byte(sharedGlobal+".modules"))
	isImported := func(module string) bool {
		// esbuild writes a key that is a name after a dot only when it minifies.
		return hasModules && bytes.Contains(source, []byte(moduleExpression(module)))
	}
	for _, feature := range t {
		if !bytes.Contains(source, []byte(feature.OnlyWith)) {
			continue
		}
		if slices.ContainsFunc(feature.Globals, found.has) || slices.ContainsFunc(feature.Uses, found.has) || slices.ContainsFunc(feature.Modules, isImported) {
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
	wanted, globals, members map[string]bool
}

func (m *mentions) has(use string) bool {
	global, member, _ := strings.Cut(use, ".")
	return (global == "" || m.globals[global]) && (member == "" || m.members[member])
}

func (m *mentions) Exit(js.INode) {}

func (m *mentions) Enter(node js.INode) js.IVisitor {
	switch n := node.(type) {
	case *js.Var:
		for n.Link != nil {
			n = n.Link
		}
		if n.Decl == js.NoDecl && m.wanted[string(n.Data)] {
			m.globals[string(n.Data)] = true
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
		m.globals[name], m.members[name] = true, true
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
