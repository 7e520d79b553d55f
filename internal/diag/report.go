package diag

import (
	"bytes"
	"encoding/json"
	"io"
	"path/filepath"
)

// Format names a view.
type Format string

// The views.
const (
	Text   Format = "text"
	JSON   Format = "json"
	SARIF  Format = "sarif"
	GitHub Format = "github"
)

// Formats lists the name of each view.
var Formats = []string{string(Text), string(JSON), string(SARIF), string(GitHub)}

// A Report is the outcome of one command.
type Report struct {
	Findings List
	Strict   bool // warnings fail too
	Failed   bool // for a reason that is not among the findings, such as a failed test
	Skipped  bool // there was nothing to do for this package, which is one of several

	Summary string   // one line for people; the tally of findings is added to it
	Details []string // lines below the summary
	Notice  string   // a last line, which is printed once if several packages have it
	Result  any      // a struct whose JSON members join those of the JSON view
}

// OK reports whether the command succeeds.
func (r Report) OK() bool {
	return !r.Failed && !r.Findings.HasErrors() && (!r.Strict || r.Findings.Count(Warning) == 0)
}

// A Printer writes reports to one stream.
type Printer struct {
	Out     io.Writer
	Dir     string // paths are shown relative to it
	Style   Style
	Width   int    // of the terminal, in cells; 0 when the output is not one
	Version string // of the program, for SARIF

	AllNotes bool // the text view folds no note
}

// Print writes the report in one view.
func (p Printer) Print(report Report, format Format) error {
	report.Findings = Merge(report.Findings)
	switch format {
	case JSON:
		return WriteJSON(p.Out, p.jsonView(report))
	case SARIF:
		return WriteJSON(p.Out, p.sarifView(report))
	case GitHub:
		_, err := io.WriteString(p.Out, p.githubView(report))
		return err
	default:
		_, err := io.WriteString(p.Out, p.textView(report))
		return err
	}
}

// Relative gives a path as users see it: from the printer's folder, with forward slashes.
func (p Printer) Relative(path string) string {
	if relative, err := filepath.Rel(p.Dir, path); err == nil && filepath.IsAbs(path) {
		path = relative
	}
	return filepath.ToSlash(path)
}

// WriteJSON prints one indented JSON document, as every command does.
func WriteJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// Merged is one JSON object with the members of several values, sorted by name. A nil value adds none.
type Merged []any

// MarshalJSON lets a later value's member replace an earlier one's.
func (m Merged) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	members := map[string]json.RawMessage{}
	for _, value := range m {
		into := members // null sets it to nil
		if err := encoder.Encode(value); err != nil {
			return nil, err
		} else if err := json.Unmarshal(text.Next(text.Len()), &into); err != nil {
			return nil, err
		}
	}
	err := encoder.Encode(members)
	return text.Bytes(), err
}

type jsonFinding struct {
	Rule      string `json:"rule"`
	Severity  string `json:"severity"`
	Message   string `json:"message"`
	Hint      string `json:"hint"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	Fixable   bool   `json:"fixable,omitempty"`
}

func (p Printer) jsonView(report Report) Merged {
	findings := make([]jsonFinding, len(report.Findings))
	for i, f := range report.Findings {
		start, end := f.Place.Range()
		findings[i] = jsonFinding{
			Rule: f.Rule.ID, Severity: f.Severity.String(), Message: f.Message, Hint: f.Hint,
			File: p.Relative(f.Place.Path()), Line: start.Line, Column: start.Column,
			EndLine: end.Line, EndColumn: end.Column, Fixable: len(f.Fix) > 0,
		}
	}
	return Merged{report.Result, struct {
		OK          bool          `json:"ok"`
		Diagnostics []jsonFinding `json:"diagnostics"`
	}{report.OK(), findings}}
}
