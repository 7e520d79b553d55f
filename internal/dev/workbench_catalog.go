package dev

import (
	"cmp"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/live"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
)

// A catalog is what can be called, and as whom. Its JSON is Catalog in page/state.ts.
type catalog struct {
	Tools    []tool         `json:"tools"`
	Routes   []routes.Route `json:"routes"`
	Features []string       `json:"features"`
	// Scenarios starts with the server's own settings, whose name is "".
	Scenarios []scenarioEntry `json:"scenarios"`
	// StartedWith is the value of --scenario.
	StartedWith string `json:"startedWith"`
}

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Category    string          `json:"category"`
	Features    []string        `json:"features"`
	File        string          `json:"file"`
	Schema      *document.Value `json:"schema"`
}

type scenarioEntry struct {
	Name    string           `json:"name"`
	Session workbenchSession `json:"session"`
	Trust   string           `json:"trust"`
}

// A workbenchSession is a sandbox.Session under the keys that testing.json gives it.
type workbenchSession struct {
	UserID    string   `json:"userId,omitempty"`
	ProjectID string   `json:"projectId,omitempty"`
	AgentID   string   `json:"agentId,omitempty"`
	Features  []string `json:"features,omitzero"`
}

// newCatalog describes a target. The table is that of its module, and only a package that has one lists tools.
func newCatalog(runner live.Runner, target *live.Target, table routes.Table) catalog {
	pkg := target.Package.Package
	catalog := catalog{Routes: table, StartedWith: runner.Scenario}
	if pkg.Runtime.Type == kernel.WASM {
		for _, t := range pkg.Tools {
			catalog.Tools = append(catalog.Tools, tool{t.Name, t.Description, t.Category, pkg.FeaturesFor(t.Features), t.Path, t.InputSchema})
		}
	}
	catalog.Scenarios = []scenarioEntry{{"", workbenchSession(target.Settings.Caller()), pkg.Trust.String()}}
	if file := scenario.Read(pkg, new(diag.List)); file != nil { // the lints report its faults
		for _, each := range file.Scenarios {
			settings := sandbox.Settings{Session: runner.Settings.Session, Scenario: each}
			trust := cmp.Or(runner.Settings.Trust, each.Trust, pkg.ManifestTrust)
			catalog.Scenarios = append(catalog.Scenarios, scenarioEntry{each.Name, workbenchSession(settings.Caller()), trust.String()})
		}
	}
	catalog.Features = catalog.namedFeatures(pkg)
	return catalog
}

func (c catalog) namedFeatures(pkg *kernel.Package) []string {
	names := pkg.FeaturesFor(nil)
	for _, feature := range pkg.Provided {
		names = append(names, feature.ID)
	}
	for _, use := range pkg.FeatureUses {
		names = append(names, use.ID)
	}
	for _, route := range c.Routes {
		names = append(names, route.Feature)
	}
	for _, entry := range c.Scenarios {
		names = append(names, entry.Session.Features...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" || name == "*" })
}
