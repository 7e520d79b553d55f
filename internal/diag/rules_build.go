package diag

// Rules of bundling and compiling.
var (
	BuildNotWASM = define(Rule{
		ID: "build/not-wasm", Validate: Warning, Check: Warning, Command: "build",
		Summary:     "The manifest does not ask for the WASM runtime",
		Explanation: "The host loads dist/package.wasm only for a package whose runtime.type is \"wasm\".",
		Failing:     manifest(`"id": "demo"`).and(file("src/tools/echo.ts", echoHandler)),
		Passing:     toolSource(echoHandler),
	})
	BuildNoSource = define(Rule{
		ID: "build/no-source", Validate: Error, Check: Error, Command: "build",
		Summary:     "There is no handler to build",
		Explanation: "The build takes src/tools/*.ts, src/routes/*.ts and src/lifecycle.ts, and looks in no subfolder. A package without code needs no build.",
		Failing:     wasmSource("src/index.ts", echoHandler),
		Passing:     toolSource(echoHandler),
	})
	BuildSyntax = define(Rule{
		ID: "build/syntax", Validate: Error, Check: Error, Command: "build",
		Summary:     "The source cannot be bundled",
		Explanation: "The code has a syntax error, or imports a name that is not exported. Types are not checked; run tsc for that.",
		Failing:     toolSource("export default () => ({ content: [ });"),
		Passing:     toolSource(echoHandler),
	})
	BuildSuspiciousCode = define(Rule{
		ID: "build/suspicious-code", Validate: Warning, Check: Warning, Command: "build",
		Summary:     "The bundler doubts a piece of code",
		Explanation: "The code is legal, but is almost always a slip: a key written twice, or a comparison that is never true.",
		Failing:     toolSource("export default () => ({ content: [], content: [] });"),
		Passing:     toolSource(echoHandler),
	})
	BuildUnresolvedImport = define(Rule{
		ID: "build/unresolved-import", Validate: Error, Check: Error, Command: "build",
		Summary:     "An import cannot be found",
		Explanation: "Everything that the code imports is bundled, so each file must exist and each dependency must be installed.",
		Failing:     toolSource("import './setup.js';\n" + echoHandler),
		Passing:     toolSource("import './setup.js';\n" + echoHandler).and(file("src/tools/setup.js", "export {};")),
	})
	BuildNodeImport = define(Rule{
		ID: "build/node-import", Validate: Error, Check: Error, Command: "build",
		Summary:     "The code imports a module of Node",
		Explanation: "The sandbox is not Node. Files are reached through ctx.data and ctx.fs, other packages through ctx.callRoute, and the network through fetch.",
		Failing:     toolSource("import { readFileSync } from 'node:fs';\nexport default () => ({ content: [], note: readFileSync('a.md') });"),
		Passing:     toolSource("export default (args, ctx) => ({ content: [], note: ctx.data.read('a.md') });"),
	})
	BuildNoHandler = define(Rule{
		ID: "build/no-handler", Validate: Error, Check: Error, Command: "build",
		Summary:     "A handler file does not export its function",
		Explanation: "A tool is its file's default export, and each method of a route is a function. Shared code belongs in another folder, or in a file whose name starts with _.",
		Failing:     toolSource("export const echo = () => ({ content: [] });"),
		Passing:     toolSource(echoHandler),
	})
	BuildLoadFailed = define(Rule{
		ID: "build/load-failed", Validate: Error, Check: Error, Command: "build",
		Summary:     "The code throws, or does not finish, while it loads",
		Explanation: "The top level of every file runs once, during the build, and the module is a snapshot of the result. Work that needs the host belongs in init or in a handler.",
		Failing:     toolSource("const home = process.cwd();\n" + echoHandler),
		Passing:     toolSource(echoHandler),
	})
	BuildFrozenValue = define(Rule{
		ID: "build/frozen-value", Validate: Warning, Check: Warning, Command: "build",
		Summary:     "The code reads the clock or a random number while it loads",
		Explanation: "The top level runs during the build, with a fixed clock and fixed randomness. What it keeps of them is the same in every instance. Read them in init or in a handler.",
		Failing:     toolSource("const started = Date.now();\nexport default () => ({ content: [], started });"),
		Passing:     toolSource("export default () => ({ content: [], now: Date.now() });"),
	})
)

// Rules of a route's declarations.
var (
	RouteNoPattern = define(Rule{
		ID: "route/no-pattern", Validate: Error, Check: Error, Command: "build",
		Summary:     "A route exports no pattern",
		Explanation: "The pattern, not the file's name, says which paths a route answers.",
		Failing:     routeSource(""),
		Passing:     routeSource(itemsPattern),
	})
	RouteNoMethod = define(Rule{
		ID: "route/no-method", Validate: Error, Check: Error, Command: "build",
		Summary:     "A route exports no handler",
		Explanation: "A route's handlers are its exports named GET, POST, PUT, PATCH and DELETE, in capitals.",
		Failing:     routeSource(itemsPattern).replacing("GET", "get"),
		Passing:     routeSource(itemsPattern),
	})
	RouteNotStatic = define(Rule{
		ID: "route/not-static", Validate: Error, Check: Error, Command: "build",
		Summary:     "A route's pattern or feature is not a string constant",
		Explanation: "The host gates a route before any of its code runs, so both are read from the source. Each is a const with a plain string, in the file or imported by name.",
		Failing:     routeSource(itemsPattern + "export const feature = ['demo', 'read'].join('.');\n"),
		Passing:     routeSource(itemsPattern + "export const feature = 'demo.read';\n"),
	})
	RouteFeatureIgnored = define(Rule{
		ID: "route/feature-ignored", Validate: Warning, Check: Error, Command: "build",
		Summary:     "What looks like a route's feature is not one",
		Explanation: "Only an export named feature gates a route. Without it, every caller reaches the handler.",
		Failing:     routeSource(itemsPattern + "const feature = 'demo.read';\n"),
		Passing:     routeSource(itemsPattern + "export const feature = 'demo.read';\n"),
	})
	RouteDuplicate = define(Rule{
		ID: "route/duplicate", Validate: Error, Check: Error, Command: "build",
		Summary:     "Two routes claim one path and method",
		Explanation: "Only one of them could ever answer, and it might be the one with the weaker gate.",
		Failing:     routeSource(itemsPattern).and(file("src/routes/other.ts", "export const pattern = 'items/:name';\n"+getHandler)),
		Passing:     routeSource(itemsPattern).and(file("src/routes/other.ts", "export const pattern = 'items/new';\n"+getHandler)),
	})
)

const (
	echoHandler  = "export default () => ({ content: [] });"
	getHandler   = "export const GET = () => ({ status: 200 });"
	itemsPattern = "export const pattern = 'items/:id';\n"
)

// wasmSource is a WASM package with one source file.
func wasmSource(path, text string) Example {
	return manifest(`"runtime": {"type": "wasm"}`).and(file(path, text))
}

func toolSource(text string) Example {
	return wasmSource("src/tools/echo.ts", text)
}

func routeSource(declarations string) Example {
	return wasmSource("src/routes/items.ts", declarations+getHandler)
}
