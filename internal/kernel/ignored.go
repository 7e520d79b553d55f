package kernel

import (
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// These checks find declarations that the host loads and then ignores.

func (r *reader) checkPolicies(policies *document.Value) {
	for _, kind := range document.Each(policies.Items(), "kind") {
		if kind.Str() == "access" {
			r.under(ruleManifestAccessPolicy).Fault(kind.Place, `remove it, and put "requires": {"features": [...]} in each tool's "x-neuralis"`,
				`a policy of kind "access" gates nothing: only a tool's own "requires" does`)
		}
	}
}

// checkBridge needs the card's view to have been read.
func (r *reader) checkBridge(card *Surface) {
	bridge := card.Value.Get("bridge", "enabled")
	if !bridge.IsTrue() || r.pkg.Trust == Untrusted || !slices.Contains([]string{"iframe", "direct"}, card.Renderer) {
		return
	}
	if card.Renderer != "iframe" || !strings.HasPrefix(strings.ToLower(card.URL), "https://") {
		r.under(ruleSurfaceNoBridge).Fault(bridge.Place, `remove "bridge", or frame a page at an https:// url`,
			"the card gets no bridge: that is only for an iframe with a remote https url")
	}
}

var (
	ruleManifestAccessPolicy = diag.Define(diag.Rule{
		ID: "manifest/access-policy", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A legacy access policy gates nothing",
		Explanation: "The host does not read it, so the tools that it names are open to every caller. A tool declares its own \"requires\".",
		Failing:     example.Manifest(`"policies": [{"id": "gate", "kind": "access"}]`).And(example.Tool("", "")),
		Passing:     example.Tool("", `"requires": {"features": ["files.read"]}`),
	})
	ruleSurfaceNoBridge = diag.Define(diag.Rule{
		ID: "surface/no-bridge", Basis: diag.HostSource, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A card asks for a bridge that it never gets",
		Explanation: "The bridge is for a trusted iframe card at a remote https url. A page from the package gets only the card's data.",
		Command:     "validate --trust trusted",
		Failing:     example.ResultCard(`"bridge": {"enabled": true},`, example.CardPage),
		Passing:     example.ResultCard("", example.CardPage),
	})
)
