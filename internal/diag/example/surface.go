package example

import "neuralis/internal/diag"

const (
	WidgetJSON = `{"kind": "widget", "id": "board", "type": "board", "icon": "Bot",
   "component": {"renderer": "iframe", "url": "app/surfaces/widget/board/index.html"}}`
	DockJSON = `{"kind": "dock", "id": "board", "label": "Board", "action": {"type": "open-widget", "widget": "board"}}`
)

// WithBoard is a package with a widget, and then more surfaces.
func WithBoard(more string) diag.Example {
	if more != "" {
		more = ",\n  " + more
	}
	return File("app/surfaces/widget/board/index.html", "<p>Board</p>").And(Manifest("\"app\": {\"surfaces\": [\n  " + WidgetJSON + more + "\n]}"))
}

const (
	BuildUI         = "build ui --trust first-party"
	CheckFirstParty = "check --trust first-party"

	UIModule  = `"app": {"module": {"entry": "dist/app/host.js"}}`
	UIInstall = "export function installDemoHostComponents() {}"
)

// UISource is a package whose app/host.tsx has more code before its install function.
func UISource(code string) diag.Example {
	return Manifest(UIModule).And(File("app/host.tsx", code+"\n"+UIInstall))
}

// UIBuilt is a package with a built module.
func UIBuilt(record string) diag.Example {
	return Manifest(UIModule).And(File("dist/app/host.js", UIInstall)).And(File("dist/app/shared-imports.json", record))
}

func UIWithReact(specifier string) diag.Example {
	return UISource(`export { useState } from "` + specifier + `";`).
		And(File("node_modules/react/package.json", `{"name": "react", "version": "19.0.0"}`)).
		And(File("node_modules/react/index.js", "exports.useState = () => {};"))
}

const CardPage = `<script>parent.postMessage({ type: "neuralis:card-ready" }, "*");</script>`

// ResultCard is a package with an iframe card that has more members, each followed by a comma.
func ResultCard(members, page string) diag.Example {
	return Manifest(`"app": {"surfaces": [{
  "kind": "card", "id": "result", "type": "result",` + members + `
  "render": {"renderer": "iframe", "url": "app/surfaces/card/result/index.html"}
}]}`).And(File("app/surfaces/card/result/index.html", page))
}

// DirectBoard is a package with a direct widget, whose component lies at a path. Its last file registers the component.
func DirectBoard(path, component string) diag.Example {
	return Manifest(`"app": {
  "module": {"entry": "dist/app/host.js"},
  "surfaces": [{"kind": "widget", "id": "board", "type": "board", "component": {"renderer": "direct", "import": "demo/app/Board"}}]
}`).And(File(path+".tsx", "export const Board = () => "+component+";")).And(File("app/host.tsx", `import { Board } from "../`+path+`";
export function installDemoHostComponents({ registry }) {
  registry.register({ packageSlug: "demo", componentImport: "demo/app/Board", Component: Board });
}`))
}

// InstallableWith is Installable with more members in package.json.
func InstallableWith(members string) diag.Example {
	return Installable().Replacing(`"neuralis"`, members+",\n  \"neuralis\"")
}
