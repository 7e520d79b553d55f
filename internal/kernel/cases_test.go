package kernel

import (
	"slices"
	"strings"
)

func definition(trust Trust, members string) markedCase {
	return markedCase{trust, map[string]string{NPMManifest: `{"description": "Text.", "name": "demo", "neuralis": {` + members + `}}`}}
}

func surfaces(trust Trust, list string) markedCase {
	return definition(trust, `"app": {"surfaces": [`+list+`]}`)
}

func oneFile(path, text string) markedCase {
	return markedCase{files: map[string]string{path: text}}
}

// toolText takes members that end in a comma.
func toolText(root, extension string) string {
	if !strings.Contains(extension, "annotations") {
		extension += `"annotations": {"category": "read"},`
	}
	return `{"description": "Text.", "$schema": "http://json-schema.org/draft-07/schema#", "title": "echo", "type": "object", "additionalProperties": false,` +
		root + `"x-neuralis": {` + extension + `"operation": "demo.echo", "transport": "embedded"}}`
}

func toolWith(root, extension string) markedCase {
	return oneFile("tools/echo.json", toolText(root, extension))
}

func toolChanged(pairs ...string) markedCase {
	return oneFile("tools/echo.json", strings.NewReplacer(pairs...).Replace(toolText("", "")))
}

func workflowWith(instruction, members string) markedCase {
	return oneFile("workflows/digest.json", `{"description": "Text.", `+members+`"title": "Digest", "defaultInstructionTemplate": `+instruction+`}`)
}

func scheduled(members string) markedCase {
	return workflowWith(`"Go."`, `"defaultTriggers": [{"kind": "schedule", "schedule": {`+members+`}}],`)
}

func skillWith(lines string) markedCase {
	return oneFile("skills/greet/SKILL.md", "---\ndescription: 挨拶 😀\n"+lines+"\n---\nHello.")
}

func markedCases() []markedCase {
	return slices.Concat(manifestCases(), surfaceCases(), toolCases(), workflowCases(), markdownCases())
}

func manifestCases() []markedCase {
	const hostCredentials = `"credentials": [{"label": "A", "id": «credential/reserved»"git.example.com.oauth.accessToken"},
		{"label": "B", "id": «credential/reserved»"mcp.env.env.KEY"}, {"label": "C", "id": «manifest/doubtful»"mcp.crm.other"},
		{"label": "D", "id": «manifest/doubtful»"workflow.w1.signingSecret"}, {"label": "E", "id": "git.token"}]`
	const firstPartyFields = `«manifest/first-party-only»"provides": ["oauth-callback:crm"], «manifest/first-party-only»"events": [{"id": "e"}],
		«manifest/first-party-only»"configSettings": [{"key": "maxTokens", "type": "json"}],
		"app": {«manifest/first-party-only»"module": {"entry": "dist/app/host.js", "provides": ["demo/cards"]}}`
	return []markedCase{
		definition(Declared, ``),
		definition(Declared, `"id": «manifest/id»"@acme/a/b"`),
		definition(Declared, `"id": «manifest/id»"`+strings.Repeat("a", 215)+`"`),
		definition(Trusted, `"id": «manifest/reserved-id»"@neuralis/notes"`),
		definition(FirstParty, `"id": "Not Read"`),
		definition(Declared, `"id": «manifest/shape»7, "tags": ["a", «manifest/shape»1], "repository": «manifest/doubtful»{}, "ownKey": 1, «manifest/misspelt-key»"require": {}`),
		oneFile(NPMManifest, `«manifest/shape»[]`),
		oneFile(NPMManifest, `{"name": «manifest/reserved-id»"dock"}`),
		{FirstParty, map[string]string{NPMManifest: `«manifest/not-installable»{"neuralis": {}}`}},
		{files: map[string]string{NPMManifest: `{}`, FlatManifest: `{"id": «manifest/id»"A", "runtime": «manifest/shape»"wasm"}`}},
		definition(Declared, `"access": {"trust": «manifest/declared-trust»"native"}, "runtime": {"type": "node", "binding": "embedded"}`),
		definition(Declared, `"access": {"trust": «manifest/doubtful»"root"}`),
		definition(Trusted, `"runtime": {"type": «runtime/not-run»"mcp", "binding": «runtime/embedded-binding»"embedded", "skillScripts": "host"}`),
		definition(Untrusted, `"runtime": {"skillScripts": «runtime/skill-scripts»"wasm-only", "entry": {"module": «runtime/unknown»"../a.wasm"}}`),
		definition(Declared, `"requires": {"providesFeatures": ["a", {"id": "b"}, «requires/shape»{}, «requires/shape»7], "accessFeature": «requires/shape»["a"],
			«requires/unknown-key»"features": [], "defaultRoleGrants": {"own": ["a", «requires/skipped-grant»"*"], «requires/skipped-grant»"admin": ["b"]}}`),
		definition(Declared, `"dataLayout": {"directories": ["a", «manifest/data-layout»"a", «manifest/data-layout»"a/b", «manifest/data-layout»"<a>"], "agentDirectories": ["a"],
			"machineWritten": [{"path": "**/.a..b", "class": "log"}, «manifest/data-layout»{"path": «manifest/data-layout»"a/../b"}]}`),
		definition(Declared, `"credentials": [«credential/invalid»{"id": "A", «credential/retired-field»"envVar": "A"}, {"id": «credential/invalid»"A", "label": "A", "oauth": «credential/invalid»"yes"}]`),
		definition(Trusted, hostCredentials),
		definition(FirstParty, unmarked(hostCredentials)),
		definition(Trusted, firstPartyFields),
		definition(FirstParty, unmarked(firstPartyFields)),
		definition(Trusted, `"provides": «manifest/doubtful»7, "app": {"module": «manifest/app-module»"host.js"}`),
		definition(FirstParty, `"configSettings": [«config/invalid»{"key": «config/invalid»"logLevel", "type": "string"},
			{"key": "a", "type": "number", "default": «config/invalid»2, "max": 1.5}, {"key": "b", "type": "number", "default": 2, "min": «config/invalid»3, "max": 1},
			{"key": «config/secret»"crmAPIKey", "type": "json", "envFallback": «config/json-fallback»"SORT_KEY"}]`),
		definition(FirstParty, `"configSettings": [{"key": «config/invalid»"routeSlowMs", "type": "json"}, {"key": «config/secret»"signingKey", "type": "json"}]`),
		definition(FirstParty, `"app": {"module": {"entry": «manifest/app-module»"dist/app/../a.js", "css": «manifest/app-module»"dist/app/a.scss", "provides": [«manifest/app-module»"demo2/a"]}}`),
		definition(Declared, `"commands": [{"id": "a", "requires": {"features": «requires/shape»"x"}}], "team": «manifest/shape»{}, "connectors": [«manifest/shape»"x"],
			"hooks": [{"any": 1}], "policies": «manifest/shape»"x", "sources": [{"source": "a", "kind": «manifest/doubtful»"local", "permissions": {"default": {"read": «manifest/shape»1},
			"paths": [{"pattern": "a/**", "permissions": {"read": false}, "override": true, «manifest/doubtful»"priority": 1}]}}]`),
		definition(Declared, `"uriPolicies": {"data": {"paths": [{"pattern": "data://<self>/a"}, {"pattern": "packages://demo/**"}, {"pattern": "a/**"},
			{"pattern": «manifest/uri-policy»"data://demo2/a"}, {"pattern": «manifest/uri-policy»"data://<self>/../a"}]}}`),
	}
}

