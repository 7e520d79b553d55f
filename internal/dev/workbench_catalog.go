package dev

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/live"
	"neuralis/internal/sandbox"
	"neuralis/internal/secret"
)

// A catalog is what can be called, and as whom. Its JSON is Catalog in page/state.ts.
type catalog struct {
	Tools    []tool         `json:"tools"`
	Routes   []routes.Route `json:"routes"`
	Features []string       `json:"features"`
	Secrets  []string       `json:"secrets"`
	// Scenarios starts with the server's own settings, whose name is "".
	Scenarios []scenarioEntry `json:"scenarios"`
	// ScenarioFault says why no scenario can be used now, or is "".
	ScenarioFault string `json:"scenarioFault"`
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

// next returns the catalog after a round. What can be called is from the last good build, and the scenarios are from the
// round's own package. While its testing.json cannot be used they stay as they were, so that the author's choice does.
func (c catalog) next(runner live.Runner, good live.Good, current *kernel.Package) catalog {
	pkg := good.Package.Package
	next := catalog{Routes: good.Routes, StartedWith: runner.Scenario}
	if pkg.Runtime.Type == kernel.WASM {
		for _, t := range pkg.Tools {
			next.Tools = append(next.Tools, tool{t.Name, t.Description, t.Category, pkg.FeaturesFor(t.Features), t.Path, t.InputSchema})
		}
	}
	for _, route := range good.Routes {
		if name := secret.NameOfRoute(routes.Segments(route.Pattern)); name != "" && slices.Contains(route.Methods, http.MethodPut) {
			next.Secrets = append(next.Secrets, name)
		}
	}
	next.Scenarios = []scenarioEntry{{"", workbenchSession(good.Settings.Caller()), pkg.Trust.String()}}
	if testing, err := testingOf(current); err != nil {
		next.ScenarioFault = err.Error()
		next.Scenarios = append(next.Scenarios, c.Scenarios[min(1, len(c.Scenarios)):]...)
	} else if testing.file != nil {
		for _, each := range testing.file.Scenarios {
			settings := sandbox.Settings{Session: runner.Settings.Session, Scenario: each}
			trust := cmp.Or(runner.Settings.Trust, each.Trust, pkg.ManifestTrust)
			next.Scenarios = append(next.Scenarios, scenarioEntry{each.Name, workbenchSession(settings.Caller()), trust.String()})
		}
	}
	next.Features = next.namedFeatures(pkg)
	return next
}

// admit refuses a call under a scenario, be it that of --scenario, while the scenarios cannot be used.
func (c catalog) admit(scenario string) error {
	if c.ScenarioFault != "" && cmp.Or(scenario, c.StartedWith) != "" {
		return errors.New(c.ScenarioFault)
	}
	return nil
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
