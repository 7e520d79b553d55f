package lint

import (
	"strings"
	"testing"
)

func TestPortability(t *testing.T) {
	property := func(schema string) string { return `"properties": {"p": ` + schema + `}` }
	for root, want := range map[string][]string{
		`"properties": {"id": {}, "url": {}}, "anyOf": [{"required": ["id"]}, {"required": ["url"]}]`: {`portability/root-combinator "anyOf"`},
		`"oneOf": [{}], "allOf": [{}]`:                                {`portability/root-combinator "oneOf"`, `portability/root-combinator "allOf"`},
		property(`{"anyOf": [{"type": "string"}, {"type": "null"}]}`): nil,

		property(`{"type": "array", "items": [{"type": "number"}, {"type": "number"}]}`): {`portability/tuple "items"`},
		property(`{"type": "array", "items": {"type": "array"}}`):                        {`portability/array-without-items "array"`},
		`"definitions": {"d": {"type": ["array", "null"]}}`:                              {`portability/array-without-items ["array"`},
		property(`{"not": {"type": "array"}, "examples": [{"type": "array"}]}`):          nil,

		property(`{"pattern": "^\\w(?!tmp_)\\w+$"}`):                        {`portability/lookaround (?!`},
		property(`{"patternProperties": {"(?<=a)b": {}}}`):                  {`portability/lookaround (?<=`},
		property(`{"pattern": "[(?!]\\(?=(?<name>a)"}`):                     nil,
		`"properties": {"pattern": {"type": "string", "default": "(?!a)"}}`: nil,
		property(`{"type": "object", "additionalProperties": true}`):        nil,
		property(`{"pattern": "^urn\\:doc$"}`):                              {`schema/bad-pattern \\:`},

		`"properties": {"ids[]": {}, "page size": {}, "a.b-c_D1": {}}`:               {`portability/property-key "ids[]"`, `portability/property-key "page size"`},
		property(`{"properties": {"語": {}, "` + strings.Repeat("k", 65) + `": {}}}`): {`portability/property-key "語"`, `portability/property-key "kkk`},

		`"properties": {"a": {}}, "required": ["a", "b"]`:                                                                             {`portability/unknown-required "b"`},
		property(`{"properties": {"a": {}}, "if": {"required": ["a"]}, "then": {"required": ["z"]}}`):                                 {`portability/unknown-required "z"`},
		property(`{"allOf": [{"$ref": "#/definitions/d"}], "required": ["a"]}`) + `, "definitions": {"d": {"properties": {"a": {}}}}`: nil,

		property(`{"enum": ["a"], "default": "b"}`):                                                      {`portability/bad-default "b"`},
		property(`{"$ref": "#/definitions/d", "default": 0}`) + `, "definitions": {"d": {"minimum": 1}}`: {`portability/bad-default 0`},
		`"properties": {"default": {"type": "string"}, "n": {"type": "integer", "default": 1.0}}`:        nil,
	} {
		expect(t, files{"package.json": manifestWith(""), "tools/a.json": toolWith(root+", ", "")}, want...)
	}
}
