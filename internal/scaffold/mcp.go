package scaffold

import (
	"cmp"
	"fmt"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// convertTool makes a draft of the tool in p.From, and notes each change.
func (p *plan) convertTool() (toolDraft, error) {
	tools, err := readTools(p.From)
	if err != nil {
		return toolDraft{}, err
	}
	tool, err := p.chooseTool(tools)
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
	root := cmp.Or(inputSchemaOf(tool), document.NewObject())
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
		description: cmp.Or(tool.Get("description").Str(), root.Get("description").Str()),
		schema:      root,
		annotations: p.convertAnnotations(tool.Get("annotations")),
	}
	return draft, nil
}

// titleFor passes over the title that Python's servers give each schema, "NAMEArguments".
func (p *plan) titleFor(tool, root *document.Value) string {
	own := take(root, "title").Str()
	title := cmp.Or(tool.Get("title").Str(), tool.Get("annotations", "title").Str())
	if title == "" && own != tool.Get("name").Str()+"Arguments" {
		title = own
	}
	if title = cmp.Or(title, titleOf(p.Name)); title != own {
		p.note(`set "title" to %s`, diag.Quote(title))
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
	for _, key := range []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} {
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
	default:
		p.note(`added "x-neuralis" with the category "unknown"; set the tool's real risk there`)
	}
	return annotations
}
