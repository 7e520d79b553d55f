package diag

import (
	"fmt"
	"path"
	"strings"
)

// severities words when the rule counts.
func (r *Rule) severities() string {
	switch {
	case r.Validate == Off:
		return fmt.Sprintf("%s under check only", r.Check)
	case r.Validate != r.Check:
		return fmt.Sprintf("%s, and %s under check", r.Validate, r.Check)
	default:
		return r.Check.String()
	}
}

func (f ExampleFile) caption() string {
	switch {
	case f.Link != "":
		return ", a link to " + f.Link
	case f.Copies > 0:
		return fmt.Sprintf(", for each %s from 1 to %d", CopyMark, f.Copies)
	case f.Times > 0:
		return fmt.Sprintf(", where %s is %s %d times", FillerMark, Quote(f.Filler), f.Times)
	case f.Text == "":
		return ", empty"
	default:
		return ""
	}
}

func (f ExampleFile) shownText() string {
	return strings.TrimRight(PrintableLines(f.Text), "\n")
}

// examples gives the failing files, and those of the passing ones that differ from them.
func (r *Rule) examples() (failing, changed Example, removed []string) {
	passing := map[string]ExampleFile{}
	for _, file := range r.Passing {
		passing[file.Path] = file
	}
	same := map[string]bool{}
	for _, file := range r.Failing {
		other, kept := passing[file.Path]
		same[file.Path] = other == file
		if !kept {
			removed = append(removed, file.Path)
		}
	}
	for _, file := range r.Passing {
		if !same[file.Path] {
			changed = append(changed, file)
		}
	}
	return r.Failing, changed, removed
}

func (r *Rule) passingTitle(removed []string) string {
	switch {
	case r.BeforePassing != "":
		return "Passes after `neuralis " + r.BeforePassing + "`"
	case len(removed) > 0:
		return "Passes, without " + strings.Join(removed, " and ")
	default:
		return "Passes"
	}
}

// Explain words one rule for a terminal.
func (p Printer) Explain(rule *Rule) string {
	var out strings.Builder
	out.WriteString(p.Wrap(p.Style.Bold(rule.ID)+" ("+rule.severities()+")", "", "  "))
	out.WriteString(p.Wrap(rule.Summary+".\n\n"+rule.Explanation, "", ""))
	writeFiles := func(title string, files Example) {
		out.WriteString("\n" + title + "\n")
		for _, file := range files {
			out.WriteString("  " + p.Style.Faint(file.Path+file.caption()) + "\n")
			if file.Text != "" {
				out.WriteString(indent(file.shownText(), "    ") + "\n")
			}
		}
	}
	failing, changed, removed := rule.examples()
	writeFiles(p.Style.Severity(Error, "Fails")+" under `neuralis "+rule.Command+"`", failing)
	writeFiles(p.Style.Good(rule.passingTitle(removed)), changed)
	return out.String()
}

// ListRules words the catalogue for a terminal, a rule to a line.
func (p Printer) ListRules() string {
	widest := 0
	for _, rule := range catalogue {
		widest = max(widest, len(rule.ID))
	}
	var out strings.Builder
	for _, rule := range Rules() {
		prefix := fmt.Sprintf("%-*s  %s  ", widest, rule.ID, p.Style.Severity(rule.Check, fmt.Sprintf("%-7s", rule.Check)))
		hanging := strings.Repeat(" ", widest+len("  warning  "))
		if p.Width > 0 && p.Width < len(hanging)+narrowestWidth {
			out.WriteString(rule.ID + " " + p.Style.Severity(rule.Check, rule.Check.String()) + "\n")
			prefix, hanging = "  ", "  "
		}
		out.WriteString(p.Wrap(rule.Summary, prefix, hanging))
	}
	return out.String()
}

//go:generate go test -run TestReferenceIsCurrent -update

// Reference is the text of docs/rules.md.
func Reference() string {
	var out strings.Builder
	out.WriteString("# Rules\n\n<!-- Made from the catalogue by `go generate ./internal/diag`. -->\n\n" +
		"`neuralis explain RULE` prints any entry of this page. A passing example shows only the files that differ from the failing one.\n\n" +
		"| rule | severity | summary |\n| --- | --- | --- |\n")
	for _, rule := range Rules() {
		fmt.Fprintf(&out, "| [%s](#%s) | %s | %s |\n", rule.ID, strings.ReplaceAll(rule.ID, "/", ""), rule.severities(),
			strings.ReplaceAll(markdownText(rule.Summary), "|", `\|`))
	}
	for _, rule := range Rules() {
		fmt.Fprintf(&out, "\n## %s\n\n%s. Severity: %s.\n\n%s", rule.ID, markdownText(rule.Summary), rule.severities(), rule.markdownBody())
	}
	return out.String()
}

func (r *Rule) markdownBody() string {
	var out strings.Builder
	out.WriteString(markdownText(r.Explanation) + "\n")
	writeFiles := func(title string, files Example) {
		out.WriteString("\n" + title + "\n")
		for _, file := range files {
			fmt.Fprintf(&out, "\n`%s`%s\n", file.Path, markdownText(file.caption()))
			if file.Text != "" {
				fmt.Fprintf(&out, "\n````%s\n%s\n````\n", strings.TrimPrefix(path.Ext(file.Path), "."), file.shownText())
			}
		}
	}
	failing, changed, removed := r.examples()
	writeFiles("**Fails** under `neuralis "+r.Command+"`", failing)
	writeFiles("**"+markdownText(r.passingTitle(removed))+"**", changed)
	return out.String()
}

// markdownText keeps the catalogue's plain text from being read as markup, outside its code spans.
func markdownText(text string) string {
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.NewReplacer("<", `\<`, "*", `\*`, "__", `\_\_`, "$", `\$`).Replace(parts[i])
	}
	return strings.Join(parts, "`")
}
