package document

import (
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
)

const (
	fence = "---"
	// Below this depth, frontmatter is read as text.
	maxFrontmatterDepth = 32
)

// ParseFrontmatter reads the block between two "---" lines at the top of a markdown file. It gives an object,
// or nil if there is no block, and the offset of the text that follows.
//
// Much real frontmatter is not YAML, and the host's reader is lenient, so this one refuses nothing: what does not
// parse as a list, a map or a quoted text is plain text. Every scalar is a String, and a key with no value is Null.
// As in the host, a "#" starts a comment in a list and stays in a plain value, and aliases are not expanded.
func ParseFrontmatter(source *diag.Source, findings *diag.List) (frontmatter *Value, body int) {
	r := frontmatterReader{source: source, text: source.Text, findings: findings, anchors: map[string]bool{}}
	top := len(r.text) - len(strings.TrimPrefix(r.text, diag.BOM))
	opening := r.lineAt(top)
	for opening.blank() && opening.next < len(r.text) {
		opening = r.lineAt(opening.next)
	}
	if !r.isFence(opening) {
		return nil, top
	}
	// Without a key before any prose, the dashes are a horizontal rule.
	closing, first := r.lineAt(opening.next), line{}
	for ; closing.begin < len(r.text) && !r.isFence(closing); closing = r.lineAt(closing.next) {
		if first.blank() && r.significant(closing) {
			first = closing
		}
	}
	_, _, startsWithKey := r.key(first, true)
	switch place := source.Span(opening.start, opening.end); {
	case !startsWithKey && (!r.isFence(closing) || opening.begin > top):
		return nil, top
	case !r.isFence(closing):
		findings.Add(RuleFrontmatterUnclosed.At(place, "the frontmatter is never closed, so the host reads none of it").
			WithHint("end it with a line that holds only ---"))
		return nil, top
	case opening.begin > top:
		findings.Add(ruleFrontmatterNotFirst.At(place, "blank lines come before the frontmatter, so the host may read none of it").
			WithHint("make --- the first line"))
	}
	var lines []line
	for at := opening.next; at < closing.begin; at = lines[len(lines)-1].next {
		lines = append(lines, r.lineAt(at))
	}
	frontmatter = r.mapping(r.trim(lines), 0)
	frontmatter.Place = source.Span(opening.start, closing.end)
	return frontmatter, closing.next
}

// Prose gives a frontmatter field that is meant as text, whatever it looked like: `[beta]` is not a list there.
func (v *Value) Prose() string {
	if v.Is(Array) || v.Is(Object) {
		return strings.Join(strings.Fields(v.Place.Text()), " ")
	}
	return strings.TrimSpace(v.Str())
}

type frontmatterReader struct {
	source   *diag.Source
	text     string
	findings *diag.List
	anchors  map[string]bool
	slips    int
	sawAlias bool
}

// A line is four offsets: where it begins, where its content starts and ends, and where the next one begins.
type line struct{ begin, start, end, next int }

func (l line) indent() int { return l.start - l.begin }
func (l line) blank() bool { return l.start == l.end }

func (r *frontmatterReader) lineAt(begin int) line {
	l := line{begin: begin, start: begin, end: len(r.text), next: len(r.text)}
	if i := strings.IndexAny(r.text[begin:], "\r\n"); i >= 0 {
		l.end, l.next = begin+i, begin+i+1
		if strings.HasPrefix(r.text[l.end:], "\r\n") {
			l.next++
		}
	}
	l.end = begin + len(strings.TrimRight(r.content(l), " \t"))
	return r.skip(l, 0)
}

// skip moves the start of a line's content past some bytes and the white space after them.
func (r *frontmatterReader) skip(l line, bytes int) line {
	l.start = l.end - len(strings.TrimLeft(r.content(l)[bytes:], " \t"))
	return l
}

func (r *frontmatterReader) content(l line) string { return r.text[l.start:l.end] }

func (r *frontmatterReader) isFence(l line) bool { return l.indent() == 0 && r.content(l) == fence }

func (r *frontmatterReader) significant(l line) bool { return !l.blank() && r.text[l.start] != '#' }

func (r *frontmatterReader) isItem(l line) bool {
	text := r.content(l)
	return text == "-" || strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "-\t")
}

// trim drops the blank lines and comments at the start.
func (r *frontmatterReader) trim(lines []line) []line {
	if first := slices.IndexFunc(lines, r.significant); first >= 0 {
		return lines[first:]
	}
	return nil
}

// span is the place of the lines, the first of which is significant, up to the last that is.
func (r *frontmatterReader) span(lines []line) diag.Place {
	last := len(lines) - 1
	for last > 0 && !r.significant(lines[last]) {
		last--
	}
	return r.source.Span(lines[0].start, lines[last].end)
}

func (r *frontmatterReader) slip(finding diag.Finding) {
	if r.slips++; r.slips <= maxSlips {
		r.findings.Add(finding)
	}
}

// key splits "key: rest". Where only a key can stand, it may hold spaces or lack the one after its colon.
func (r *frontmatterReader) key(l line, loose bool) (key *Value, rest line, ok bool) {
	text := r.content(l)
	if !r.significant(l) || r.isItem(l) || strings.ContainsRune("[]{}|>", rune(text[0])) {
		return nil, l, false
	}
	name, size, quoted := unquote(text)
	if !quoted {
		name, _, _ = strings.Cut(text, ":")
		name = strings.TrimRight(name, " \t")
		size = len(name)
	}
	after, hasColon := strings.CutPrefix(strings.TrimLeft(text[size:], " \t"), ":")
	spaced, oneWord := after == "" || after[0] == ' ' || after[0] == '\t', quoted || !strings.ContainsAny(name, " \t")
	switch {
	case !hasColon || size == 0:
	case spaced && (oneWord || loose), loose && oneWord && !strings.HasPrefix(after, "//"):
		return &Value{Text: name, Place: r.source.Span(l.start, l.start+size)}, r.skip(l, len(text)-len(after)), true
	}
	return nil, l, false
}

