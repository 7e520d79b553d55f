package diag

import (
	"path/filepath"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
)

var workDir, _ = filepath.Abs("/packages")

// Stand-ins for rules that other packages declare.
var (
	trailingComma = &Rule{ID: "json/trailing-comma", Validate: Error, Check: Error}
	byteOrderMark = &Rule{ID: "json/bom", Validate: Warning, Check: Warning}
	badSyntax     = &Rule{ID: "json/syntax", Validate: Error, Check: Error}
	badShape      = &Rule{ID: "manifest/shape", Validate: Error, Check: Error}
)

func findingAt(rule *Rule, path, text, marked, message string) Finding {
	start := strings.Index(text, marked)
	return rule.At(NewSource(filepath.Join(workDir, path), text).Span(start, start+len(marked)), "%s", message)
}

func render(t *testing.T, printer Printer, format Format, report Report) string {
	t.Helper()
	var out strings.Builder
	printer.Out, printer.Dir, printer.Version = &out, workDir, "1.2.3"
	if err := printer.Print(report, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextMarksTheValueUnderTabsAndWideLetters(t *testing.T) {
	got := render(t, Printer{}, Text, Report{Summary: "demo", Findings: List{
		findingAt(trailingComma, "tools/a.json", "{\r\n\t\"語\": 1,\r\n}", ",", "no comma").WithHint("remove it").WithFix(Edit{}),
		byteOrderMark.At(InFile(filepath.Join(workDir, "a.json")), "a mark"),
	}})
	want := `a.json:1:1: warning: a mark
  rule: json/bom

tools/a.json:2:8: error: no comma
  2 |   "語": 1,
    |          ^
  hint: remove it
  rule: json/trailing-comma (check --fix repairs it)

✗ demo: 1 error, 1 warning
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTextFitsANarrowTerminal(t *testing.T) {
	line := strings.Repeat("語", 3000) + "HERE" + strings.Repeat("x", 3000)
	finding := findingAt(badSyntax, "a.json", line, "HERE", strings.Repeat("many words ", 12)).WithHint("%s", strings.Repeat("more words ", 12))
	for _, width := range []int{32, 40, 80, 200} {
		lines := strings.Split(render(t, Printer{Width: width}, Text, Report{Findings: List{finding}}), "\n")
		marked := false
		for i, line := range lines {
			if lipgloss.Width(line) > width {
				t.Errorf("wider than %d: %s", width, line)
			}
			if before, _, found := strings.Cut(line, "HERE"); found {
				marked = lipgloss.Width(before) == strings.Index(lines[i+1], "^^^^")
			}
		}
		if !marked {
			t.Errorf("at width %d the marker is not under the value:\n%s", width, strings.Join(lines, "\n"))
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	hostile := "a\x1b[2J\u202e\n::error::b\r,c:%"
	report := Report{Summary: hostile, Findings: List{findingAt(badSyntax, hostile, hostile, "a", hostile).WithHint("%s", hostile)}}
	for _, format := range []Format{Text, GitHub} {
		got := render(t, Printer{}, format, report)
		if strings.ContainsAny(got, "\x1b\u202e\r") || strings.Contains(got, "\n::error::b") {
			t.Errorf("%s lets control text through: %q", format, got)
		}
	}
	want := `::error file=a\u001b[2J\u202e%0A%3A%3Aerror%3A%3Ab%0D%2Cc%3A%25,line=1,col=1,endColumn=2,title=json/syntax::a\u001b[2J\u202e%0A::error::b\r,c:%25%0Ahint: `
	if got := render(t, Printer{}, GitHub, report); !strings.HasPrefix(got, want) || strings.Count(got, "\n") != 2 {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestColourOnlyWhenAsked(t *testing.T) {
	report := Report{Findings: List{findingAt(badSyntax, "a", "x", "x", "m")}}
	if got := render(t, Printer{Style: Style{Colour: true}}, Text, report); !strings.Contains(got, "\x1b[") {
		t.Errorf("no colour in %q", got)
	}
}

func TestFindingsAreOrderedAndShownOnce(t *testing.T) {
	late, early := findingAt(badSyntax, "a", "xy", "y", "late"), findingAt(byteOrderMark, "a", "xy", "x", "early")
	off := early
	off.Severity, off.Message = Off, "off"
	shown := Merge(List{late, off}, List{early, late})
	if len(shown) != 2 || shown[0].Message != "early" || shown[1].Message != "late" {
		t.Errorf("got %+v", shown)
	}
}

func TestStrictFailsOnWarnings(t *testing.T) {
	warnings := List{findingAt(byteOrderMark, "a", "x", "x", "m")}
	if !(Report{Findings: warnings}).OK() || (Report{Findings: warnings, Strict: true}).OK() {
		t.Error("a warning must fail under Strict alone")
	}
}

func TestJSONWithoutFindingsHasAnEmptyList(t *testing.T) {
	if got, want := render(t, Printer{}, JSON, Report{}), "{\n  \"diagnostics\": [],\n  \"ok\": true\n}\n"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestALongLineIsCutAroundThePlace(t *testing.T) {
	for _, filler := range []string{"a", "é", "e\u0301", "語"} {
		side := strings.Repeat(filler, 5000)
		report := Report{Findings: List{findingAt(badShape, "a.json", side+"HERE"+side, "HERE", "wrong")}}
		lines := strings.Split(render(t, Printer{Width: 60}, Text, report), "\n")
		before, after, _ := strings.Cut(lines[1], "HERE")
		if !strings.HasPrefix(before, "  1 | …") || !strings.HasSuffix(after, "…") || cellsOf(lines[1]) > 60 || cellsOf(before) != strings.Index(lines[2], "^^^^") {
			t.Errorf("among %q:\n%s\n%s", filler, lines[1], lines[2])
		}
	}
}

func BenchmarkTextOfManyFindingsOnOneLine(b *testing.B) {
	const count, member = 50_000, `"key":true,`
	source := NewSource("a.json", strings.Repeat(member, count))
	var report Report
	for i := range count {
		report.Findings.Add(badShape.At(source.Span(i*len(member), i*len(member)+5), "wrong"))
	}
	for b.Loop() {
		Printer{}.textView(report)
	}
}

func TestTextFoldsNotes(t *testing.T) {
	routine := findingAt(&Rule{ID: "code/routine", Validate: Note}, "a", "x", "x", "as ever")
	leftOut := findingAt(&Rule{ID: "pack/left-out", Validate: Note, NeverFolded: true}, "a", "x", "x", "left out")
	allowed := findingAt(&Rule{ID: "breaking/gone", Validate: Note}, "a", "x", "x", "allowed")
	warning := findingAt(byteOrderMark, "a", "x", "x", "m")
	for name, c := range map[string]struct {
		printer Printer
		format  Format
		report  Report
		shown   int
		end     string
	}{
		"folded":     {Printer{}, Text, Report{Findings: List{routine}, Summary: "p"}, 0, "p: 1 note (--notes shows it)\n"},
		"asked for":  {Printer{AllNotes: true}, Text, Report{Findings: List{routine}, Summary: "p"}, 1, "p: 1 note\n"},
		"some":       {Printer{}, Text, Report{Findings: List{routine, leftOut, allowed}, Summary: "p"}, 2, "p: 3 notes (--notes shows 1 more)\n"},
		"strict":     {Printer{}, Text, Report{Findings: List{routine, warning}, Summary: "p", Strict: true}, 1, "(--notes shows it; --strict fails on warnings)\n"},
		"no summary": {Printer{}, Text, Report{Findings: List{routine}}, 1, "code/routine\n\n"},
		"github":     {Printer{}, GitHub, Report{Findings: List{routine}, Summary: "p"}, 1, "p: 1 note\n"},
	} {
		got := render(t, c.printer, c.format, c.report)
		if shown := strings.Count(got, "rule: ") + strings.Count(got, "::notice"); shown != c.shown || !strings.HasSuffix(got, c.end) {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}
