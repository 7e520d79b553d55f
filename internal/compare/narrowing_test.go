package compare

import (
	"fmt"
	"strings"
	"testing"

	"neuralis/internal/document"
)

func parse(t *testing.T, text string) *document.Value {
	t.Helper()
	value := document.ParseValue("schema.json", []byte(strings.ReplaceAll(text, "'", `"`)))
	if value == nil {
		t.Fatalf("not JSON: %s", text)
	}
	return value
}

func summary(list []narrowing) string {
	var lines []string
	for _, change := range list {
		lines = append(lines, fmt.Sprintf("%s %s %s", [...]string{"narrowed", "required", "removed", "dropped", "doubt"}[change.Kind], change.Path, change.Message))
	}
	return strings.ReplaceAll(strings.Join(strings.Fields(strings.Join(lines, "; ")), " "), `"`, "'")
}

func TestCompare(t *testing.T) {
	const (
		tree   = `{'$ref': '#/definitions/n', 'definitions': {'n': {'type': 'object', 'properties': {'size': {'type': '%s'}, 'kids': {'type': 'array', 'items': {'$ref': '#/definitions/n'}}}}}}`
		shape  = `{'type': 'object', 'required': ['kind'], 'properties': {'kind': {'const': '%s'}, 'size': {'type': '%s'}}}`
		closed = `{'type': 'object', 'additionalProperties': false, 'properties': {%s}}`
	)
	f := fmt.Sprintf
	union := func(branches ...string) string { return `{'oneOf': [` + strings.Join(branches, ",") + `]}` }
	circle, square := f(shape, "circle", "number"), f(shape, "square", "number")
	for _, c := range [][3]string{
		{`{'type': 'integer'}`, `{'type': ['number', 'null']}`, ""},
		{`{'type': 'number'}`, `{'type': 'integer'}`, "narrowed no longer takes a fraction"},
		{`{'type': 'string', 'nullable': true}`, `{'type': 'string'}`, "narrowed no longer takes null"},
		{`{'type': ['string', 'null']}`, `{'anyOf': [{'type': 'null'}, {'type': 'string'}]}`, ""},
		{`{'anyOf': [{'type': 'null'}, {'type': 'string'}]}`, `{'type': ['string', 'null']}`, ""},
		{`{'enum': ['a', 'b', 1]}`, `{'enum': [1.0, 'c', 'a']}`, "narrowed no longer takes 'b'"},
		{`{'enum': ['a', 'b']}`, `{'type': 'string', 'pattern': '^[a-c]$'}`, ""},
		{`{'type': 'string'}`, `{'type': 'string', 'enum': ['a', 'b']}`, "narrowed now takes only 'a' or 'b'"},
		{`{'type': 'integer', 'exclusiveMinimum': 0}`, `{'type': 'integer', 'minimum': 1}`, ""},
		{`{'minimum': 0}`, `{'exclusiveMinimum': 0}`, "narrowed must now be more than 0 (it was at least 0)"},
		{`{'maximum': 100}`, `{'maximum': 50}`, "narrowed must now be at most 50 (it was at most 100)"},
		{`{'multipleOf': 0.3}`, `{'multipleOf': 0.1}`, ""},
		{`{'multipleOf': 2}`, `{'multipleOf': 4}`, "narrowed must now be a multiple of 4"},
		{`{'type': 'string'}`, `{'maxLength': 3, 'minLength': 0, 'minimum': 4}`, "narrowed now takes 3 or fewer characters"},
		{`{'type': 'string'}`, `{'pattern': '^ch_'}`, "narrowed no longer takes 'example-value', for one, because of its 'pattern'"},
		{`{'pattern': '^ch_'}`, `{'pattern': '^(ch|py)_'}`, "doubt has a new or changed 'pattern', which may refuse more than before"},
		{`{'pattern': '^ch_', 'examples': ['ch_1']}`, `{'pattern': '^py_'}`, "narrowed no longer takes 'ch_1', for one, because of its 'pattern'"},
		{`{'type': 'string'}`, `{'format': 'date'}`, "doubt has a new or changed 'format', which may refuse more than before"},
		{`{'not': {'pattern': 'a', 'title': 'x'}, 'maxLength': 3}`, `{'not': {'pattern': 'a'}, 'maxLength': 4}`, ""},
		{`{'items': [{'type': 'string'}], 'additionalItems': false}`, `{'items': {'type': 'string'}, 'maxItems': 1}`, ""},
		{`{'items': {'type': 'string'}}`, `{'items': [{'type': 'string'}, {'type': 'null'}]}`, "narrowed [1] no longer takes a string"},
		{f(closed, `'a': {}`), f(closed, `'a': {}, 'b': {'type': 'string'}`), ""},
		{f(closed, `'a': {}`), f(closed, `'b': {}`), "removed a is gone"},
		{`{'properties': {'a': {}}}`, `{'properties': {'b': {'type': 'string'}}}`, "dropped a is gone; doubt b is new in an open object, where it could hold anything before"},
		{`{'type': 'object'}`, f(closed, ""), "narrowed no longer takes properties that it does not list"},
		{`{'items': {'properties': {'a': {}}}}`, `{'items': {'properties': {'a': {}}, 'required': ['a']}}`, "required [].a is now required"},
		{`{}`, `{'dependencies': {'a': ['b']}}`, "required b is now required with 'a'"},
		{f(closed, `'a': {'type': 'string'}`), `{'allOf': [{'$ref': '#/definitions/x'}], 'definitions': {'x': ` + f(closed, `'a': {'type': 'string'}`) + `}}`, ""},
		{f(tree, "integer"), f(tree, "number"), ""},
		{f(tree, "number"), f(tree, "integer"), "narrowed size no longer takes a fraction"},
		{union(circle), union(square, circle), ""},
		{union(circle, square), union(circle, f(shape, "square", "integer")), "narrowed size no longer takes a fraction"},
		{union(circle, square), union(circle), "narrowed has no branch left for an object that it took before"},
		{`{'type': 'integer'}`, union(`{'type': 'integer'}`, `{'type': 'number'}`), "narrowed no longer takes 1, for one, because of its 'oneOf'"},
		{`{'type': 'object'}`, `{'if': {'required': ['a']}, 'then': {'required': ['b']}}`, "doubt has a new or changed 'if', which may refuse more than before"},
		{`{'type': 'object', 'required': ['a', 'b']}`, union(`{'required': ['a']}`, `{'required': ['b']}`), "narrowed no longer takes {'a':'example-a','b':'example-b'}, for one, because of its 'oneOf'"},
		{`{'pattern': '^ch_'}`, `{'pattern': '^py_'}`, "narrowed no longer takes 'ch_', for one, because of its 'pattern'"},
		{`{'type': 'string', 'format': 'email'}`, `{'pattern': '@'}`, "doubt has a new or changed 'pattern', which may refuse more than before"},
		{`{'properties': {'a': {}}}`, `{'properties': {'a': {}}, 'dependencies': {'a': {'required': ['b']}}}`, "narrowed no longer takes {'a':'example-a'}, for one: 'b' is required"},
		{`{}`, `{'$ref': 'other.json'}`, "doubt has a new or changed '$ref', which may refuse more than before"},
	} {
		if got := summary(findNarrowings(parse(t, c[0]), parse(t, c[1]))); got != c[2] {
			t.Errorf("%s\nto %s\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

// While A is assumed unchanged, B looks unchanged too. That must be forgotten when the branch with A fails.
func TestAFailedBranchLeavesNoProofBehind(t *testing.T) {
	const text = `{'properties': {'first': {'anyOf': [{'$ref': '#/definitions/A'}, {'type': 'object'}]}, 'second': {'$ref': '#/definitions/B'}}, 'definitions': {
		'A': {'type': 'object', 'properties': {'b': {'$ref': '#/definitions/B'}, 'z': {'type': '%s'}}},
		'B': {'type': 'object', 'properties': {'a': {'$ref': '#/definitions/A'}}}}}`
	if got := summary(findNarrowings(parse(t, fmt.Sprintf(text, "number")), parse(t, fmt.Sprintf(text, "integer")))); !strings.Contains(got, "no longer takes a fraction") {
		t.Errorf("got %q", got)
	}
}

func TestReferencesThatFanOutAreComparedOnce(t *testing.T) {
	fan := func(leaf string) *document.Value {
		var links strings.Builder
		for i := range 60 {
			fmt.Fprintf(&links, `'%d': {'properties': {'a': {'$ref': '#/definitions/%[2]d'}, 'b': {'$ref': '#/definitions/%[2]d'}}},`, i, i+1)
		}
		return parse(t, `{'$ref': '#/definitions/0', 'definitions': {`+links.String()+`'60': {'type': '`+leaf+`'}}}`)
	}
	if got := findNarrowings(fan("number"), fan("integer")); len(got) != 1 || got[0].Kind != kindNarrowed {
		t.Errorf("got %s", summary(got))
	}
}

func TestALongTaggedUnionIsComparedInFull(t *testing.T) {
	union := func(size string) *document.Value {
		var branches strings.Builder
		for i := range 1000 {
			fmt.Fprintf(&branches, `{'type': 'object', 'required': ['kind'], 'properties': {'kind': {'const': 'k%d'}}},`, i)
		}
		return parse(t, `{'oneOf': [`+branches.String()+`{'type': 'object', 'required': ['kind'], 'properties': {'kind': {'const': 'last'}, 'size': {'type': '`+size+`'}}}]}`)
	}
	if got := summary(findNarrowings(union("number"), union("integer"))); got != "narrowed size no longer takes a fraction" {
		t.Errorf("got %s", got)
	}
}

func TestUnionsThatMultiplyEndInADoubt(t *testing.T) {
	unions := `{'allOf': [` + strings.Repeat(`{'anyOf': [{'minLength': 1}, {'maxLength': 9}]},`, 40) + `{}]}`
	if got := summary(findNarrowings(parse(t, unions), parse(t, `{'minItems': 0}`))); got != "doubt is too intricate to compare in full" {
		t.Errorf("got %s", got)
	}
}
