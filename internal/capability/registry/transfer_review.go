package registry

import (
	"cmp"
	"fmt"
	"strings"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// PackReview words, uncut, all that a capability would bring into an agent.
// The author's texts stand behind a bar, so that none can pass for a part of the review.
// It looks among the others for what the capability requires.
func PackReview(record Record, others capability.Lookup, style diag.Style) string {
	manifest := record.Manifest
	r := &review{style: style}
	title := fmt.Sprintf("%s, version %d", record.Slug, record.Version)
	if record.Scope != "" {
		title += fmt.Sprintf(" (%s)", record.Scope)
	}
	r.WriteString(style.Bold(visible(title+": "+manifest.Name())) + "\n")
	r.quote("  ", manifest.Get("description").Str())

	r.section("Prompt", func() { r.quote("    ", manifest.Fragment().Str()) })
	r.section("Tools", func() {
		for _, tool := range manifest.Tools() {
			r.tool(tool)
		}
	})
	r.section("Integrations", func() { r.integrations(manifest) })
	r.section("Requires", func() { r.requires(manifest, others) })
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
		r.line("    ", document.TextOf(item))
	}
}

func (r *review) members(indent string, object *document.Value, except ...string) {
	for _, member := range object.MembersExcept(except...) {
		r.line(indent, member.Key+": "+document.TextOf(member))
	}
}

func (r *review) tool(tool capability.Tool) {
	const indent = "      "
	r.line("    ", fmt.Sprintf("%s (%s)", tool.Name(), cmp.Or(tool.Kind(), "a ref to a saved or a platform tool")))
	r.quote(indent, tool.Get("description").Str())
	for _, parameter := range tool.Parameters() {
		r.line(indent, "parameter: "+document.Compact(parameter))
	}
	var shownLast []string
	if tool.Kind() == capability.Python {
		shownLast = []string{"code"}
	}
	r.members(indent, tool.Value, append(shownLast, "name", "kind", "description", "parameters", "config")...)
	r.members(indent, tool.Get("config"), shownLast...)
	if tool.Kind() == capability.Python {
		r.line(indent, "code:")
		r.quote(indent, tool.Code().Str())
	}
}

func (r *review) integrations(manifest capability.Manifest) {
	r.items(manifest.Get("integration_requirements"))
	for _, field := range capability.IntegrationFields(manifest.Get("config_schema")) {
		r.line("    ", fmt.Sprintf("chosen in the configuration, as %s: %s", cmp.Or(field.Key, "an item"), document.Compact(field)))
	}
	for _, tool := range manifest.Tools() {
		if id := cmp.Or(tool.Get("config", "auth", "integration_id"), tool.Get("config", "integration_id")); document.Present(id) {
			r.line("    ", fmt.Sprintf("used by %s: %s", tool.Name(), document.TextOf(id)))
		}
	}
}

func (r *review) requires(manifest capability.Manifest, others capability.Lookup) {
	for _, slug := range manifest.Requires() {
		switch _, found := others.Find(slug); {
		case found:
			r.line("    ", slug)
		case capability.IsBuiltin(slug):
			r.line("    ", slug+": a built-in of the host")
		default:
			r.line("    ", slug+": missing here; publish or import it too, unless the host has it as a built-in")
		}
	}
}
