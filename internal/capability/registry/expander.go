package registry

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// An Expander holds the choices of `capability expand`.
type Expander struct {
	WorkDir    vfs.WorkDir
	Registry   string                  // its folder as the user typed it, or ""
	Workspaces []*capability.Workspace // unpublished; they come before the registry
	Overrides  *project.Overrides      // the draft's; a workspace's findings keep its own
	// Preview makes warnings of errors, and gives the draft as it was if it cannot be expanded.
	Preview bool
	Warn    func(format string, args ...any)
}

// Expanded is the outcome of expanding a draft.
type Expanded struct {
	Text       string // "" if the findings have errors
	Findings   diag.List
	Unexpanded bool // a preview failed, and Text is the draft
}

// Expand expands the draft in source, which is nil if the findings say that it cannot be read.
func (e Expander) Expand(source *diag.Source, findings diag.List, scope capability.Scope) (_ Expanded, err error) {
	var draft, published *document.Value
	if source != nil {
		draft = capability.ParseJSON(source, &findings)
	}
	previews := e.Preview && !findings.HasErrors() // a draft that is not JSON cannot run as it is
	findings = e.Overrides.Merge(findings)
	resolve := e.resolver(scope, &findings)
	if !findings.HasErrors() {
		var more diag.List
		published, more, err = Draft(draft, resolve)
		findings.Add(e.Overrides.Merge(more)...)
	}
	failed := err != nil || slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Severity == diag.Error && (!previews || !isConstraint(f)) })
	if previews {
		for i := range findings {
			findings[i].Severity = min(findings[i].Severity, diag.Warning)
		}
	}
	switch {
	case !failed:
		return Expanded{Text: document.Indent(published), Findings: findings}, nil
	case !previews:
		return Expanded{Findings: findings}, err
	case err != nil:
		e.Warn("%v", err)
	}
	return Expanded{strings.TrimRight(strings.TrimPrefix(source.Text, diag.BOM), "\r\n"), findings, true}, nil
}

// resolver looks in the workspaces, whose errors it adds to findings, and then in the registry.
func (e Expander) resolver(scope capability.Scope, findings *diag.List) Resolver {
	unpublished := map[string]Record{}
	for _, workspace := range e.Workspaces {
		if workspace.Findings.HasErrors() {
			findings.Add(workspace.Findings...)
		}
		slug := workspace.Manifest.Slug()
		unpublished[slug] = Record{Slug: slug, DefinitionID: "unpublished", Scope: scope, Manifest: workspace.Manifest}
	}
	open := sync.OnceValues(func() (*Registry, error) { return Open(e.WorkDir.Path(e.Registry)) })
	return func(slug string) (Record, error) {
		if record, ok := unpublished[slug]; ok {
			return record, nil
		}
		if e.Registry == "" {
			return Record{}, &Refusal{Message: "no workspace holds the capability " + diag.Quote(slug), Hint: "name its folder with --workspace, or pass --registry"}
		}
		opened, err := open()
		if err != nil {
			return Record{}, err
		}
		record, err := opened.Get(slug, Latest)
		if refusal, refused := errors.AsType[*Refusal](err); refused {
			refusal.Message = e.WorkDir.AsTyped(refusal.Message) // it becomes a finding
		}
		return record, err
	}
}
