package lint

import (
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

// requiredContracts have a provider in every host, which does not start without one.
var requiredContracts = []string{"runtime", "session-ticket-verifier"}

// checkContracts reports what only one first-party package in a host may declare.
func (s *subject) checkContracts(siblings []*subject) {
	// Only earlier siblings count, so that a pair gets one finding.
	earlier := slices.DeleteFunc(slices.Clone(siblings[:slices.Index(siblings, s)]), func(other *subject) bool { return other.Trust != kernel.FirstParty })
	for _, contract := range s.Definition.Get("provides").Items() {
		if contract.Is(document.String) && !s.reported(contract.Place) {
			s.checkContract(contract, earlier)
		}
	}
	for _, setting := range s.Definition.Get("configSettings").Items() {
		key := setting.Get("key")
		sameKey := func(other *document.Value) bool { return key.Str() != "" && other.Get("key").Str() == key.Str() }
		for _, other := range earlier {
			if slices.ContainsFunc(other.Definition.Get("configSettings").Items(), sameKey) {
				s.findings.Add(ruleInstallConflict.At(key.Place, "the package %s also has the setting %s, so the host refuses one of the two", other.nameBeside(s), key.Describe()).
					WithHint("setting keys are global: give this one a prefix of the package's own"))
			}
		}
	}
}

func (s *subject) checkContract(contract *document.Value, earlier []*subject) {
	isCallback := strings.HasPrefix(contract.Text, kernel.OAuthCallback)
	conflicts := func(other string) bool {
		overlaps := isCallback && strings.HasPrefix(other, kernel.OAuthCallback) && (strings.HasPrefix(other, contract.Text) || strings.HasPrefix(contract.Text, other))
		return other == contract.Text || overlaps
	}
	rival := slices.IndexFunc(earlier, func(other *subject) bool {
		return slices.ContainsFunc(other.Definition.Get("provides").Strings(), conflicts)
	})
	switch {
	case rival >= 0:
		s.findings.Add(ruleInstallConflict.At(contract.Place, "the package %s also provides %s, and a host takes only one provider", earlier[rival].nameBeside(s), contract.Describe()).
			WithHint("keep it in one of the two"))
	case slices.Contains(requiredContracts, contract.Text):
		s.findings.Add(ruleInstallConflict.At(contract.Place, "every host has a provider of %s already, and refuses a second", contract.Describe()).
			WithHint("remove it, unless the package replaces the host's own provider"))
	case !isCallback:
		s.findings.Add(ruleInstallSingular.At(contract.Place, "a host takes one provider of %s, and one of its own packages may be that provider", contract.Describe()).
			WithHint("make sure that no package on the host provides it"))
	}
}

func providerOf(contract string) diag.Example {
	return example.Installable().Replacing(`"neuralis": {}`, `"neuralis": {"provides": ["`+contract+`"]}`)
}

var (
	ruleInstallConflict = diag.Define(diag.Rule{
		ID: "install/conflict", Basis: diag.HostSource, Check: diag.Warning, Command: example.CheckFirstParty,
		Summary: "A first-party package declares what another one has",
		Explanation: "A host has one provider of each service contract, one owner of each setting, and no OAuth prefixes that overlap. " +
			"Its own packages provide runtime and session-ticket-verifier.",
		Failing: providerOf("runtime"),
		Passing: providerOf("oauth-callback:demo"),
	})
	ruleInstallSingular = diag.Define(diag.Rule{
		ID: "install/singular-contract", Basis: diag.Spec, Check: diag.Note, Command: example.CheckFirstParty,
		Summary:     "A service contract may have a provider already",
		Explanation: "The host refuses a second provider. Which of the optional contracts its own packages provide is not public.",
		Failing:     providerOf("agent-directory"),
		Passing:     example.Installable(),
	})
)
