package document

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"neuralis/internal/diag"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// String words the kind for a message: "an object".
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// A Value is a piece of a document, with its place. A nil Value is a missing one:
// every method takes it, so look-ups can be chained without checks.
type Value struct {
	Kind  Kind
	Place diag.Place
	// Text is a string's content, or a number or boolean as written.
	Text string
	// Key and KeyPlace are set on a member of an object.
	Key      string
	KeyPlace diag.Place

	// Children are an array's items or an object's members, in order. Of a repeated key, only the last value is here.
	Children []*Value
}

// Is reports whether the value is present and of the kind.
func (v *Value) Is(kind Kind) bool {
	return v != nil && v.Kind == kind
}

// Get follows keys through objects. It gives nil if one is missing.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		members := v.Members()
		v = nil
		for _, member := range members {
			if member.Key == key {
				v = member
				break
			}
		}
	}
	return v
}

// Members gives an object's members, and nil for any other value.
func (v *Value) Members() []*Value {
	if !v.Is(Object) {
		return nil
	}
	return v.Children
}

// MembersExcept gives the members of an object that have none of the keys.
func (v *Value) MembersExcept(keys ...string) []*Value {
	return slices.DeleteFunc(slices.Clone(v.Members()), func(member *Value) bool { return slices.Contains(keys, member.Key) })
}

// Items gives an array's items, and nil for any other value.
func (v *Value) Items() []*Value {
	if !v.Is(Array) {
		return nil
	}
	return v.Children
}

// Keys gives an object's keys, in order.
func (v *Value) Keys() []string {
	var keys []string
	for _, member := range v.Members() {
		keys = append(keys, member.Key)
	}
	return keys
}

// Str gives a string's content, and "" for any other value.
func (v *Value) Str() string {
	if !v.Is(String) {
		return ""
	}
	return v.Text
}

// Strings gives the items of an array that are strings.
func (v *Value) Strings() []string {
	var texts []string
	for _, item := range v.Items() {
		if item.Is(String) {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// StringSet is Strings for a list that is searched many times.
func (v *Value) StringSet() map[string]bool {
	set := map[string]bool{}
	for _, text := range v.Strings() {
		set[text] = true
	}
	return set
}

// IsTrue reports whether the value is the boolean true.
func (v *Value) IsTrue() bool {
	return v.Is(Bool) && v.Text == "true"
}

// IsFalse reports whether the value is the boolean false.
func (v *Value) IsFalse() bool {
	return v.Is(Bool) && v.Text == "false"
}

// Float gives a number as JavaScript reads it.
func (v *Value) Float() (float64, bool) {
	if !v.Is(Number) {
		return 0, false
	}
	number, _ := strconv.ParseFloat(v.Text, 64) // out of range gives an infinity, as in JavaScript
	return number, true
}

// Opening is the first bracket of a container: the place for what it lacks.
func (v *Value) Opening() diag.Place {
	if v == nil {
		return diag.Place{}
	}
	return v.Place.Source.Span(v.Place.Start, v.Place.Start+1)
}

// Describe words the value for a message: a scalar as it is, and a container by its kind.
func (v *Value) Describe() string {
	switch {
	case v == nil:
		return "missing"
	case v.Kind == String:
		return diag.Quote(v.Text)
	case v.Kind == Number || v.Kind == Bool:
		return diag.Shorten(v.Text, 40)
	default:
		return v.Kind.String()
	}
}

// Any converts the value to maps, slices, strings, booleans and json.Number.
func (v *Value) Any() any {
	switch {
	case v == nil || v.Kind == Null:
		return nil
	case v.Kind == Bool:
		return v.IsTrue()
	case v.Kind == Number:
		return json.Number(v.Text)
	case v.Kind == String:
		return v.Text
	default:
		return ConvertChildren(v, (*Value).Any)
	}
}

// ConvertChildren makes a slice of an array, or a map of an object.
func ConvertChildren(container *Value, convert func(*Value) any) any {
	if container.Kind == Array {
		items := make([]any, len(container.Children))
		for i, item := range container.Children {
			items[i] = convert(item)
		}
		return items
	}
	members := make(map[string]any, len(container.Children))
	for _, member := range container.Children {
		members[member.Key] = convert(member)
	}
	return members
}

// MarshalJSON writes the value compactly, with its keys in the author's order.
func (v *Value) MarshalJSON() ([]byte, error) {
	return v.appendJSON(nil), nil
}

func (v *Value) appendJSON(out []byte) []byte {
	switch {
	case v == nil || v.Kind == Null:
		return append(out, "null"...)
	case v.Kind == String:
		return append(out, QuoteJSON(v.Text)...)
	case v.Text != "": // a boolean, a number, or a container that was kept unread
		return append(out, v.Text...)
	}
	brackets := "[]"
	if v.Kind == Object {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range v.Children {
		if i > 0 {
			out = append(out, ',')
		}
		if v.Kind == Object {
			out = append(append(out, QuoteJSON(child.Key)...), ':')
		}
		out = child.appendJSON(out)
	}
	return append(out, brackets[1])
}

// QuoteJSON writes text as a JSON string, which is also a JavaScript one.
func QuoteJSON(text string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return string(bytes.TrimSuffix(out.Bytes(), []byte("\n")))
}
