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
	var findings diag.List
	answer := document.ParseJSON(p.From, &findings)
	if findings.HasErrors() {
		return toolDraft{}, &BrokenError{findings}
	}
	tool, err := p.chooseTool(listedTools(answer))
	if err != nil {
		return toolDraft{}, err
	}
	if name := tool.Get("name").Str(); name == p.Name && toolName(name) != name && toolName(name) != "" {
		p.Name = toolName(name)
		p.note("renamed the tool %s to %s, which the host and a handler's file can take", diag.Quote(name), diag.Quote(p.Name))
	}
	root := cmp.Or(inputSchemaOf(tool), objectValue())
	if err := p.conform(root); err != nil {
		return toolDraft{}, err
	}
	for _, member := range tool.Members() {
		if !slices.Contains([]string{"name", "title", "description", "annotations", root.Key}, member.Key) {
			p.note("dropped %s, which a tool's file has no place for", diag.Quote(member.Key))
		}
	}
	draft := toolDraft{
		title:       cmp.Or(tool.Get("title").Str(), tool.Get("annotations", "title").Str(), root.Get("title").Str()),
		description: cmp.Or(tool.Get("description").Str(), root.Get("description").Str()),
		schema:      root,
		annotations: p.convertAnnotations(tool.Get("annotations")),
	}
	if draft.description == "" && p.Description == "" {
		p.note("the tool has no description; write one, since the model chooses a tool by it")
	}
	return draft, nil
}

// listedTools takes a JSON-RPC answer, its result, the list within that, or one tool.
func listedTools(answer *document.Value) []*document.Value {
	tools := cmp.Or(answer.Get("result", "tools"), answer.Get("tools"), answer)
	if tools.Get("name").Is(document.String) && inputSchemaOf(tools) != nil {
		return []*document.Value{tools}
	}
	return slices.DeleteFunc(slices.Clone(tools.Items()), func(tool *document.Value) bool { return !tool.Get("name").Is(document.String) })
}

func inputSchemaOf(tool *document.Value) *document.Value {
	return cmp.Or(tool.Get("inputSchema"), tool.Get("input_schema"), tool.Get("parameters"))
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
	case len(tools) == 0:
		return nil, fmt.Errorf(`%s holds no tool; it should be an MCP tools/list answer, {"tools": [{"name": ..., "inputSchema": ...}]}`, p.From.Path)
	case len(tools) == 1 && p.FromName == "":
		p.note("took the file's only tool, %s", diag.Quote(names[0]))
		return tools[0], nil
	default:
		return nil, fmt.Errorf("%s has no tool %s; %sname %s, or choose one with --tool", p.From.Path, diag.Quote(wanted), diag.DidYouMean(wanted, names), diag.OneOf(names))
	}
}

// convertAnnotations treats a tool as the host treats an imported one, unless it says that it only reads.
func (p *plan) convertAnnotations(hints *document.Value) *document.Value {
	annotations := objectValue(keyed("category", stringValue("unknown")))
	for _, key := range []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} {
		if hint := hints.Get(key); hint.Is(document.Bool) {
			put(annotations, key, hint)
		}
	}
	switch {
	case p.Category != "":
		p.note(`added "x-neuralis" with the category %s`, diag.Quote(p.Category))
	case hints.Get("readOnlyHint").IsTrue():
		put(annotations, "category", stringValue("read"))
		p.note(`added "x-neuralis" with the category "read", on the word of the tool's readOnlyHint`)
	default:
		put(annotations, "destructiveHint", cmp.Or(annotations.Get("destructiveHint"), boolValue(true)))
		p.note(`added "x-neuralis" with the category "unknown"; set the tool's real risk there`)
	}
	return annotations
}
