package schema

import (
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"neuralis/internal/document"
)

func generatorFor(t *testing.T, text string, seed uint64) (*Generator, *document.Value) {
	t.Helper()
	root := document.ParseValue("", []byte(strings.ReplaceAll(text, "'", `"`)))
	if root == nil {
		t.Fatalf("not JSON: %s", text)
	}
	return New(root).Generator(seed), root
}

func firstSamples(g *Generator, root *document.Value, count int) (texts []string) {
	for value := range g.Samples(root) {
		if texts = append(texts, document.Compact(value)); len(texts) == count {
			break
		}
	}
	return texts
}

func TestTypicalValues(t *testing.T) {
	for text, want := range map[string]string{
		`{'type': 'integer', 'examples': ['wrong', 7], 'default': 3}`:       `7`,
		`{'properties': {'a': {'example': 2}, 'b': {}, 'c': false}}`:        `{'a':2,'b':'example-b'}`,
		`{'type': ['null', 'string'], 'format': 'date'}`:                    `'2025-01-01'`,
		`{'exclusiveMinimum': 0, 'exclusiveMaximum': 1}`:                    `0.5`,
		`{'type': 'integer', 'exclusiveMinimum': 10, 'multipleOf': 5}`:      `15`,
		`{'multipleOf': 0.1, 'exclusiveMinimum': 0.2, 'maximum': 0.3}`:      `0.3`,
		`{'pattern': '^(AE|SAE)-\\d{4}$'}`:                                  `'AE-1111'`,
		`{'minItems': 2, 'uniqueItems': true, 'items': {'type': 'string'}}`: `['example-x','example-x-2']`,
		`{'properties': {'next': {'$ref': '#'}}}`:                           `{'next':{}}`,
	} {
		g, root := generatorFor(t, text, 0)
		if value, ok := g.Typical("x", root); !ok || document.Compact(value) != strings.ReplaceAll(want, "'", `"`) {
			t.Errorf("%s gives %s, %v", text, document.Compact(value), ok)
		}
	}
}

func TestSamplesAreAcceptedAndRepeatable(t *testing.T) {
	for _, text := range []string{
		`{'pattern': '^(?=.*[A-Z])(?=.*\\d)(?!.*_).{8,}$'}`,
		`{'pattern': '^[\\u00e0-\\u00ff]\\p{Script=Greek}(a|b)\\1$'}`,
		`{'pattern': '^[0-9a-f]+$', 'minLength': 40, 'maxLength': 40}`,
		`{'allOf': [{'type': 'integer', 'multipleOf': 4}, {'multipleOf': 6, 'minimum': 1}], 'not': {'const': 24}}`,
		`{'type': 'array', 'minItems': 3, 'uniqueItems': true, 'items': {'enum': [1, 2, 3, 4]}, 'contains': {'const': 4}}`,
		`{'items': [{'type': 'null'}, {'type': 'number'}], 'additionalItems': false, 'minItems': 2}`,
		`{'type': 'object', 'properties': {'a': {}, 'b': {}}, 'oneOf': [{'required': ['a']}, {'required': ['b']}]}`,
		`{'type': 'object', 'minProperties': 2, 'patternProperties': {'^x-\\w+$': {'type': 'integer'}}, 'additionalProperties': false}`,
		`{'required': ['a'], 'dependencies': {'a': ['b']}, 'if': {'properties': {'a': {'type': 'string'}}}, 'then': {'required': ['c']}}`,
		`{'anyOf': [{'type': 'object', 'required': ['l', 'r'], 'properties': {'l': {'$ref': '#'}, 'r': {'$ref': '#'}}}, {'type': 'integer'}]}`,
	} {
		g, root := generatorFor(t, text, 1)
		value, ok := g.Typical("x", root)
		samples := firstSamples(g, root, 12)
		if !ok || len(samples) < 8 {
			t.Errorf("%s gives %v and only %q", text, ok, samples)
		}
		for _, sample := range append(samples, document.Compact(value)) {
			if mismatches := New(root).Check(root, document.ParseValue("", []byte(sample))); mismatches != nil {
				t.Errorf("%s refuses %s", text, sample)
			}
		}
		g, root = generatorFor(t, text, 1)
		if g.Typical("x", root); !slices.Equal(samples, firstSamples(g, root, 12)) {
			t.Errorf("%s gives other samples with the same seed", text)
		}
	}
}

func TestSamplesReachTheEdges(t *testing.T) {
	for text, wanted := range map[string][]string{
		`{'type': 'integer', 'minimum': -5000, 'exclusiveMaximum': 9000}`: {"-5000", "8999", "0"},
		`{'type': ['string', 'null'], 'maxLength': 3}`:                    {`""`, `"😀"`, "null"},
		`{'type': 'object', 'properties': {'a': {'type': 'array'}}}`:      {"{}", `{"a":[]}`},
	} {
		g, root := generatorFor(t, text, 0)
		samples := firstSamples(g, root, 100)
		for _, want := range wanted {
			if !slices.Contains(samples, want) {
				t.Errorf("%s never gives %s", text, want)
			}
		}
	}
}

func TestASchemaThatAcceptsNothingHasNoSamples(t *testing.T) {
	for _, text := range []string{
		`false`, `{'type': 'integer', 'minimum': 1e999, 'maximum': 1}`, `{'type': 'string', 'minLength': 1e12}`, `{'type': 'string', 'pattern': '('}`, `{'$ref': '#'}`,
		`{'type': 'array', 'minItems': 9999, 'items': {'$ref': '#'}}`,
		`{'type': 'object', 'required': ['a', 'b'], 'additionalProperties': {'$ref': '#'}}`,
	} {
		g, root := generatorFor(t, text, 0)
		if _, ok := g.Typical("x", root); ok || firstSamples(g, root, 1) != nil {
			t.Errorf("%s has a value", text)
		}
	}
}

func TestFormatSamplesHaveTheirFormat(t *testing.T) {
	for format, samples := range formatSamples {
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		if err := compiler.AddResource("urn:format", map[string]any{"format": format}); err != nil {
			t.Fatal(err)
		}
		for _, sample := range samples {
			if err := compiler.MustCompile("urn:format").Validate(sample); err != nil {
				t.Error(err)
			}
		}
	}
}
