package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/openapi"
	"neuralis/internal/schema"
	"neuralis/internal/vfs"
	"neuralis/templates"
)

// A tool is one entry of the table of operations.
type tool struct {
	*openapi.WrittenTool
	op    *openapi.Operation // nil if it has left the document
	fresh *openapi.Tool      // nil if the document no longer gives a tool for it
	isNew bool
}

// followOperations plans the files of each tool, and returns the tools that the package then has.
func (p *planner) followOperations(api *openapi.API, doc *openapi.Document, named []string) (tools []*tool, err error) {
	written, taken := map[string]*openapi.WrittenTool{}, p.takenNames(api)
	for _, old := range api.Tools {
		written[old.Operation] = old
	}
	for _, op := range doc.Operations {
		t, isNamed := &tool{WrittenTool: written[op.ID], op: op}, slices.Contains(named, op.ID)
		delete(written, op.ID)
		isChosen := isNamed || api.All || slices.ContainsFunc(op.Tags, func(tag string) bool { return slices.Contains(api.Tags, tag) })
		t.isNew = t.WrittenTool == nil || p.isDeleted(api, t.WrittenTool)
		if t.WrittenTool == nil && !isChosen || t.WrittenTool != nil && t.isNew && !isNamed {
			continue // a tool that the author deleted comes back only by name
		}
		entry := Entry{Operation: op.ID, Method: op.Method, Path: op.Path}
		if t.fresh, err = doc.Tool(op, api.Options, secretPrefix(api)+"KEY"); err != nil {
			if entry.Details = []string{err.Error()}; !t.isNew {
				entry.Tool, entry.Details = t.Name, append(entry.Details, "its tool stays as it was")
				tools = append(tools, t)
			}
			p.Report.LeftOut = append(p.Report.LeftOut, entry)
			continue
		}
		p.separateSecrets(api, t.fresh)
		if err := p.writeTool(api, t, entry, taken); err != nil {
			return nil, err
		}
		tools = append(tools, t)
	}
	for _, old := range slices.Clone(api.Tools) {
		switch {
		case written[old.Operation] == nil:
		case p.isDeleted(api, old):
			api.Tools = slices.DeleteFunc(api.Tools, func(other *openapi.WrittenTool) bool { return other == old })
		default:
			p.Report.Gone = append(p.Report.Gone, Entry{Operation: old.Operation, Tool: old.Name, Method: old.Request.Method, Path: old.Request.Path})
			tools = append(tools, &tool{WrittenTool: old})
		}
	}
	for _, t := range tools {
		if vfs.Present(p.pkg.Abs(schemaPath(t.Name))) && !vfs.Present(p.pkg.Abs(handlerPath(t.Name))) {
			p.writeHandler(api, t)
			p.note("%s was missing, and is written again; to remove a tool, delete %s too", handlerPath(t.Name), schemaPath(t.Name))
		}
	}
	return tools, nil
}

func schemaPath(name string) string  { return "tools/" + name + ".json" }
func handlerPath(name string) string { return routes.ToolFolder + "/" + name + ".ts" }

func (p *planner) hasFiles(name string) bool {
	return vfs.Present(p.pkg.Abs(schemaPath(name))) || vfs.Present(p.pkg.Abs(handlerPath(name)))
}

// isDeleted reports whether the author has removed both files of a tool, and no code calls its function, as a renamed handler would.
func (p *planner) isDeleted(api *openapi.API, old *openapi.WrittenTool) bool {
	return !p.hasFiles(old.Name) && !p.callersWords(api)[old.Function]
}

// callersWords returns the words of the source files that import the API's table.
func (p *planner) callersWords(api *openapi.API) map[string]bool {
	if p.words[api] == nil {
		p.words[api] = map[string]bool{}
		for path := range p.pkg.Files.Walk(p.pkg.Abs("src")) {
			text, _ := p.files().ReadFile(path, document.MaxFileSize) // the build reports a file that cannot be read
			if !strings.Contains(text, api.Folder+"/operations") && !strings.Contains(text, "./operations") {
				continue
			}
			for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
				p.words[api][word] = true
			}
		}
	}
	return p.words[api]
}

