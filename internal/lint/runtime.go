package lint

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"neuralis/internal/build/bundle"
	"neuralis/internal/build/layer"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/jsast"
	"neuralis/internal/secret"
)

// checkEnvironment finds the author's reads of process.env. The build replaces NODE_ENV, so that one is not among them.
func (s *subject) checkEnvironment(program *bundle.Program) {
	for _, use := range findUses(program, "process.env.*") {
		s.findings.Add(ruleCodeProcessEnv.At(use.Place, "%s is always undefined: the sandbox has no environment", diag.Printable(use.Name)).
			WithHint("take the value as an argument, or %s", secret.Advice))
	}
}

// checkConfig finds the reads of ctx.config's members or, if none is named, of the object itself.
func (s *subject) checkConfig(program *bundle.Program) {
	uses := findUses(program, "ctx.config.*")
	if len(uses) == 0 {
		uses = findUses(program, "ctx.config")
	}
	for _, use := range uses {
		s.findings.Add(ruleCodeEmptyConfig.At(use.Place, "%s is always empty: the host gives a sandbox no configuration", diag.Printable(use.Name)).
			WithHint("take the value as an argument, or keep it in a file of ctx.data"))
	}
}

// ofContentType matches the call that follows a method's name. Our fetch supplies that header for JSON.
var ofContentType = lazyRegexp("^(?i)(\\?\\.)?\\(\\s*[\"'`]content-type[\"'`]")

// checkResponseHeaders finds the reads of the headers of what fetch returns.
func (s *subject) checkResponseHeaders(program *bundle.Program) {
	var paths []string
	for method := range strings.FieldsSeq("get has getSetCookie entries forEach keys values") {
		paths = append(paths, "fetch().headers."+method)
	}
	if !bytes.Contains(program.AuthorsCode().Text, []byte("headers")) {
		return // "get" alone would start the analysis for most packages
	}
	for _, use := range findUses(program, paths...) {
		if !ofContentType().MatchString(use.Place.Source.Text[use.Place.End:]) {
			s.findings.Add(ruleCodeResponseHeaders.At(use.Place, "this finds none of the server's headers: the host hides them from a sandbox").
				WithHint("take the value from the status or the body; to page, count pages until one is empty"))
		}
	}
}

// checkRedirectOption finds redirect: "manual" or "error" in the author's code, wherever it stands, since options
// reach fetch through variables, wrappers and clients.
func (s *subject) checkRedirectOption(program *bundle.Program) {
	code, placeOf := program.AuthorsCode(), program.Placer()
	for _, text := range [][]byte{code.Text, code.Refused} {
		if !bytes.Contains(text, []byte("redirect")) {
			continue
		}
		var key jsast.Token // the last "redirect", until its value ends
		for token := range jsast.Tokens(text) {
			word := strings.Trim(string(token.Text), "\"`")
			switch {
			case word == "redirect" && startsValue().Match(text[token.End():]):
				key = token
			case token.Depth < key.Depth || token.Depth == key.Depth && (token.Is(",") || token.Is(";")):
				key = jsast.Token{}
			case key.Text != nil && token.Depth == key.Depth && (word == "manual" || word == "error") && len(word) < len(token.Text):
				if place, ok := placeOf(token.Start); ok {
					place.End = min(place.Start+len(token.Text), len(place.Source.Text))
					s.findings.Add(ruleCodeRedirectOption.At(place, "redirect: %q has no effect on a host, which follows every redirect", word).
						WithHint("leave it out, and ask only for an address whose redirects you trust"))
				}
			}
		}
	}
}

// startsValue matches what follows a key, or the target of an assignment, as esbuild prints them.
var startsValue = lazyRegexp(`^(:| = )`)

// extismGlobals are the layer's globals that extism-js has too.
var extismGlobals = strings.Fields(`Buffer DOMException Event EventTarget Headers Http Response TextDecoder TextEncoder URL URLPattern
	URLSearchParams atob btoa console crypto fetch performance queueMicrotask structuredClone`)

