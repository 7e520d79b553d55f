package diag

// Lints of features.
var (
	FeatureUnknown = define(Rule{
		ID: "feature/unknown", Check: Warning,
		Summary: "Nothing provides a feature that the package names",
		Explanation: "No role can be granted such a feature, so only an owner gets past the gate. The providers that count are the package, " +
			"the other packages of the same run, its installed dependencies and the host.",
		Failing: providesRead().and(tool("", `"requires": {"features": ["demo.raed"]}`)),
		Passing: providesRead().and(tool("", `"requires": {"features": ["demo.read"]}`)),
	})
	FeatureUnused = define(Rule{
		ID: "feature/unused", Check: Warning,
		Summary:     "Nothing requires a feature that the package provides",
		Explanation: "An admin can grant or withhold the feature, and neither changes anything. Often a gate was forgotten.",
		Failing:     providesRead().and(tool("", "")),
		Passing:     providesRead().and(tool("", `"requires": {"features": ["demo.read"]}`)),
	})
	FeatureRetired = define(Rule{
		ID: "feature/retired", Check: Warning,
		Summary:     "The host has renamed or deleted a feature",
		Explanation: "The host migrated the grants of its roles, and not the packages that require the old id. Only an owner gets past such a gate.",
		Failing:     tool("", `"requires": {"features": ["drive.read"]}`),
		Passing:     tool("", `"requires": {"features": ["files.read"]}`),
	})
)

// Lints of a WASM package's code.
var (
	CodeNoHandler = define(Rule{
		ID: "code/no-handler", Check: Error,
		Summary:     "A tool has a schema and no handler",
		Explanation: "tools/NAME.json pairs with src/tools/NAME.ts. The host offers the tool to the model either way.",
		Failing:     wasmSource("src/tools/_echo.ts", echoHandler).and(tool("", "")),
		Passing:     pairedTool(echoHandler),
	})
	CodeNoSchema = define(Rule{
		ID: "code/no-schema", Check: Warning,
		Summary:     "A tool has a handler and no schema",
		Explanation: "The host knows only the tools in tools/, so the handler is built and never called.",
		Failing:     toolSource(echoHandler),
		Passing:     pairedTool(echoHandler),
	})
	CodeOpenRoute = define(Rule{
		ID: "code/open-route", Check: Warning,
		Summary:     "A route has no feature",
		Explanation: "The host lets every member of the project call it. If that is meant, switch this lint off for the file, with the reason.",
		Failing:     routeSource(itemsPattern),
		Passing:     routeSource(itemsPattern + filesGate),
	})
	CodeDeadRoute = define(Rule{
		ID: "code/dead-route", Check: Warning,
		Summary:     "A route's pattern can never match",
		Explanation: "A pattern is what follows /api/packages/<id>/: literal segments, :name for one segment, and a last * for the rest.",
		Failing:     routeSource("export const pattern = 'items/{id}';\n" + filesGate),
		Passing:     routeSource(itemsPattern + filesGate),
	})
	CodeShadowedRoute = define(Rule{
		ID: "code/shadowed-route", Check: Warning,
		Summary:     "Something else answers every path of a route",
		Explanation: "The host answers app-scope itself. Among the package's own routes, a literal segment wins over :param, and that over *.",
		Failing:     routeSource("export const pattern = 'app-scope';\n" + filesGate),
		Passing:     routeSource("export const pattern = 'scope';\n" + filesGate),
	})
	CodeNotBuilt = define(Rule{
		ID: "code/not-built", Check: Note,
		Summary:       "A WASM package has no module yet",
		Explanation:   "The host loads it as partial, for the reason build-missing, and runs none of its code.",
		Failing:       pairedTool(echoHandler),
		Passing:       pairedTool(echoHandler),
		BeforePassing: "build",
	})
	CodeStaleDist = define(Rule{
		ID: "code/stale-dist", Check: Warning,
		Summary:       "dist/ is not what the source builds",
		Explanation:   "The host serves dist/ as it is. This is judged by content, never by time: the source is bundled, and compared with the stamp in the module.",
		Failing:       pairedTool(echoHandler).and(file("dist/package.wasm", "cut short")),
		Passing:       pairedTool(echoHandler).and(file("dist/package.wasm", "cut short")),
		BeforePassing: "build",
	})
	CodeForeignDist = define(Rule{
		ID: "code/foreign-dist", Check: Note,
		Summary:       "Another builder made dist/package.wasm",
		Explanation:   "Such a module has no stamp, so nothing tells whether it is stale.",
		Failing:       pairedTool(echoHandler).and(file("dist/package.wasm", "\x00asm\x01\x00\x00\x00")),
		Passing:       pairedTool(echoHandler).and(file("dist/package.wasm", "\x00asm\x01\x00\x00\x00")),
		BeforePassing: "build",
	})
	CodeUntrustedNetwork = define(Rule{
		ID: "code/untrusted-network", Check: Error,
		Summary: "An untrusted package calls fetch or Http.request",
		Explanation: "The call cannot be caught: the host ends the plug-in, and every later call fails until an admin reloads the package. " +
			"If an admin will raise the package to trusted, check it with --trust trusted. Dependencies are not searched.",
		Failing: pairedTool("export default async () => (await fetch('https://example.com')).json();"),
		Passing: pairedTool(echoHandler),
	})
	CodeNeedsTrust = define(Rule{
		ID: "code/needs-trust", Check: Note,
		Summary:     "A call needs a tier that only the manifest declares",
		Explanation: "A project's package starts untrusted, whatever it declares. Until an admin raises it, fetch and Http.request end the plug-in, and ctx.callRoute and ctx.fs are denied.",
		Failing:     declaresTrusted("export default async () => (await fetch('https://example.com')).json();"),
		Passing:     declaresTrusted(echoHandler),
	})
	CodeUntrustedBridge = define(Rule{
		ID: "code/untrusted-bridge", Check: Warning,
		Summary:     "An untrusted package calls ctx.callRoute or ctx.fs",
		Explanation: "Both answer cross_package_denied below the trusted tier. ctx.data, the package's own folder, works at every tier.",
		Failing:     pairedTool("export default (args, ctx) => ({ content: [], note: ctx.fs.read('data://a.md') });"),
		Passing:     pairedTool("export default (args, ctx) => ({ content: [], note: ctx.data.read('a.md') });"),
	})
)

