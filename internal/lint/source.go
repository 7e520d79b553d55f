package lint

import (
	"strings"

	"neuralis/internal/build/bundle"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel"
)

// checkPrivileges looks for what only a trusted package may use, in the author's code that a handler can reach.
func (s *subject) checkPrivileges(program *bundle.Program) {
	if program.Text() == nil || s.Trust != kernel.Untrusted && !s.TrustFromManifest {
		return
	}
	script, err := bundler.ParseScript(string(program.Text()))
	if err != nil {
		return
	}
	for _, use := range privilegedUses(script.Tree) {
		offset, _ := script.Offset(use.token)
		if place, ok := program.PlaceOf(offset); ok {
			s.reportPrivileged(use, place.Source, place.Start)
		}
	}
}

func (s *subject) reportPrivileged(use privilegedUse, source *diag.Source, offset int) {
	place := source.Span(offset, offset)
	if strings.HasPrefix(source.Text[offset:], string(use.token)) {
		place.End += len(use.token)
	}
	const hint = "remove the call, or have an admin raise the package's trust and check with --trust trusted"
	switch {
	case s.Trust != kernel.Untrusted:
		s.findings.Add(ruleCodeNeedsTrust.At(place, "%s fails until an admin raises the package from untrusted", use.name).
			WithHint("the host ignores the manifest's tier; pass --trust with the tier that it will assign"))
	case use.network:
		s.findings.Add(ruleCodeUntrustedNetwork.At(place, "%s in an untrusted package ends the plug-in, until an admin reloads it", use.name).WithHint(hint))
	default:
		s.findings.Add(ruleCodeUntrustedBridge.At(place, "%s in an untrusted package always answers cross_package_denied", use.name).WithHint(hint))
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
