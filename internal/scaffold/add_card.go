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
)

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
	description := html.EscapeString(cmp.Or(p.Description, "Draw the tool's result here."))
	p.files = append(p.files, filled(page, "add/card.html", "__HEADING__", title, "__PARAGRAPH__", description))
	// These names are plain ASCII, which %q writes as JSON.
	p.manifest.add(fmt.Sprintf(`{"kind": "card", "id": %q, "type": %q, "title": %q, "match": {"tools": [%s]}, "render": {"renderer": "iframe", "url": %q}}`,
		p.Name, cardType, title, strings.Join(quoted, ", "), page), "app", "surfaces")
	return nil
}
