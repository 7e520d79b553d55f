package sandbox

import (
	"fmt"
	"strings"
	"testing"

	"neuralis/internal/kernel"
)

func TestScenarioAnswersTheBridge(t *testing.T) {
	world := scenarioOf(t, `"trust": "trusted", "routes": [
		{"package": "@neuralis/brain-core", "method": "POST", "path": "read", "when": {"uri": "data://a"}, "body": {"files": []}},
		{"package": "@neuralis/brain-core", "path": "raw"},
		{"package": "bank", "path": "export", "error": "route_response_too_large"}]`)
	l := openLab(t, Settings{Scenario: world})
	l.want("readFile", `"data://a"`, `{"ok":true,"status":200,"body":{"files":[]}}`)
	l.want("readFile", `"data://b"`, `{"ok":true,"status":404,`)
	l.logged(`with the body {"uri":"data://b"}`, `the scenario "s"`, `{"package": "@neuralis/brain-core", "method": "POST", "path": "read", "status": 200, "body": {}}`)
	l.want("call", `["@neuralis/brain-core", "GET", "raw"]`, `{"ok":false,"error":"route_not_bridgeable"}`)
	l.want("call", `["@neuralis/brain-core", "POST", "upload"]`, `{"ok":true,"status":400,`)
	l.want("call", `["bank", "GET", "export"]`, `{"ok":false,"error":"route_response_too_large"}`)
	openLab(t, Settings{Scenario: world, Trust: kernel.Untrusted}).want("readFile", `"data://a"`, `{"ok":false,"error":"cross_package_denied"}`)
}

func TestSiblings(t *testing.T) {
	locked := labAs(t, "locked", kernel.Untrusted)
	locked.Routes = append(locked.Routes[:0:0], locked.Routes...)
	locked.Routes[0].Feature = "locked.use"
	l := openLab(t, Settings{Trust: kernel.Trusted, Session: Session{Features: []string{"lab.use"}}},
		labAs(t, "peer", kernel.Trusted), labAs(t, "plain", kernel.Untrusted), locked)

	for _, user := range []string{"first", "second"} {
		got := l.as(Session{UserID: user}, "call", `["plain", "GET", "lab/7?a=b"]`)
		if want := `{"ok":true,"status":200,"body":[["lab","7"],{"*":"","a":"b","id":"7"},null,"` + user + `","plain","untrusted"]}`; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	post := func(id, body string) string { return fmt.Sprintf(`[%q, "POST", "lab/1", %s]`, id, body) }
	relayed := func(code string) string { return `{"ok":true,"status":200,"body":{"ok":false,"error":"` + code + `"}}` }
	l.want("call", post("locked", `{}`), `{"ok":true,"status":403,`)
	l.want("call", post("peer", `{"throws": true}`), `{"ok":true,"status":500,`)
	l.logged("[peer] error: Error: route boom")
	l.want("call", post("peer", `{"size": 5242880}`), `{"ok":false,"error":"route_response_too_large"}`)
	l.want("call", post("peer", `{"headers": {"content-type": "text/event-stream"}}`), `{"ok":false,"error":"route_not_bridgeable"}`)
	l.want("call", post("peer", `{"headers": {"content-type": "text/plain; charset=utf-8"}}`), `{"ok":true,"status":200,`)
	l.want("call", post("plain", `{"call": `+post("peer", `{}`)+`}`), relayed("cross_package_denied"))
	l.want("call", post("peer", `{"call": `+post("lab", `{}`)+`}`), relayed("route_call_cycle"))
	l.want("call", post("lab", `{}`), `{"ok":false,"error":"route_call_cycle"}`)
	l.want("call", post("peer", `{"call": `+post("plain", `{"size": 1}`)+`}`), `{"ok":true,"status":200,"body":{"ok":true,"status":200,"body":"x"}}`)
}

func TestTwoPackagesCannotShareAnID(t *testing.T) {
	_, err := Load(t.Context(), []Built{labAs(t, "lab", kernel.Trusted), labAs(t, "lab", kernel.Trusted)})
	if err == nil || !strings.Contains(err.Error(), `two packages have the id "lab"`) {
		t.Errorf("got %v", err)
	}
}
