package lint

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

// checkClashes reports names that the host keeps in one table for all packages.
func checkClashes(subjects []*subject) {
	// Of two tools with one name, the host serves the first-party one, and then the one with the smaller package id.
	byPrecedence := slices.Clone(subjects)
	slices.SortStableFunc(byPrecedence, func(a, b *subject) int {
		rank := map[bool]int{true: 0, false: 1}
		return cmp.Or(cmp.Compare(rank[a.Trust == kernel.FirstParty], rank[b.Trust == kernel.FirstParty]), cmp.Compare(a.ID, b.ID))
	})
	toolOwners, widgetOwners := map[string]*subject{}, map[string]*subject{}
	for _, s := range byPrecedence {
		for _, tool := range s.Tools {
			toolOwners[tool.Name] = cmp.Or(toolOwners[tool.Name], s)
			if owner := toolOwners[tool.Name]; owner != s {
				s.findings.Add(ruleClashTool.At(toolPlace(s.Package.Package, tool), "the package %s also has a tool named %s, and the host would serve that one",
					owner.nameBeside(s), diag.Quote(tool.Name)).WithHint("tool names are global: rename this file and its handler, with a prefix of the package's own"))
			}
		}
		for _, surface := range s.Surfaces {
			if surface.Kind != kernel.Widget || surface.Type == "" {
				continue
			}
			widgetOwners[surface.Type] = cmp.Or(widgetOwners[surface.Type], s)
			if owner := widgetOwners[surface.Type]; owner != s {
				s.findings.Add(ruleClashWidget.At(surface.Value.Get("type").Place, "the package %s also has a widget of type %s, and the host keeps only one",
					owner.nameBeside(s), diag.Quote(surface.Type)).WithHint("widget types are global: give this one a prefix of the package's own"))
			}
		}
	}
	// The loader sees one package at a time, and cannot tell that a dock entry opens a sibling's widget.
	for _, s := range subjects {
		s.findings = slices.DeleteFunc(s.findings, func(f diag.Finding) bool {
			return f.Rule == kernel.RuleSurfaceForeignWidget && widgetOwners[strings.Trim(f.Place.Text(), `"`)] != nil
		})
	}
}

// nameBeside tells the package from another. Copies often keep the id.
func (s *subject) nameBeside(other *subject) string {
	if relative, err := filepath.Rel(other.Dir, s.Dir); err == nil && s.ID == other.ID {
		return "in " + diag.Quote(filepath.ToSlash(relative))
	}
	return diag.Quote(s.ID)
}

// toolPlace stands for a tool as a whole.
func toolPlace(pkg *kernel.Package, tool *kernel.Tool) diag.Place {
	if tool.Document == nil {
		return diag.InFile(pkg.Abs(tool.Path))
	}
	return tool.Document.Place
}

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
	ruleClashTool = diag.Define(diag.Rule{
		ID: "clash/tool", Basis: diag.HostSource, Check: diag.Warning, Command: "check one two",
		Summary:     "Two packages have a tool of one name",
		Explanation: "Tool names are global. The host serves the first-party one, or else the one whose package id sorts first, and logs the other.",
		Failing:     example.InPackage("one", example.Tool("", "")).And(example.InPackage("two", example.Tool("", ""))),
		Passing:     example.InPackage("one", example.Tool("", "")).And(example.InPackage("two", example.File("tools/two_echo.json", example.Tool("", "")[0].Text))),
	})
	ruleClashWidget = diag.Define(diag.Rule{
		ID: "clash/widget", Basis: diag.HostSource, Check: diag.Warning, Command: "check one two",
		Summary:     "Two packages have a widget of one type",
		Explanation: "A widget's type is its identity in the whole workspace, and the last to be declared wins.",
		Failing:     example.InPackage("one", example.RemoteWidget("board")).And(example.InPackage("two", example.RemoteWidget("board"))),
		Passing:     example.InPackage("one", example.RemoteWidget("board")).And(example.InPackage("two", example.RemoteWidget("two.board"))),
	})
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
