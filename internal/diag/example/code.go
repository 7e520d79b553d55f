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
