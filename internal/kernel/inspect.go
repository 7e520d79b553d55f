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
	Tools        []toolView        `json:"tools"`
	Routes       routes.Table      `json:"routes"`
	Handlers     *handlersView     `json:"handlers,omitempty"`
	Skills       []markdownView    `json:"skills"`
	Instructions []markdownView    `json:"instructions"`
	Rules        []markdownView    `json:"rules"`
	Agents       []markdownView    `json:"agents"`
	Docs         []markdownView    `json:"docs"`
	Workflows    []workflowView    `json:"workflows"`
	Surfaces     []*document.Value `json:"surfaces"`

	Groups   []Group  `json:"groups"`
	Dropped  []string `json:"dropped"`
	Unmapped []string `json:"unmapped"`
}

type toolView struct {
	Name        string          `json:"name"`
	Path        string          `json:"path"`
	Description string          `json:"description"`
	Category    string          `json:"category"`
	Features    []string        `json:"requiredFeatures,omitempty"`
	InputSchema *document.Value `json:"inputSchema"`
}

type handlersView struct {
	Tools     []string `json:"tools"`
	Routes    []string `json:"routes"`
	Lifecycle string   `json:"lifecycle,omitempty"`
}

type markdownView struct {
	ID           string   `json:"id"`
	Path         string   `json:"path"`
	Description  string   `json:"description"`
	Group        string   `json:"group"`
	Features     []string `json:"requiredFeatures,omitempty"`
	Command      bool     `json:"command,omitempty"`
	Files        []string `json:"files,omitempty"`
	FilesLeftOut int      `json:"filesLeftOut,omitempty"`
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
	view.Tools = mapped(p.Tools, func(t *Tool) toolView {
		return toolView{t.Name, t.Path, t.Description, t.Category, t.Features, t.InputSchema}
	})
	view.Skills, view.Instructions = mapped(p.Skills, viewMarkdown), mapped(p.Instructions, viewMarkdown)
	view.Rules, view.Agents, view.Docs = mapped(p.Rules, viewMarkdown), mapped(p.Agents, viewMarkdown), mapped(p.Docs, viewMarkdown)
	view.Workflows = mapped(p.Workflows, func(w *Workflow) workflowView {
		return workflowView{w.ID, w.Path, w.Document.Get("title").Str(), w.Document.Get("description").Str(), w.Document.Get("requires", "features").Strings()}
	})
	view.Surfaces = mapped(p.Surfaces, func(surface *Surface) *document.Value { return surface.Value })
	view.Groups = append([]Group{}, p.Groups...)
	pathOf := func(markdown *Markdown) string { return markdown.Path }
	view.Dropped, view.Unmapped = mapped(p.Dropped, pathOf), mapped(p.Unmapped, pathOf)
	return view, findings
}

// IsSource reports whether the host would show all that the folder holds by syncing it as a source, which loads only markdown.
func (p *Package) IsSource() bool {
	return len(p.Groups) > 0 && len(p.Tools) == 0 && len(p.Workflows) == 0
}

func viewHandlers(h routes.Handlers) *handlersView {
	return &handlersView{append([]string{}, h.Tools...), append([]string{}, h.Routes...), h.Lifecycle}
}

func viewMarkdown(m *Markdown) markdownView {
	return markdownView{m.ID, m.Path, m.Description, m.Group, m.Features, m.Command, m.Files, m.FilesLeftOut}
}

// mapped never gives nil, which JSON would show as null.
func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