// Lints of markdown.
var (
	ContentNoDescription = define(Rule{
		ID: "content/no-description", Check: Warning,
		Summary:     "A skill has no description",
		Explanation: "The model sees only the description until it activates the skill, so it has no reason to.",
		Failing:     file(greetSkillPath, "---\nname: greet\n---\nSay hello."),
		Passing:     greetSkill("Say hello."),
	})
	ContentLongDescription = define(Rule{
		ID: "content/long-description", Check: Warning,
		Summary:     "A skill's description is longer than 1,024 characters",
		Explanation: "That is the limit of the Agent Skills format, and the description is sent with every request.",
		Failing:     file(greetSkillPath, "---\nname: greet\ndescription: "+FillerMark+"\n---\nSay hello.").filled("Greets. ", 200),
		Passing:     greetSkill("Say hello."),
	})
	ContentBundleCap = define(Rule{
		ID: "content/bundle-cap", Check: Warning,
		Summary:     "A skill has more than 64 files",
		Explanation: "The host tells the model of 64: SKILL.md, then scripts/, references/, assets/ and the rest. The others can still be read by name.",
		Failing:     greetSkill("Say hello.").and(file("skills/greet/references/"+CopyMark+".md", "A note.").copied(64)),
		Passing:     greetSkill("Say hello.").and(file("skills/greet/references/"+CopyMark+".md", "A note.").copied(63)),
	})
	ContentNotAdmitted = define(Rule{
		ID: "content/not-admitted", Check: Warning,
		Summary:     "The host drops a markdown file",
		Explanation: "A file in agents/, rules/, instructions/ or docs/ is a contribution only if its frontmatter has a name or an id.",
		Failing:     file("rules/tone.md", "Be brief."),
		Passing:     file("rules/tone.md", "---\nname: tone\n---\nBe brief."),
	})
	ContentBOM = define(Rule{
		ID: "content/bom", Check: Note,
		Summary:     "A markdown file starts with a byte order mark",
		Explanation: "A reader that looks for --- in the first bytes then finds no frontmatter. Save the file as UTF-8 without the mark.",
		Failing:     greetSkill("Say hello.").replacing("---", BOM+"---"),
		Passing:     greetSkill("Say hello."),
	})
	ContentBrokenLink = define(Rule{
		ID: "content/broken-link", Check: Warning,
		Summary:     "A relative link in a skill leads to no file of the package",
		Explanation: "The agent follows such links to read on. SKILL.md is searched, and the skill's markdown files that it leads to; code is not.",
		Failing:     greetSkill("Follow [the style guide](style.md)."),
		Passing:     greetSkill("Follow [the style guide](style.md).").and(file("skills/greet/style.md", "Be warm.")),
	})
)

