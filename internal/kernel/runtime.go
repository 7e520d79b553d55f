package kernel

import (
	"path"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// DefaultModule is where the host looks for the WASM module, unless runtime.entry.module says otherwise.
const DefaultModule = "dist/package.wasm"

func (r *reader) readRuntime(runtime *document.Value) {
	pkg, must := r.pkg, r.under(ruleManifestShape)
	runtime = must.Object(runtime)
	kind := runtime.Get("type")
	pkg.Runtime = Runtime{Type: kind.Str(), Module: DefaultModule}
	if must.Is(kind, document.String) && r.under(ruleRuntimeUnknown).OneOf(kind, WASM, Node, MCP) && kind.Text != WASM && pkg.Trust < FirstParty {
		r.under(ruleRuntimeNotRun).Fault(kind.Place, `use "wasm", which runs at any tier`,
			"a %s runtime runs only in a first-party package: at the %s tier the package loads without its code", kind.Describe(), pkg.Trust)
	}
	must.Is(runtime.Get("hosted"), document.Object)
	if module := must.Object(runtime.Get("entry")).Get("module"); must.Text(module) {
		if clean := path.Clean(module.Text); isPlainPath(clean) {
			pkg.Runtime.Module = clean
		} else {
			r.under(ruleRuntimeUnknown).Fault(module.Place, "write a path within it, such as "+diag.Quote(DefaultModule), "the module %s is not within the package", module.Describe())
		}
	}
	if binding := runtime.Get("binding"); must.Is(binding, document.String) && binding.Text == "embedded" && pkg.Trust < FirstParty {
		r.under(ruleRuntimeEmbeddedBinding).Fault(binding.Place, `remove "binding": "type" alone is right for a project's package`, "embedded binding requires first-party trust")
	}
	scripts, rule := runtime.Get("skillScripts"), r.under(ruleRuntimeSkillScripts)
	if rule.OneOf(scripts, "host", "wasm-only", "none") && scripts.Text != "none" && pkg.Trust == Untrusted {
		rule.Fault(scripts.Place, `write "none", or leave it out`, `an untrusted package cannot declare "skillScripts": %s`, scripts.Describe())
	}
}

// BuildMissing is the reason why an unbuilt package is partial.
const BuildMissing = "build-missing"

// Partial says why the host would load the package without its code, in the host's words; "" if it would not.
func (p *Package) Partial() string {
	missing := func(path string) bool { return !p.Files.Exists(p.Abs(path)) }
	switch kind := p.Runtime.Type; {
	case kind == "":
		return ""
	case kind != WASM && kind != Node && kind != MCP:
		return "runtime-unavailable"
	case kind != WASM && p.Trust < FirstParty:
		return "untrusted-" + kind
	case kind == WASM && missing(p.Runtime.Module),
		kind == Node && missing("dist/src") && p.HasHandlers():
		return BuildMissing
	default:
		return ""
	}
}

var (
	ruleRuntimeUnknown = diag.Define(diag.Rule{
		ID: "runtime/unknown", Basis: diag.HostSource, Validate: diag.Warning, Check: diag.Error,
		Summary:     "The host has no such runtime, or cannot reach its module",
		Explanation: "None of the package's code runs. A package without code leaves \"runtime\" out.",
		Command:     "validate",
		Failing:     example.Manifest(`"runtime": {"type": "python"}`),
		Passing:     example.Manifest(`"runtime": {"type": "wasm"}`),
	})
	ruleRuntimeNotRun = diag.Define(diag.Rule{
		ID: "runtime/not-run", Basis: diag.HostSource, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A node or mcp runtime does not run below first-party",
		Explanation: "The package loads as partial: its tools are listed, and calls of them fail.",
		Command:     "validate",
		Failing:     example.Manifest(`"runtime": {"type": "node"}`),
		Passing:     example.Manifest(`"runtime": {"type": "wasm"}`),
	})
	ruleRuntimeEmbeddedBinding = diag.Define(diag.Rule{
		ID: "runtime/embedded-binding", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "Embedded binding requires first-party trust",
		Explanation: "It would run the package within the host's own process. A tool's \"transport\": \"embedded\" is another matter, and is allowed.",
		Command:     "validate",
		Failing:     example.Manifest(`"runtime": {"type": "wasm", "binding": "embedded"}`),
		Passing:     example.Manifest(`"runtime": {"type": "wasm"}`),
	})
	ruleRuntimeSkillScripts = diag.Define(diag.Rule{
		ID: "runtime/skill-scripts", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "skillScripts is not allowed at this tier, or is unknown",
		Explanation: "It is \"host\", \"wasm-only\" or \"none\". An untrusted package's scripts never run, so it may declare only \"none\".",
		Failing:     example.Manifest(`"runtime": {"skillScripts": "host"}`),
		Passing:     example.Manifest(`"runtime": {"skillScripts": "none"}`),
	})
)
