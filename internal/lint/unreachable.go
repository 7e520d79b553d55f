package lint

import (
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel"
	"neuralis/internal/secret"
)

// These checks find what a package ships or declares, and the host never puts to use.

func (s *subject) checkSkillScripts() {
	reason, hint := "an untrusted package's scripts never run", "have an admin trust the package, or move the work into a tool"
	if s.Trust != kernel.Untrusted {
		if s.Definition.Get("runtime", "skillScripts").Str() != "none" {
			return
		}
		reason, hint = `none runs under "skillScripts": "none"`, `declare "skillScripts": "host", or move the work into a tool`
	}
	for _, skill := range s.Skills {
		hasScript := slices.ContainsFunc(skill.Files, func(file string) bool { return strings.HasPrefix(file, "scripts/") })
		if hasScript && skill.Source != nil {
			s.findings.Add(ruleContentScriptsNotRun.At(firstLine(skill), "the skill %s has scripts, and %s", diag.Quote(skill.ID), reason).WithHint("%s", hint))
		}
	}
}

// checkCredentials reports secrets that only the WASM guest could be meant to read.
func (s *subject) checkCredentials() {
	if s.Runtime.Type != kernel.WASM || len(s.Definition.Get("connectors").Items()) > 0 || slices.ContainsFunc(s.Tools, isAnsweredElsewhere) {
		return
	}
	for _, credential := range s.Definition.Get("credentials").Items() {
		id := credential.Get("id")
		if id.Str() != "" && !s.reported(id.Place) && !s.isNamedOutsideCode(id.Text) {
			s.findings.Add(ruleCredentialUnreadable.At(id.Place, "the package's code cannot read the credential %s: a WASM guest is given no credentials", id.Describe()).
				WithHint("remove it, and %s", secret.Advice))
		}
	}
}

// isNamedOutsideCode reports whether a skill or a workflow mentions a credential, which the host may then supply to it.
func (s *subject) isNamedOutsideCode(id string) bool {
	inSkill := func(skill *kernel.Markdown) bool {
		return skill.Source != nil && strings.Contains(skill.Source.Text, id)
	}
	inWorkflow := func(workflow *kernel.Workflow) bool {
		return workflow.Document != nil && strings.Contains(workflow.Document.Place.Source.Text, id)
	}
	return slices.ContainsFunc(s.Skills, inSkill) || slices.ContainsFunc(s.Workflows, inWorkflow)
}

// checkCardMatches reports only near misses, since a card may match any package's tool.
func (s *subject) checkCardMatches(siblings []*subject) {
	for _, surface := range s.Surfaces {
		for _, name := range surface.Value.Get("match", "tools").Items() {
			hasTool := func(other *subject) bool { return other.Tool(name.Text) != nil }
			if surface.Kind != kernel.Card || name.Str() == "" || slices.ContainsFunc(siblings, hasTool) {
				continue
			}
			if nearest := diag.Nearest(name.Text, s.ToolNames(), 1); nearest != nil {
				s.findings.Add(ruleSurfaceUnknownTool.At(name.Place, "the card matches %s, and the package has no such tool", name.Describe()).
					Suggest(name.Text, nearest...))
			}
		}
	}
}

var (
	ruleContentScriptsNotRun = diag.Define(diag.Rule{
		ID: "content/scripts-not-run", Basis: diag.Spec, Check: diag.Note,
		Summary:     "A skill has scripts that will never run",
		Explanation: "Below the trusted tier, or with \"skillScripts\": \"none\", the agent can read a skill's scripts/ and cannot run them.",
		Failing:     example.GreetSkill("Say hello.").And(example.File("skills/greet/scripts/wave.sh", "echo hello")),
		Passing:     example.GreetSkill("Say hello."),
	})
	ruleCredentialUnreadable = diag.Define(diag.Rule{
		ID: "credential/unreadable", Basis: diag.Inference, Check: diag.Warning,
		Summary: "A WASM package declares a credential that nothing in it can read",
		Explanation: "An owner is asked for the secret, and the guest's ctx has no way to get it. " +
			"A credential passes if a skill or a workflow names it, or if the package has a connector or a tool with a remote transport.",
		Failing: example.Manifest(`"runtime": {"type": "wasm"}, "credentials": [{"id": "CRM_KEY", "label": "CRM key"}]`).And(example.PairedTool(example.EchoHandler)[1:]),
		Passing: example.PairedTool(example.EchoHandler),
	})
	ruleSurfaceUnknownTool = diag.Define(diag.Rule{
		ID: "surface/unknown-tool", Basis: diag.Advice, Check: diag.Warning,
		Summary:     "A card matches a name that is nearly one of the package's tools",
		Explanation: "The card is shown only for a tool of exactly that name. Any other name passes, since it may be another package's tool.",
		Failing:     example.ResultCard(` "match": {"tools": ["ecko"]},`, example.CardPage).And(example.Tool("", "")),
		Passing:     example.ResultCard(` "match": {"tools": ["echo"]},`, example.CardPage).And(example.Tool("", "")),
	})
)
