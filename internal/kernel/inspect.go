package kernel

import (
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel/routes"
)

// An Inspection is the resolved package, as `inspect` prints it. Its field names are a promise to scripts.
type Inspection struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Version string `json:"version"`
	Trust   Trust  `json:"trust"`
	Runtime string `json:"runtime,omitempty"`
	Status  string `json:"status"`           // ready, partial or refused
	Reason  string `json:"reason,omitempty"` // why it is partial
	// LocalOnly is true if the module is the local builder's, which no host can load.
	LocalOnly bool `json:"localOnly,omitempty"`

	Features     []string          `json:"providesFeatures"`
	Tools        []*Tool           `json:"tools"`
	Routes       routes.Table      `json:"routes"`
	Handlers     *routes.Handlers  `json:"handlers,omitempty"`
	Skills       []*Markdown       `json:"skills"`
	Instructions []*Markdown       `json:"instructions"`
	Rules        []*Markdown       `json:"rules"`
	Agents       []*Markdown       `json:"agents"`
	Docs         []*Markdown       `json:"docs"`
	Workflows    []workflowView    `json:"workflows"`
	Surfaces     []*document.Value `json:"surfaces"`

	Groups   []Group  `json:"groups"`
	Dropped  []string `json:"dropped"`
	Unmapped []string `json:"unmapped"`
}

type workflowView struct {
	ID          string   `json:"id"`
	Path        string   `json:"path"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Features    []string `json:"requiredFeatures,omitempty"`
}

// Inspect resolves the package. It parses the routes' source, which Load does not, and adds the findings on that to the package's.
// partial is why the package would load without its code, as Partial gives it.
func (p *Package) Inspect(partial string) (Inspection, diag.List) {
	findings := slices.Clone(p.Findings)
	view := Inspection{ID: p.ID, Name: p.Name, Version: p.Version, Trust: p.Trust, Runtime: p.Runtime.Type, Status: "ready", Routes: routes.Table{}}
	if i := slices.IndexFunc(findings, func(f diag.Finding) bool { return f.Rule == rulePackageUnrecognised }); i >= 0 && p.IsSource() {
		findings[i] = rulePackageUnrecognised.At(findings[i].Place, "the host reads this folder only as a synced source, and not as a package").WithHint("%s", findings[i].Hint)
		findings[i].Severity = diag.Note
	}
	if findings.HasErrors() {
		view.Status = "refused"
	} else if view.Reason = partial; view.Reason != "" {
		view.Status = "partial"
	}
	switch p.Runtime.Type {
	case WASM:
		handlers, _ := p.Handlers()
		table, faults := p.Routes()
		view.Handlers, view.Routes = viewHandlers(handlers), append(view.Routes, table...)
		findings.Add(faults...)
	case Node:
		// The host imports a Node package's routes, so a value that only running them would give is no fault there.
		handlers := p.NodeHandlers()
		view.Handlers, view.Routes = viewHandlers(handlers), append(view.Routes, routes.Read(p.Files, p.Dir, handlers.Routes, new(diag.List))...)
	}
	view.Features = p.providedIDs()
	view.Tools, view.Skills, view.Instructions = orEmpty(p.Tools), orEmpty(p.Skills), orEmpty(p.Instructions)
	view.Rules, view.Agents, view.Docs = orEmpty(p.Rules), orEmpty(p.Agents), orEmpty(p.Docs)
	view.Workflows = mapped(p.Workflows, func(w *Workflow) workflowView {
		return workflowView{w.ID, w.Path, w.Document.Get("title").Str(), w.Document.Get("description").Str(), w.Document.Get("requires", "features").Strings()}
	})
	view.Surfaces = mapped(p.Surfaces, func(surface *Surface) *document.Value { return surface.Value })
	view.Groups = orEmpty(p.Groups)
	pathOf := func(markdown *Markdown) string { return markdown.Path }
	view.Dropped, view.Unmapped = mapped(p.Dropped, pathOf), mapped(p.Unmapped, pathOf)
	return view, findings
}

// IsSource reports whether the host would show all that the folder holds by syncing it as a source, which loads only markdown.
func (p *Package) IsSource() bool {
	return len(p.Groups) > 0 && len(p.Tools) == 0 && len(p.Workflows) == 0
}

func viewHandlers(h routes.Handlers) *routes.Handlers {
	return &routes.Handlers{Tools: orEmpty(h.Tools), Routes: orEmpty(h.Routes), Lifecycle: h.Lifecycle}
}

// orEmpty copies a list. It never returns nil, which JSON would show as null.
func orEmpty[Item any](items []Item) []Item {
	return append([]Item{}, items...)
}

// mapped never gives nil, which JSON would show as null.
func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
