package schema

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

func parse(t *testing.T, text string) *document.Value {
	t.Helper()
	var findings diag.List
	value := document.ParseJSON(diag.NewSource("schema.json", text), &findings)
	if len(findings) > 0 {
		t.Fatalf("%s: %s", text, findings[0].Message)
	}
	return value
}

func TestCheckPointsAtTheFault(t *testing.T) {
	for text, want := range map[string]string{
		`{"properties": {"a": {"type": ["string", "text"]}}}`:   `schema/invalid "text"`,
		`{"enum": [1, {"a": 1, "b": 2}, {"b": 2.0, "a": 1}]}`:   `schema/invalid {"b": 2.0, "a": 1}`,
		`{"enum": [0, "0", false, null, [0], -0]}`:              `schema/invalid -0`,
		`{"pattern": "\u00e9\ud83d\ude00\\:"}`:                  `schema/bad-pattern \\:`,
		`{"patternProperties": {"^a\\-": {}}}`:                  `schema/bad-pattern \\-`,
		`{"pattern": "^(a"}`:                                    `schema/bad-pattern (`,
		`{"pattern": "(?<a>x)(?<a>y)"}`:                         `schema/bad-pattern (?<a>`,
		`{"pattern": "(?ii:a)"}`:                                `schema/bad-pattern (?ii:`,
		`{"not": {"$ref": "other.json"}}`:                       `schema/outside-ref "other.json"`,
		`{"not": {"$ref": "#/title"}, "title": "a"}`:            `schema/dangling-ref "#/title"`,
		`{"$ref": "#"}`:                                         `schema/ref-cycle "#"`,
		`{"anyOf": [{"$ref": "#"}]}`:                            `schema/endless-recursion "#"`,
		`{"items": {"$ref": "#/x/y"}, "x": {"y": {"type": 5}}}`: `schema/invalid 5`,

		`{"pattern": "(?i:a)|(?<a>x)|(?<a>y)"}`:                                                                                         ``,
		`{"default": {"$ref": "x", "type": 5}, "properties": {"$ref": {}, "pattern": {}}}`:                                              ``,
		`{"items": {"$ref": "#"}}`:                                                                                                      ``,
		`{"not": {"$ref": "#/$defs/a~1b%20c"}, "$defs": {"a/b c": true}}`:                                                               ``,
		`{"not": {"$ref": "#/items/0"}, "items": [true]}`:                                                                               ``,
		`{"not": {"$ref": "#name"}, "definitions": {"a": {"$id": "#name"}}}`:                                                            ``,
		`{"not": {"$ref": "http://json-schema.org/draft-07/schema#"}}`:                                                                  ``,
		`{"$id": "https://example.com/a.json", "not": {"$ref": "b.json#/items"}, "definitions": {"b": {"$id": "b.json", "items": {}}}}`: ``,
	} {
		var findings diag.List
		Check(parse(t, text), &findings)
		var got []string
		for _, finding := range findings {
			got = append(got, finding.Rule.ID+" "+finding.Place.Text())
		}
		if strings.Join(got, "\n") != want {
			t.Errorf("%s\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestWalkVisitsSchemasOnly(t *testing.T) {
	var keywords []string
	Walk(parse(t, `{"properties": {"items": {"items": [true, {}]}}, "default": {"not": {}}, "dependencies": {"a": ["b"], "c": {}}}`), func(node *Node) {
		keywords = append(keywords, node.Keyword)
	})
	if want := []string{"", "properties", "items", "items", "dependencies"}; !slices.Equal(keywords, want) {
		t.Errorf("got %q", keywords)
	}
}

func TestLookaroundsAreFound(t *testing.T) {
	lookarounds, fault := ParsePattern(`[(?!]\(?!(?<n>a)(?<!b)`)
	if want := []Span{{16, 20}}; fault != nil || !slices.Equal(lookarounds, want) {
		t.Errorf("got %+v, %+v", lookarounds, fault)
	}
}

func mismatches(t *testing.T, schema, value string) string {
	t.Helper()
	root := parse(t, schema)
	var words []string
	for _, mismatch := range New(root).Check(root, parse(t, value)) {
		words = append(words, mismatch.Describe("it"))
	}
	return strings.Join(words, "; ")
}

func TestMismatchesAreWorded(t *testing.T) {
	for _, c := range [][3]string{
		{`{"required": ["a"], "additionalProperties": false}`, `{"z": 1, "b": 2}`, `"a" is required; "z" is not a known property; "b" is not a known property`},
		{`{"properties": {"a": {"items": {"properties": {"n": {"type": "integer"}}}}}}`, `{"a": [{}, {"n": 1.5}]}`, `"a[1].n" must be an integer, not 1.5`},
		{`{"enum": ["<a>", 2]}`, `"b"`, `it must be one of ["<a>",2], not "b"`},
		{`{"maxLength": 1}`, `"語語"`, `it must have at most 1 character, not 2`},
		{`{"maximum": 0.5}`, `1e999999999`, `it must be at most 0.5, not 1e999999999`},
		{`{"anyOf": [{"type": "string"}, {"required": ["id"]}]}`, `{}`, `it fits none of its forms: it must be a string, not an object; or "id" is required`},
		{`{"pattern": "^\\p{Script=Greek}+$"}`, `"ab"`, `it must match the pattern "^\p{Script=Greek}+$", and "ab" does not`},
		{`{"propertyNames": {"maxLength": 1}}`, `{"ab": 1}`, `it must not use "ab" as a key`},
		{`{"$ref": "#/nothing"}`, `1`, `it could not be checked: the schema's $ref "#/nothing" leads to nothing in its file`},
		{`{"allOf": [{"$ref": "#"}]}`, `1`, `it could not be checked: the schema refers to itself without end`},
		{`{"not": {"pattern": "^(a+)+\\1$"}}`, `"` + strings.Repeat("a", 60) + `!"`, `it could not be checked: the pattern "^(a+)+\1$" takes too long`},
		{`{"multipleOf": 0.01}`, `0.07`, ``},
		{`{"pattern": "^(?:(?!<script).)*$"}`, `"` + strings.Repeat("a", 200_000) + `"`, ``},
		{`{"pattern": "^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$"}`, `"` + strings.Repeat("QUJD", 250_000) + `"`, ``},
		{`{"$ref": "#a", "$defs": {"a": {"$anchor": "a", "type": "null"}}}`, `1`, `it must be null, not 1`},
		{`{"format": "email"}`, `"x"`, ``},
		{`{"type": "string", "nullable": true}`, `null`, ``},
	} {
		if got := mismatches(t, c[0], c[1]); got != c[2] {
			t.Errorf("%s on %s\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestATangleIsReportedBriefly(t *testing.T) {
	var definitions strings.Builder
	for i := range 100 {
		fmt.Fprintf(&definitions, `"%d": {"allOf": [{"$ref": "#/$defs/%d"}, {"$ref": "#/$defs/0"}]},`, i, i+1)
	}
	var findings diag.List
	if Check(parse(t, `{"$defs": {`+definitions.String()+`"100": {}}}`), &findings); len(findings) != maxCycles {
		t.Errorf("got %d findings", len(findings))
	}
}

func TestReferencesThatFanOutAreCutShort(t *testing.T) {
	var definitions strings.Builder
	for i := range 60 {
		fmt.Fprintf(&definitions, `"%d": {"allOf": [{"$ref": "#/$defs/%d"}, {"$ref": "#/$defs/%[2]d"}]},`, i, i+1)
	}
	got := mismatches(t, `{"$ref": "#/$defs/0", "$defs": {`+definitions.String()+`"60": {}}}`, `1`)
	if got != "it could not be checked: the schema takes too long" {
		t.Errorf("got %s", got)
	}
}
