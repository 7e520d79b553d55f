package registry

import (
	"cmp"
	"errors"
	"strings"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// checkBuiltin holds a builtin: ref to its constraints. The ref stays, and nothing is merged: the host has the code.
func (e *expander) checkBuiltin(s *stage, ref *document.Value) {
	slug := strings.TrimPrefix(ref.Text, capability.BuiltinPrefix)
	record, err := e.resolve(slug)
	if _, missing := errors.AsType[*Refusal](err); err != nil && !missing {
		e.err = err
		return
	}
	manifest, known := capability.Builtin(slug)
	switch {
	case err == nil && record.Scope == capability.Shared:
		manifest = record.Manifest
	case known:
		if !document.Present(s.Get("type")) { // the host's default type is not known
			document.DeleteMember(manifest.Get("constraints"), "stage_types")
		}
	case err == nil:
		finding := ruleCapabilityUnknownBuiltin.At(ref.Place, "this ref brings in nothing of the registry's tenant capability %s", diag.Quote(slug)).
			WithHint("write %s, unless the host has a built-in of that name", diag.Quote(capability.RefPrefix+slug))
		finding.Severity = diag.Note
		e.findings.Add(finding)
		return
	default:
		if near := diag.Nearest(slug, capability.BuiltinSlugs(), 1); near != nil {
			e.findings.Add(ruleCapabilityUnknownBuiltin.At(ref.Place, "no built-in %s is known", diag.Quote(slug)).
				WithHint("if the host has it, publish its manifest with --scope shared").Suggest(slug, near...))
		}
		return
	}
	values := cmp.Or(document.First(s.config.Get("builtin_tool_configs"), slug), document.First(s.config.Get("capability_configs"), slug))
	u := &use{e, s, ref, diag.Quote(slug), manifest, &capability.Configuration{Values: values}}
	u.checkConstraints()
	e.declare(manifest.Get("variables"))
}

var ruleCapabilityUnknownBuiltin = diag.Define(diag.Rule{
	ID: "capability/unknown-builtin", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Warning, Command: example.ExpandDraft,
	Summary:     "A builtin: ref misspells a built-in, or names a tenant capability",
	Explanation: "Such a ref resolves only through the registry's shared rows. Other unknown names pass, since the host may have more built-ins than its specification names.",
	Failing:     example.Workspace("").And(example.Draft("")).Replacing(`:orders"`, `:orders", "builtin:payment"`),
	Passing:     example.Workspace("").And(example.Draft("")).Replacing(`:orders"`, `:orders", "builtin:payments"`),
})
