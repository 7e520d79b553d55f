package document

import "strings"

// A flowReader reads frontmatter's [a, b] and {a: b}. It gives nil for what is not one, which is then text.
type flowReader struct {
	*frontmatterReader
	at, end int
}

// atEnd moves past white space and comments, and reports whether nothing else is left.
func (f *flowReader) atEnd() bool {
	for inComment := false; f.at < f.end; f.at++ {
		switch c := f.text[f.at]; {
		case c == '\n' || c == '\r':
			inComment = false
		case f.atComment():
			inComment = true
		case c != ' ' && c != '\t' && !inComment:
			return false
		}
	}
	return true
}

func (f *flowReader) atComment() bool {
	return f.text[f.at] == '#' && strings.IndexByte(jsonSpace, f.text[f.at-1]) >= 0
}

func (f *flowReader) take(c byte) bool {
	if f.atEnd() || f.text[f.at] != c {
		return false
	}
	f.at++
	return true
}

func (f *flowReader) value(depth int) *Value {
	switch {
	case depth == maxFrontmatterDepth:
		return nil
	case f.take('['):
		return f.container(Array, ']', depth)
	case f.take('{'):
		return f.container(Object, '}', depth)
	default:
		return f.scalar(",]}")
	}
}

func (f *flowReader) container(kind Kind, closer byte, depth int) *Value {
	container, start := &Value{Kind: kind}, f.at-1
	for !f.take(closer) {
		key := &Value{}
		if kind == Object {
			if key = f.scalar(",]}:"); key == nil || !f.take(':') {
				return nil
			}
		}
		child := f.value(depth + 1)
		if child == nil || !f.take(',') && (f.atEnd() || f.text[f.at] != closer) {
			return nil
		}
		child.Key, child.KeyPlace = key.Text, key.Place
		container.Children = append(container.Children, child)
	}
	container.Place = f.source.Span(start, f.at)
	return container
}

func (f *flowReader) scalar(stops string) *Value {
	if f.atEnd() {
		return nil
	}
	start := f.at
	if c := f.text[start]; c == '"' || c == '\'' {
		text, size, ok := unquote(f.text[start:f.end])
		if !ok {
			return nil
		}
		f.at += size
		return newString(text, f.source.Span(start, f.at))
	}
	for f.at < f.end && strings.IndexByte(stops, f.text[f.at]) < 0 && !f.atComment() {
		f.at++
	}
	written := strings.TrimRight(f.text[start:f.at], jsonSpace)
	if written == "" {
		return nil
	}
	value := newString(strings.Join(strings.Fields(written), " "), f.source.Span(start, start+len(written)))
	f.isAlias(value.Text, value.Place)
	return value
}
