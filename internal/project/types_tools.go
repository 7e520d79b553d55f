package project

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/schema"
)

const (
	anything = "unknown"
	nothing  = "never"
)

// toolDeclarations declares ToolArgs, which has the type of each tool's arguments under the tool's name.
// A type admits at least what its schema does: what TypeScript cannot say, such as a pattern, is left out.
func toolDeclarations(tools []*kernel.Tool) string {
	w := typeWriter{aliases: map[*document.Value]string{}}
	var members strings.Builder
	for _, tool := range tools {
		w.schema = schema.New(tool.Document)
		fmt.Fprintf(&members, "%s%s: %s;\n", DocComment(tool.Document), document.QuoteJSON(tool.Name), w.typeOf(tool.Document))
	}
	toolArgs := "/** Each tool's arguments, from tools/NAME.json. */\ninterface ToolArgs " + block(members.String()) + "\n"
	return "\nexport {};\n\n" + w.definitions.String() + "declare global " + block(toolArgs) + "\n"
}

// A TypedMember is a member of an interface, with the schema of its values and the document that holds that schema.
type TypedMember struct {
	Name   string
	Schema *document.Value
	Within *schema.Schema
}

// Interfaces declares and exports an interface for each name, and the types that their members refer to.
func Interfaces(names []string, members ...[]TypedMember) string {
	w := typeWriter{aliases: map[*document.Value]string{}, exported: map[string]bool{"Array": true}}
	for _, name := range names {
		w.exported[name] = true
	}
	var interfaces strings.Builder
	for i, name := range names {
		var lines strings.Builder
		for _, member := range members[i] {
			w.schema = member.Within
			fmt.Fprintf(&lines, "%s: %s;\n", member.Name, w.typeOf(member.Schema))
		}
		fmt.Fprintf(&interfaces, "export interface %s %s\n\n", name, block(lines.String()))
	}
	return strings.TrimSuffix(interfaces.String()+w.definitions.String(), "\n")
}

type typeWriter struct {
	exported    map[string]bool // the names in use, if aliases are exported; only a repeated name then gets a number
	schema      *schema.Schema
	aliases     map[*document.Value]string // for the targets of $ref, which may be recursive
	definitions strings.Builder
}

func (w *typeWriter) typeOf(node *document.Value) string {
	if node.IsFalse() {
		return nothing
	}
	parts := []string{w.ownType(node)}
	if target := w.schema.Resolve(node); target != nil {
		parts = append(parts, w.alias(target))
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if branches := node.Get(keyword).Items(); len(branches) > 0 {
			parts = append(parts, union(w.typesOf(branches)))
		}
	}
	return intersection(append(parts, w.typesOf(node.Get("allOf").Items())...))
}

func (w *typeWriter) typesOf(nodes []*document.Value) []string {
	types := make([]string, len(nodes))
	for i, node := range nodes {
		types[i] = w.typeOf(node)
	}
	return types
}

func (w *typeWriter) alias(target *document.Value) string {
	if name, known := w.aliases[target]; known {
		return name
	}
	name := fmt.Sprintf("%s_%d", typeName(target.Key), len(w.aliases)+1)
	keyword := "type"
	if w.exported != nil {
		keyword, name = "export type", typeName(target.Key)
		for number := 2; w.exported[name]; number++ {
			name = fmt.Sprintf("%s_%d", typeName(target.Key), number)
		}
		w.exported[name] = true
	}
	w.aliases[target] = name
	definition := w.typeOf(target)
	fmt.Fprintf(&w.definitions, "%s %s = %s;\n\n", keyword, name, definition)
	return name
}

