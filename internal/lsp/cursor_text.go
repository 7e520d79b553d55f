package lsp

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// wordAt gives the run of a key's or an id's characters around an offset.
func wordAt(source *diag.Source, offset int) diag.Place {
	inID := func(r rune) bool { return inName(r) || strings.ContainsRune(".-*", r) }
	return source.Span(len(strings.TrimRightFunc(source.Text[:offset], inID)), len(source.Text)-len(strings.TrimLeftFunc(source.Text[offset:], inID)))
}

func lineAround(source *diag.Source, offset int) (before, after string) {
	start, end := source.Line(source.Position(offset).Line)
	offset = min(max(offset, start), end)
	return source.Text[start:offset], source.Text[offset:end]
}

// cursorInFrontmatter knows top-level keys, their values and the items of their lists. The block need not be closed yet.
func cursorInFrontmatter(source *diag.Source, offset int) *cursor {
	lines := strings.Split(strings.TrimPrefix(source.Text[:offset], diag.BOM), "\n")
	if len(lines) < 2 || strings.TrimSpace(lines[0]) != "---" {
		return nil
	}
	key, written := "", "" // written is the key's value, up to the cursor
	for _, line := range lines[1:] {
		if strings.HasPrefix(line, "---") {
			return nil
		}
		written += "\n" + line
		if name, rest, isMember := strings.Cut(line, ":"); isMember && name != "" && inName(rune(name[0])) {
			key, written = strings.TrimSpace(name), rest
		}
	}
	// The added line closes a block that is still open, and is only body text after any other.
	root, _ := document.ParseFrontmatter(diag.NewSource(source.Path, source.Text+"\n---\n"), &diag.List{})
	if root == nil {
		root = &document.Value{Kind: document.Object}
	}
	word := wordAt(source, offset)
	value := &document.Value{Kind: document.String, Key: key, Text: word.Text()}
	list := &document.Value{Kind: document.Array, Key: key, Children: root.Get(key).Items()}
	before, _ := lineAround(source, word.Start)
	_, after := lineAround(source, word.End)
	inBrackets := strings.HasPrefix(strings.TrimSpace(written), "[") && !strings.Contains(written, "]")
	wantsList := schemas()[markdownFile].Get("properties", key, "type").Str() == "array"
	switch {
	case before == "" && !strings.HasPrefix(word.Text(), "-"):
		return &cursor{trail: []*document.Value{root, {Key: word.Text()}}, onKey: true, word: word}
	case strings.Contains(before, "#"):
		return nil
	case inBrackets, strings.HasPrefix(strings.TrimLeft(before, " \t"), "- "):
		return &cursor{trail: []*document.Value{root, list, value}, word: word}
	case wantsList && strings.HasSuffix(before, " ") && strings.TrimSpace(before+after) == key+":" && len(list.Children) == 0:
		return &cursor{trail: []*document.Value{root, list, value}, word: word, unbracketed: true}
	default:
		return &cursor{trail: []*document.Value{root, value}, word: word}
	}
}

// cursorInRoute knows only the string of `export const feature`. The rest is for TypeScript's own server.
func cursorInRoute(source *diag.Source, offset int) *cursor {
	word := wordAt(source, offset)
	before, _ := lineAround(source, word.Start)
	head := strings.Join(strings.Fields(before), "")
	declared, quote, _ := strings.Cut(head, "=")
	if name, _, _ := strings.Cut(declared, ":"); name != "exportconstfeature" || len(quote) != 1 || !strings.ContainsAny(quote, "'\"`") {
		return nil
	}
	return cursorInCode("feature", word)
}

// cursorInTestCode knows only the name in `callTool("name"`.
func cursorInTestCode(source *diag.Source, offset int) *cursor {
	for _, call := range toolCalls(source) {
		if call.Start <= offset && offset <= call.End {
			return cursorInCode("tool", call)
		}
	}
	return nil
}

var toolCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\\bcallTool\\(\\s*['\"`]([\\w.-]*)") })

// toolCalls gives the place of each tool's name in a test written in TypeScript.
func toolCalls(source *diag.Source) (names []diag.Place) {
	for _, match := range toolCall().FindAllStringSubmatchIndex(source.Text, -1) {
		names = append(names, source.Span(match[2], match[3]))
	}
	return names
}

// cursorInCode treats a word as the value of a key, so that the table of references applies.
func cursorInCode(key string, word diag.Place) *cursor {
	return &cursor{trail: []*document.Value{{Kind: document.Object}, {Kind: document.String, Key: key, Text: word.Text()}}, word: word}
}

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_'
}
