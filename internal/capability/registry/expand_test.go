package registry

import (
	"slices"
	"strings"
	"testing"

	"neuralis/internal/capability"
	"neuralis/internal/document"
)

// run expands a draft with a stand-in for the registry: manifests named a, b and so on, each given by its other members.
func run(t *testing.T, draft string, manifests ...string) (*document.Value, []string) {
	t.Helper()
	original := document.ParseValue("draft.json", []byte(draft))
	before := document.Compact(original)
	published, findings, err := Draft(original, func(slug string) (Record, error) {
		if len(slug) > 1 {
			return Record{}, &Refusal{}
		}
		manifest := document.ParseValue(slug, []byte(`{"slug": "`+slug+`", `+manifests[slug[0]-'a']+`}`))
		return Record{Slug: slug, DefinitionID: "id-" + slug, Version: 2, Manifest: capability.Manifest{Value: manifest}}, nil
	})
	if err != nil || document.Compact(original) != before {
		t.Fatalf("the error is %v, and the draft is now %s", err, document.Compact(original))
	}
	var rules []string
	for _, finding := range findings {
		rules = append(rules, strings.TrimPrefix(finding.Rule.ID, "capability/"))
	}
	return published, rules
}

func oneStage(config string) string { return `{"stages": [{"id": "s", "config": {` + config + `}}]}` }

