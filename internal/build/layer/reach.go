package layer

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/cache"
	"neuralis/internal/jsast"
)

// reachedBy names the features that a bundle's code can reach. The bundle may come in stages.
func (t table) reachedBy(ctx context.Context, scripts ...[]byte) []string {
	last := len(scripts) - 1 // the one that changes with each edit
	found := []mentions{t.mentionsIn(scripts[last])}
	for _, script := range scripts[:last] {
		found = append(found, cache.Scan(ctx, fmt.Sprint("mentions", t.names()), script, func() mentions { return t.mentionsIn(script) }))
	}
	return t.matching(scripts, found)
}

// mentionsIn finds how a script uses the table's names.
func (t table) mentionsIn(script []byte) mentions {
	wanted := map[string]bool{}
	for _, feature := range t {
		for _, use := range slices.Concat(feature.Globals, feature.Uses, feature.Modules) {
			global, member, _ := strings.Cut(use, ".")
			wanted[global], wanted[member] = true, true
		}
	}
	return findMentions(script, wanted)
}

func (t table) matching(scripts [][]byte, found []mentions) (names []string) {
	contains := func(text string) bool {
		return slices.ContainsFunc(scripts, func(script []byte) bool { return bytes.Contains(script, []byte(text)) })
	}
	isImported := func(module string) bool {
		return slices.ContainsFunc(found, func(m mentions) bool { return m.Modules[module] })
	}
	isUsed := func(use string) bool { return isUsedIn(found, use) }
	reachesAny := slices.ContainsFunc(found, func(m mentions) bool { return m.AnyGlobal })
	for _, feature := range t {
		isNamed := slices.ContainsFunc(feature.Globals, isUsed) || slices.ContainsFunc(feature.Uses, isUsed) || slices.ContainsFunc(feature.Modules, isImported)
		if feature.Always || feature.Basic && reachesAny || isNamed && contains(feature.OnlyWith) {
			names = append(names, feature.Name)
		}
	}
	return names
}

func isUsedIn(found []mentions, use string) bool {
	global, member, _ := strings.Cut(use, ".")
	return (global == "" || slices.ContainsFunc(found, func(m mentions) bool { return m.Globals[global] })) &&
		(member == "" || slices.ContainsFunc(found, func(m mentions) bool { return m.Members[member] }))
}

// mentions are the names that code may look up. A member or a whole string may
// name a global too, since the global object goes by many names: `root.setTimeout`.
type mentions struct {
	Globals, Members map[string]bool
	Modules          map[string]bool // those of the layer that it reads
	// AnyGlobal is true if the code can find a global without spelling its name: through eval or Function,
	// or by using the global object in any way other than to read a fixed property.
	AnyGlobal bool
}

// findMentions looks for the wanted names. A script that cannot be parsed may use those in its text in any way.
func findMentions(source []byte, wanted map[string]bool) mentions {
	m := &mentionFinder{wanted: wanted, crypto: cryptoHolders{}, mentions: mentions{Globals: map[string]bool{}, Members: map[string]bool{}, Modules: map[string]bool{}}}
	script, err := jsast.Parse(source)
	if err != nil {
		for name := range wanted {
			if bytes.Contains(source, []byte(name)) {
				m.noteMember(name)
				m.Modules[name] = bytes.Contains(source, []byte(moduleExpression(name)))
			}
		}
		if bytes.Contains(source, []byte("TextDecoder")) {
			m.noteMember(legacyLabel)
		}
		m.AnyGlobal = true
		return m.mentions
	}
	jsast.Walk(script.Tree, m.visit)
	// A var at the top level of a script is the global of that name: `var URL = URL || fallback`.
	for _, variable := range slices.Concat(script.Tree.Undeclared, script.Tree.Declared) {
		if name := string(variable.Data); wanted[name] && (variable.Decl == js.NoDecl || variable.Decl == js.VariableDecl) {
			m.Globals[name] = true
		}
	}
	return m.mentions
}

type mentionFinder struct {
	mentions
	wanted map[string]bool
	crypto cryptoHolders
}

func (m *mentionFinder) visit(node js.INode, parents []js.INode) bool {
	switch n := node.(type) {
	case *js.Var:
		m.AnyGlobal = m.AnyGlobal || isGatewayName(jsast.Global(n)) && !isHarmless(n, parents[len(parents)-1])
	case *js.LiteralExpr:
		m.AnyGlobal = m.AnyGlobal || n.TokenType == js.ThisToken && !slices.ContainsFunc(parents, jsast.BindsThis)
		if n.TokenType == js.StringToken {
			m.noteIntlCalls(n.Data)
		}
	case *js.TemplateExpr:
		for _, part := range n.List {
			m.noteIntlCalls(part.Value)
		}
		m.noteIntlCalls(n.Tail)
	case *js.DotExpr:
		m.noteMember(string(jsast.Literal(n.Y)))
	case *js.IndexExpr:
		if module, ok := jsast.String(n.Y); ok && jsast.Name(n.X) == sharedGlobal+".modules" {
			m.Modules[module] = true
		}
	case *js.BindingObjectItem:
		m.noteMember(string(jsast.Key(n.Key)))
	case *js.BinaryExpr:
		if pattern, ok := n.X.(*js.ObjectExpr); ok && n.Op == js.EqToken {
			for _, property := range pattern.List {
				m.noteMember(string(jsast.Key(property.Name)))
			}
		}
	}
	if m.crypto.signsAt(node) {
		m.noteMember(nodeSigns)
	}
	if mayDecodeLegacyText(node, parents) {
		m.noteMember(legacyLabel)
	}
	if text, ok := jsast.String(node); ok {
		m.noteMember(text)
	}
	return true
}

func (m *mentionFinder) noteMember(name string) {
	if name != "" && m.wanted[name] {
		m.Globals[name], m.Members[name] = true, true
	}
}

// isHarmless reports whether a use of a gateway leads to no global that it does not name: `globalThis.URL`, `typeof self`.
func isHarmless(gateway *js.Var, parent js.INode) bool {
	switch parent := parent.(type) {
	case *js.UnaryExpr:
		return parent.Op == js.TypeofToken
	case *js.BinaryExpr:
		return parent.Op == js.InstanceofToken && parent.Y == js.IExpr(gateway)
	}
	_, key := jsast.Member(parent)
	name := jsast.Unquote(jsast.Literal(key))
	return name != "" && !isGatewayName(name) && name != "call" && name != "apply"
}

// isGatewayName reports whether a built-in leads to every global.
func isGatewayName(name string) bool {
	switch name {
	case "globalThis", "global", "self", "eval", "Function":
		return true
	}
	return false
}