// block reads lines of their own, the first of which is significant.
func (r *frontmatterReader) block(lines []line, inList bool, depth int) *Value {
	if depth < maxFrontmatterDepth {
		if r.isItem(lines[0]) {
			return r.list(lines, depth)
		}
		if _, _, ok := r.key(lines[0], false); ok {
			return r.mapping(lines, depth)
		}
	}
	return r.inline(lines, lines[0].indent(), inList)
}

func (r *frontmatterReader) mapping(lines []line, depth int) *Value {
	object := &Value{Kind: Object}
	if len(lines) > 0 {
		object.Place = r.span(lines)
	}
	indexByKey := map[string]int{}
	for len(lines) > 0 {
		indent := lines[0].indent()
		length := 1 + countUntil(lines[1:], func(l line) bool {
			if l.indent() > indent {
				return false
			}
			_, _, isKey := r.key(l, true)
			return isKey
		})
		entry := lines[:length]
		lines = lines[length:]
		key, rest, ok := r.key(entry[0], true)
		if !ok {
			r.stray(entry[0])
			continue
		}
		entry[0] = rest
		member := r.value(entry, indent, depth)
		member.Key, member.KeyPlace = key.Text, key.Place
		if earlier, repeated := indexByKey[key.Text]; repeated {
			first, _ := object.Children[earlier].KeyPlace.Range()
			r.slip(ruleFrontmatterDuplicateKey.At(key.Place, "duplicate key %s: this value replaces the one on line %d", diag.Quote(key.Text), first.Line).
				WithHint("keep one of the two"))
			object.Children[earlier] = member
			continue
		}
		indexByKey[key.Text] = len(object.Children)
		object.Children = append(object.Children, member)
	}
	return object
}

// value reads what follows a key: the rest of its line, which comes first in lines, and the lines below.
func (r *frontmatterReader) value(lines []line, keyIndent, depth int) *Value {
	lines[0] = r.skipAnchor(lines[0])
	first, below := lines[0], r.trim(lines[1:])
	switch {
	case r.significant(first), !first.blank() && below == nil: // `color: #fff` is no comment
		return r.inline(lines, keyIndent+1, false)
	case below == nil:
		return &Value{Place: r.source.Span(first.end, first.end)}
	default:
		return r.block(below, false, depth+1)
	}
}

func (r *frontmatterReader) list(lines []line, depth int) *Value {
	array := &Value{Kind: Array, Place: r.span(lines)}
	for len(lines) > 0 {
		dash := lines[0]
		length := 1 + countUntil(lines[1:], func(l line) bool { return l.indent() <= dash.indent() && r.isItem(l) })
		lines[0] = r.skipAnchor(r.skip(dash, len("-")))
		item := &Value{Place: r.source.Span(dash.start, dash.start+1)}
		if content := r.trim(lines[:length]); content != nil {
			item = r.block(content, true, depth+1)
		}
		array.Children = append(array.Children, item)
		lines = lines[length:]
	}
	return array
}

func (r *frontmatterReader) stray(l line) {
	r.slip(ruleFrontmatterNotYAML.At(r.source.Span(l.start, l.end), "the line %s belongs to no key, and is not read", diag.Quote(r.content(l))).
		WithHint("indent it if it continues the line above, or write it as key: value"))
}

func countUntil(lines []line, stop func(line) bool) int {
	if i := slices.IndexFunc(lines, stop); i >= 0 {
		return i
	}
	return len(lines)
}

var (
	RuleFrontmatterUnclosed = diag.Define(diag.Rule{
		ID: "frontmatter/unclosed", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Error,
		Summary:     "Frontmatter has no closing line",
		Explanation: "The host then takes it for ordinary text, so the file has no name, no description and no feature gate.",
		Failing:     example.Greeting("").Replacing("---\n\n", "\n"),
		Passing:     example.Greeting(""),
	})
	ruleFrontmatterNotFirst = diag.Define(diag.Rule{
		ID: "frontmatter/not-first", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "Blank lines come before the frontmatter",
		Explanation: "Most readers look for it on the first line only.",
		Failing:     example.Greeting("").Replacing("---", "\n---"),
		Passing:     example.Greeting(""),
	})
	ruleFrontmatterDuplicateKey = diag.Define(diag.Rule{
		ID: "frontmatter/duplicate-key", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Error,
		Summary:     "Frontmatter has a key twice",
		Explanation: "One value is dropped without a word, and strict YAML readers refuse the file.",
		Failing:     example.Greeting("name: welcome\n"),
		Passing:     example.Greeting(""),
	})
	ruleFrontmatterNotYAML = diag.Define(diag.Rule{
		ID: "frontmatter/not-yaml", Basis: diag.Advice, Validate: diag.Off, Check: diag.Note,
		Summary:     "Frontmatter is not strict YAML",
		Explanation: "The host's reader is lenient. Other programs that read skills may refuse the file.",
		Failing:     example.Greeting("usage: Use when: someone joins\n"),
		Passing:     example.Greeting("usage: \"Use when: someone joins\"\n"),
	})
)
