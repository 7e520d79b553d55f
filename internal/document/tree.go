package document

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strconv"

	"neuralis/internal/diag"
)

// NewObject makes an empty object.
func NewObject() *Value { return &Value{Kind: Object} }

// ObjectOf makes an object of keys and values, given in turn. A value is a *Value, a string or a bool; a nil one is left out.
func ObjectOf(keysAndValues ...any) *Value {
	object := NewObject()
	for pair := range slices.Chunk(keysAndValues, 2) {
		switch key := pair[0].(string); value := pair[1].(type) {
		case string:
			SetMember(object, key, NewString(value))
		case bool:
			SetMember(object, key, NewBool(value))
		case *Value:
			if value != nil {
				SetMember(object, key, value)
			}
		}
	}
	return object
}

// NewArray makes an array of the items.
func NewArray(items ...*Value) *Value {
	return &Value{Kind: Array, Children: items}
}

// NewString makes a string.
func NewString(text string) *Value { return &Value{Kind: String, Text: text} }

// NewNumber makes a number from its JSON text.
func NewNumber(text string) *Value { return &Value{Kind: Number, Text: text} }

// NewBool makes a boolean.
func NewBool(flag bool) *Value {
	return &Value{Kind: Bool, Text: strconv.FormatBool(flag)}
}

// ParseValue reads JSON that has no file of its own; name stands for it in findings. It gives nil for anything else.
func ParseValue(name string, data []byte) *Value {
	var findings diag.List
	value := ParseJSON(diag.NewSource(name, string(data)), &findings)
	if findings.HasErrors() {
		return nil
	}
	return value
}

// SetMember gives an object a member, in the position of the one that it replaces, or else last.
func SetMember(object *Value, key string, value *Value) {
	member := *value
	member.Key = key
	if i := slices.Index(object.Children, object.Get(key)); i >= 0 {
		object.Children[i] = &member
	} else {
		object.Children = append(object.Children, &member)
	}
}

// DeleteMember takes a member out of an object, if it is there.
func DeleteMember(object *Value, key string) {
	object.Children = slices.DeleteFunc(object.Children, func(member *Value) bool { return member.Key == key })
}

// EnsureMember gives an object's member. One that is missing or null becomes an empty container of the kind first.
func EnsureMember(object *Value, key string, kind Kind) *Value {
	if !Present(object.Get(key)) {
		SetMember(object, key, &Value{Kind: kind, Place: object.Place})
	}
	return object.Get(key)
}

// Present reports whether a value is neither missing nor null.
func Present(value *Value) bool {
	return value != nil && value.Kind != Null
}

// First gives the member under the first of the keys that has one that is not null.
func First(object *Value, keys ...string) *Value {
	for _, key := range keys {
		if member := object.Get(key); Present(member) {
			return member
		}
	}
	return nil
}

// Clone copies a value and all below it. The copies keep their places.
func Clone(value *Value) *Value {
	if value == nil {
		return nil
	}
	clone := *value
	clone.Children = make([]*Value, len(value.Children))
	for i, child := range value.Children {
		clone.Children[i] = Clone(child)
	}
	return &clone
}

// All visits a value and every value within it, parents first.
func All(value *Value) iter.Seq[*Value] {
	return func(yield func(*Value) bool) { visit(value, yield) }
}

// AllStrings is All for strings alone. Keys are not visited.
func AllStrings(value *Value) iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		visit(value, func(v *Value) bool { return v.Kind != String || yield(v) })
	}
}

func visit(value *Value, yield func(*Value) bool) bool {
	return value == nil || yield(value) && !slices.ContainsFunc(value.Children, func(child *Value) bool { return !visit(child, yield) })
}

// Each returns one member of each object that has it.
func Each(objects []*Value, key string) (members []*Value) {
	for _, object := range objects {
		if member := object.Get(key); member != nil {
			members = append(members, member)
		}
	}
	return members
}

// An Index finds the children of containers that may have thousands. It reads each container once.
type Index map[*Value]map[string]*Value

// Get returns an object's member by its key, an array's item by its number, or nil.
func (x Index) Get(container *Value, key string) *Value {
	if container != nil && x[container] == nil {
		x[container] = make(map[string]*Value, len(container.Children))
		for i, child := range container.Children {
			if container.Kind == Array {
				x[container][strconv.Itoa(i)] = child
			} else {
				x[container][child.Key] = child
			}
		}
	}
	return x[container][key]
}

// Set is SetMember, for an object that nothing else changes.
func (x Index) Set(object *Value, key string, value *Value) {
	member := *value
	member.Key = key
	if old := x.Get(object, key); old != nil {
		object.Children[slices.Index(object.Children, old)] = &member
	} else {
		object.Children = append(object.Children, &member)
	}
	x[object][key] = &member
}

// Ensure is EnsureMember, for an object that nothing else changes.
func (x Index) Ensure(object *Value, key string, kind Kind) *Value {
	if !Present(x.Get(object, key)) {
		x.Set(object, key, &Value{Kind: kind, Place: object.Place})
	}
	return x.Get(object, key)
}

// Member is Value.Get, which finds nothing in an array.
func (x Index) Member(value *Value, keys ...string) *Value {
	for _, key := range keys {
		if !value.Is(Object) {
			return nil
		}
		value = x.Get(value, key)
	}
	return value
}

// KeysOfBoth returns the keys of one object, and then those that only the other has.
func (x Index) KeysOfBoth(one, other *Value) []string {
	return append(one.Keys(), slices.DeleteFunc(other.Keys(), func(key string) bool { return x.Member(one, key) != nil })...)
}

// Depth counts the containers that lie within one another.
func Depth(value *Value) int {
	deepest := 0
	for _, child := range value.Children {
		deepest = max(deepest, 1+Depth(child))
	}
	return deepest
}

// Compact writes a value on one line.
func Compact(value *Value) string {
	return string(value.appendJSON(nil))
}

// Indent writes a value with two spaces a level.
func Indent(value *Value) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(Compact(value)), "", "  ") // Compact's output is JSON
	return out.String()
}

// TextOf is a value as it reads inside a longer text: a string bare, anything else as JSON.
func TextOf(value *Value) string {
	if value.Is(String) {
		return value.Text
	}
	return Compact(value)
}
