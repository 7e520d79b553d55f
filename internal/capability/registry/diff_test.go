package registry

import (
	"slices"
	"strings"
	"testing"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/document"
)

const (
	gate = `{"kind": "available_when", "tool": "get", "expression": "ok"},`
	base = `{"slug": "a", "prompt": "One.\nTwo.", "egress_domains": ["a.test", "z.test"],
	"tools": [{"kind": "manual", "name": "get", "parameters": [{"name": "id"}], "config": {"url": "https://a.test/{id}"}},
		{"kind": "python_sandboxed", "name": "py", "config": {"code": "x = 1"}}],
	"logic": [` + gate + `{"kind": "tool_logic", "tool": "get", "bind": {"id": {"variable": "me"}}}],
	"config_schema": {"properties": {}},
	"constraints": {"requires": ["auth"], "singleton": true, "stage_types": ["talk"]}}`
)

func comparedManifest(text string) capability.Manifest {
	return capability.Manifest{Value: document.ParseValue("", []byte(text))}
}

func TestChangesAndTheirMarks(t *testing.T) {
	for _, test := range [][]string{
		{`"a"`, `"a"`},
		{gate, ``, "gate removed: logic.get.available_when"},
		{`"expression"`, `"expresion"`, "gate removed: logic.get.available_when", ": logic.get.expresion"},
		{`"ok"`, `null`, "gate removed: logic.get.available_when"},
		{`"logic"`, `"x"`, "gate removed: logic.get.available_when", "bind removed: logic.get.bind.id", ": x"},
		{`"ok"`, `"ok or true"`, "gate changed: logic.get.available_when"},
		{gate, `{"kind": "tool_logic", "tool": "get", "available_when": "ok"},`, ": only the order or the form of its parts"},
		{gate, gate + strings.Replace(gate, "get", "py", 1), ": logic.py.available_when"},
		{`"name": "py",`, `"name": "py", "capture": {"ok": "$.a", "new": "$.b"},`, "gate's input changed: logic.py.capture.ok", ": logic.py.capture.new"},
		{`"slug": "a",`, `"slug": "a", "action_capture": [{"variable": "me"}],`, `gate's input changed: action_capture.{"variable":"me"}`},
		{`"z.test"`, `"*.test"`, "address added: egress_domains.*.test", ": egress_domains.z.test"},
		{`https://a.test`, `https://a.test@z.test`, "address added: addresses.get.z.test", "request changed: tools.get.config.url", ": addresses.get.a.test"},
		{`x = 1`, `x = 'https://b.test/'`, "address added: addresses.py.b.test", "code changed: tools.py.config.code"},
		{`"py"`, `"new"`, "tool added, without a gate: tools.new", ": tools.py"},
		{`["auth"]`, `[]`, "constraint loosened: constraints.requires.auth"},
		{`true`, `false`, "constraint loosened: constraints.singleton"},
		{`["talk"]`, `[]`, "constraint loosened: constraints.stage_types"},
		{`["auth"]`, `["auth", "more"]`, ": constraints.requires.more"},
		{`"properties": {}`, `"properties": {"crm": {"format": "trueserve:integration"}, "n": {}}`, "integration added: config_schema.properties.crm", ": config_schema.properties.n"},
		{`Two.`, `Three.`, ": prompt.fragment"},
	} {
		var got []string
		for _, change := range Diff(comparedManifest(base), comparedManifest(strings.Replace(base, test[0], test[1], 1))) {
			got = append(got, change.Mark+": "+strings.Join(change.Path, "."))
		}
		if !slices.Equal(got, test[2:]) {
			t.Errorf("%s to %s gives %q", test[0], test[1], got)
		}
	}
}

func TestTextShowsWhatIsHidden(t *testing.T) {
	got := DiffText(Diff(comparedManifest(base), comparedManifest(strings.Replace(base, "Two.", `\u001b[2K\u200bTwo.`, 1))), diag.Style{})
	if strings.ContainsAny(got, "\x1b\u200b") || !strings.Contains(got, "      - Two.\n      + ") {
		t.Errorf("got %q", got)
	}
}
