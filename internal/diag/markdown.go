package diag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// contextLines is how many unchanged lines an example shows on each side of a change.
const contextLines = 1

// MarkdownBody is a rule's entry in docs/rules.md and in SARIF.
func (r *Rule) MarkdownBody() string {
	body := markdownText(r.Explanation) + " Basis: " + string(r.Basis) + "."
	if r.Command != "check" {
		body += " The example is for `neuralis " + r.Command + "`."
	}
	if r.BeforePassing != "" {
		body += " It passes after `neuralis " + r.BeforePassing + "`."
	}
	if diff := r.exampleDiff(); diff != "" {
		body += "\n\n````diff\n" + diff + "````"
	}
	return body + "\n"
}

// exampleDiff shows what turns the failing example into the passing one.
func (r *Rule) exampleDiff() string {
	var out strings.Builder
	changed, gone := r.exampleChanges()
	// Where passing only adds files, the cause would not show.
	if last := r.Failing[len(r.Failing)-1]; len(changed) > 0 && len(r.Failing)+len(changed) == len(r.Passing) && len(gone) == 0 {
		out.WriteString("# " + last.Path + last.caption() + "\n" + Indent(last.shownText(), " ") + "\n")
	}
	for _, after := range changed {
		var before ExampleFile
		if i := slices.IndexFunc(r.Failing, after.samePath); i >= 0 {
			before = r.Failing[i]
		} else if len(gone) > 0 { // renamed
			before, gone = gone[0], gone[1:]
		}
		out.WriteString(fileDiff(before, after))
	}
	for _, before := range gone {
		out.WriteString(fileDiff(before, ExampleFile{}))
	}
	return out.String()
}

// fileDiff takes the zero ExampleFile for a file that is not there.
func fileDiff(before, after ExampleFile) string {
	var out strings.Builder
	if before.Path == after.Path && before.caption() == after.caption() {
		out.WriteString("# " + after.Path + after.caption() + "\n")
	} else {
		if before.Path != "" {
			out.WriteString("--- " + before.Path + before.caption() + "\n")
		}
		if after.Path != "" {
			out.WriteString("+++ " + after.Path + after.caption() + "\n")
		}
	}
	lines := func(f ExampleFile) string { return strings.TrimPrefix(f.shownText()+"\n", "\n") }
	for _, line := range DiffLines(lines(before), lines(after), contextLines, "", " …") {
		out.WriteString(line + "\n")
	}
	return out.String()
}

// DiffLines returns the lines of a unified diff, without headings. Each has its sign and then pad, and gap parts the hunks.
func DiffLines(before, after string, context int, pad, gap string) (lines []string) {
	// The edits come from these very texts, so they cannot fail to apply.
	diff, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), context)
	signs := map[udiff.OpKind]string{udiff.Delete: "-", udiff.Insert: "+", udiff.Equal: " "}
	for i, hunk := range diff.Hunks {
		if i > 0 {
			lines = append(lines, gap)
		}
		for _, line := range hunk.Lines {
			lines = append(lines, signs[line.Kind]+pad+strings.TrimSuffix(line.Content, "\n"))
		}
	}
	return lines
}

// markdownText keeps the catalogue's plain text from being read as markup, outside its code spans.
func markdownText(text string) string {
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.NewReplacer("<", `\<`, "*", `\*`, "__", `\_\_`, "$", `\$`).Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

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
