package example

import "neuralis/internal/diag"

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