func surfaceCases() []markedCase {
	const framed = `{"kind": "widget", "id": "a", "type": "b", "component": {"renderer": "iframe", "url": «surface/trust»"/b"}}`
	return []markedCase{
		surfaces(Untrusted, framed),
		surfaces(Trusted, unmarked(framed)),
		surfaces(Trusted, `{"kind": "card", "id": "a", "type": "b", "render": {"renderer": «surface/trust»"direct"}}`),
		surfaces(FirstParty, `{"kind": "card", "id": "a", "type": "b", "render": {"renderer": «surface/incomplete»"direct"}}`),
		surfaces(Declared, `«surface/shape»{}, «manifest/shape»null, «surface/incomplete»{"kind": "widget", "id": "a", "type": "b", "icon": «icon/unknown»"nope_"}`),
		surfaces(Declared, `{"kind": "card", "id": "a", "type": "b", "render": {"renderer": "iframe", "url": "./app/surfaces/card/a/x/i.HTML?v=1", "assetMode": "bundle"}},
			{"kind": "card", "id": «surface/duplicate»"a", "type": "b", "render": {"renderer": "iframe", "url": «surface/layout»"app/surfaces/card/a/../b/i.html"}},
			{"kind": "card", "id": «surface/layout»"..", "type": "b", "render": {"renderer": "iframe", "url": "app/surfaces/card/../i.html"}}`),
		surfaces(Declared, `{"kind": "dock", "id": "a", "label": "A", "position": «surface/shape»"1", "image": «surface/layout»"app/shared/a.svg",
			"action": {"type": "open-widget", "widget": «surface/foreign-widget»"b"}}`),
	}
}

