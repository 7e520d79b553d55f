package build

import (
	"cmp"
	"strings"

	"neuralis/internal/build/bundle"
	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
)

func noSource(pkg *project.Package) diag.Finding {
	finding := ruleBuildNoSource.At(manifestPlace(pkg), "No buildable source: there is no src/tools/*.ts, src/routes/*.ts or src/lifecycle.ts")
	switch {
	case pkg.Runtime.Type == kernel.WASM && pkg.Files.Exists(pkg.Abs("src/index.ts")):
		return finding.WithHint("the host builds no hand-written src/index.ts; give each tool and route a file, as `neuralis add tool NAME` does")
	case pkg.AppModule != nil:
		return finding.WithHint("for the browser module, run `neuralis build ui`")
	case pkg.Runtime.Type != kernel.WASM:
		return finding.WithHint("a package without code needs no build; to give it code, run `neuralis add tool NAME`")
	}
	return finding.WithHint("add a handler with `neuralis add tool NAME` or `neuralis add route NAME`")
}

// reportRuntime warns of a manifest under which the host would not load what is built.
func reportRuntime(pkg *project.Package, findings *diag.List) {
	const built = DistFolder + "/" + ModuleFile
	switch {
	case pkg.Findings.HasErrors():
	case pkg.Runtime.Type != kernel.WASM:
		findings.Add(ruleBuildNotWASM.At(manifestPlace(pkg), `the host will not load %s, because runtime.type is not "wasm"`, built).
			WithHint(`declare "runtime": {"type": "wasm"}`))
	case strings.TrimPrefix(pkg.Runtime.Module, "./") != built:
		findings.Add(ruleBuildNotWASM.At(manifestPlace(pkg), "the host will load %s, and the build writes %s", diag.Quote(pkg.Runtime.Module), built).
			WithHint("remove runtime.entry.module"))
	}
}

// blame falls back on the manifest when the stack leads nowhere.
func blame(pkg *project.Package, bundled *bundle.Program, frames []compiler.Frame) bundle.Culprit {
	if culprit, found := bundled.Blame(frames); found {
		return culprit
	}
	return bundle.Culprit{Place: manifestPlace(pkg)}
}

func loadFailure(pkg *project.Package, bundled *bundle.Program, fault *compiler.ProgramError) diag.Finding {
	culprit := blame(pkg, bundled, fault.Frames)
	switch {
	case fault.Fault == compiler.Rejected:
		return ruleBuildLoadFailed.At(culprit.Place, "%s", fault.Message).
			WithHint("the embedded compiler accepts this code; to use that one, leave out --compiler extism-js")
	case fault.Fault == compiler.BadSyntax:
		return bundler.RuleBuildSyntax.At(culprit.Place, "%s", fault.Message).WithHint("the sandbox's JavaScript engine refuses this code")
	case culprit.Handler && fault.Fault == compiler.Threw:
		return bundle.RuleBuildNoHandler.At(culprit.Place, "%s", strings.TrimPrefix(fault.Message, "TypeError: ")).
			WithHint("export the function itself; if the file is not a handler, start its name with _")
	case culprit.Dependency != "":
		return ruleBuildLoadFailed.At(culprit.Place, "%s (in %s, while the code loads)", fault.Message, diag.Quote(culprit.Dependency)).
			WithHint("%s", cmp.Or(fault.Hint, "the sandbox is neither Node nor a browser; choose a dependency that needs neither"))
	case strings.HasSuffix(fault.Message, " is not defined"):
		return ruleBuildLoadFailed.At(culprit.Place, "%s", fault.Message).
			WithHint("check the spelling and the imports; the sandbox is neither Node nor a browser, so it has no __dirname, document or window")
	case bundled.IsTest():
		return ruleBuildLoadFailed.At(culprit.Place, "%s (while the file loads)", fault.Message).WithHint("%s", fault.Hint)
	}
	return ruleBuildLoadFailed.At(culprit.Place, "%s", fault.Message).
		WithHint("%s", cmp.Or(fault.Hint, "the top level of a file runs during the build; move what needs a caller or the host into init or a handler"))
}

func readingsAtLoad(pkg *project.Package, bundled *bundle.Program, compiled compiler.Result) (findings diag.List) {
	report := func(what string, frames []compiler.Frame) {
		culprit, reader := blame(pkg, bundled, frames), "the code"
		if culprit.Dependency != "" {
			reader = diag.Quote(culprit.Dependency)
		}
		findings.Add(readingAtLoad(culprit.Place, reader, what))
	}
	if compiled.ReadClock {
		report("the clock", compiled.ClockFrames)
	}
	if compiled.ReadRandom {
		report("a random number", compiled.RandomFrames)
	}
	return findings
}

func readingAtLoad(place diag.Place, reader, what string) diag.Finding {
	return ruleBuildFrozenValue.At(place, "%s reads %s while it loads, so top-level code runs in each instance's first call", reader, what).
		WithHint("if that call is too slow, move the reading into a handler, or load the dependency there with import()")
}

var (
	ruleBuildNotWASM = diag.Define(diag.Rule{
		ID: "build/not-wasm", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning, Command: "build",
		Summary:     "The manifest does not ask for the WASM runtime",
		Explanation: "The host loads dist/package.wasm only for a package whose runtime.type is \"wasm\".",
		Failing:     example.Manifest(`"id": "demo"`).And(example.File("src/tools/echo.ts", example.EchoHandler)),
		Passing:     example.ToolSource(example.EchoHandler),
	})
	ruleBuildNoSource = diag.Define(diag.Rule{
		ID: "build/no-source", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: "build",
		Summary:     "There is no handler to build",
		Explanation: "The build takes src/tools/*.ts, src/routes/*.ts and src/lifecycle.ts, and looks in no subfolder. A package without code needs no build.",
		Failing:     example.WASMSource("src/index.ts", example.EchoHandler),
		Passing:     example.ToolSource(example.EchoHandler),
	})
	ruleBuildLoadFailed = diag.Define(diag.Rule{
		ID: "build/load-failed", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: "build",
		Summary:     "The code throws, or does not finish, while it loads",
		Explanation: "The top level of every file runs during the build, where there is no host. Work that needs the host belongs in init or in a handler.",
		Failing:     example.ToolSource("const home = window.location;\n" + example.EchoHandler),
		Passing:     example.ToolSource(example.EchoHandler),
	})
	ruleBuildFrozenValue = diag.Define(diag.Rule{
		ID: "build/frozen-value", Basis: diag.Advice, Validate: diag.Note, Check: diag.Note, Command: "build",
		Summary:     "The code reads the clock or a random number while it loads",
		Explanation: "So that no such value is frozen into the module, each instance runs the top level in its first call, which takes that much longer.",
		Failing:     example.ToolSource("const started = Date.now();\nexport default () => ({ content: [], started });"),
		Passing:     example.ToolSource("export default () => ({ content: [], now: Date.now() });"),
	})
)
