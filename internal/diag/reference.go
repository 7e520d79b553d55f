package diag

import (
	"fmt"
	"strings"
)

// Reference is the text of docs/rules.md.
func Reference() string {
	var index, entries strings.Builder
	area := ""
	for _, rule := range Rules() {
		separator := ", "
		if rule.Area() != area {
			area, separator = rule.Area(), fmt.Sprintf("\n- **%s/** ", rule.Area())
			fmt.Fprintf(&entries, "\n## %s\n", area)
		}
		fmt.Fprintf(&index, "%s[%s](#%s)", separator, rule.Name(), area+rule.Name())
		fmt.Fprintf(&entries, "\n### %s\n\n**%s** (%s). %s", rule.ID, markdownText(rule.Summary), rule.severities(), rule.MarkdownBody())
	}
	return "# Rules\n\n<!-- Made from the catalogue by `go generate ./internal/cli`. -->\n\n" +
		"Each example is a diff from a package that breaks the rule to one that passes. `neuralis explain RULE` prints both in full,\n" +
		"and `neuralis explain AREA` lists an area. [Overrides](check.md#overrides) give a lint another severity.\n\n" +
		"A rule's basis is the specification, the host's public source, our inference where neither is clear, or our advice.\n" +
		index.String() + "\n" + entries.String()
}
