package bundle

// esbuild keeps every export of a module whose namespace is passed on, as zod does with `z`, even if the code only
// ever writes `z.string`. This file drops the members that nothing reads, and has esbuild shake the bundle again.

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
	"neuralis/internal/jsast"
)

// A member is one line of `__export(namespace, { key: () => variable, … })`.
type member struct {
	key, variable string
	start, end    int // offsets in the bundle
}

// namespaceUses is what a bundle does with its namespace objects.
type namespaceUses struct {
	members map[string][]member // by namespace
	read    map[[2]string]bool  // a namespace and a key
	called  map[[2]string]bool
	// escaped has the variables that are used in any way other than to read a fixed key.
	escaped map[string]bool
	// ignoresThis has the top-level functions that cannot see the object that they are called on.
	ignoresThis map[string]bool
	// maySeeThis has the variables that are assigned, or that any declaration gives a function with a `this`.
	maySeeThis map[string]bool
}

// withoutUnreadExports returns the bundle without the exports that no code can read, and without what only they need.
func (l layout) withoutUnreadExports() layout {
	if bytes.Count(l.text, []byte("\n__export(")) < 2 { // the first is the entry's
		return l
	}
	tokens := slices.Collect(jsast.Tokens(l.text))
	if slices.ContainsFunc(tokens, func(token jsast.Token) bool { return token.Is("eval") }) { // it can reach any variable
		return l
	}
	unread := findNamespaceUses(tokens).unread()
	if len(unread) == 0 {
		return l
	}
	result := api.Transform(string(l.markedForShaking(tokens, unread)), api.TransformOptions{
		Target: bundler.GuestTarget, Charset: api.CharsetUTF8, TreeShaking: api.TreeShakingTrue, LegalComments: api.LegalCommentsInline,
	})
	kept := namesIn(result.Code)
	if len(result.Errors) > 0 || kept.Guessed {
		return l
	}
	return newLayout(l.unmarked(result.Code, kept.Declared), func(name string) string { return name })
}

// startWith reports whether the tokens start with these words. An empty word stands for any token.
func startWith(tokens []jsast.Token, words ...string) bool {
	for i, word := range words {
		if i >= len(tokens) || word != "" && !tokens[i].Is(word) {
			return false
		}
	}
	return true
}

func findNamespaceUses(tokens []jsast.Token) namespaceUses {
	uses := namespaceUses{
		members: map[string][]member{}, read: map[[2]string]bool{}, called: map[[2]string]bool{},
		escaped: map[string]bool{}, ignoresThis: map[string]bool{}, maySeeThis: map[string]bool{},
	}
	var function string // the latest at the top level
	for i := 0; i < len(tokens); i++ {
		rest, token := tokens[i:], tokens[i]
		isTop := token.Depth == topDepth && token.StartsLine
		switch {
		case isTop && startWith(rest, "var", "", "=", "{", "}", ";", "__export", "(", "", ",", "{"):
			namespace := string(rest[1].Text)
			for i += 11; startWith(tokens[i:], "", ":", "(", ")", "=>", ""); i += 7 {
				if !tokens[i+5].IsName() || !tokens[i+6].Is(",") && !tokens[i+6].Is("}") {
					break // any other value counts as ordinary code, with the members after it
				}
				found := member{string(tokens[i].Text), string(tokens[i+5].Text), tokens[i].Start, tokens[i+5].End()}
				if tokens[i+6].Is(",") {
					found.end = tokens[i+6].End()
				}
				uses.members[namespace] = append(uses.members[namespace], found)
			}
			i--
		case isTop && (token.Is("function") || startWith(rest, "async", "function")):
			function = string(rest[slices.IndexFunc(rest, func(t jsast.Token) bool { return t.Is("(") })-1].Text)
			uses.ignoresThis[function] = true
		case isTop && startWith(rest, "var", "", "=", "__name", "(") && startWith(afterBrackets(rest[4:]), ";"): // a function or a class
			function = string(rest[1].Text)
			uses.ignoresThis[function] = true
			i += 2
		case isTop && !token.Is("}"):
			function = ""
			fallthrough
		default:
			if token.Is("this") {
				uses.maySeeThis[function] = true
			} else if token.IsName() {
				uses.note(rest, tokens[i-1])
			}
		}
		if token.Is("=") || token.Is("of") {
			for _, target := range lastOperand(tokens[:i]) {
				uses.maySeeThis[string(target.Text)] = true
			}
		}
	}
	maps.DeleteFunc(uses.ignoresThis, func(name string, _ bool) bool { return uses.maySeeThis[name] })
	return uses
}

// afterBrackets takes the tokens from an opening bracket on, and returns those after its pair.
func afterBrackets(tokens []jsast.Token) []jsast.Token {
	end := 1
	for end < len(tokens) && tokens[end].Depth > tokens[0].Depth {
		end++
	}
	return tokens[min(end+1, len(tokens)):]
}

