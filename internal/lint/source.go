package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

// checkSource bundles the author's own files, without their dependencies, and looks at the code that a handler can reach.
func (s *subject) checkSource() {
	if s.handlers.Empty() {
		return
	}
	reporter := bundler.NewReporter(s.Dir)
	bundle := api.Build(s.sourceOptions())
	for _, message := range bundle.Errors {
		// The reader of routes has been through some of these files.
		finding := reporter.Error(message)
		if !slices.ContainsFunc(s.findings, func(f diag.Finding) bool {
			return f.Place.Path() == finding.Place.Path() && f.Place.Start == finding.Place.Start
		}) {
			s.findings.Add(finding)
		}
	}
	if len(bundle.Errors) > 0 || s.Trust != kernel.Untrusted && !s.TrustFromManifest {
		return
	}
	encodedMap, output := bundle.OutputFiles[0].Contents, string(bundle.OutputFiles[1].Contents)
	script, err := bundler.ParseScript(output)
	if err != nil {
		return
	}
	uses := privilegedUses(script.Tree)
	if len(uses) == 0 {
		return
	}
	sourceMap := bundler.NewSourceMap(output, encodedMap)
	for _, use := range uses {
		offset, _ := script.Offset(use.token)
		if origin, ok := sourceMap.AtOffset(offset); ok {
			source := reporter.Source(origin.File)
			s.reportPrivileged(use, source, origin.Offset(source))
		}
	}
}

func (s *subject) sourceOptions() api.BuildOptions {
	var entry strings.Builder
	for i, file := range slices.Concat(s.handlers.Tools, s.handlers.Routes, []string{s.handlers.Lifecycle}) {
		if file != "" {
			fmt.Fprintf(&entry, "export * as handler%d from %s;\n", i, document.QuoteJSON("./"+file))
		}
	}
	options := bundler.GuestOptions(s.Dir)
	options.Stdin = &api.StdinOptions{Contents: entry.String(), ResolveDir: s.Dir}
	options.Packages = api.PackagesExternal
	options.Format, options.Target = api.FormatESModule, api.ES2022
	options.Outfile, options.Sourcemap, options.SourcesContent = "bundle.js", api.SourceMapExternal, api.SourcesContentExclude
	options.Define = map[string]string{}
	for global := range networkGlobals {
		options.Define[global], options.Define["globalThis."+global] = networkMark+"."+global, networkMark+"."+global
	}
	return options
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
