package lint

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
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
			if owner := claim(toolOwners, tool.Name, s); owner != s {
				s.findings.Add(ruleClashTool.At(toolPlace(s.Package.Package, tool), "the package %s also has a tool named %s, and the host would serve that one",
					owner.nameBeside(s), diag.Quote(tool.Name)).WithHint("tool names are global: rename this file and its handler, with a prefix of the package's own"))
			}
		}
		for _, surface := range s.Surfaces {
			if surface.Kind != kernel.Widget || surface.Type == "" {
				continue
			}
			if owner := claim(widgetOwners, surface.Type, s); owner != s {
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

// claim gives the first to have claimed the name.
func claim(owners map[string]*subject, name string, claimant *subject) *subject {
	if owners[name] == nil {
		owners[name] = claimant
	}
	return owners[name]
}

// toolPlace stands for a tool as a whole.
func toolPlace(pkg *kernel.Package, tool *kernel.Tool) diag.Place {
	if tool.Document == nil {
		return diag.InFile(pkg.Abs(tool.Path))
	}
	return tool.Document.Place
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
)
