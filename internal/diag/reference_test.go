package diag

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

//go:generate go test -run TestReferenceIsCurrent -update

var update = flag.Bool("update", false, "rewrite docs/rules.md")

// reference is the text of docs/rules.md.
func reference() string {
	var index, entries strings.Builder
	area := ""
	for _, rule := range Rules() {
		separator := ", "
		if rule.Area() != area {
			area, separator = rule.Area(), fmt.Sprintf("\n- **%s/** ", rule.Area())
			fmt.Fprintf(&entries, "\n## %s\n", area)
		}
		fmt.Fprintf(&index, "%s[%s](#%s)", separator, rule.Name(), area+rule.Name())
		fmt.Fprintf(&entries, "\n### %s\n\n**%s** (%s). %s", rule.ID, markdownText(rule.Summary), rule.severities(), rule.markdownBody())
	}
	return "# Rules\n\n<!-- Made from the catalogue by `go generate ./internal/diag`. -->\n\n" +
		"Each example is a diff from a package that breaks the rule to one that passes. `neuralis explain RULE` prints both in full,\n" +
		"and `neuralis explain AREA` lists an area. [Overrides](check.md#overrides) give a lint another severity.\n" +
		index.String() + "\n" + entries.String()
}

func TestReferenceIsCurrent(t *testing.T) {
	const page = "../../docs/rules.md"
	if *update {
		if err := os.WriteFile(page, []byte(reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if text, err := os.ReadFile(page); err != nil || string(text) != reference() {
		t.Errorf("docs/rules.md is not what the catalogue gives (%v): run go generate ./internal/diag", err)
	}
}
