package scaffold

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"neuralis/internal/document"
)

// These build and change document values in memory, for files that are written whole and keep their order of keys.

func stringValue(text string) *document.Value {
	return &document.Value{Kind: document.String, Text: text}
}

func boolValue(flag bool) *document.Value {
	return &document.Value{Kind: document.Bool, Text: strconv.FormatBool(flag)}
}

func objectValue(members ...*document.Value) *document.Value {
	return &document.Value{Kind: document.Object, Children: members}
}

// keyed gives a copy of the value as a member of an object.
func keyed(key string, value *document.Value) *document.Value {
	member := *value
	member.Key = key
	return &member
}

// put replaces an object's member, or adds it last.
func put(object *document.Value, key string, value *document.Value) {
	if old := object.Get(key); old != nil {
		*old = *keyed(key, value)
	} else {
		object.Children = append(object.Children, keyed(key, value))
	}
}

// take removes an object's member and gives it, or nil.
func take(object *document.Value, key string) *document.Value {
	member := object.Get(key)
	if member != nil {
		// A copy, since a walk may be ranging over the children.
		object.Children = slices.DeleteFunc(slices.Clone(object.Children), func(child *document.Value) bool { return child == member })
	}
	return member
}

func compact(value *document.Value) string {
	text, _ := value.MarshalJSON() // never fails
	return string(text)
}

func indented(value *document.Value) string {
	var text bytes.Buffer
	_ = json.Indent(&text, []byte(compact(value)), "", "  ") // a value always gives sound JSON
	return text.String() + "\n"
}

func clone(value *document.Value) *document.Value {
	copied := *value
	copied.Children = nil
	for _, child := range value.Children {
		copied.Children = append(copied.Children, clone(child))
	}
	return &copied
}
