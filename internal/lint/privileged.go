package lint

import (
	"cmp"

	"neuralis/internal/build/bundle"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel"
)

// networkGlobals gives the name that a finding has for each.
var networkGlobals = map[string]string{"fetch": "fetch", "Http": "Http.request"}

// privileged is what only a trusted package may use.
var privileged = []string{
	"fetch", "Http", "ctx.callRoute", "ctx.fs.read", "ctx.fs.create", "ctx.fs.write", "ctx.fs.list", "ctx.fs.search",
}

// checkPrivileges looks at the author's code that a handler can reach.
func (s *subject) checkPrivileges(program *bundle.Program) {
	if s.Trust != kernel.Untrusted && !s.TrustFromManifest {
		return
	}
	const hint = "remove the call, or have an admin raise the package's trust and check with --trust trusted"
	noted := map[string]bool{}
	for _, use := range findUses(program, privileged...) {
		switch place, name := use.Place, cmp.Or(networkGlobals[use.Name], use.Name); {
		case noted[name]: // no call is at fault, so the first stands for all
		case s.Trust != kernel.Untrusted:
			noted[name] = true
			s.findings.Add(ruleCodeNeedsTrust.At(place, "%s fails until an admin raises the package from untrusted", name).
				WithHint("the host ignores the manifest's tier; pass --trust with the tier that it will assign"))
		case networkGlobals[use.Name] != "":
			s.findings.Add(ruleCodeUntrustedNetwork.At(place, "%s in an untrusted package ends the plug-in, until an admin reloads it", name).WithHint(hint))
		default:
			s.findings.Add(ruleCodeUntrustedBridge.At(place, "%s in an untrusted package always answers cross_package_denied", name).WithHint(hint))
		}
	}
}

var (
	ruleCodeUntrustedNetwork = diag.Define(diag.Rule{
		ID: "code/untrusted-network", Basis: diag.Spec, Check: diag.Error,
		Summary: "An untrusted package calls fetch or Http.request",
		Explanation: "The call cannot be caught: the host ends the plug-in, and every later call fails until an admin reloads the package. " +
			"If an admin will raise the package to trusted, check it with --trust trusted. Dependencies are not searched.",
		Failing: example.PairedTool("export default async () => (await fetch('https://example.com')).json();"),
		Passing: example.PairedTool(example.EchoHandler),
	})
	ruleCodeNeedsTrust = diag.Define(diag.Rule{
		ID: "code/needs-trust", Basis: diag.HostSource, Check: diag.Note,
		Summary:     "A call needs a tier that only the manifest declares",
		Explanation: "A project's package starts untrusted, whatever it declares. Until an admin raises it, fetch and Http.request end the plug-in, and ctx.callRoute and ctx.fs are denied.",
		Failing:     example.DeclaresTrusted("export default async () => (await fetch('https://example.com')).json();"),
		Passing:     example.DeclaresTrusted(example.EchoHandler),
	})
	ruleCodeUntrustedBridge = diag.Define(diag.Rule{
		ID: "code/untrusted-bridge", Basis: diag.Spec, Check: diag.Warning,
		Summary:     "An untrusted package calls ctx.callRoute or ctx.fs",
		Explanation: "Both answer cross_package_denied below the trusted tier. ctx.data, the package's own folder, works at every tier.",
		Failing:     example.PairedTool("export default (args, ctx) => ({ content: [], note: ctx.fs.read('data://a.md') });"),
		Passing:     example.PairedTool("export default (args, ctx) => ({ content: [], note: ctx.data.read('a.md') });"),
	})
)
