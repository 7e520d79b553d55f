// Package diag holds the finding, the catalogue of rules, and the views that print findings.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/secret"
)

// Severity is how much a finding matters. Larger is worse.
type Severity uint8

// The severities. A finding that is Off is not shown.
const (
	Off Severity = iota
	Note
	Warning
	Error
)

var severityNames = []string{"off", "note", "warning", "error"}

func (s Severity) String() string { return severityNames[s] }

// ParseSeverity is the reverse of String.
func ParseSeverity(name string) (Severity, bool) {
	i := slices.Index(severityNames, name)
	return Severity(max(i, 0)), i >= 0
}

// A Finding is one cause of trouble at one place. Make one with Rule.At.
type Finding struct {
	Rule     *Rule
	Severity Severity
	Place    Place
	Message  string // what was found, quoting the bad value
	Hint     string // what would pass
	Fix      []Edit // the one right answer, in the file of Place; never a change of who has access

	Suggestions []Suggestion // the likeliest first
}

// An Edit replaces a range of bytes.
type Edit struct {
	Start, End int
	Text       string
}

// WithHint says what would pass.
func (f Finding) WithHint(format string, args ...any) Finding {
	f.Hint = secret.MaskTokens(fmt.Sprintf(format, args...))
	return f
}

// WithFix attaches the edits that `check --fix` applies.
func (f Finding) WithFix(edits ...Edit) Finding {
	f.Fix = edits
	return f
}

// A List collects findings. Goroutines each keep their own.
type List []Finding

// Add appends findings.
func (l *List) Add(findings ...Finding) {
	*l = append(*l, findings...)
}

// Count says how many findings have the severity.
func (l List) Count(severity Severity) int {
	count := 0
	for _, finding := range l {
		if finding.Severity == severity {
			count++
		}
	}
	return count
}

// HasErrors reports whether any finding is an error.
func (l List) HasErrors() bool {
	return l.Count(Error) > 0
}

// Merge joins lists, drops what is Off, and sorts by place, so that parallel work always prints the same.
// Of findings that differ only in severity, it keeps the worst.
func Merge(lists ...List) List {
	type cause struct {
		rule          *Rule
		path, message string
		start         int
	}
	merged, seen := slices.Concat(lists...), map[cause]bool{}
	slices.SortStableFunc(merged, compareFindings)
	return slices.DeleteFunc(merged, func(f Finding) bool {
		key := cause{f.Rule, f.Place.Path(), f.Message, f.Place.Start}
		repeated := seen[key]
		seen[key] = true
		return repeated || f.Severity == Off
	})
}

func compareFindings(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.Place.Path(), b.Place.Path()),
		cmp.Compare(a.Place.Start, b.Place.Start),
		cmp.Compare(b.Severity, a.Severity),
		cmp.Compare(a.Rule.ID, b.Rule.ID),
		cmp.Compare(a.Message, b.Message),
	)
}

// Tally words the counts, such as "1 error, 2 warnings". It is "" for no findings.
func (l List) Tally() string {
	var counts []string
	for _, severity := range []Severity{Error, Warning, Note} {
		if count := l.Count(severity); count > 0 {
			counts = append(counts, Count(count, severity.String()))
		}
	}
	return strings.Join(counts, ", ")
}