// checkHostBuild notes what the host's own builder lacks: it has neither Node's modules nor the runtime layer.
func (s *subject) checkHostBuild(program *bundle.Program) {
	const hint = "get it to the host with `neuralis deploy`, which hands over source that has all this bundled"
	modules := slices.Concat(slices.Collect(maps.Values(program.NodeModules()))...)
	if slices.Sort(modules); len(modules) > 0 {
		s.findings.Add(RuleCodeNeedsDeploy.At(s.Definition.Get("runtime", "type").Place, "the host cannot build this source, which needs Node's %s",
			strings.Join(slices.Compact(modules), ", ")).WithHint(hint))
		return
	}
	if len(program.SecretFunctions()) > 0 {
		s.findings.Add(RuleCodeNeedsDeploy.At(s.Definition.Get("runtime", "type").Place, "the host cannot build this source, which needs %s", bundle.SecretsModule).WithHint(hint))
		return
	}
	var globals []string
	for _, feature := range layer.Features {
		globals = append(globals, feature.Globals...)
		// A member alone, such as ".toLocaleString", is not a path that can be looked for.
		for _, use := range feature.Uses {
			if member, ok := strings.CutPrefix(use, "subtle."); ok {
				globals = append(globals, "crypto.subtle."+member)
			}
		}
	}
	globals = slices.DeleteFunc(globals, func(name string) bool { return slices.Contains(extismGlobals, name) })
	if uses := findUses(program, globals...); len(uses) > 0 {
		s.findings.Add(RuleCodeNeedsDeploy.At(uses[0].Place, "the host would build this source without %s", uses[0].Name).WithHint(hint))
	}
}

var (
	ruleCodeProcessEnv = diag.Define(diag.Rule{
		ID: "code/process-env", Basis: diag.Spec, Check: diag.Warning,
		Summary:     "A handler reads process.env",
		Explanation: "process exists for the sake of dependencies, and its env is empty. Dependencies are not searched.",
		Failing:     example.PairedTool("export default () => ({ content: [], note: process.env.REGION });"),
		Passing:     example.PairedTool("export default (args) => ({ content: [], note: args.region });"),
	})
	ruleCodeEmptyConfig = diag.Define(diag.Rule{
		ID: "code/empty-config", Basis: diag.Spec, Check: diag.Warning,
		Summary:     "A handler reads ctx.config",
		Explanation: "In the sandbox it is always {}, whatever the manifest declares. Dependencies are not searched.",
		Failing:     example.PairedTool("export default (args, ctx) => ({ content: [], note: ctx.config.REGION });"),
		Passing:     example.PairedTool("export default (args) => ({ content: [], note: args.region });"),
	})
	ruleCodeResponseHeaders = diag.Define(diag.Rule{
		ID: "code/response-headers", Basis: diag.Spec, Check: diag.Warning,
		Summary: "A handler reads a header of a response",
		Explanation: "The host gives a sandbox only the status and the body, so Link, ETag and Retry-After are always null. " +
			"content-type is not reported, since fetch sets it for a body that is JSON. Dependencies are not searched.",
		Failing: example.DeclaresTrusted("export default async (args) => ({ content: [], next: (await fetch(args.url)).headers.get('link') });"),
		Passing: example.DeclaresTrusted("export default async (args) => ({ content: [], next: (await (await fetch(args.url)).json()).next });"),
	})
	ruleCodeRedirectOption = diag.Define(diag.Rule{
		ID: "code/redirect-option", Basis: diag.Spec, Check: diag.Warning,
		Summary: "A handler tells fetch not to follow a redirect",
		Explanation: "The host follows redirects itself, and a sandbox can neither stop that nor see it. " +
			"So \"manual\" never gives a status of 302, and \"error\" never rejects. Dependencies are not searched.",
		Failing: example.DeclaresTrusted("export default async (args) => ({ content: [], note: (await fetch(args.url, { redirect: 'manual' })).status });"),
		Passing: example.DeclaresTrusted("export default async (args) => ({ content: [], note: (await fetch(args.url)).status });"),
	})
	// RuleCodeNeedsDeploy is advice that `deploy` and `pack` leave out.
	RuleCodeNeedsDeploy = diag.Define(diag.Rule{
		ID: "code/needs-deploy", Basis: diag.Advice, Check: diag.Note,
		Summary: "The host's builder cannot make a working module of the source as it is",
		Explanation: "The host builds with esbuild and extism-js alone, which have none of Node's modules and none of the runtime layer's globals. " +
			"`neuralis deploy` hands it source that has them bundled.",
		Failing: example.PairedTool("import { join } from 'node:path';\nexport default () => ({ content: [], note: join('a', 'b') });"),
		Passing: example.PairedTool(example.EchoHandler),
	})
)
