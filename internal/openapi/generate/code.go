package generate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/openapi"
	"neuralis/internal/project"
	"neuralis/internal/schema"
	"neuralis/templates"
)

const generatedMark = "// Written by `neuralis add api`, and again by --sync. Make your changes in a tool's handler.\n"

// writeClient plans the files of the API's folder. None is replaced once the author has edited it.
func (p *planner) writeClient(api *openapi.API, tools []*tool, types string) error {
	files := map[string]string{
		"client.ts": templates.Read(templates.FS, "api/client.ts"), "encode.ts": templates.Read(templates.FS, "api/encode.ts"),
		"operations.ts": operationsTable(api, tools), "types.ts": types,
	}
	digests := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := "src/" + api.Folder + "/" + name
		before, err := p.read(path)
		digests[name] = digest(files[name])
		switch {
		case err != nil:
			return err
		case before != nil && (digests[name] == api.Written[name] || digests[name] == digest(*before)):
		case before == nil || digest(*before) == api.Written[name]:
			p.write(path, before, files[name])
		case name == "client.ts" || name == "encode.ts":
			digests[name] = api.Written[name]
			p.note("kept your %s, though this release has a newer one; delete it and sync again to take that", path)
		default:
			return fmt.Errorf("%s must be written anew, and you have edited it; move your changes to a handler, delete the file, and run this again", path)
		}
	}
	api.Written = digests
	return nil
}

// operationsTable writes the document's text only as string literals and comments.
func operationsTable(api *openapi.API, tools []*tool) string {
	var out strings.Builder
	server := ""
	if len(tools) > 0 {
		server = tools[0].Request.Server
	}
	out.WriteString(generatedMark + "import { connect } from \"./client.ts\";\nimport type { Answers, Arguments } from \"./types.ts\";\n\n")
	fmt.Fprintf(&out, "const operation = connect(%s, {", document.QuoteJSON(server))
	for _, name := range slices.Sorted(maps.Keys(api.Logins)) {
		fmt.Fprintf(&out, "\n  %s: %s,", document.QuoteJSON(name), literal(openapi.ValueOf(api.Logins[name])))
	}
	if len(api.Logins) > 0 {
		out.WriteString("\n")
	}
	out.WriteString("});\n\nexport const api = {\n")
	for _, t := range tools {
		comment := "The document no longer describes this."
		if t.fresh != nil {
			comment = t.op.Summary
		}
		if line := project.DocComment(document.ObjectOf("description", comment)); line != "" {
			out.WriteString("  " + line)
		}
		fmt.Fprintf(&out, "  %s: operation<Arguments[%[1]q], Answers[%[1]q]>({\n", t.Function)
		for _, member := range openapi.ValueOf(t.Request).Members() {
			switch {
			case member.Key == "server" && member.Text == server:
			case member.Key == "parameters" && len(member.Children) > 1:
				out.WriteString("    parameters: [\n")
				for _, parameter := range member.Children {
					fmt.Fprintf(&out, "      %s,\n", literal(parameter))
				}
				out.WriteString("    ],\n")
			default:
				fmt.Fprintf(&out, "    %s: %s,\n", member.Key, literal(member))
			}
		}
		out.WriteString("  }),\n")
	}
	return out.String() + "};\n"
}

// literal writes a value as TypeScript. Its keys are the fields of our own types, so they need no quotes.
func literal(value *document.Value) string {
	var parts []string
	for _, child := range value.Children {
		if parts = append(parts, literal(child)); value.Is(document.Object) {
			parts[len(parts)-1] = child.Key + ": " + parts[len(parts)-1]
		}
	}
	switch value.Kind {
	case document.Object:
		return "{ " + strings.Join(parts, ", ") + " }"
	case document.Array:
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		return document.Compact(value)
	}
}

// declareTypes types the arguments from the document and not from the tool's file, so that a handler can supply one that the author hid.
func declareTypes(doc *openapi.Document, tools []*tool) string {
	var functions []string
	var described []*openapi.Tool
	for _, t := range tools {
		if t.fresh != nil {
			functions, described = append(functions, t.Function), append(described, t.fresh)
		}
	}
	root := doc.AnswerSchemas(functions, described)
	within := schema.New(root)
	var arguments, answers []project.TypedMember
	for _, t := range tools {
		file := parse(t.File)
		arguments = append(arguments, project.TypedMember{Name: t.Function, Schema: file, Within: schema.New(file)})
		answers = append(answers, project.TypedMember{Name: t.Function, Schema: root.Get("properties", t.Function), Within: within})
	}
	return generatedMark + "\n" + project.Interfaces([]string{"Arguments", "Answers"}, arguments, answers)
}
