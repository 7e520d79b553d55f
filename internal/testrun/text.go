package testrun

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/sandbox/scenario"
)

// A report shows this much of a value; the JSON view has all of it.
const (
	maxDiffLines  = 60
	maxLineLength = 400 // characters
)

// Text is the test's verdict and its failures, for people.
func (r *Result) Text(printer diag.Printer) string {
	if r.Skipped {
		return strings.Join(append([]string{printer.Style.Faint("- " + diag.Printable(r.Name) + " (skipped)")}, r.Fuzzing.notes()...), "\n    ") + "\n"
	}
	heading := printer.Style.Verdict(r.OK()) + " " + diag.Printable(r.Name)
	if r.Updated {
		heading += printer.Style.Faint(" (updated)")
	}
	if r.Fuzzing != nil {
		heading += printer.Style.Faint(" (" + r.Fuzzing.summary() + ")")
	}
	return strings.Join(append([]string{heading}, r.details(printer, false)...), "\n    ") + "\n"
}

// details words the failures. Unless they must stand alone, it leaves to FileToSave the tests that are in that.
func (r *Result) details(printer diag.Printer, standAlone bool) (lines []string) {
	add := func(place diag.Place, headline string, more []string) {
		at, _ := place.Range()
		where := fmt.Sprintf("%s:%d:%d", printer.Relative(place.Path()), at.Line, at.Column)
		lines = append(lines, printer.Style.Bold(diag.Printable(where))+": "+diag.Printable(headline))
		for _, line := range more {
			lines = append(lines, "  "+printer.Style.DiffLine(diag.Printable(diag.Shorten(line, maxLineLength))))
		}
	}
	for _, failure := range r.Failures {
		headline, rest, _ := strings.Cut(failure.Message, "\n")
		more := firstLines(strings.FieldsFunc(rest, func(r rune) bool { return r == '\n' }))
		if failure.isThrow {
			add(failure.Place, diag.Shorten(headline, maxLineLength), more)
			continue
		}
		add(failure.Place, Failure{Step: failure.Step, Message: headline}.summary(), append(more, diff(failure.Difference)...))
		if paste := failure.Reproduction; paste != nil {
			for _, line := range paste.lines(standAlone || !paste.lacksFile) {
				lines = append(lines, "  "+line)
			}
		}
		if failure.CallError != "" {
			lines = append(lines, "  the call gave "+diag.Printable(diag.Shorten(failure.CallError, maxLineLength)))
		}
	}
	for _, recording := range r.Recordings() {
		added := firstLines(strings.Split(diag.Indent(document.Indent(recording.Value), "+ "), "\n"))
		add(recording.Place, Failure{Step: recording.Step, Message: `recorded as "expected"`}.summary(), added)
	}
	return append(lines, r.Fuzzing.notes()...)
}

func (f Failure) summary() string {
	if f.Step == "" {
		return f.Message
	}
	return f.Step + ": " + f.Message
}

// diff shows two short values one above the other, and longer ones as a unified diff.
func diff(d scenario.Difference) []string {
	if d.Expected == nil {
		return nil
	}
	narrowed := scenario.Narrow(d.Expected, d.Actual)
	expected, actual := document.Compact(d.Expected), "nothing"
	if d.Actual != nil {
		actual = document.Compact(narrowed)
	}
	bothText := d.Expected.Is(document.String) && d.Actual.Is(document.String)
	switch {
	case len(expected) <= 70 && len(actual) <= 70:
	case bothText && strings.Contains(d.Expected.Text+d.Actual.Text, "\n"):
		return unified(d.Expected.Text, d.Actual.Text)
	case !bothText && d.Actual != nil && !scenario.IsMatcher(d.Expected):
		return unified(document.Indent(d.Expected), document.Indent(narrowed))
	default:
		expected, actual = fromNearTheDifference(expected, actual)
	}
	return []string{"- expected " + expected, "+ got      " + actual}
}

func fromNearTheDifference(a, b string) (string, string) {
	const context = 40 // characters
	x, y, same := []rune(a), []rune(b), 0
	for same < min(len(x), len(y)) && x[same] == y[same] {
		same++
	}
	if same <= 2*context {
		return a, b
	}
	return "…" + string(x[same-context:]), "…" + string(y[same-context:])
}

func unified(expected, actual string) []string {
	text := udiff.Unified("expected", "got", expected+"\n", actual+"\n")
	return firstLines(strings.Split(strings.TrimSuffix(text, "\n"), "\n"))
}

func firstLines(lines []string) []string {
	if len(lines) > maxDiffLines {
		return append(lines[:maxDiffLines], "… and "+diag.Count(len(lines)-maxDiffLines, "more line"))
	}
	return lines
}

// tally counts the results in one line.
func tally(results []*Result) string {
	failed, skipped, updated := countFailed(results), countSkipped(results), 0
	for _, result := range results {
		if result.Updated {
			updated++
		}
	}
	summary := fmt.Sprintf("%s: %d passed", diag.Count(len(results), "test"), len(results)-failed-skipped-updated)
	if updated > 0 {
		summary += fmt.Sprintf(", %d updated", updated)
	}
	if failed > 0 {
		summary += fmt.Sprintf(", %d failed", failed)
	}
	if skipped > 0 {
		summary += fmt.Sprintf(", %d skipped", skipped)
	}
	return summary
}

func countSkipped(results []*Result) (skipped int) {
	for _, result := range results {
		if result.Skipped {
			skipped++
		}
	}
	return skipped
}

func countFailed(results []*Result) (failed int) {
	for _, result := range results {
		if !result.OK() {
			failed++
		}
	}
	return failed
}
