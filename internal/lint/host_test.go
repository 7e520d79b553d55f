package lint

import (
	"strings"
	"testing"
)

func firstParty(npm, definition string) string {
	return `{"name": "demo", "version": "1.0.0", "files": ["dist", "app", "tools"], "scripts": {"build": "tsc", "build:ui": "x"}, ` + npm +
		`"neuralis": {` + definition + `"access": {"trust": "first-party"}}}`
}

func TestInstallerRules(t *testing.T) {
	for npm, want := range map[string][]string{
		`"devDependencies": {"a": "link:../a", "b": "workspace:*", "c": "file:./c"},`:                        {`install/manifest "link:../a"`},
		`"optionalDependencies": {"a": "file:/a"}, "peerDependencies": {"react": "file:../react"},`:          {`install/manifest "file:/a"`, `install/manifest "file:../react"`},
		`"dependencies": {"a": "workspace:^", "b": "catalog:", "c": "../c", "d": "npm:e@1"},`:                {`install/manifest "workspace:^"`, `install/manifest "catalog:"`, `install/manifest "../c"`},
		`"dependencies": {"demo": "1", "@neuralis/admin": "workspace:*", "zustand": "5"},`:                   {`install/manifest "demo"`, `install/manifest "@neuralis/admin"`},
		`"dependencies": {"zustand": "5"}, "peerDependencies": {"zustand": "5"},`:                            {`install/manifest "zustand"`},
		`"peerDependencies": {"vue": "3", "zod": "4"}, "peerDependenciesMeta": {"zod": {"optional": true}},`: {`install/peer "vue"`},
	} {
		expect(t, files{"package.json": firstParty(npm, "")}, want...)
		expect(t, files{"package.json": strings.Replace(firstParty(npm, ""), "first-party", "trusted", 1)})
	}
	for _, c := range [][3]string{
		{`"1.0.0"`, `"^1.0.0"`, `install/manifest "^1.0.0"`},
		{`"demo"`, `"express"`, `install/manifest "express"`},
		{`"demo"`, `"@example/project-package"`, `install/manifest "@example`},
		{`"build":`, `"prepare": "x", "preinstall": "x", "build":`, `install/hook "preinstall"`},
	} {
		expect(t, files{"package.json": strings.Replace(firstParty("", ""), c[0], c[1], 1)}, c[2])
	}
}

func TestFirstPartyPackagesTogether(t *testing.T) {
	pair := func(npm, one, two string) files {
		return files{"a/package.json": firstParty(npm, one), "b/package.json": strings.Replace(firstParty("", two), "demo", "other", 1)}
	}
	const setting = `"configSettings": [{"key": "demoLimit", "label": "Limit", "type": "number", "default": 1}],`
	expect(t, pair(`"dependencies": {"other": "workspace:*"}, "peerDependencies": {"other": "1"},`, "", ""))
	expect(t, pair("", `"provides": ["session-ticket-verifier", "mcp-server"],`, ""), `install/conflict "session-ticket-verifier"`)
	expect(t, pair("", `"provides": ["mcp-server"],`, `"provides": ["mcp-server"],`), `install/conflict "mcp-server"`)
	expect(t, pair("", `"provides": ["oauth-callback:crm"],`, `"provides": ["oauth-callback:crm-eu", "oauth-callback:mail"],`), `install/conflict "oauth-callback:crm-eu"`)
	expect(t, pair("", setting, setting), `install/conflict "demoLimit"`)
}

func TestNodeHandlersPairWithSchemas(t *testing.T) {
	base := files{"package.json": firstParty("", `"runtime": {"type": "node"},`), "tools/a.json": toolWith("", "")}
	expect(t, base)
	expect(t, with(base, files{"src/tools/a.ts": `import "node:fs";`}))
	expect(t, with(base, files{"dist/src/tools/a.js": "", "dist/src/tools/a.test.js": "", "dist/src/tools/_shared.js": "", "dist/src/tools/a.d.ts": ""}))
	expect(t, with(base, files{"src/tools/b.ts": "", "dist/src/tools/b.js": ""}), "code/no-schema", "code/no-handler")
	expect(t, with(base, files{"dist/src/lifecycle.js": ""}), "code/no-handler")
}

func TestCredentialThatOnlyTheGuestCouldRead(t *testing.T) {
	base := files{"package.json": manifestWith(`"runtime": {"type": "wasm"}, "credentials": [{"id": "CRM_KEY", "label": "Key"}]`), "src/lifecycle.ts": "export function init() {}"}
	expect(t, base, `credential/unreadable "CRM_KEY"`)
	expect(t, with(base, files{"skills/a/SKILL.md": "---\nname: a\ndescription: d\ncredentials: [CRM_KEY]\n---\n"}))
	expect(t, with(base, files{"tools/a.json": strings.Replace(toolWith("", ""), "embedded", "http", 1)}))
}

func TestSkillScriptsThatNeverRun(t *testing.T) {
	for definition, want := range map[string]bool{
		``: true,
		`"access": {"trust": "trusted"}, "runtime": {"skillScripts": "none"}`: true,
		`"access": {"trust": "trusted"}, "runtime": {"skillScripts": "host"}`: false,
	} {
		got := false
		for _, finding := range checkFiles(t, files{"package.json": manifestWith(definition), "skills/a/SKILL.md": "---\nname: a\ndescription: d\n---\n", "skills/a/scripts/a.py": ""}) {
			got = got || finding.Rule == ruleContentScriptsNotRun
		}
		if got != want {
			t.Errorf("with %s, noted: %v", definition, got)
		}
	}
}

