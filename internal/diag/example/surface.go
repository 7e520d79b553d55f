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
