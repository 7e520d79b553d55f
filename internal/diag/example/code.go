package example

import "neuralis/internal/diag"

const (
	EchoHandler  = "export default () => ({ content: [] });"
	GetHandler   = "export const GET = () => ({ status: 200 });"
	ItemsPattern = "export const pattern = 'items/:id';\n"
)

// WASMSource is a WASM package with one source file.
func WASMSource(path, text string) diag.Example {
	return Manifest(`"runtime": {"type": "wasm"}`).And(File(path, text))
}

func ToolSource(text string) diag.Example {
	return WASMSource("src/tools/echo.ts", text)
}

func RouteSource(declarations string) diag.Example {
	return WASMSource("src/routes/items.ts", declarations+GetHandler)
}

const (
	CompileCommand = "compile index.js"
	greetProgram   = "module.exports = { greet() { Host.outputString('hello'); } };"
)

func InterfaceFile(exports string) diag.Example {
	return File("index.js", greetProgram).And(File("index.d.ts", "declare module \"main\" {\n"+diag.Indent(exports, "  ")+"\n}"))
}

const PackDryRun = "pack --dry-run"

// TestingFile is a package with one route, and a testing.json with the given scenarios and the members of one test.
func TestingFile(scenarios, test string) diag.Example {
	return Manifest(`"runtime": {"type": "wasm"}`).
		And(File("src/routes/ping.ts", "export const pattern = \"ping\";\nexport const GET = () => ({ status: 200 });")).
		And(File("testing.json", "{\n  \"schema_version\": 1,\n  \"scenarios\": {"+scenarios+"},\n  \"tests\": [{\"name\": \"answers\", "+test+"}]\n}"))
}

// WithDependency is a WASM package whose tool imports the package "greet", which it declares.
func WithDependency() diag.Example {
	return File("package.json", `{"name": "demo", "dependencies": {"greet": "1.0.0"}, "neuralis": {"runtime": {"type": "wasm"}}}`).
		And(PairedTool("import text from 'greet';\nexport default () => ({ content: [{ type: 'text', text }] });")[1:])
}

const (
	FilesGate      = "export const feature = 'files.read';\n"
	GreetSkillPath = "skills/greet/SKILL.md"
	BoardFolder    = "app/surfaces/widget/board/"
)

func ProvidesRead() diag.Example {
	return Manifest(`"requires": {"providesFeatures": ["demo.read"]}`)
}

func PairedTool(handler string) diag.Example {
	return ToolSource(handler).And(Tool("", ""))
}

func DeclaresTrusted(handler string) diag.Example {
	return Manifest(`"runtime": {"type": "wasm"}, "access": {"trust": "trusted"}`).And(PairedTool(handler)[1:])
}

func GreetSkill(body string) diag.Example {
	return File(GreetSkillPath, "---\nname: greet\ndescription: Greets a person. Use for a welcome message.\n---\n"+body)
}

func BoardWidget(assetMode, page string) diag.Example {
	return Manifest(`"app": {"surfaces": [{
  "kind": "widget", "id": "board", "type": "board",
  "component": {"renderer": "iframe", "url": "` + BoardFolder + `index.html", "assetMode": "` + assetMode + `"}
}]}`).And(File(BoardFolder+"index.html", page))
}

func RemoteWidget(widgetType string) diag.Example {
	return Manifest(`"access": {"trust": "trusted"},
"app": {"surfaces": [{
  "kind": "widget", "id": "board", "type": "` + widgetType + `",
  "component": {"renderer": "iframe", "url": "https://example.com/board"}
}]}`)
}

func Installable() diag.Example {
	return File("package.json", `{
  "name": "demo", "version": "1.0.0",
  "scripts": {"build": "tsc"},
  "files": ["dist", "tools"],
  "neuralis": {}
}`)
}

// InPackage moves an example into a package of its own, which is named after its folder.
func InPackage(name string, files diag.Example) diag.Example {
	if files[0].Path != "package.json" {
		files = File("package.json", `{"name": "demo", "neuralis": {}}`).And(files)
	}
	moved := files[:1].Replacing("demo", name).And(files[1:])
	for i := range moved {
		moved[i].Path = name + "/" + moved[i].Path
	}
	return moved
}
