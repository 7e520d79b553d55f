package diag

import (
	"fmt"
	"slices"
	"strings"
)

// severities words when the rule counts.
func (r *Rule) severities() string {
	switch {
	case r.Validate == Off && r.Area() == "pack":
		return fmt.Sprintf("%s, unless overridden", r.Check)
	case r.Validate == Off:
		return fmt.Sprintf("%s under check only", r.Check)
	case r.OpensGate && r.Validate != Error:
		return fmt.Sprintf("error, but a %s under validate and inspect", r.Validate)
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
	case f.Old:
		return ", written a day earlier"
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

// exampleChanges returns the passing files that differ from the failing ones, and the failing files that are gone.
func (r *Rule) exampleChanges() (changed, gone Example) {
	changed = slices.DeleteFunc(slices.Clone(r.Passing), func(f ExampleFile) bool { return slices.Contains(r.Failing, f) })
	gone = slices.DeleteFunc(slices.Clone(r.Failing), func(f ExampleFile) bool { return slices.ContainsFunc(r.Passing, f.samePath) })
	return changed, gone
}

func (f ExampleFile) samePath(other ExampleFile) bool { return f.Path == other.Path }

func (r *Rule) passingTitle(gone Example) string {
	if r.BeforePassing != "" {
		return "Passes after `neuralis " + r.BeforePassing + "`"
	}
	title, joint := "Passes", ", without "
	for _, file := range gone {
		title, joint = title+joint+file.Path, " and "
	}
	return title
}

// Explain words one rule for a terminal.
func (p Printer) Explain(rule *Rule) string {
	var out strings.Builder
	out.WriteString(p.Wrap(p.Style.Bold(rule.ID)+" ("+rule.severities()+")", "", "  "))
	out.WriteString(p.Wrap(rule.Summary+".\n\n"+rule.Explanation+" Basis: "+string(rule.Basis)+".", "", ""))
	writeFiles := func(title string, files Example) {
		out.WriteString("\n" + title + "\n")
		for _, file := range files {
			out.WriteString("  " + p.Style.Faint(file.Path+file.caption()) + "\n")
			if file.Text != "" {
				out.WriteString(Indent(file.shownText(), "    ") + "\n")
			}
		}
	}
	changed, gone := rule.exampleChanges()
	writeFiles(p.Style.Severity(Error, "Fails")+" under `neuralis "+rule.Command+"`", rule.Failing)
	writeFiles(p.Style.Good(rule.passingTitle(gone)), changed)
	return out.String()
}

// ListRules words the rules for a terminal, one to a line.
func (p Printer) ListRules(rules []*Rule) string {
	widest := 0
	for _, rule := range rules {
		widest = max(widest, len(rule.ID))
	}
	var out strings.Builder
	for _, rule := range rules {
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
