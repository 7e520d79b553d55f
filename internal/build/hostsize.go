package build

import (
	"cmp"
	"maps"
	"slices"

	"neuralis/internal/build/bundle"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
)

// largeHostModule is a host's default limit on an upload, in bytes.
const largeHostModule = 25 << 20

// The estimate is a least-squares fit to what extism-js 1.7.0 made of 22 packages on npm libraries, from nanoid to twilio.
// It was within 13% of each. `go run ./bench -only sizes` compares it with the real program.
const (
	emptyHostModule  = 2_260_000
	emptyLocalModule = 900_000
	perScriptByte    = 2.8 // the source, and the text of the function that the host's bundler puts around it
	perFunctionByte  = 2.7 // each function's text, as that bundler indents it, and what parsing it leaves behind
)

// estimateHostModule returns about how many bytes extism-js makes of a script, given the size of our module of the same program.
func estimateHostModule(shipped bundle.Shipped, localBytes int) int {
	// Our module shows the bytecode, and the data that the top level builds.
	loaded := shipped.KeptShare * float64(max(localBytes-emptyLocalModule, 0))
	return emptyHostModule + int(perScriptByte*float64(len(shipped.Script))+perFunctionByte*float64(shipped.FunctionBytes)+loaded)
}

// DescribeHostModule is a sentence on the size of the module that a host builds.
func DescribeHostModule(bytes int) string {
	return "The module that a host builds will be about " + diag.Size(int64(bytes)) + "."
}

// estimateHostSize sets HostBytes, and reports a module that will be large.
func (r *Result) estimateHostSize(shipped bundle.Shipped) {
	if r.HostBytes = estimateHostModule(shipped, r.localBytes); r.HostBytes <= largeHostModule {
		return
	}
	const subject = "the module that a host builds will be about %s"
	size := diag.Size(int64(r.HostBytes))
	finding := RuleBuildLargeModule.At(manifestPlace(r.pkg), subject+", mostly for your own code and data", size).
		WithHint("read large data from ctx.data or an API in the call that needs it; `neuralis build --analyze` lists each file")
	if len(shipped.ByDependency) > 0 {
		largest := slices.MaxFunc(slices.Sorted(maps.Keys(shipped.ByDependency)), func(a, b string) int {
			return cmp.Compare(shipped.ByDependency[a], shipped.ByDependency[b])
		})
		if bytes := shipped.ByDependency[largest]; bytes > shipped.AuthorsBytes {
			finding = RuleBuildLargeModule.At(r.program.ImportOf(largest), subject+", and the dependency %s is %d%% of its code", size, diag.Quote(largest), 100*bytes/len(shipped.Script)).
				WithHint("import only the part that you use, or call the service with fetch, as `neuralis add api` does; `neuralis build --analyze` lists each dependency")
		}
	}
	r.Findings = r.pkg.Overrides.Merge(r.Findings, diag.List{finding})
}

// RuleBuildLargeModule is of a module that a host builds itself.
var RuleBuildLargeModule = diag.Define(diag.Rule{
	ID: "build/large-module", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning, Command: "build --analyze",
	Summary: "The module that a host builds will be over 25 MiB",
	Explanation: "A host's compiler keeps the text of every function, so its module is several times as large as a local one. " +
		"A large one is slow to start, takes that memory in each instance, and may not build within the host's 30 seconds. " +
		"The usual cause is an SDK for a whole API: import only the part that you use, or call the API with fetch. " +
		"`deploy`, `pack` and `build --analyze` report it, from an estimate.",
	Failing: example.ToolSource("const table = '"+diag.FillerMark+"';\nexport default () => ({ content: [], table });").Filled("x", 7<<20),
	Passing: example.ToolSource(example.EchoHandler),
})
