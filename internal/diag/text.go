package diag

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
)

const (
	widthOfAFile   = 160 // cells of a source line to show when there is no terminal
	narrowestWidth = 24
)

func (p Printer) textView(report Report) string {
	var out strings.Builder
	folded := 0
	for _, finding := range report.Findings {
		// Without a summary there is no line for the count.
		if finding.folds() && !p.AllNotes && report.Summary != "" {
			folded++
		} else {
			p.writeFinding(&out, finding)
		}
	}
	p.writeSummary(&out, report, folded)
	return out.String()
}

// folds reports whether a finding is a note that would say the same at every run, and can wait until it is asked for.
// The notes of a comparison are the answer that --against asked for.
func (f Finding) folds() bool {
	return f.Severity == Note && !f.Rule.NeverFolded && f.Rule.Area() != "breaking"
}

func (p Printer) writeFinding(out *strings.Builder, f Finding) {
	start, _ := f.Place.Range()
	// The place is never wrapped, so that terminals and editors can follow it.
	place := fmt.Sprintf("%s:%d:%d:", Printable(p.Relative(f.Place.Path())), start.Line, start.Column)
	label := f.Severity.String() + ":"
	heading := p.Style.Bold(place) + " " + p.Style.Severity(f.Severity, label)
	message := PrintableLines(f.Message)
	if line := heading + " " + message; p.Width == 0 && !strings.Contains(message, "\n") || cellsOf(line) <= p.Width && lipgloss.Height(line) == 1 {
		out.WriteString(line + "\n")
	} else {
		out.WriteString(heading + "\n" + p.Wrap(message, "  ", "  "))
	}
	p.writeExcerpt(out, f, start.Line)
	if f.Hint != "" {
		out.WriteString(p.Wrap(PrintableLines(f.Hint), "  "+p.Style.Good("hint:")+" ", "        "))
	}
	rule := f.Rule.ID
	if len(f.Fix) > 0 {
		rule += " (check --fix repairs it)"
	}
	for line := range strings.Lines(p.Wrap(rule, "  rule: ", "        ")) {
		out.WriteString(p.Style.Faint(strings.TrimSuffix(line, "\n")) + "\n")
	}
	out.WriteString("\n")
}

func (p Printer) writeExcerpt(out *strings.Builder, f Finding, line int) {
	if f.Place.Source == nil || f.Place.Source.Text == "" {
		return
	}
	number := "  " + strconv.Itoa(line)
	room := widthOfAFile
	if p.Width > 0 {
		room = max(p.Width-len(number+" | "), narrowestWidth)
	}
	before, marked, after := excerpt(f.Place, line, room)
	marker := strings.Repeat("^", max(cellsOf(marked), 1))
	fmt.Fprintf(out, "%s %s\n", p.Style.Faint(number+" |"), strings.TrimRight(before+marked+after, " "))
	fmt.Fprintf(out, "%s %s%s\n", p.Style.Faint(strings.Repeat(" ", len(number))+" |"),
		strings.Repeat(" ", cellsOf(before)), p.Style.Severity(f.Severity, marker))
}

// excerpt splits the place's first line around the place, and cuts it to fit in room cells.
func excerpt(place Place, line, room int) (before, marked, after string) {
	text := place.Source.Masked()
	lineStart, lineEnd := place.Source.Line(line)
	start := min(max(place.Start, lineStart), lineEnd)
	end := min(max(place.End, start), lineEnd)
	// Nothing further away than this can fit, and a minified line can be megabytes long.
	reach := room + 2 // one more than fits, even if that one is wide
	shown := func(part string) string { return Printable(strings.ReplaceAll(part, "\t", "  ")) }
	before = shown(lastCells(text[lineStart:start], reach))
	marked = shown(firstCells(text[start:end], reach))
	after = shown(firstCells(text[end:lineEnd], reach))

	before = keepEnd(before, max(room-cellsOf(marked+after), room/3))
	room -= cellsOf(before)
	if cellsOf(marked) >= room {
		return before, keepStart(marked+after, room), ""
	}
	return before, marked, keepStart(after, room-cellsOf(marked))
}

func (p Printer) writeSummary(out *strings.Builder, report Report, folded int) {
	if report.Summary == "" {
		return
	}
	first := Printable(report.Summary)
	if tally := report.Findings.Tally(); tally != "" {
		first += ": " + tally
	}
	var asides []string
	switch {
	case folded == 0:
	case folded < report.Findings.Count(Note):
		asides = append(asides, fmt.Sprintf("--notes shows %d more", folded))
	case folded == 1:
		asides = append(asides, "--notes shows it")
	default:
		asides = append(asides, "--notes shows them")
	}
	if report.Strict && !report.OK() && !report.Findings.HasErrors() {
		asides = append(asides, "--strict fails on warnings")
	}
	if len(asides) > 0 {
		first += " (" + strings.Join(asides, "; ") + ")"
	}
	out.WriteString(p.Wrap(first, p.Style.Verdict(report.OK())+" ", "  "))
	for _, line := range append(slices.Clip(report.Details), report.Notice) {
		if line != "" {
			out.WriteString(p.Wrap(PrintableLines(line), "  ", "  "))
		}
	}
}

// Wrap breaks text between words to the terminal's width. The first line starts with
// prefix and the others with hanging. Every line ends in a line feed.
func (p Printer) Wrap(text, prefix, hanging string) string {
	var out strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		used := cellsOf(prefix)
		out.WriteString(prefix)
		for i, word := range strings.Split(strings.TrimRight(line, " "), " ") {
			width := cellsOf(word)
			switch {
			case i == 0:
			case p.Width > 0 && width > 0 && used+1+width > p.Width:
				out.WriteString("\n" + hanging)
				used = len(hanging)
			default:
				out.WriteString(" ")
				used++
			}
			out.WriteString(word)
			used += width
		}
		out.WriteString("\n")
		prefix = hanging
	}
	return out.String()
}