// typeName turns a key such as "line-item" into "LineItem".
func typeName(key string) string {
	var name strings.Builder
	for _, word := range asciiWord().FindAllString(key, -1) {
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	if name.Len() == 0 || unicode.IsDigit(rune(name.String()[0])) {
		return "Type" + name.String()
	}
	return name.String()
}

var asciiWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9]+`) })

// ownType is what a schema says without its references and combinators.
func (w *typeWriter) ownType(node *document.Value) string {
	if constant := node.Get("const"); constant != nil {
		return document.Compact(constant) // JSON is also the TypeScript for its own type
	}
	var choices []string
	if enum := node.Get("enum"); enum.Is(document.Array) {
		for _, value := range enum.Items() {
			choices = append(choices, document.Compact(value))
		}
		return union(choices)
	}
	names := schema.AllowedTypes(node)
	switch {
	case len(names) == 0 && node.Get("properties") != nil:
		names = []string{"object"} // what the author meant, though the schema lets other types by
	case len(names) == 0:
		return anything
	}
	for _, name := range names {
		choices = append(choices, w.namedType(name, node))
	}
	return union(choices)
}

func (w *typeWriter) namedType(name string, node *document.Value) string {
	switch name {
	case "string", "number", "boolean", "null":
		return name
	case "integer":
		return "number"
	case "array":
		return w.arrayType(node)
	case "object":
		return w.objectType(node)
	default:
		return anything
	}
}

func (w *typeWriter) arrayType(node *document.Value) string {
	items := node.Get("items")
	if !items.Is(document.Array) {
		return "Array<" + w.typeOf(items) + ">"
	}
	elements := w.typesOf(items.Items())
	minimum, _ := node.Get("minItems").Float()
	for i := range elements {
		if float64(i) >= minimum {
			elements[i] = "(" + elements[i] + ")?"
		}
	}
	maximum, bounded := node.Get("maxItems").Float()
	if rest := w.typeOf(node.Get("additionalItems")); rest != nothing && (!bounded || maximum > float64(len(elements))) {
		elements = append(elements, "...Array<"+rest+">")
	}
	return "[" + strings.Join(elements, ", ") + "]"
}

func (w *typeWriter) objectType(node *document.Value) string {
	var members strings.Builder
	properties, required := node.Get("properties").Members(), node.Get("required").Strings()
	for _, property := range properties {
		mark := "?"
		if slices.Contains(required, property.Key) {
			mark = ""
		}
		fmt.Fprintf(&members, "%s%s%s: %s;\n", DocComment(property), document.QuoteJSON(property.Key), mark, w.typeOf(property))
	}

	// Named properties close the type unless the schema opens it, so that a misspelt name is caught.
	others := w.typesOf(node.Get("patternProperties").Members())
	if additional := node.Get("additionalProperties"); additional != nil || len(properties) == 0 {
		others = append(others, w.typeOf(additional))
	}
	if other := union(others); other != nothing {
		if len(properties) > 0 {
			other = anything // an index signature must admit the named properties too
		}
		fmt.Fprintf(&members, "[key: string]: %s;\n", other)
	}
	return block(members.String())
}

func union(types []string) string {
	if slices.Contains(types, anything) {
		return anything
	}
	return cmp.Or(strings.Join(distinct(types, nothing), " | "), nothing)
}

func intersection(types []string) string {
	types = distinct(types, anything)
	if len(types) > 1 {
		return "(" + strings.Join(types, ") & (") + ")"
	}
	return cmp.Or(strings.Join(types, ""), anything)
}

// distinct drops repeats, and the type that changes nothing.
func distinct(types []string, neutral string) []string {
	seen := map[string]bool{neutral: true}
	var kept []string
	for _, name := range types {
		if !seen[name] {
			seen[name] = true
			kept = append(kept, name)
		}
	}
	return kept
}

func block(lines string) string {
	if lines == "" {
		return "{}"
	}
	return "{\n  " + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "\n  ") + "\n}"
}

// DocComment keeps a description on one line and inside its comment.
func DocComment(node *document.Value) string {
	text := diag.Printable(strings.Join(strings.Fields(node.Get("description").Str()), " "))
	if text == "" {
		return ""
	}
	return "/** " + strings.NewReplacer("*/", `*\/`, "@", `\@`).Replace(text) + " */\n"
}