// lastOperand returns the variable that ends the tokens, or all that is within the brackets that do, as in a pattern.
func lastOperand(tokens []jsast.Token) []jsast.Token {
	last := len(tokens) - 1
	if tokens[last].IsName() {
		return tokens[last:]
	}
	start := last
	for start > 0 && tokens[start-1].Depth > tokens[last].Depth {
		start--
	}
	return tokens[start:last]
}

// note takes the tokens from a variable on, and the one before it.
func (u namespaceUses) note(rest []jsast.Token, previous jsast.Token) {
	name := string(rest[0].Text)
	if !startWith(rest, "", ".", "", "") {
		u.escaped[name] = true
		return
	}
	use, next := [2]string{name, string(rest[2].Text)}, rest[3]
	u.read[use] = true
	if next.Is("(") && !previous.Is("new") || next.Kind == js.TemplateToken || next.Kind == js.TemplateStartToken || startWith(rest[3:], "?.", "(") {
		u.called[use] = true
	}
}

// unread lists the members that no code can read.
func (u namespaceUses) unread() (unread []member) {
	isWhole := maps.Clone(u.escaped)
	for use := range u.read {
		// A method, such as the inherited hasOwnProperty, is given the whole object.
		i := slices.IndexFunc(u.members[use[0]], func(m member) bool { return m.key == use[1] })
		if i < 0 || u.called[use] && !u.ignoresThis[u.members[use[0]][i].variable] {
			isWhole[use[0]] = true
		}
	}
	isRead := func(namespace string, m member) bool {
		return isWhole[namespace] || u.read[[2]string{namespace, m.key}]
	}
	for grew := true; grew; { // a member may be a namespace too
		grew = false
		for namespace, members := range u.members {
			for _, m := range members {
				if isRead(namespace, m) && !isWhole[m.variable] {
					isWhole[m.variable], grew = true, true
				}
			}
		}
	}
	for namespace, members := range u.members {
		for _, m := range members {
			if !isRead(namespace, m) {
				unread = append(unread, m)
			}
		}
	}
	return unread
}

// sectionMark starts each section while esbuild, which drops comments, has the bundle.
const sectionMark = "__neuralisSection"

// markedForShaking returns the bundle's statements without the unread members. Each `__name(f, "f")` gets its
// first argument in quotes, since the call would otherwise keep an unused function.
func (l layout) markedForShaking(tokens []jsast.Token, unread []member) []byte {
	edits := []edit{{0, len(scopeStart), ""}}
	for i, file := range l.sections {
		edits = append(edits, edit{file.start, file.start, fmt.Sprintf("\n%s(%d);\n", sectionMark, i)})
	}
	for _, m := range unread {
		edits = append(edits, edit{m.start, m.end, ""})
	}
	for i, token := range tokens {
		if i > 0 && !token.Is("__name") {
			edits = append(edits, l.withoutPurityMarks(tokens[i-1].End(), token.Start)...)
		}
		if token.Depth == topDepth && token.StartsLine && isNameCall(tokens[i:]) && tokens[i+2].IsName() {
			edits = append(edits, edit{tokens[i+2].Start, tokens[i+2].End(), `"` + string(tokens[i+2].Text) + `"`})
		}
	}
	return edited(l.text[:l.sections[len(l.sections)-1].end], edits)
}

// withoutPurityMarks empties the comments between two tokens that would let esbuild drop a call. Local runs make the call, and a mark may be wrong.
func (l layout) withoutPurityMarks(start, end int) (edits []edit) {
	for _, mark := range []string{"@__PURE__", "@__NO_SIDE_EFFECTS__"} {
		if at := bytes.LastIndex(l.text[start:end], []byte(mark)); at >= 0 {
			edits = append(edits, edit{start + at, start + at + len(mark), ""})
		}
	}
	return edits
}

// unmarked is the reverse of markedForShaking, for the code in which only the declared names are left.
func (l layout) unmarked(code []byte, declared []string) []byte {
	isDeclared := map[string]bool{}
	addTo(isDeclared, declared)
	var edits []edit
	tokens := slices.Collect(jsast.Tokens(code))
	for i, token := range tokens {
		switch rest := tokens[i:]; {
		case token.Depth > 0:
		case startWith(rest, sectionMark, "(", "", ")", ";"):
			comment := ""
			if index, _ := strconv.ParseFloat(string(rest[2].Text), 64); index > 0 { // esbuild prints 1000 as 1e3
				comment = "\n// " + l.sections[int(index)].name
			}
			edits = append(edits, edit{token.Start, rest[4].End(), comment})
		case isNameCall(rest) && jsast.IsQuoted(rest[2].Text):
			if name := jsast.Unquote(rest[2].Text); isDeclared[name] {
				edits = append(edits, edit{rest[2].Start, rest[2].End(), name})
			} else {
				edits = append(edits, edit{token.Start, rest[6].End() + len("\n"), ""})
			}
		}
	}
	return slices.Concat([]byte(scopeStart), edited(code, edits), []byte(scopeEnd+"\n"))
}