func toolCases() []markedCase {
	const destructive = `"annotations": {"category": "write", "destructiveHint": true, "readOnlyHint": true},`
	return []markedCase{
		toolWith(``, ``),
		oneFile("tools/a.b.json", "«tool/name»"+toolText("", "")),
		oneFile("tools/._echo.json", "\x00\x05"),
		oneFile("tools/echo.json", `{"name": "echo", «tool/root»"inputSchema": {}}`),
		oneFile("tools/echo.json", `{"name": "echo", «tool/root»"input_schema": {}}`),
		toolWith(`"properties": {"a": {«tool/doubtful»"x-validation": {}, "default": {"x-tool": 1}}},`, ``),
		toolChanged(`"title": "echo"`, `"title": «schema/invalid»5`, `"object"`, `«tool/root»"text"`, `false`, `«tool/root»"false"`),
		toolChanged(`"http://json-schema.org/draft-07/schema#"`, `«tool/draft»7`, `"demo.echo"`, `«tool/extension»"a..b"`, `"read"`, `«tool/category»"Read"`),
		toolChanged(`"http://json-schema.org/draft-07/schema#"`, `«tool/doubtful»"http://json-schema.org/draft-07/schema"`),
		toolWith(`«tool/legacy-extension»"x-tool": {}, "properties": {«tool/reserved-input-key»"role": {}, "a": {"properties": {"role": {}, "x-tool": {}}}},`, `«tool/extension»"recovery": 1,`),
		toolWith(`"properties": {"text": {"pattern": "é\u00e9«schema/bad-pattern»\\:"}, "list": {"$ref": «schema/dangling-ref»"#/a"}},`, ``),
		toolWith(`"properties": {"a": {}},`, destructive+`"askOnKeys": ["a", «tool/ask-on-keys»"a", «tool/ask-on-keys»"b", «tool/ask-on-keys»"userId"], «tool/concurrency-safe»"concurrencySafe": true,`),
		toolWith(`"properties": {"a": {}},`, `«tool/ask-on-keys»«tool/ask-on-keys»"askOnKeys": ["a"],`),
		toolWith(``, `"annotations": «tool/extension»"read", "concurrencySafe": true, "requires": {"escalations": [«requires/shape»""]},`),
	}
}

func workflowCases() []markedCase {
	return []markedCase{
		workflowWith(`"`+strings.Repeat("😀", maxInstruction)+`"`, `"$schema": "a", "id": "digest", "revision": 2.0,`),
		workflowWith(`«workflow/shape»"`+strings.Repeat("a", maxInstruction+1)+`"`, ``),
		workflowWith(`«workflow/null»null`, `"defaultExecutionPolicy": {"fastMode": «workflow/null»null, "maxConcurrent": «workflow/shape»0}, "channelKinds": [«workflow/null»null],`),
		workflowWith(`"Go."`, `«workflow/shape»"category": "a", «workflow/doubtful»"triggers": [], «workflow/engine-field»"status": "draft", "id": «workflow/doubtful»"other",`),
		workflowWith(`"{{ A }} \n {{B}} {{FIRE_TIME}} {{a b}} «workflow/placeholder»{{C}}"`, `"inputs": {"A": {"type": «workflow/input»"choice"},
			"B": {"type": "choice", "options": ["x"], "default": «workflow/doubtful»"y"}, «workflow/unused-input»"D": {}, «workflow/input»"FIRE_TIME": {}},`),
		workflowWith(`"Go."`, `"defaultSessionSetup": {"loop": {"until": «workflow/shape»"ever", «workflow/engine-field»"schedule": "daily"}},`),
		workflowWith(`"Go."`, `"defaultTriggers": [{"kind": "webhook", "any": 1}, «workflow/shape»{"kind": "schedule", «workflow/engine-field»"completed": false}],`),
		scheduled(`"type": "cron", "cron": "0 «workflow/cron»24 * * *", "maxRuns": «workflow/shape»1.5, "timezone": "utc", "endAt": «workflow/doubtful»"soon"`),
		scheduled(`"type": "once", "at": "2030-01-01T00:00:00Z", "endAt": "2030-01-02T00:00:00+01:00"`),
	}
}

func markdownCases() []markedCase {
	return []markedCase{
		skillWith("requiredFeatures: [a, b]"),
		skillWith("«markdown/gate-unread»requierdFeatures: [a]\n«markdown/gate-unread»feature: a.read\nmetadata:\n  «markdown/gate-unread»requiredFeatures: [a]"),
		skillWith("features: [fast, small]\nrequires: [node.js]\nfeatured: a.png\nmetadata:\n  requires:\n    bins: [git]"),
		oneFile("skills/a/SKILL.md", "«frontmatter/unclosed»---\nname: a\n«markdown/gate-unread»requiredFeatures: [a]\n"),
		skillWith("requiredFeatures: «markdown/gate-unread»a, b\n«markdown/gate-unread»required_features: [a]\n«markdown/gate-unread»requires:\n  features: [a]"),
		skillWith("語: &a [é]\nb: [é, «frontmatter/alias»*a]\n«frontmatter/duplicate-key»語: «frontmatter/not-yaml»x: y"),
		oneFile("docs/plain.md", "«package/nothing-loads»---\ntitle: a: b\ntitle: c\n---"),
		oneFile("docs/open.md", "«frontmatter/unclosed»---\nid: a\n"),
		oneFile("skills/greet/skill.md", "«markdown/skill-file-name»Hello."),
		{files: map[string]string{"rules/a.md": "---\nid: x\n---", "rules/b.md": "---\nname: «markdown/duplicate-id»x\n---", ".claude/rules/a.md": "---\nid: x\n---"}},
	}
}
