package lint

import (
	"fmt"
	"strings"
	"testing"
)

func TestValuesThatCannotPass(t *testing.T) {
	for property, want := range map[string][]string{
		`{"type": "string", "enum": ["8", 16, 32]}`:                  {"schema/unsatisfiable 16"},
		`{"type": "integer", "const": 1.5}`:                          {"schema/unsatisfiable 1.5"},
		`{"minLength": 3, "maxLength": 2}`:                           {"schema/unsatisfiable 3"},
		`{"exclusiveMinimum": 2, "maximum": 2}`:                      {"schema/unsatisfiable 2"},
		`{"multipleOf": 0.1}`:                                        {"schema/fractional-multiple 0.1"},
		`{"type": "text", "enum": ["a"]}`:                            {"schema/invalid"},
		`{"type": "integer", "nullable": true, "enum": [1.0, null]}`: nil,
		`{"type": ["number", "string"], "enum": [1, "a"]}`:           nil,
		`{"multipleOf": 0.25, "minimum": 2, "maximum": 2}`:           nil,
	} {
		expect(t, files{"package.json": manifestWith(""), "tools/t.json": toolWith(`"properties": {"v": `+property+`},`, "")}, want...)
	}
}

func TestTwoToolsWithOneID(t *testing.T) {
	tool := toolWith(`"$id": "https://example.com/a",`, "")
	expect(t, files{"package.json": manifestWith(""), "tools/a.json": tool, "tools/b.json": strings.Replace(tool, "a.b", "a.c", 1)}, "schema/uncompilable")
}

func TestSuggestionsEndAndFindingsDoNot(t *testing.T) {
	var properties, required []string
	for i := range 1000 {
		properties, required = append(properties, fmt.Sprintf(`"name%d": {}`, i)), append(required, fmt.Sprintf(`"namex%d"`, i))
	}
	tool := toolWith(`"properties": {`+strings.Join(properties, ",")+`}, "required": [`+strings.Join(required, ",")+`],`, "")
	findings := checkFiles(t, files{"package.json": manifestWith(""), "tools/t.json": tool})
	if len(findings) != 1000 || !strings.Contains(findings[0].Hint, `"name0"`) || strings.Contains(findings[999].Hint, "did you mean") {
		t.Errorf("got %d findings, from %+v", len(findings), findings[0])
	}
}
