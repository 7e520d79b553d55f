package lsp

import (
	"cmp"
	"encoding/json"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// A cursor is an offset in a document that may be half typed.
type cursor struct {
	// trail leads from the root to the member or item at the cursor, which may have no key or value yet.
	trail []*document.Value
	onKey bool
	word  diag.Place // as written, with any quotes; empty if nothing is typed yet
	// unbracketed says that the word stands where frontmatter wants a list, and none has been opened.
	unbracketed bool
}

func (c *cursor) root() *document.Value   { return c.trail[0] }
func (c *cursor) parent() *document.Value { return c.trail[len(c.trail)-2] }
func (c *cursor) node() *document.Value   { return c.trail[len(c.trail)-1] }

// name is the key or the value at the cursor.
func (c *cursor) name() string {
	if c.onKey {
		return c.node().Key
	}
	return c.node().Text
}

// path joins the trail's keys with "/". An item of an array is "-", and a key that is being typed is "?".
func (c *cursor) path() string {
	var steps []string
	for i, node := range c.trail[1:] {
		switch {
		case c.trail[i].Is(document.Array):
			steps = append(steps, "-")
		case c.onKey && node == c.node():
			steps = append(steps, "?")
		default:
			steps = append(steps, cmp.Or(strings.ReplaceAll(node.Key, "/", "_"), "_"))
		}
	}
	return strings.Join(steps, "/")
}

// An outliner makes a tree of any text that is meant as JSON. document.ParseJSON stops at the first real fault.
type outliner struct {
	source *diag.Source
	offset int
	open   []*document.Value
	member *document.Value // has its key, and waits for its value
	full   bool            // a key or a value has just ended, so punctuation comes next
	found  *cursor
}

// cursorInJSON gives nil where neither a key nor a value can stand.
func cursorInJSON(source *diag.Source, offset int) *cursor {
	o := &outliner{source: source, offset: offset}
	text := source.Text
	at := strings.IndexAny(text, "{[")
	if at < 0 || offset <= at {
		return nil
	}
	for gap := at; ; gap = at {
		at = len(text) - len(strings.TrimLeft(text[at:], " \t\r\n"))
		end := tokenEnd(text, at)
		isWord := at < end && !strings.ContainsAny(text[at:at+1], "{}[]:,/")
		if o.found == nil && gap <= offset && (offset < at || offset == at && !isWord) {
			o.markGap(text[gap:offset])
		}
		if at == len(text) || len(o.open) > document.MaxDepth {
			return o.found
		}
		if strings.HasPrefix(text[at:], "//") && offset == end {
			return nil
		}
		if isWord {
			o.word(source.Span(at, end))
		} else if o.punctuation(source.Span(at, end)); len(o.open) == 0 {
			return o.found
		}
		at = end
	}
}

// tokenEnd ends an unclosed string with its line.
func tokenEnd(text string, start int) int {
	rest := text[start:]
	upTo := func(stops string) int {
		if i := strings.IndexAny(rest, stops); i >= 0 {
			return start + max(i, 1)
		}
		return len(text)
	}
	switch {
	case strings.HasPrefix(rest, "//"):
		return upTo("\r\n")
	case strings.HasPrefix(rest, "/*"):
		_, after, _ := strings.Cut(rest[2:], "*/")
		return len(text) - len(after)
	case !strings.HasPrefix(rest, `"`):
		return upTo("{}[]:,/\" \t\r\n")
	}
	escaped := false
	for i := 1; i < len(rest); i++ {
		if rest[i] == '\r' || rest[i] == '\n' {
			return start + i
		} else if rest[i] == '"' && !escaped {
			return start + i + 1
		}
		escaped = rest[i] == '\\' && !escaped
	}
	return len(text)
}

func isClosedString(text string) bool {
	return len(text) > 1 && text[0] == '"' && tokenEnd(text+"x", 0) == len(text)
}

func (o *outliner) container() *document.Value { return o.open[len(o.open)-1] }

func (o *outliner) mark(node *document.Value, onKey bool, word diag.Place) {
	o.found = &cursor{trail: append(append([]*document.Value{}, o.open...), node), onKey: onKey, word: word}
}

// markGap takes a new line for a comma that is yet to be typed.
func (o *outliner) markGap(before string) {
	here := o.source.Span(o.offset, o.offset)
	switch {
	case o.full && !strings.ContainsAny(before, "\r\n"):
	case o.member != nil && !o.full:
		o.mark(o.member, false, here)
	default:
		o.mark(&document.Value{}, o.container().Is(document.Object), here)
	}
}

func (o *outliner) word(place diag.Place) {
	written := place.Text()
	text := strings.Trim(written, `"`)
	if written[0] == '"' {
		_ = json.Unmarshal([]byte(written), &text) // half a string stays as it is written
	}
	beforeColon := strings.HasPrefix(strings.TrimLeft(o.source.Text[place.End:], " \t"), ":")
	isKey := o.container().Is(document.Object) && (o.member == nil || o.full || beforeColon)
	var node *document.Value
	if isKey {
		node = &document.Value{Key: text, KeyPlace: place}
		o.container().Children, o.member = append(o.container().Children, node), node
	} else {
		node = o.value(document.String, place)
		node.Text = text
	}
	if o.full = true; place.Start <= o.offset && (o.offset < place.End || o.offset == place.End && !isClosedString(written)) {
		o.mark(node, isKey, place)
	}
}

// value gives the waiting member its value, or else adds an item.
func (o *outliner) value(kind document.Kind, place diag.Place) *document.Value {
	node := o.member
	if node == nil {
		if node = (&document.Value{}); len(o.open) > 0 {
			o.container().Children = append(o.container().Children, node)
		}
	}
	node.Kind, node.Place, o.member = kind, place, nil
	return node
}

func (o *outliner) punctuation(place diag.Place) {
	switch place.Text() {
	case "{":
		o.open, o.full = append(o.open, o.value(document.Object, place)), false
	case "[":
		o.open, o.full = append(o.open, o.value(document.Array, place)), false
	case "}", "]":
		o.open, o.member, o.full = o.open[:len(o.open)-1], nil, true
	case ",":
		o.member, o.full = nil, false
	case ":":
		o.full = false
	}
}