func same(t *testing.T, got *document.Value, want string) {
	t.Helper()
	if got, want := document.Compact(got), document.Compact(document.ParseValue("", []byte(want))); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func firstStage(published *document.Value) *document.Value { return published.Get("stages").Items()[0] }

func TestSubstitution(t *testing.T) {
	const config = `{"n": "{{capability_config.n}}", "off": "{{ capability_config.off }}", "none": "{{capability_config.none}}",
		"list": ["{{capability_config.gone}}", "{{capability_config.o}}"], "auth": {"id": "{{capability_config.gone}}"},
		"text": "{{capability_config.o.k}}/{{capability_config.again}}/{{capability_config.gone}}/{p}", "{{capability_config.n}}": 1e3}`
	published, rules := run(t, oneStage(`"tools": ["capability:a"],
		"capability_configs": {"a": {"n": 9007199254740993, "off": false, "none": null, "o": {"k": 1.50}, "again": "{{capability_config.n}}"}}`),
		`"config_schema": {"properties": {"gone": {"default": "unused"}}},
		"tools": [{"kind": "manual", "name": "m", "description": "{{capability_config.n}}", "config": `+config+`}, {"kind": "openapi", "name": "o", "config": `+config+`}]`)
	const filled = `{"n": 9007199254740993, "off": false, "none": null, "list": [{"k": 1.50}], "auth": {},
		"text": "1.50/{{capability_config.n}}/{{capability_config.gone}}/{p}", "{{capability_config.n}}": 1e3}`
	same(t, firstStage(published).Get("config", "inline_tools"), `[{"kind": "manual", "name": "m", "description": "{{capability_config.n}}", "config": `+filled+`},
		{"kind": "openapi", "name": "o", "config": `+filled+`}]`)
	if !slices.Equal(rules, []string{"unconfigured"}) {
		t.Errorf("the findings are %q", rules)
	}
}

func TestMergeKeepsWhatTheDraftHas(t *testing.T) {
	published, rules := run(t, oneStage(`"z": 1.0, "tools": ["builtin:pay", "capability:a", {"own": 1}, "capability:a", "u2"], "inline_tools": [{"name": "own"}],
		"tool_logic": {"t": {"bind": {"p": {"literal": 1}}}}, "logic": [{"own": 1}], "multimodality": {"on": true, "action_capture": [{"path": "$.p", "variable": "v"}]}`),
		`"tools": [{"tool_ref": "u1"}, {"tool_ref": "u2"}, "platform:hang_up", {"kind": "knowledge", "name": "t", "x": 2, "capture": {"v": "$.v"}}],
		"variables": [{"name": "v"}], "constraints": {"requires": ["pay"], "singleton": true},
		"logic": [{"kind": "available_when", "tool": "t", "expression": "v"}, {"kind": "trigger", "on": "end"}],
		"action_capture": [{"variable": "v", "path": "$.p"}, {"path": "$.q", "variable": "v"}]`)
	same(t, firstStage(published), `{"id": "s", "config": {"z": 1.0, "tools": ["builtin:pay", "u1", "hang_up", {"own": 1}, "u2"],
		"inline_tools": [{"name": "own"}, {"kind": "knowledge", "name": "t", "x": 2}],
		"tool_logic": {"t": {"bind": {"p": {"literal": 1}}, "available_when": "v", "capture": {"v": "$.v"}}},
		"logic": [{"own": 1}, {"kind": "trigger", "on": "end"}],
		"multimodality": {"on": true, "action_capture": [{"path": "$.p", "variable": "v"}, {"path": "$.q", "variable": "v"}]},
		"variables": [{"name": "v"}]}}`)
	if rules != nil {
		t.Errorf("the findings are %q", rules)
	}
}

func TestPrompts(t *testing.T) {
	for authored, want := range map[string]string{
		``:                       `first {{B}}\n\nsecond`,
		`Hello.\n`:               `Hello.\n\nfirst {{B}}\n\nsecond`,
		`1 {{ MINE }} 2 {{X}}`:   `1 first {{B}} 2 {{X}}\n\nsecond`,
		`{{B}}, {{MINE}}, {{B}}`: `second, first {{B}}, second`,
	} {
		published, _ := run(t, `{"stages": [{"prompt": "`+authored+`", "config": {"tools": ["capability:a", "capability:b"]}}]}`,
			`"prompt": {"token": "MINE", "fragment": "first {{B}}\n"}`, `"prompt": "second"`)
		same(t, firstStage(published).Get("prompt"), `"`+want+`"`)
	}
}

func TestEachStageHasItsOwnValuesAndProvenanceIsListedOnce(t *testing.T) {
	const manifest = `"tools": [{"kind": "manual", "name": "m", "config": {"url": "{{capability_config.u}}"}}]`
	published, _ := run(t, `{"stages": [{"config": {"tools": ["capability:a"], "capability_configs": {"a": {"u": "one"}}}},
		{"config": {"tools": ["capability:a"], "capability_configs": {"a": {"u": "two"}}}}, {"id": "bare"}]}`, manifest)
	stages := published.Get("stages").Items()
	same(t, stages[0].Get("config", "inline_tools").Items()[0].Get("config"), `{"url": "one"}`)
	same(t, stages[1].Get("config", "inline_tools").Items()[0].Get("config"), `{"url": "two"}`)
	same(t, stages[2], `{"id": "bare"}`)
	same(t, published.Get(provenanceKey), `[{"slug": "a", "definition_id": "id-a", "version": 2, "manifest_snapshot": {"slug": "a", `+manifest+`}}]`)

	again, _ := run(t, document.Compact(published))
	same(t, again, document.Compact(published))
}

func TestWhatBlocks(t *testing.T) {
	const both = `"tools": ["capability:a", "capability:b"]`
	const tool = `"tools": [{"kind": "knowledge", "name": "t"}]`
	for _, test := range []struct{ config, a, b, want string }{
		{both, tool, tool, "collision"},
		{both, `"variables": [{"name": "v", "type": "string"}]`, `"variables": [{"name": "v", "type": "number"}]`, "collision"},
		{both, `"variables": [{"name": "v", "type": "string"}]`, `"variables": [{"name": "v", "type": "string"}]`, ""},
		{both, `"constraints": {"requires": ["b"]}`, tool, ""},
		{`"tools": ["capability:a", "b"]`, `"constraints": {"requires": ["b"]}`, "", "requires"},
		{both, `"constraints": {"scope": "agent"}`, tool, "constraint"},
		{both, `"constraints": {"stage_types": ["voice"]}`, tool, "stage-type"},
		{both, `"constraints": {"expressions": ["not (capability_config.n > 5)"]}`, tool, "constraint"},
		{both + `, "capability_configs": {"a": {"n": 2}}`, `"constraints": {"expressions": ["n == config.n == 2", "'n' in capability_config"]}`, tool, ""},
		{both + `, "capability_configs": [{"a": {}}]`, tool, `"name": "B"`, "draft"},
		{both + `, "inline_tools": {}`, tool, `"name": "B"`, "draft"},
	} {
		if _, rules := run(t, oneStage(test.config), test.a, test.b); strings.Join(rules, " ") != test.want {
			t.Errorf("%+v gives %q", test, rules)
		}
	}
}
