package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"neuralis/internal/diag"
)

// Apply makes the edits. Of two that touch, only the first is made: read the result and edit again.
func Apply(text string, edits ...diag.Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b diag.Edit) int { return cmp.Compare(a.Start, b.Start) })
	var out strings.Builder
	done := 0
	for i, edit := range edits {
		if i > 0 && edit.Start <= done {
			continue
		}
		out.WriteString(text[done:edit.Start] + edit.Text)
		done = edit.End
	}
	return out.String() + text[done:]
}

// Replace puts other JSON in the place of the value.
func (v *Value) Replace(valueJSON string) diag.Edit {
	source := v.Place.Source
	if (v.Kind == Array || v.Kind == Object) && strings.ContainsAny(v.Place.Text(), "\r\n") {
		valueJSON = layOut(valueJSON, source, indentAt(source, v.Place.Start))
	}
	return diag.Edit{Start: v.Place.Start, End: v.Place.End, Text: valueJSON}
}

// Insert adds a child to an object or an array, before the one at index, or last if there is none.
// An array takes no key. The child is laid out like its siblings.
func (v *Value) Insert(index int, key, valueJSON string) diag.Edit {
	source := v.Place.Source
	label, colon := "", ": "
	if !strings.Contains(source.Text, `": `) && strings.Contains(source.Text, `":`) {
		colon, valueJSON = ":", minify(valueJSON)
	}
	if v.Kind == Object {
		label = QuoteJSON(key) + colon
	}
	// This differs from Children only where a key is repeated.
	children := slices.SortedFunc(slices.Values(v.Children), func(a, b *Value) int { return cmp.Compare(a.start(), b.start()) })
	if len(children) == 0 {
		inside := diag.Edit{Start: v.Place.Start + 1, End: v.Place.End - 1, Text: label + valueJSON}
		if strings.Contains(strings.TrimSpace(source.Text), "\n") || len(strings.TrimSpace(source.Text)) == len(v.Place.Text()) {
			outer := indentAt(source, v.Place.Start)
			inner := outer + indentUnit(source)
			inside.Text = source.LineEnd() + inner + label + layOut(valueJSON, source, inner) + source.LineEnd() + outer
		}
		return inside
	}

	neighbour := children[min(index, len(children)-1)]
	before := source.Text[:neighbour.start()]
	gap := before[len(strings.TrimRight(before, jsonSpace)):]
	if strings.ContainsAny(gap, "\r\n") {
		indent := indentAt(source, neighbour.start())
		gap, valueJSON = source.LineEnd()+indent, layOut(valueJSON, source, indent)
	} else if gap == "" && strings.Contains(source.Text, `": `) {
		gap = " "
	}
	if index < len(children) {
		return diag.Edit{Start: neighbour.start(), End: neighbour.start(), Text: label + valueJSON + "," + gap}
	}
	return diag.Edit{Start: neighbour.Place.End, End: neighbour.Place.End, Text: "," + gap + label + valueJSON}
}

// Append adds a last child to an object or an array.
func (v *Value) Append(key, valueJSON string) diag.Edit {
	return v.Insert(len(v.Children), key, valueJSON)
}

// Remove takes a child out of an object or an array, with one comma.
func (v *Value) Remove(child *Value) diag.Edit {
	text := v.Place.Source.Text
	start, end := child.start(), child.Place.End
	// Only commas and white space go with it: what lies further off may be a repeated key or a comment.
	if after := strings.TrimLeft(text[end:], jsonSpace); strings.HasPrefix(after, ",") {
		next := strings.TrimLeft(after[1:], jsonSpace)
		return diag.Edit{Start: start, End: len(text) - len(next)}
	}
	before := strings.TrimRight(text[:start], jsonSpace)
	return diag.Edit{Start: len(strings.TrimSuffix(before, ",")), End: end}
}

const jsonSpace = " \t\r\n"

// start is where the child begins: at its key, if it has one.
func (v *Value) start() int {
	if v.KeyPlace.Source != nil {
		return v.KeyPlace.Start
	}
	return v.Place.Start
}

func indentAt(source *diag.Source, offset int) string {
	start, end := source.Line(source.Position(offset).Line)
	return leadingSpace(source.Text[start:end])
}

func leadingSpace(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// indentUnit is the indent of the file's first indented line.
func indentUnit(source *diag.Source) string {
	for line := range strings.Lines(source.Text) {
		if indent := leadingSpace(line); indent != "" && strings.TrimSpace(line) != "" {
			return indent
		}
	}
	return "  "
}

func minify(valueJSON string) string {
	var out bytes.Buffer
	if json.Compact(&out, []byte(valueJSON)) != nil {
		return valueJSON
	}
	return out.String()
}

// layOut spreads JSON over lines in the manner of the file.
func layOut(valueJSON string, source *diag.Source, indent string) string {
	var out bytes.Buffer
	if json.Indent(&out, []byte(strings.TrimSpace(valueJSON)), indent, indentUnit(source)) != nil {
		return valueJSON
	}
	return strings.ReplaceAll(out.String(), "\n", source.LineEnd())
}
