package scaffold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// convertTool makes a draft of the tool in p.From, and notes each change.
func (p *plan) convertTool() (toolDraft, error) {
	list, err := readTools(p.From)
	if err != nil {
		return toolDraft{}, err
	}
	tool, err := p.chooseTool(list.tools)
	if err != nil {
		return toolDraft{}, err
	}
	if name := tool.Get("name").Str(); name == p.Name && toolName(name) != name {
		if toolName(name) == "" {
			return toolDraft{}, fmt.Errorf("the host cannot take the name %s; give the tool another, and choose it with --tool", diag.Quote(name))
		}
		p.Name = toolName(name)
		p.note("renamed the tool %s to %s, which the host and a handler's file can take", diag.Quote(name), diag.Quote(p.Name))
	}
	return p.draftOf(tool)
}

// draftOf converts one tool of a server, which is to be named p.Name.
func (p *plan) draftOf(tool *document.Value) (toolDraft, error) {
	root := cmp.Or(inputSchemaOf(tool), document.NewObject())
	if len(schema.Types(root)) > 1 {
		p.note(`set "type" to "object" alone at the root`)
	}
	if err := p.conform(root); err != nil {
		return toolDraft{}, err
	}
	for _, member := range tool.Members() {
		if document.Present(member) && !slices.Contains([]string{"name", "title", "description", "annotations", root.Key}, member.Key) {
			p.note("dropped %s, which a tool's file has no place for", diag.Quote(member.Key))
		}
	}
	draft := toolDraft{
		title:       p.titleFor(tool, root),
		description: p.descriptionFor(tool, root),
		schema:      root,
		annotations: p.convertAnnotations(tool.Get("annotations")),
	}
	return draft, nil
}

// descriptionFor joins the tool's description and its schema's, since a tool's file has one place for both.
func (p *plan) descriptionFor(tool, root *document.Value) string {
	outer, inner := p.textOf(tool, "description"), p.textOf(root, "description")
	switch {
	case p.Description != "" && outer+inner != "":
		p.note("--description takes the place of the server's description")
		return p.Description
	case strings.Contains(outer, strings.TrimSpace(inner)):
		return outer
	case strings.Contains(inner, strings.TrimSpace(outer)):
		return inner
	default:
		p.note(`put the schema's own "description" after the tool's`)
		return outer + "\n\n" + inner
	}
}

// textOf returns a member that should be a string, and notes one that is not.
func (p *plan) textOf(object *document.Value, key string) string {
	member := object.Get(key)
	if document.Present(member) && !member.Is(document.String) {
		p.rewrote(member, "is dropped: it is not a string")
	}
	return member.Str()
}

// titleFor passes over the title that Python's servers give each schema, "NAMEArguments".
func (p *plan) titleFor(tool, root *document.Value) string {
	own := p.textOf(root, "title")
	take(root, "title")
	titles := []string{p.textOf(tool, "title"), p.textOf(tool.Get("annotations"), "title")}
	if own != tool.Get("name").Str()+"Arguments" {
		titles = append(titles, own)
	}
	title := cmp.Or(cmp.Or(titles...), titleOf(p.Name))
	if title != own && p.all == nil {
		p.note(`set "title" to %s`, diag.Quote(title))
	} else if title != own {
		p.note(`set "title"`) // one line then serves all the tools
	}
	for _, other := range slices.Compact(titles) {
		if other != "" && other != title {
			p.note("dropped the second title, %s", diag.Quote(other))
		}
	}
	return title
}

// chooseTool finds the tool by its own name or by the one that it would get. A file's only tool may take any name.
func (p *plan) chooseTool(tools []*document.Value) (*document.Value, error) {
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Get("name").Str())
	}
	wanted := cmp.Or(p.FromName, p.Name)
	i := slices.Index(names, wanted)
	if i < 0 {
		i = slices.IndexFunc(names, func(name string) bool { return toolName(name) == wanted })
	}
	switch {
	case i >= 0:
		return tools[i], nil
	case len(tools) == 1 && p.FromName == "":
		p.note("took the file's only tool, %s", diag.Quote(names[0]))
		return tools[0], nil
	default:
		return nil, fmt.Errorf("%s has no tool %s; %sname %s, or choose one with --tool", p.From.Path, diag.Quote(wanted), diag.DidYouMean(wanted, names), diag.OneOf(names))
	}
}

// convertAnnotations treats a tool as the host treats an imported one. A server's claim of safety counts only beside the author's category.
func (p *plan) convertAnnotations(hints *document.Value) *document.Value {
	annotations := categorised("unknown")
	known := []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}
	for _, hint := range hints.MembersExcept("title") {
		if document.Present(hint) && (!slices.Contains(known, hint.Key) || !hint.Is(document.Bool)) {
			p.note("dropped the annotation %s, which is not one of MCP's true-or-false hints", diag.Quote(hint.Key))
		}
	}
	for _, key := range known {
		isAboutRisk := key == "readOnlyHint" || key == "destructiveHint"
		if hint := hints.Get(key); hint.Is(document.Bool) && (p.Category != "" || !isAboutRisk) {
			document.SetMember(annotations, key, hint)
		}
	}
	switch {
	case p.Category != "":
		p.note(`added "x-neuralis" with the category %s`, diag.Quote(p.Category))
	case hints.Get("readOnlyHint").IsTrue():
		p.note(`added "x-neuralis" with the category "unknown"; the server calls the tool read-only, so if that is true, set "read" there and remove "destructiveHint"`)
	case hints.Get("destructiveHint").IsFalse():
		p.note(`added "x-neuralis" with the category "unknown"; the server says that the tool destroys nothing, so if that is true, set its real risk there and remove "destructiveHint"`)
	default:
		p.note(`added "x-neuralis" with the category "unknown"; set the tool's real risk there`)
	}
	return annotations
}
