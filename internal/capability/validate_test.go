package capability

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func manual(config string) files {
	return files{
		ManifestFile:         `{"slug": "demo", "name": "Demo", "egress_domains": ["API.example.com", "*.example.org"]}`,
		"config-schema.json": `{"properties": {"base": {}}}`,
		"tools.json":         `[{"kind": "manual", "name": "get", "parameters": [{"name": "id"}],` + "\n" + `"config": {` + config + `}}]`,
	}
}

func TestPlatformOnly(t *testing.T) {
	platform := files{ManifestFile: `{"slug": "demo", "name": "Demo", "runtime": "payments",
		"tools": ["platform:a", {"tool_ref": "platform:b"}, {"kind": "platform", "name": "c"}], "prompt": "{{TOOL:a}} {{TOOL:c}}"}`}
	expect(t, load(t, Shared, platform))
	expect(t, load(t, Tenant, platform), `platform-only capability.json:1 "runtime"`,
		`platform-only capability.json:2 "platform:a"`, `platform-only capability.json:2 "platform:b"`, `platform-only capability.json:2 "c"`)
	expect(t, load(t, Tenant, files{"tools.json": `["builtin:payments"]`}), `shape tools.json:1 "builtin:payments"`)
}

func TestEgress(t *testing.T) {
	for url, want := range map[string][]string{
		"https://api.example.com:8443/{id}":                   nil,
		"HTTPS://a.b.example.org./{id}":                       nil,
		"https://{id}.example.org/":                           nil,
		"{{capability_config.base}}/{id}":                     nil,
		"https://{{ capability_config.base }}/{id}":           nil,
		"https://api.example.com/{id}?back=https://other.net": nil,
		"https://example.org/{id}":                            {"egress tools.json:2 example.org"},
		"https://notexample.org/{id}":                         {"egress tools.json:2 notexample.org"},
		"https://api.example.com.test/{id}":                   {"egress tools.json:2 api.example.com.test"},
		"https://api.example.com@b.test/{id}":                 {"egress tools.json:2 api.example.com@b.test"},
		"https://api.example.com;@b.test/{id}":                {"egress tools.json:2 api.example.com;@b.test"},
		"https://{id}/":                                       {"possible-egress tools.json:2 {id}"},
	} {
		t.Run(url, func(t *testing.T) { expect(t, load(t, Tenant, manual(`"url": "`+url+`"`)), want...) })
	}
}

func TestEgressOfPythonCode(t *testing.T) {
	for code, want := range map[string][]string{
		`httpx.get("https://api.example.com/a")`:          nil,
		"# see https://b.test\nx = 1  # https://c.test":   nil,
		`urllib.request.urlopen("https://b.test/#a")`:     {"egress t.py:1 b.test"},
		"requests.post(\n  url=f'https://b.test/{path}')": {"egress t.py:2 b.test"},
		`httpx.get(f"https://{host}/")`:                   {"possible-egress t.py:1 {host}"},
		`codes.get("http://b.test/sct")`:                  {"possible-egress t.py:1 b.test"},
	} {
		workspace := manual("")
		workspace["tools.json"], workspace["tools/t.py"] = fmt.Sprintf(pythonTools, "t.py"), code
		t.Run(code, func(t *testing.T) { expect(t, load(t, Tenant, workspace), want...) })
	}
}

func TestCredentialsAreFoundAndNeverShown(t *testing.T) {
	const url = `"url": "https://api.example.com/{id}", `
	const secret = "made1up2value3"
	for name, workspace := range map[string]files{
		"header":       manual(url + `"headers": {"Authorization": "Bearer ` + secret + `"}`),
		"token header": manual(url + `"headers": {"X-Shop-Token": "` + secret + `"}`),
		"auth":         manual(url + `"auth": {"type": "basic", "password": "` + secret + `"}`),
		"auth value":   manual(url + `"auth": {"name": "k", "value": "` + secret + `"}`),
		"body":         manual(url + `"method": "POST", "body_template": {"a": [{"clientSecret": "` + secret + `"}]}`),
		"body as text": manual(url + `"method": "POST", "body_template": "{\"password\": \"` + secret + `\"}"`),
		"form":         manual(url + `"method": "POST", "body_template": "client_secret=` + secret + `&a=b"`),
		"bind":         {"tools.json": `[{"kind": "openapi", "name": "a"}]`, "logic.json": `[{"kind": "tool_logic", "tool": "a", "bind": {"api_key": {"literal": "` + secret + `"}}}]`},
		"query":        manual(`"url": "https://api.example.com/{id}?a=b&api_key=` + secret + `"`),
		"user":         manual(`"url": "https://me:` + secret + `@api.example.com/{id}"`),
		"default":      {"config-schema.json": `{"properties": {"api_key": {"default": "` + secret + `"}}}`},
		"prompt":       {"prompt.md": "Use sk_" + "live_" + secret},
		"python":       {"tools.json": `[{"kind": "python_sandboxed", "name": "a", "code": "API_KEY = '` + secret + `'"}]`},
	} {
		var out strings.Builder
		findings := load(t, Tenant, workspace).Findings
		if err := (diag.Printer{Out: &out}).Print(diag.Report{Findings: findings}, diag.Text); err != nil {
			t.Fatal(err)
		}
		if len(findings) != 1 || findings[0].Rule != ruleCapabilityCredential || strings.Contains(out.String(), secret) {
			t.Errorf("%s gives\n%s", name, &out)
		}
	}
	expect(t, load(t, Tenant, manual(url+`"headers": {"Authorization": "Bearer {{capability_config.base}}", "Idempotency-Key": "k1", "X-API-Key": "{id}"},
		"auth": {"type": "bearer", "token_url": "https://api.example.com/token", "key": "X-Key"}, "max_tokens": "5", "page_token": "first"`)))
}

