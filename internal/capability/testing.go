package capability

import (
	"cmp"
	"fmt"

	"neuralis/internal/document"
)

// An Entry is one of the tools, variants or scenarios of the testing section.
type Entry struct {
	Name string
	*document.Value
}

// Entries reads a collection, which is an object by name or an array of objects that hold their names.
func Entries(collection *document.Value) []Entry {
	if collection.Is(document.Array) {
		return mapped(collection.Items(), func(item *document.Value) Entry { return Entry{itemName(item), item} })
	}
	return mapped(collection.Members(), func(member *document.Value) Entry { return Entry{member.Key, member} })
}

// FindEntry gives the entry of a collection that has a name, or nil.
func FindEntry(collection *document.Value, name string) *document.Value {
	for _, item := range collection.Items() {
		if itemName(item) == name || item.Get("name").Str() == name {
			return item
		}
	}
	return collection.Get(name)
}

func itemName(item *document.Value) string { return memberOrOld(item, "id").Str() }

// Mocks gives a tool's entry in the testing section, or nil.
func (m Manifest) Mocks(tool string) *document.Value {
	return FindEntry(m.Get("testing", "tools"), tool)
}

// Scenarios lists the testing section's scenarios.
func (m Manifest) Scenarios() []Entry { return Entries(m.Get("testing", "scenarios")) }

// OutputSchema is the schema of a tool's result, or nil.
func (m Manifest) OutputSchema(tool Tool) *document.Value {
	const key = "output_schema"
	for _, candidate := range []*document.Value{tool.Get(key), tool.Get("config", key), m.Mocks(tool.Name()).Get(key)} {
		if candidate.Is(document.Object) {
			return candidate
		}
	}
	return nil
}

// response is the result that a variant stands for. It may be null.
func response(variant *document.Value) *document.Value {
	return cmp.Or(variant.Get("response"), memberOrOld(variant, "response"), variant)
}

// An ImplementationTest runs a Python tool's own code.
type ImplementationTest struct {
	Name string
	*document.Value
}

// Input is the arguments of the call.
func (t ImplementationTest) Input() *document.Value {
	return cmp.Or(document.First(t.Value, "input"), &document.Value{Kind: document.Object, Place: t.Place})
}

// Dependencies lists the fixtures that replace what the code calls. It is nil if there are none.
func (t ImplementationTest) Dependencies() *document.Value {
	return memberOrOld(t.Value, "dependencies")
}

// ImplementationTests lists the tests of the Python tools.
func (m Manifest) ImplementationTests() []ImplementationTest {
	var tests []ImplementationTest
	for i, item := range m.Get("testing", "implementation_tests").Items() {
		name := cmp.Or(memberOrOld(item, "name").Str(), fmt.Sprintf("%s #%d", item.Get("tool").Str(), i+1))
		tests = append(tests, ImplementationTest{name, item})
	}
	return tests
}
