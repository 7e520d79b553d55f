// Package scenario reads testing.json: the worlds that a package runs in locally, and its tests.
package scenario

import (
	"cmp"
	"slices"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

// FileName is the file's name, at the package's root.
const FileName = "testing.json"

// A File is testing.json.
type File struct {
	Root      *document.Value
	Scenarios []*Scenario
	Default   *Scenario // may be nil
	Tests     []*Test

	byName map[string]*Scenario
}

// Scenario finds a scenario by name, or gives nil.
func (f *File) Scenario(name string) *Scenario {
	return f.byName[name]
}

// ScenarioHint returns the advice for a name that no scenario has.
func (f *File) ScenarioHint(name string) string {
	return diag.DidYouMean(name, f.Root.Get("scenarios").Keys()) + f.scenarioChoices()
}

func (f *File) scenarioChoices() string {
	if names := f.Root.Get("scenarios").Keys(); len(names) > 0 {
		return "use " + diag.OneOf(names)
	}
	return `define it under "scenarios" in ` + FileName
}

// A Scenario stands in for the world around a package. Under one, even the zero one, nothing reaches the network.
type Scenario struct {
	Name    string
	Trust   kernel.Trust
	Session Session
	Data    map[string]string // text by path; nil if the scenario has no "data"
	Secrets map[string]string // dummy values by name
	Now     time.Time         // zero for the real clock
	Seed    string            // "" for real randomness
	Mocks   []*Mock           // a copy of the scenario may have more in front, or other responses

	index mockIndex
}

// A Session is who calls. An empty id and nil Features are unset.
type Session struct {
	UserID, ProjectID, AgentID string
	Features                   []string
}

// Or fills what is unset from another session.
func (s Session) Or(fallback Session) Session {
	if s.Features == nil {
		s.Features = fallback.Features
	}
	return Session{cmp.Or(s.UserID, fallback.UserID), cmp.Or(s.ProjectID, fallback.ProjectID), cmp.Or(s.AgentID, fallback.AgentID), s.Features}
}

// Has reports whether the caller holds a feature, by name or through "*".
func (s Session) Has(feature string) bool {
	return slices.Contains(s.Features, feature) || slices.Contains(s.Features, "*")
}

// A Test is calls on one fresh instance.
type Test struct {
	Name     string
	Value    *document.Value
	Scenario *Scenario // its own, else the default; nil if there is neither
	Session  Session
	Steps    []*Step
	// Effects are checked after the last step. A test that is one call has them on that step.
	Effects
	// Faults are the errors in how the test is written. With any, it fails without running.
	Faults diag.List
}

// OwnScenario returns the scenario that the test itself names, or nil.
func (t *Test) OwnScenario() *Scenario {
	if t.Value.Get("scenario") == nil {
		return nil
	}
	return t.Scenario
}

// A Step is one call, to a tool or to a route, and what should come of it.
type Step struct {
	Name  string // may be empty
	Value *document.Value

	Tool         string // "" for a route
	Method, Path string
	Payload      *document.Value // the tool's "input" or the route's "body"; may be nil
	Session      Session

	Expected *document.Value // may be nil
	Effects
}

// Effects are what calls are expected to do beside giving their results. Each may be nil.
type Effects struct {
	ExpectedData, ExpectedRequests, ExpectedRoutes *document.Value
}