// Lints of what a surface loads.
var (
	AssetMissing = define(Rule{
		ID: "asset/missing", Check: Warning,
		Summary:     "A surface's page, image or subresource does not exist",
		Explanation: "The package loads, and the browser gets a 404. If a build makes the file, build before you check.",
		Failing:     boardWidget("bundle", `<script src="board.js"></script>`),
		Passing:     boardWidget("bundle", `<script src="board.js"></script>`).and(file(boardFolder+"board.js", "start();")),
	})
	AssetNotSelfContained = define(Rule{
		ID: "asset/not-self-contained", Check: Error,
		Summary:     "A self-contained surface refers to another file",
		Explanation: "Unless its assetMode is \"bundle\", the host serves only a surface's page: scripts and styles must be inline, and images data: URLs.",
		Failing:     boardWidget("self-contained", `<script src="board.js"></script>`),
		Passing:     boardWidget("self-contained", `<script>start();</script>`),
	})
	AssetNotServed = define(Rule{
		ID: "asset/not-served", Check: Error,
		Summary: "A surface refers to something that its frame cannot load",
		Explanation: "The frame reaches no other origin. A bundle reaches the usual web file types, but not wasm or HTML, in its own folder and in app/shared. " +
			"A dock image is PNG, JPEG or WebP.",
		Failing: boardWidget("bundle", `<script src="https://example.com/chart.js"></script>`),
		Passing: boardWidget("bundle", `<script src="../shared/chart.js"></script>`).and(file("app/shared/chart.js", "draw();")),
	})
	AssetOversized = define(Rule{
		ID: "asset/oversized", Check: Warning,
		Summary:     "A file within a bundle's reach is too large to be served",
		Explanation: "No page is seen to load the file, but a script may. The host answers 404 for a file of more than 2 MiB.",
		Failing:     boardWidget("bundle", "<p>Hello</p>").and(file(boardFolder+"words.txt", FillerMark).filled("hello ", 400_000)),
		Passing:     boardWidget("bundle", "<p>Hello</p>").and(file(boardFolder+"words.txt", "hello")),
	})
	AssetTooLarge = define(Rule{
		ID: "asset/too-large", Check: Error,
		Summary:     "A surface is past one of the host's caps",
		Explanation: "The caps are 2 MiB for a file, 64 files and 8 MiB for what a bundle loads, and 256 KiB for a dock image. Past one, the host answers 404.",
		Failing:     boardWidget("self-contained", FillerMark).filled("<p>Hello</p>", 200_000),
		Passing:     boardWidget("self-contained", "<p>Hello</p>"),
	})
)

// Lints of a first-party install.
var (
	InstallScripts = define(Rule{
		ID: "install/scripts", Check: Warning, Command: "check --trust first-party",
		Summary:     "A first-party package lacks a build script",
		Explanation: "The host installs a folder only if it has a \"build\" script, and \"build:ui\" too if it declares app.module. A tarball needs neither.",
		Failing:     installable().replacing(`"build"`, `"compile"`),
		Passing:     installable(),
	})
	InstallFiles = define(Rule{
		ID: "install/files", Check: Warning, Command: "check --trust first-party",
		Summary:     "A first-party package's \"files\" leaves out a folder",
		Explanation: "The host installs a folder only if \"files\" names each of these that exists: dist, app, tools, skills, workflows, rules, instructions, agents, docs, team and commands.",
		Failing:     tool("", "").and(installable().replacing(`"tools"`, `"./tools"`)),
		Passing:     tool("", "").and(installable()),
	})
	InstallManifest = define(Rule{
		ID: "install/manifest", Check: Warning, Command: "check --trust first-party",
		Summary: "A first-party package's package.json cannot be installed",
		Explanation: "The host's installer demands a version, the host's own packages as peers, no file: or link: dependency outside the folder, " +
			"and, if there is an \"exports\" map, an entry for ./package.json.",
		Failing: installable().replacing(`"version": "1.0.0",`, `"version": "1.0.0", "exports": "./dist/index.js",`),
		Passing: installable(),
	})
)