func TestFrameLimits(t *testing.T) {
	manifest := manifestWith(`"app": {"surfaces": [{"kind": "widget", "id": "w", "type": "w",
		"component": {"renderer": "iframe", "url": "app/surfaces/widget/w/index.html", "assetMode": "bundle"}}]}`)
	for script, want := range map[string]string{
		"window.fetch(`/api/packages/demo/${id}`)":       "`/api/packages",
		`function f() { return fetch("/api/" + id) }`:    `"/api/"`,
		`new XMLHttpRequest().open("GET", '/api/items')`: `'/api/items'`,
		`new WebSocket("wss://example.com")`:             `"wss:`,
		`localStorage.a = localStorage.b`:                "localStorage",
		`const f = () => document.cookie`:                "cookie",
		`if (confirm("Sure?")) go()`:                     "confirm",
		`new Function("a", text)`:                        "Function",
		`addEventListener("message", show)`:              `"message"`,

		`fetch("data.json"); // fetch("/api/x")`:         "",
		`try { localStorage.a = 1 } catch {}`:            "",
		`const fetch = get; (() => fetch("/api/x"))()`:   "",
		`port.addEventListener("message", show)`:         "",
		`const root = self || Function("return this")()`: "",
	} {
		var findings []string
		if want != "" {
			findings = []string{"frame/blocked " + want}
		}
		const page = "app/surfaces/widget/w/index.html"
		expect(t, files{"package.json": manifest, page: "<p>é</p><script>" + script + "</script>"}, findings...)
		expect(t, files{"package.json": manifest, page: `<script src="a.js"></script>`, "app/surfaces/widget/w/a.js": script}, findings...)
	}
	expect(t, files{"package.json": manifest, "app/surfaces/widget/w/index.html": `<form action="/save"><button onclick="alert('a')"></form>`},
		"frame/blocked /save", "frame/blocked alert")
}

func TestCards(t *testing.T) {
	card := func(members, url string) files {
		return files{"tools/pay_refund.json": toolWith("", ""), "app/surfaces/card/c/index.html": `<script>addEventListener("message", show)</script>`,
			"package.json": manifestWith(`"access": {"trust": "trusted"}, "app": {"surfaces": [{"kind": "card", "id": "c", "type": "c", ` + members +
				`, "render": {"renderer": "iframe", "url": "` + url + `"}}]}`)}
	}
	const local, bridge = "app/surfaces/card/c/index.html", `"bridge": {"enabled": true}`
	expect(t, card(bridge, "https://example.com/card"))
	expect(t, card(bridge, "http://example.com/card"), "surface/no-bridge true")
	expect(t, card(`"match": {"tools": ["pay_refund", "web_search", "pay_refunds"]}`, local), `surface/unknown-tool "pay_refunds"`)
}

func directWidget(code string) files {
	return files{
		"package.json": firstParty("", `"app": {"module": {"entry": "dist/app/host.js"}, "surfaces": [
			{"kind": "widget", "id": "w", "type": "w", "component": {"renderer": "direct", "import": "demo/app/Board"}}]},`),
		"app/host.tsx":  `import { Board } from "./Board"; import { ID } from "./id"; export function installDemoHostComponents({ registry }) {` + code + `}`,
		"app/Board.tsx": `export const Board = () => <p className="p-4" />;`, "app/id.ts": `export const ID = "demo";`,
	}
}

func TestRegistrations(t *testing.T) {
	const missing = `ui/not-registered "demo/app/Board"`
	for code, want := range map[string][]string{
		``: {missing},
		"registry.register({ packageSlug: ID, componentImport: `${ID}/app/Board`, Component: Board })":                            nil,
		`registry.register({ packageSlug: ID, componentImport: ID + "/app/Bord", Component: Board })`:                             {missing},
		`const packageSlug = "board"; registry.register({ packageSlug, componentImport: "demo/app/Board", Component: Board })`:    {`ui/wrong-slug "board"`},
		"for (const name of names) registry.register({ packageSlug: ID, componentImport: `demo/app/${name}`, Component: Board })": nil,
		`let name = "a"; if (window.b) name = "demo/app/Board"; registry.register({ componentImport: name, Component: Board })`:   nil,
	} {
		expect(t, directWidget(code), want...)
	}
}

func TestUnscannedClasses(t *testing.T) {
	base := with(directWidget(`registry.register({ packageSlug: ID, componentImport: "demo/app/Board", Component: Board })`),
		files{"app/Board.tsx": `import { part } from "../src/part"; export const Board = () => <p className="p-4">{part}</p>;`})
	for part, want := range map[string][]string{
		`<b className={on ? "hover:bg-red-500" : ""} />`: {`ui/unscanned-class "hover:`},
		`"mt-2 flex"`:                 {`ui/unscanned-class "mt-2`},
		`<b className="p-4 board" />`: nil,
		`<b style={{ display: "flex" }} title="text-align" />`: nil,
	} {
		expect(t, with(base, files{"src/part.tsx": "export const part = " + part}), want...)
	}
}
