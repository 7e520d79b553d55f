package scaffold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/lint"
	"neuralis/internal/schema"
)

func (p *plan) tool() error {
	if err := p.requireCategory(); err != nil {
		return err
	}
	tool, handler := blankTool(), "add/tool.ts"
	if p.From != nil {
		converted, err := p.convertTool()
		if err != nil {
			return err
		}
		tool, handler = converted, "add/unwritten-tool.ts"
	} else if p.Category == "" {
		p.note(`the tool counts as "unknown" and destructive until you set its "category" and "destructiveHint" in tools/%s.json`, p.Name)
	}
	if err := p.requireName("_"); err != nil {
		return err
	}
	for _, other := range p.pkg.Tools {
		if strings.EqualFold(other.Name, p.Name) {
			return p.taken(other.Path)
		}
	}
	p.files = append(p.files, textFile("tools/"+p.Name+".json", document.Indent(p.toolFile(tool))+"\n"))
	if runtime := p.pkg.Runtime.Type; p.SchemaOnly {
		return nil
	} else if runtime != "" && runtime != kernel.WASM {
		p.note("the handler is yours to write: the package's runtime is %s", diag.Quote(runtime))
		return nil
	}
	p.addHandler(p.Name, handler)
	p.useWASM()
	return nil
}

func (p *plan) requireCategory() error {
	if p.Category != "" && !slices.Contains(kernel.ToolCategories, p.Category) {
		return fmt.Errorf("no category is named %s; %suse %s", diag.Quote(p.Category), diag.DidYouMean(p.Category, kernel.ToolCategories), diag.OneOf(kernel.ToolCategories))
	}
	return nil
}

// toolName drops a leading underscore too, since such a file is no handler.
func toolName(name string) string {
	return clean(name, "_", "_-")
}

// A toolDraft is what differs between one new tool's file and another's.
type toolDraft struct {
	title, description  string
	schema, annotations *document.Value
}

func blankTool() toolDraft {
	blank := toolDraft{schema: document.NewObject(), annotations: categorised("unknown")}
	document.SetMember(blank.schema, "properties", document.NewObject())
	return blank
}

// categorised makes a tool's annotations.
func categorised(category string) *document.Value {
	annotations := document.NewObject()
	document.SetMember(annotations, "category", document.NewString(category))
	return annotations
}

// toolFile puts the keys that the host demands around a tool's own.
func (p *plan) toolFile(tool toolDraft) *document.Value {
	title := cmp.Or(tool.title, titleOf(p.Name))
	description := cmp.Or(p.Description, tool.description, title+". "+lint.ToolPlaceholder)
	file := document.NewObject()
	document.SetMember(file, "$schema", document.NewString(schema.Draft07))
	document.SetMember(file, "title", document.NewString(title))
	document.SetMember(file, "description", document.NewString(description))
	document.SetMember(file, "type", document.NewString("object"))
	document.SetMember(file, "additionalProperties", document.NewBool(false))
	for _, member := range tool.schema.Members() {
		if file.Get(member.Key) == nil {
			document.SetMember(file, member.Key, member)
		}
	}
	if p.Category != "" {
		document.SetMember(tool.annotations, "category", document.NewString(p.Category))
	}
	if tool.annotations.Get("category").Text == "unknown" && tool.annotations.Get("destructiveHint") == nil {
		document.SetMember(tool.annotations, "destructiveHint", document.NewBool(true))
	}
	extension := document.EnsureMember(file, "x-neuralis", document.Object)
	document.SetMember(extension, "operation", document.NewString(p.prefix+"."+p.Name))
	document.SetMember(extension, "transport", document.NewString("embedded"))
	document.SetMember(extension, "annotations", tool.annotations)
	return file
}

func (p *plan) addHandler(name, template string) {
	p.files = append(p.files, filled(routes.ToolFolder+"/"+name+".ts", template, "__NAME__", document.QuoteJSON(name)))
}

// useWASM gives a package its first code. From then on each of its tools needs a handler.
func (p *plan) useWASM() {
	if p.pkg.Runtime.Type == kernel.WASM || p.hasCode {
		return
	}
	p.hasCode = true
	p.manifest.set(document.QuoteJSON(kernel.WASM), "runtime", "type")
	p.npm.listInFiles(kernel.DefaultModule)
	p.note("the package now has code: `neuralis deploy` gets it to a host, and `neuralis build` builds it here")
	listed, _ := p.pkg.Handlers()
	handlers := listed.Tools
	for _, tool := range p.pkg.Tools {
		if !slices.ContainsFunc(handlers, func(file string) bool { return routes.Name(file) == tool.Name }) {
			p.addHandler(tool.Name, "add/unwritten-tool.ts")
		}
	}
}

// route takes its name for the pattern.
func (p *plan) route() error {
	if runtime := p.pkg.Runtime.Type; runtime != "" && runtime != kernel.WASM {
		return fmt.Errorf("add writes routes for the WASM sandbox, and this package's runtime is %s", diag.Quote(runtime))
	}
	segments := routes.Segments(p.Name)
	if !isPlainPattern(segments) {
		return fmt.Errorf(`%s cannot be a route's pattern: use names of letters, digits, ".", "_" and "-", with ":" before a parameter and "*" only last, such as "items/:id"`, diag.Quote(p.Name))
	}
	table, _ := p.pkg.Routes()
	for _, other := range table {
		if slices.EqualFunc(routes.Segments(other.Pattern), segments, func(a, b string) bool { return a == b || a[0] == ':' && b[0] == ':' }) {
			return p.taken(other.File)
		}
	}
	pattern, feature := strings.Join(segments, "/"), p.prefix+readFeature
	stem := p.freeStem(routes.RouteFolder, clean(strings.ReplaceAll(pattern, routes.Wildcard, "all"), "-", "_-"))
	file := routes.RouteFolder + "/" + stem + ".ts"
	p.files = append(p.files, filled(file, "add/route.ts", "__PATTERN__", document.QuoteJSON(pattern), "__FEATURE__", document.QuoteJSON(feature)))
	p.useWASM()
	if !slices.ContainsFunc(p.pkg.Provided, func(provided kernel.Feature) bool { return provided.ID == feature }) {
		p.manifest.add(document.QuoteJSON(feature), "requires", "providesFeatures")
	}
	return nil
}

func isPlainPattern(segments []string) bool {
	for i, segment := range segments {
		name := strings.TrimPrefix(segment, ":")
		if (name == "" || name != clean(name, "-", "._-")) && (segment != routes.Wildcard || i < len(segments)-1) {
			return false
		}
	}
	return len(segments) > 0
}
