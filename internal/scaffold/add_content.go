package scaffold

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
)

func (p *plan) skill() error {
	if allowed := clean(strings.ToLower(p.Name), "-", ""); allowed == "" || allowed != p.Name {
		return fmt.Errorf("%s cannot name a skill: the Agent Skills format allows up to %d lowercase letters and digits, with single hyphens between them, such as %s",
			diag.Quote(p.Name), maxNameLength, diag.Quote(cmp.Or(allowed, "summary")))
	}
	if i := slices.IndexFunc(p.pkg.Skills, func(skill *kernel.Markdown) bool { return strings.EqualFold(skill.ID, p.Name) }); i >= 0 {
		return p.taken(p.pkg.Skills[i].Path)
	}
	description := cmp.Or(p.Description, lint.SkillPlaceholder)
	p.files = append(p.files, filled("skills/"+p.Name+"/SKILL.md", "add/skill.md",
		"__NAME__", yamlText(p.Name), "__DESCRIPTION__", yamlText(description), "__HEADING__", titleOf(p.Name)))
	return nil
}

// yamlText writes one line that reads the same in YAML and in the host's simpler reader, which may know no escapes.
func yamlText(text string) string {
	text = diag.Printable(strings.Join(strings.Fields(text), " "))
	switch {
	case !strings.ContainsAny(text, `"\`):
		return `"` + text + `"`
	case !strings.Contains(text, "'"):
		return "'" + text + "'"
	default:
		return ">-\n  " + text
	}
}

func (p *plan) workflow() error {
	if err := p.requireName("-"); err != nil {
		return err
	}
	if i := slices.IndexFunc(p.pkg.Workflows, func(workflow *kernel.Workflow) bool { return strings.EqualFold(workflow.ID, p.Name) }); i >= 0 {
		return p.taken(p.pkg.Workflows[i].Path)
	}
	description := cmp.Or(p.Description, lint.WorkflowPlaceholder)
	p.files = append(p.files, filled("workflows/"+p.Name+".json", "add/workflow.json",
		"__TITLE__", document.QuoteJSON(titleOf(p.Name)), "__DESCRIPTION__", document.QuoteJSON(description)))
	return nil
}

// widget adds a widget, and the dock entry that opens it.
func (p *plan) widget() error {
	if err := p.requireName("-"); err != nil {
		return err
	}
	// A widget's type is shared by all packages.
	widgetType := stemOf(p.pkg.ID) + "-" + p.Name
	dockID := widgetType + "-dock"
	if slices.ContainsFunc(p.pkg.Surfaces, func(s *kernel.Surface) bool {
		return s.Kind != kernel.Card && (s.ID == p.Name || s.ID == dockID || strings.EqualFold(s.Type, widgetType))
	}) {
		return p.taken(p.manifest.file)
	}
	title, description := titleOf(p.Name), cmp.Or(p.Description, lint.WidgetPlaceholder)
	component, isReact := p.reactWidget(title, description)
	if !isReact {
		page := "app/surfaces/widget/" + widgetType + "/index.html"
		p.files = append(p.files, filled(page, "add/widget.html", "__HEADING__", title, "__PARAGRAPH__", html.EscapeString(description)))
		component = fmt.Sprintf(`{"renderer": "iframe", "url": %q}`, page)
	}
	// These names are plain ASCII, which %q writes as JSON.
	p.manifest.add(fmt.Sprintf(`{"kind": "widget", "id": %q, "type": %q, "title": %q, "icon": "LayoutGrid", "component": %s}`,
		p.Name, widgetType, title, component), "app", "surfaces")
	p.manifest.add(fmt.Sprintf(`{"kind": "dock", "id": %q, "label": %q, "icon": "LayoutGrid", "action": {"type": "open-widget", "widget": %q}}`,
		dockID, title, widgetType), "app", "surfaces")
	return nil
}

// reactWidget plans a component, if the package has a browser module, and gives the surface's "component".
// The host calls every install function that the module exports, so one more line in the entry registers it.
func (p *plan) reactWidget(title, description string) (component string, ok bool) {
	if p.pkg.AppModule == nil || p.pkg.Trust != kernel.FirstParty {
		return "", false
	}
	for _, entry := range []string{"app/host.tsx", "app/host.ts"} {
		text, err := readIfRegular(p.pkg.Abs(entry))
		if err != nil {
			continue
		}
		name := p.freeStem("app", startWithLetter(pascalCase(p.Name), "Widget"))
		install, componentImport := "install"+name+"WidgetHostComponents", document.QuoteJSON(p.pkg.ID+"/app/"+name)
		p.files = append(p.files, filled("app/"+name+".tsx", "add/widget.tsx",
			"__TITLE__", document.QuoteJSON(title), "__DESCRIPTION__", document.QuoteJSON(description),
			"__INSTALL__", install, "__PACKAGE__", document.QuoteJSON(p.pkg.ID), "__IMPORT__", componentImport))
		lineEnd := diag.NewSource(entry, text).LineEnd()
		p.edits[entry] = edit{text, text + lineEnd + fmt.Sprintf(`export { %s } from "./%s.js";`, install, name) + lineEnd}
		p.note("`neuralis dev` shows the widget; a host needs `neuralis build ui`")
		return `{"renderer": "direct", "import": ` + componentImport + `}`, true
	}
	return "", false
}

// card adds a framed card at any tier, since the props of a React one are not public.
func (p *plan) card() error {
	if err := p.requireName("-"); err != nil {
		return err
	}
	cardType := stemOf(p.pkg.ID) + "-" + p.Name
	if slices.ContainsFunc(p.pkg.Surfaces, func(s *kernel.Surface) bool {
		return s.Kind == kernel.Card && (strings.EqualFold(s.ID, p.Name) || s.Type == cardType)
	}) {
		return p.taken(p.manifest.file)
	}
	tools := p.Match
	if namesake := cmp.Or(p.pkg.Tool(p.Name), p.pkg.Tool(strings.ReplaceAll(p.Name, "-", "_"))); len(tools) == 0 && namesake != nil {
		tools = []string{namesake.Name}
	} else if len(tools) == 0 {
		p.note(`the card matches no tool yet; list those whose results it draws in its "match" in %s`, p.manifest.file)
	}
	var quoted []string
	for _, tool := range tools {
		if p.pkg.Tool(tool) == nil && (tool == "" || tool != toolName(tool)) {
			return fmt.Errorf("--match: %s cannot name a tool; use ASCII letters, digits, _ and -", diag.Quote(tool))
		}
		quoted = append(quoted, document.QuoteJSON(tool))
	}
	title, page := titleOf(p.Name), "app/surfaces/card/"+p.Name+"/index.html"
	description := html.EscapeString(cmp.Or(p.Description, lint.CardPlaceholder))
	p.files = append(p.files, filled(page, "add/card.html", "__HEADING__", title, "__PARAGRAPH__", description))
	// These names are plain ASCII, which %q writes as JSON.
	p.manifest.add(fmt.Sprintf(`{"kind": "card", "id": %q, "type": %q, "title": %q, "match": {"tools": [%s]}, "render": {"renderer": "iframe", "url": %q}}`,
		p.Name, cardType, title, strings.Join(quoted, ", "), page), "app", "surfaces")
	return nil
}
