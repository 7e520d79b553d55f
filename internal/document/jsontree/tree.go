// Package jsontree builds, changes and compares JSON documents without disturbing their key order or their numbers.
package jsontree

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strconv"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// Object makes an empty object.
func Object() *document.Value { return &document.Value{Kind: document.Object} }

// Array makes an array of the items.
func Array(items ...*document.Value) *document.Value {
	return &document.Value{Kind: document.Array, Children: items}
}

// String makes a string.
func String(text string) *document.Value { return &document.Value{Kind: document.String, Text: text} }

// Number makes a number from its JSON text.
func Number(text string) *document.Value { return &document.Value{Kind: document.Number, Text: text} }

// Bool makes a boolean.
func Bool(flag bool) *document.Value {
	return &document.Value{Kind: document.Bool, Text: strconv.FormatBool(flag)}
}

// Parse reads JSON that has no file of its own; name stands for it in findings. It gives nil for anything else.
func Parse(name string, data []byte) *document.Value {
	var findings diag.List
	value := document.ParseJSON(diag.NewSource(name, string(data)), &findings)
	if findings.HasErrors() {
		return nil
	}
	return value
}

// Set gives an object a member, in the position of the one that it replaces, or else last.
func Set(object *document.Value, key string, value *document.Value) {
	member := *value
	member.Key = key
	if i := slices.Index(object.Children, object.Get(key)); i >= 0 {
		object.Children[i] = &member
	} else {
		object.Children = append(object.Children, &member)
	}
}

// Delete takes a member out of an object, if it is there.
func Delete(object *document.Value, key string) {
	object.Children = slices.DeleteFunc(object.Children, func(member *document.Value) bool { return member.Key == key })
}

// Ensure gives an object's member. One that is missing or null becomes an empty container of the kind first.
func Ensure(object *document.Value, key string, kind document.Kind) *document.Value {
	if !Present(object.Get(key)) {
		Set(object, key, &document.Value{Kind: kind, Place: object.Place})
	}
	return object.Get(key)
}

// Present reports whether a value is neither missing nor null.
func Present(value *document.Value) bool {
	return value != nil && value.Kind != document.Null
}

// First gives the member under the first of the keys that has one that is not null.
func First(object *document.Value, keys ...string) *document.Value {
	for _, key := range keys {
		if member := object.Get(key); Present(member) {
			return member
		}
	}
	return nil
}

// Clone copies a value and all below it. The copies keep their places.
func Clone(value *document.Value) *document.Value {
	if value == nil {
		return nil
	}
	clone := *value
	clone.Children = make([]*document.Value, len(value.Children))
	for i, child := range value.Children {
		clone.Children[i] = Clone(child)
	}
	return &clone
}

// Strings visits every string at or below a value. Keys are not visited.
func Strings(value *document.Value) iter.Seq[*document.Value] {
	return func(yield func(*document.Value) bool) { visitStrings(value, yield) }
}

func visitStrings(value *document.Value, yield func(*document.Value) bool) bool {
	if value == nil {
		return true
	}
	if value.Kind == document.String {
		return yield(value)
	}
	return !slices.ContainsFunc(value.Children, func(child *document.Value) bool { return !visitStrings(child, yield) })
}

// Depth counts the containers that lie within one another.
func Depth(value *document.Value) int {
	deepest := 0
	for _, child := range value.Children {
		deepest = max(deepest, 1+Depth(child))
	}
	return deepest
}

// Compact writes a value on one line.
func Compact(value *document.Value) string {
	data, _ := value.MarshalJSON() // it has no way to fail
	return string(data)
}

// Indent writes a value with two spaces a level.
func Indent(value *document.Value) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(Compact(value)), "", "  ") // Compact's output is JSON
	return out.String()
}

// Text is a value as it reads inside a longer text: a string bare, anything else as JSON.
func Text(value *document.Value) string {
	if value.Is(document.String) {
		return value.Text
	}
	return Compact(value)
}
