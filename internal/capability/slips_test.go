package capability

import (
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

// warnings gives the rule and the hint of each warning or error.
func warnings(findings diag.List) string {
	var lines []string
	for _, finding := range diag.Merge(findings) {
		if finding.Severity >= diag.Warning {
			lines = append(lines, finding.Rule.Name()+": "+finding.Hint)
		}
	}
	return strings.Join(lines, "\n")
}

func TestSlipsAreWarnedOf(t *testing.T) {
	logic := func(members string) string { return `[{"kind": "tool_logic", "tool": "t", ` + members + `}]` }
	for _, test := range []struct{ file, text, want string }{
		{"logic.json", logic(`"available_wen": "ok"`), `stray-gate: did you mean "available_when"`},
		{"logic.json", logic(`"availableWhen": "ok"`), `stray-gate: did you mean "available_when"`},
		{"logic.json", logic(`"when": "ok"`), `stray-gate: did you mean "available_when"`},
		{"logic.json", logic(`"bnid": {}`), `stray-gate: did you mean "bind"`},
		{"logic.json", logic(`"x-bind": 1, "id": "a", "tone": 1`), ""},
		{"tools.json", `[{"kind": "knowledge", "name": "t", "available_when": "ok"}]`, "stray-gate: move it to logic.json"},
		{"logic.json", logic(`"bind": {"nn": {"literal": 2}}`), "stray-gate"},
		{"logic.json", logic(`"unavailable_mesage": "Not yet."`), "misspelt-key"},
		{"logics.json", logic(`"available_when": "ok"`), `stray-gate: did you mean "logic.json"`},
		{"login.json", `{"user": "a"}`, "misnamed-file"},
		{ManifestFile, `{"slug": "a", "singleton": true}`, "stray-gate: move it to constraints.json"},
		{ManifestFile, `{"slug": "a", "egress_domain": ["a.test"]}`, `stray-gate: did you mean "egress_domains"`},
		{ManifestFile, `{"slug": "a", "login": "sso"}`, "misspelt-key"},
		{"constraints.json", `{"available_when": "ok"}`, "stray-gate: move it to logic.json"},
		{"variables.json", `[{"name": "a", "tpye": "string"}]`, `misspelt-key: did you mean "type"`},
		{"Prompt.md", "Hello", `misnamed-file: did you mean "prompt.md"`},
		{"prompt.md.txt", "Hello", `misnamed-file: did you mean "prompt.md"`},
		{"logic.yaml", "[]", `misnamed-file: did you mean "logic.json"`},
		{"constraint.json", "{}", `misnamed-file: did you mean "constraints.json"`},
		{"TESTING.md", "Notes", ""},
		{"draft.json", "{}", ""},
		{"logic.json", logic(`"bind": {"n": {"literal": "1"}}`), "bound-literal"},
		{"logic.json", logic(`"bind": {"n": {"literal": 3}}`), "bound-literal"},
		{"logic.json", logic(`"bind": {"n": {"literal": 2}}`), ""},
		{"logic.json", logic(`"bind": {"n": {"literal": "{{capability_config.n}}"}}`), "opaque-config"},
		{"logic.json", logic(`"unavailable_message": "{{capability_config.n}}"`), "opaque-config"},
		{"tools/t.py", "import os, helper as h", "local-import"},
		{"tools/t.py", "def handler():\n  from .x import y", "local-import"},
		{"tools/t.py", "from tools.helper import y", "local-import"},
		{"tools/t.py", "'''\nimport helper\n'''\nimport t, helpers # import helper", ""},
		{"testing.json", `{"scenarios": {"s": {"runtime": {"paymnet": {}}}}}`, `runtime-response: did you mean "payment"`},
		{"testing.json", `{"scenarios": {"s": {"runtime_responses": 1}}}`, "shape"},
		{"testing.json", `{"implementation_tests": [{"tool": "t", "expected": 1, "config": {"n": "1"}}]}`, "testing-contract"},
		{"testing.json", `{"implementation_tests": [{"tool": "t", "expected": 1, "config": {"n": 1}}]}`, ""},
	} {
		workspace := files{
			ManifestFile:         `{"slug": "nameless"}`,
			"config-schema.json": `{"properties": {"n": {"type": "integer"}}, "required": ["other"]}`,
			"tools.json":         `[{"kind": "python_sandboxed", "name": "t", "parameters": [{"name": "n", "type": "integer", "enum": [1, 2]}], "config": {"source_file": "t.py"}}]`,
			"tools/t.py":         "pass",
			"tools/helper.py":    "pass",
		}
		workspace[test.file] = test.text
		got := warnings(Load(vfs.Disk, testenv.Dir(t, workspace), Tenant, nil).Findings)
		if !strings.HasPrefix(got, test.want) || test.want == "" && got != "" || strings.Contains(got, "\n") {
			t.Errorf("%+v gives %q", test, got)
		}
	}
}

func parseManifest(text string) Manifest { return Manifest{document.ParseValue("", []byte(text))} }

func TestVariablesOfRequiredCapabilities(t *testing.T) {
	others := func(slug string) (Manifest, bool) {
		return parseManifest(`{"variables": [{"name": "member_tier"}]}`), slug == "members"
	}
	for _, test := range []struct {
		requires, variable string
		want               diag.Severity
	}{
		{`"members"`, "member_tier", diag.Off},
		{`"members"`, "other", diag.Warning},
		{`"unseen"`, "other", diag.Note},
		{`"customer_authentication"`, "customer_auth_status", diag.Off},
		{`"customer_authentication"`, "customer_auth_staus", diag.Warning},
		{``, "customer_auth_status", diag.Note},
	} {
		got := diag.Off
		for _, finding := range Validate(parseManifest(`{"slug": "a", "tools": [{"kind": "knowledge", "name": "t"}], "constraints": {"requires": [`+test.requires+`]},
			"logic": [{"kind": "available_when", "tool": "t", "expression": "`+test.variable+`"}]}`), Tenant, others) {
			got = max(got, finding.Severity)
		}
		if got != test.want {
			t.Errorf("%+v gives %v", test, got)
		}
	}
}

func TestConfiguredValuesAreEscapedInABody(t *testing.T) {
	config := Configuration{Values: parseManifest(`{"k": "a\"&b"}`).Value}
	for template, want := range map[string]string{
		`"{\"x\": \"@\", \"y\": @}"`: `"{\"x\": \"a\\\"&b\", \"y\": \"a\\\"&b\"}"`,
		`"x=@&y={p}"`:                `"x=a%22%26b&y={p}"`,
		`{"x": "x=@"}`:               `{"x":"x=a\"&b"}`,
	} {
		tool := parseManifest(`{"kind": "manual", "config": {"body_template": ` + strings.ReplaceAll(template, "@", "{{capability_config.k}}") + `}}`)
		if got := document.Compact(config.Tool(Tool(tool)).Get("config", "body_template")); got != want {
			t.Errorf("%s gives %s", template, got)
		}
	}
}