// Lints of several packages, and of the run itself.
var (
	ClashTool = define(Rule{
		ID: "clash/tool", Check: Warning, Command: "check one two",
		Summary:     "Two packages have a tool of one name",
		Explanation: "Tool names are global. The host serves the first-party one, or else the one whose package id sorts first, and logs the other.",
		Failing:     inPackage("one", tool("", "")).and(inPackage("two", tool("", ""))),
		Passing:     inPackage("one", tool("", "")).and(inPackage("two", file("tools/two_echo.json", tool("", "")[0].Text))),
	})
	ClashWidget = define(Rule{
		ID: "clash/widget", Check: Warning, Command: "check one two",
		Summary:     "Two packages have a widget of one type",
		Explanation: "A widget's type is its identity in the whole workspace, and the last to be declared wins.",
		Failing:     inPackage("one", remoteWidget("board")).and(inPackage("two", remoteWidget("board"))),
		Passing:     inPackage("one", remoteWidget("board")).and(inPackage("two", remoteWidget("two.board"))),
	})
	CheckConfig = define(Rule{
		ID: "check/config", Validate: Error, Check: Error,
		Summary:     "An override in neuralis.check.json is wrong",
		Explanation: "An override names a rule, a severity and a reason, and may name paths. An error of validate cannot be overridden: the host would still refuse the package.",
		Failing:     file("neuralis.check.json", `{"overrides": [{"rule": "code/open-route", "severity": "off"}]}`),
		Passing:     file("neuralis.check.json", `{"overrides": [{"rule": "code/open-route", "severity": "off", "reason": "All of it is public."}]}`),
	})
)

const (
	filesGate      = "export const feature = 'files.read';\n"
	greetSkillPath = "skills/greet/SKILL.md"
	boardFolder    = "app/surfaces/widget/board/"
)

func providesRead() Example {
	return manifest(`"requires": {"providesFeatures": ["demo.read"]}`)
}

func pairedTool(handler string) Example {
	return toolSource(handler).and(tool("", ""))
}

func declaresTrusted(handler string) Example {
	return manifest(`"runtime": {"type": "wasm"}, "access": {"trust": "trusted"}`).and(pairedTool(handler)[1:])
}

func greetSkill(body string) Example {
	return file(greetSkillPath, "---\nname: greet\ndescription: Greets a person. Use for a welcome message.\n---\n"+body)
}

func boardWidget(assetMode, page string) Example {
	return manifest(`"app": {"surfaces": [{
  "kind": "widget", "id": "board", "type": "board",
  "component": {"renderer": "iframe", "url": "` + boardFolder + `index.html", "assetMode": "` + assetMode + `"}
}]}`).and(file(boardFolder+"index.html", page))
}

func remoteWidget(widgetType string) Example {
	return manifest(`"access": {"trust": "trusted"},
"app": {"surfaces": [{
  "kind": "widget", "id": "board", "type": "` + widgetType + `",
  "component": {"renderer": "iframe", "url": "https://example.com/board"}
}]}`)
}

func installable() Example {
	return file("package.json", `{
  "name": "demo", "version": "1.0.0",
  "scripts": {"build": "tsc"},
  "files": ["dist", "tools"],
  "neuralis": {}
}`)
}

// inPackage moves an example into a package of its own, which is named after its folder.
func inPackage(name string, files Example) Example {
	if files[0].Path != "package.json" {
		files = file("package.json", `{"name": "demo", "neuralis": {}}`).and(files)
	}
	moved := files[:1].replacing("demo", name).and(files[1:])
	for i := range moved {
		moved[i].Path = name + "/" + moved[i].Path
	}
	return moved
}
