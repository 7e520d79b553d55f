package diag

const (
	compileCommand = "compile index.js"
	greetProgram   = "module.exports = { greet() { Host.outputString('hello'); } };"
)

func interfaceFile(exports string) Example {
	return file("index.js", greetProgram).and(file("index.d.ts", "declare module \"main\" {\n"+indent(exports, "  ")+"\n}"))
}

// Rules of the interface file that `compile` takes.
var (
	CompileBadInterface = define(Rule{
		ID: "compile/bad-interface", Validate: Error, Check: Error, Command: compileCommand,
		Summary:     "The interface file cannot be read",
		Explanation: "It declares the module \"main\" with the exported functions, and may declare host functions. Only numbers cross to the host: I32, I64, F32, F64 and PTR.",
		Failing:     interfaceFile("export function greet(): Uint64;"),
		Passing:     interfaceFile("export function greet(): I32;"),
	})
	CompileMissingExport = define(Rule{
		ID: "compile/missing-export", Validate: Error, Check: Error, Command: compileCommand,
		Summary:     "The interface file declares a function that the program lacks",
		Explanation: "Each function of the module \"main\" must be in module.exports once the program has loaded.",
		Failing:     interfaceFile("export function hello(): I32;"),
		Passing:     interfaceFile("export function greet(): I32;"),
	})
)
