package generate

import (
	"regexp"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/sandbox/scenario"
)

// A list is an array of the file that holds both our items and the author's.
type list struct {
	array    *document.Value
	items    []*document.Value
	byDigest map[string]*document.Value
}

func openList(array *document.Value) *list {
	l := &list{array: array, items: slices.Clone(array.Items()), byDigest: map[string]*document.Value{}}
	for _, item := range l.items {
		l.byDigest[digestOf(item)] = item
	}
	return l
}

func digestOf(value *document.Value) string { return digest(document.Digest(value)) }

// follow replaces the item that was written before, or removes it if fresh is nil. An item that the author
// has edited or deleted is not found, and so stays as it is. It returns the digest to remember.
func (l *list) follow(written string, fresh *document.Value, isNew bool) string {
	i := slices.Index(l.items, l.byDigest[written])
	switch {
	case fresh == nil && i >= 0:
		l.items = slices.Delete(l.items, i, i+1)
	case fresh == nil, i < 0 && !isNew && written != "":
	case i >= 0 && digestOf(fresh) != written:
		l.items[i] = fresh
		return digestOf(fresh)
	case i < 0:
		if l.byDigest[digestOf(fresh)] == nil {
			l.items = append(l.items, fresh)
		}
		return digestOf(fresh)
	}
	return written
}

// putNarrowerFirst moves each new mock before the first one that would answer in its place, as /items/{id} would for /items/search.
func (l *list) putNarrowerFirst() {
	patternOf := func(mock *document.Value) string { return mock.Get("url", "$matches").Str() }
	var patterns scenario.PatternIndex
	var indexed []*document.Value
	matchers := map[*document.Value]*regexp.Regexp{}
	sample := strings.NewReplacer(anySegment, "~", pathEnd, "", `\`, "", "^", "")
	for i, mock := range l.items {
		if patternOf(mock) == "" {
			continue
		}
		matchers[mock], _ = regexp.Compile(patternOf(mock)) // nil for one of the author's that only JavaScript reads
		if !l.isWritten(mock) {
			address, at := sample.Replace(patternOf(mock)), i
			for _, position := range patterns.Candidates(address) {
				earlier := indexed[position]
				if matchers[earlier] != nil && earlier.Get("method").Str() == mock.Get("method").Str() && matchers[earlier].MatchString(address) {
					at = min(at, slices.Index(l.items, earlier))
				}
			}
			copy(l.items[at+1:i+1], l.items[at:i])
			l.items[at] = mock
		}
		patterns.Add(patternOf(mock))
		indexed = append(indexed, mock)
	}
}

func (l *list) isWritten(item *document.Value) bool {
	return item.Place.Source != nil && item.Place.Source == l.array.Place.Source
}

// edits writes the array anew, with each item that was there already in its own text.
func (l *list) edits() []diag.Edit {
	if slices.Equal(l.items, l.array.Items()) {
		return nil
	}
	source := l.array.Place.Source
	start, _ := source.Line(source.Position(l.array.Place.Start).Line)
	line := source.Text[start:l.array.Place.Start]
	outer := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	inner := source.LineEnd() + outer + "  "
	var texts []string
	for _, item := range l.items {
		if l.isWritten(item) {
			texts = append(texts, inner+item.Place.Text())
		} else {
			texts = append(texts, inner+strings.ReplaceAll(layOut(item), "\n", inner))
		}
	}
	return []diag.Edit{{Start: l.array.Place.Start + 1, End: l.array.Place.End - 1, Text: strings.Join(texts, ",") + source.LineEnd() + outer}}
}

// layOut writes a value on one line if that is short, and else a line for each child.
func layOut(value *document.Value) string {
	const room = 110
	if len(value.Children) == 0 {
		return document.Compact(value)
	}
	var parts []string
	for _, child := range value.Children {
		if parts = append(parts, layOut(child)); value.Is(document.Object) {
			parts[len(parts)-1] = document.QuoteJSON(child.Key) + ": " + parts[len(parts)-1]
		}
	}
	opening, closing, pad := "[", "]", ""
	if value.Is(document.Object) {
		opening, closing, pad = "{", "}", " "
	}
	if line := strings.Join(parts, ", "); len(line) <= room && !strings.Contains(line, "\n") {
		return opening + pad + line + pad + closing
	}
	return opening + strings.ReplaceAll("\n"+strings.Join(parts, ",\n"), "\n", "\n  ") + "\n" + closing
}
