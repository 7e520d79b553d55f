package transfer

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"neuralis/internal/capability"
	"neuralis/internal/capability/registry"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/document/jsontree"
)

// Review words, uncut, all that a capability would bring into an agent.
// The author's texts stand behind a bar, so that none can pass for a part of the review.
func Review(record registry.Record, style diag.Style) string {
	manifest := record.Manifest
	r := &review{style: style}
	r.WriteString(style.Bold(visible(fmt.Sprintf("%s, version %d (%s): %s", record.Slug, record.Version, record.Scope, manifest.Get("name").Str()))) + "\n")
	r.quote("  ", manifest.Get("description").Str())

	r.section("Prompt", func() { r.quote("    ", manifest.Fragment().Str()) })
	r.section("Tools", func() {
		for _, tool := range manifest.Tools() {
			r.tool(tool)
		}
	})
	r.section("Integrations", func() { r.items(manifest.Get("integration_requirements")) })
	r.section("Egress", func() { r.items(manifest.Get("egress_domains")) })
	r.section("Logic", func() {
		r.items(manifest.Get("logic"))
		r.items(manifest.Get("action_capture"))
	})
	r.section("Variables", func() { r.items(manifest.Get("variables")) })
	r.section("Constraints", func() { r.members("    ", manifest.Get("constraints")) })
	r.section("Other fields", func() {
		r.members("    ", manifest.Value, "slug", "name", "description", "prompt", "tools", "integration_requirements",
			"egress_domains", "logic", "action_capture", "variables", "constraints", "testing")
	})
	return r.String()
}

type review struct {
	strings.Builder
	style diag.Style
}

func (r *review) section(title string, body func()) {
	r.WriteString("\n  " + r.style.Bold(title) + "\n")
	before := r.Len()
	if body(); r.Len() == before {
		r.line("    ", "none")
	}
}

func (r *review) line(indent, text string) { r.WriteString(indent + visible(text) + "\n") }

func (r *review) quote(indent, text string) {
	for line := range strings.Lines(text) {
		r.line(indent+r.style.Faint("|")+" ", strings.TrimSuffix(line, "\n"))
	}
}

func (r *review) items(array *document.Value) {
	for _, item := range array.Items() {
		r.line("    ", jsontree.Text(item))
	}
}

func (r *review) members(indent string, object *document.Value, except ...string) {
	if object = jsontree.Clone(object); object == nil {
		return
	}
	for _, key := range except {
		jsontree.Delete(object, key)
	}
	for _, member := range object.Members() {
		r.line(indent, member.Key+": "+jsontree.Text(member))
	}
}

func (r *review) tool(tool capability.Tool) {
	const indent = "      "
	r.line("    ", fmt.Sprintf("%s (%s)", tool.Name(), cmp.Or(tool.Kind(), "a ref to a saved or a platform tool")))
	r.quote(indent, tool.Get("description").Str())
	for _, parameter := range tool.Parameters() {
		r.line(indent, "parameter: "+jsontree.Compact(parameter))
	}
	shown := []string{"name", "kind", "description", "parameters", "config"}
	var shownInConfig []string
	if tool.Kind() == capability.Python {
		shown, shownInConfig = append(shown, "code"), []string{"code"}
	}
	r.members(indent, tool.Value, shown...)
	r.members(indent, tool.Get("config"), shownInConfig...)
	if tool.Kind() == capability.Python {
		r.line(indent, "code:")
		r.quote(indent, tool.Code().Str())
	}
}

// visible writes as escapes what a terminal would act on, and also what a model reads but a
// person does not see, such as tag characters. The two joiners stay: ordinary Persian needs them.
func visible(text string) string {
	var out strings.Builder
	for _, r := range diag.Printable(text) {
		if (unicode.Is(unicode.Cf, r) && r != '\u200c' && r != '\u200d') || r >= '\U000e0000' && r <= '\U000e0fff' {
			fmt.Fprintf(&out, `\u{%x}`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