func TestPlaceholders(t *testing.T) {
	expect(t, load(t, Tenant, manual(`"url": "https://api.example.com/{idd}?s={{session}}&c={{capability_config.bass}}"`)),
		`unused-parameter tools.json:1 "id"`, "unknown-parameter tools.json:2 {idd}", "unknown-config tools.json:2 {{capability_config.bass…")
	expect(t, load(t, Tenant, manual(`"url": "https://api.example.com/"`)))
	expect(t, load(t, Tenant, manual(`"url": "https://api.example.com/", "method": "post", "body_template": "{\"a\":{\"b\":\"{id}\"}}"`)))
}

func TestSlipsThatWouldHaveNoEffect(t *testing.T) {
	workspace := manual(`"url": "https://api.example.com/{id}", "headers": {"X-Shop:": "north"}`)
	workspace["logic.json"] = `[{"kind": "tool_logic", "tool": "get", "bind": {"id": {"varable": "order"}}}]`
	expect(t, load(t, Tenant, workspace), `stray-gate logic.json:1 "varable"`, `shape tools.json:2 "X-Shop:"`)
}

func TestLogicCollidesWithinAManifest(t *testing.T) {
	workspace := files{
		"tools.json":     `[{"kind": "knowledge", "name": "a", "capture": {"x": "$.x"}}]`,
		"variables.json": `[{"name": "x"}, {"name": "y"}]`,
		"logic.json": `[{"kind": "available_when", "tool": "a", "expression": "x", "description": "one"},
			{"kind": "tool_logic", "tool": "a", "description": "two", "capture": {"y": "$.y"}}]`,
	}
	expect(t, load(t, Tenant, workspace))
	workspace["logic.json"] = strings.Replace(workspace["logic.json"], `"capture": {"y"`, `"available_when": "y", "capture": {"x"`, 1)
	expect(t, load(t, Tenant, workspace), `collision logic.json:2 "available_when"`, `collision tools.json:1 "capture"`)
}

func TestTestingSection(t *testing.T) {
	expect(t, load(t, Tenant, files{
		"tools.json": `[{"kind": "manual", "name": "get", "config": {"url": "{{capability_config.base}}"}, "output_schema": {"required": ["id"]}},
			{"tool_ref": "7b0e7f0c-51a1-4a0c-9d55-0c2f3a6b9e11", "name": "saved"}]`,
		"config-schema.json": `{"properties": {"base": {}}}`,
		"variables.json":     `[{"name": "n", "type": "integer"}]`,
		TestingFile: `{"default_scenario": "none",
			"tools": {"get": {"variants": [{"name": "down", "response": {"status": 500}},
				{"name": "odd", "response": {"status": 200, "data": {}}}]}},
			"scenarios": [{"name": "a", "tool_variants": {"saved": "its own", "get": "up", "gone": "x"},
				"initial_state": {"n": 1.5, "outside": 1}, "payment": {"result": "declined"}}],
			"implementation_tests": [{"tool": "get", "expected": null}]}`,
	}), `testing-reference testing.json:1 "none"`, "testing-contract testing.json:3 {}", `testing-reference testing.json:4 "up"`,
		`unknown-tool testing.json:4 "gone"`, "testing-contract testing.json:5 1.5", `testing-contract testing.json:6 "get"`)
}

// Each field of the example in turn becomes one of another kind.
func TestAnyValueOfAnyKindGivesFindingsWithAPlace(t *testing.T) {
	example := Load(vfs.Disk, filepath.Join(testenv.Root(), "examples", "adverse-event-reporting"), Tenant, nil)
	expect(t, example)
	root := example.Manifest.Value
	tried := map[[2]string]bool{}
	var mutate func(parent *document.Value)
	mutate = func(parent *document.Value) {
		for _, child := range parent.Children {
			saved, position := *child, [2]string{parent.Key, child.Key}
			if mutate(child); tried[position] {
				continue
			}
			tried[position] = true
			for _, other := range []string{`null`, `7`, `""`, `[[]]`, `{"a": null}`} {
				*child = *document.ParseValue("", []byte(other))
				child.Key = saved.Key
				for _, finding := range Validate(Manifest{document.ParseValue("m.json", []byte(document.Compact(root)))}, Tenant, nil) {
					if finding.Place.Path() != "m.json" || finding.Hint == "" {
						t.Errorf("%s as %s: %q has no place or no hint", saved.Key, other, finding.Message)
					}
				}
			}
			*child = saved
		}
	}
	mutate(root)
}