func (p *planner) writeTool(api *openapi.API, t *tool, entry Entry, taken takenNames) error {
	if t.WrittenTool == nil {
		name := taken.toolName(api, t.op)
		if taken.packageTools[strings.ToLower(name)] || p.hasFiles(name) || p.Files[schemaPath(name)].After != "" {
			return fmt.Errorf("the package has a tool %s already, which is the name for %s; choose another --prefix", diag.Quote(name), diag.Quote(t.op.ID))
		}
		t.WrittenTool = &openapi.WrittenTool{Operation: t.op.ID, Name: name, Function: taken.functionName(t.op)}
		taken.add(t.WrittenTool)
		api.Tools = append(api.Tools, t.WrittenTool)
	}
	file := p.toolFile(api, t)
	entry.Tool, entry.Effect, entry.Tokens = t.Name, t.op.Effect(), openapi.Tokens(t.fresh.Description, t.fresh.Input)
	entry.Scenario, entry.NeedsArguments = api.Folder, len(file.Get("required").Strings()) > 0
	p.Report.Tokens += entry.Tokens
	if t.isNew {
		p.write(schemaPath(t.Name), nil, document.Indent(file)+"\n")
		p.writeHandler(api, t)
		p.provideFeatures(api, file)
		if t.fresh.Cut != "" {
			entry.Details = []string{"to fit the budget, " + t.fresh.Cut}
		}
		p.Report.Added = append(p.Report.Added, entry)
	} else {
		changes, err := p.updateSchema(api, t, file)
		if err != nil {
			return err
		}
		if entry.Details = append(p.requestChanges(t.Request, t.fresh.Request), changes...); len(entry.Details) > 0 {
			p.Report.Changed = append(p.Report.Changed, entry)
		}
	}
	t.Request, t.File = t.fresh.Request, document.Compact(file)
	return nil
}

func (p *planner) writeHandler(api *openapi.API, t *tool) {
	marks := strings.NewReplacer("__FOLDER__", api.Folder, "__NAME__", document.QuoteJSON(t.Name), "__FUNCTION__", t.Function)
	p.write(handlerPath(t.Name), nil, marks.Replace(templates.Read(templates.FS, "api/handler.ts")))
}

// updateSchema merges the document's changes into the author's file, and words them.
func (p *planner) updateSchema(api *openapi.API, t *tool, file *document.Value) ([]string, error) {
	text, authors, err := p.readJSON(schemaPath(t.Name))
	if text == nil {
		return nil, err
	}
	var m merger
	merged := m.merge("", parse(t.File), authors, file)
	dropUnlistedRequired(merged)
	p.write(schemaPath(t.Name), text, rewrite(*text, merged))
	p.provideFeatures(api, merged)
	return m.changes, nil
}

// dropUnlistedRequired keeps a tool callable where the document now requires an argument that the author took out.
func dropUnlistedRequired(root *document.Value) {
	if required := root.Get("required"); required != nil {
		properties, index := root.Get("properties"), document.Index{}
		required.Children = slices.DeleteFunc(slices.Clone(required.Children), func(name *document.Value) bool { return index.Member(properties, name.Text) == nil })
	}
}

func (p *planner) requestChanges(old, fresh openapi.Request) (changes []string) {
	if old.Server != fresh.Server {
		p.note("requests, and any key, now go to %s and no longer to %s", fresh.Server, old.Server)
	}
	before, after := openapi.ValueOf(old), openapi.ValueOf(fresh)
	for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.Keys(), after.Keys())))) {
		if was, is := before.Get(key), after.Get(key); !same(was, is) {
			changes = append(changes, "the request's "+wordChange(key, was, is))
		}
	}
	return changes
}

// toolFile marks all but a read as destructive: a document cannot say that a POST is harmless.
func (p *planner) toolFile(api *openapi.API, t *tool) *document.Value {
	annotations := document.ObjectOf("category", "write", "destructiveHint", true, "openWorldHint", true)
	if t.op.Effect() == "read" {
		annotations = document.ObjectOf("category", "read", "readOnlyHint", true, "openWorldHint", true)
	}
	file := document.ObjectOf("$schema", schema.Draft07, "title", cmp.Or(strings.TrimSuffix(t.op.Summary, "."), t.Name), "description", t.fresh.Description)
	file.Children = append(file.Children, t.fresh.Input.Children...)
	document.SetMember(file, "x-neuralis", document.ObjectOf(
		"operation", p.names.Features+"."+t.Name, "transport", "embedded", "annotations", annotations,
		"requires", document.ObjectOf("features", document.NewArray(document.NewString(p.feature(api, t.op.Effect()))))))
	return file
}

// feature is the API's own, so that no earlier grant opens its tools.
func (p *planner) feature(api *openapi.API, effect string) string {
	return p.names.Features + "." + api.Folder + "." + effect
}

// provideFeatures asks for those of our features that a tool requires and the package lacks.
func (p *planner) provideFeatures(api *openapi.API, file *document.Value) {
	for effect, title := range map[string]string{"read": "Read from the API", "write": "Make changes through the API", "delete": "Delete through the API"} {
		id := p.feature(api, effect)
		if slices.Contains(file.Get("x-neuralis", "requires", "features").Strings(), id) &&
			!slices.ContainsFunc(p.pkg.Provided, func(provided kernel.Feature) bool { return provided.ID == id }) &&
			!slices.ContainsFunc(p.Features, func(planned *document.Value) bool { return planned.Get("id").Text == id }) {
			p.Features = append(p.Features, document.ObjectOf("id", id, "title", title))
		}
	}
}
