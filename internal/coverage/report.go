package coverage

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"neuralis/internal/diag"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// LCOVFile is where a package's report is written.
const LCOVFile = ".neuralis/coverage/lcov.info"

// maxRanges is how many ranges of lines a row of the table shows.
const maxRanges = 12

// A Report says what tests have reached.
type Report struct {
	Files []File
	// Minimum is the percentage of lines that must be reached.
	Minimum float64
}

// IsTooLow reports whether fewer lines were reached than the minimum. The report may be nil.
func (r *Report) IsTooLow() bool {
	if r == nil {
		return false
	}
	lines, _ := r.Shares()
	return lines.Total > 0 && float64(100*lines.Reached)/float64(lines.Total) < r.Minimum
}

// A File is the coverage of one source file.
type File struct {
	Path     string
	Lines    []Line
	Branches []Branch
	// Fault says why the file was not measured. Each of its lines then counts as unreached.
	Fault string
}

// A Line is one that has code. Hits counts the instances that reached it, of which each test has its own.
type Line struct{ Number, Hits int }

// A Branch is one arm of a choice, whose arms share a Block.
type Branch struct{ Line, Block, Arm, Hits int }

// A Share is how many of some lines or branches were reached.
type Share struct {
	Reached int `json:"reached"`
	Total   int `json:"total"`
}

// Percent is rounded down to a tenth, so that 100 means all.
func (s Share) Percent() float64 {
	if s.Total == 0 {
		return 100
	}
	return float64(1000*s.Reached/s.Total) / 10
}

func (s Share) String() string { return fmt.Sprintf("%g%% (%d/%d)", s.Percent(), s.Reached, s.Total) }

func (s *Share) count(hits int) {
	s.Reached, s.Total = s.Reached+min(hits, 1), s.Total+1
}

// Shares returns the totals of lines and of branches.
func (r *Report) Shares() (lines, branches Share) {
	for _, file := range r.Files {
		for _, line := range file.Lines {
			lines.count(line.Hits)
		}
		for _, branch := range file.Branches {
			branches.count(branch.Hits)
		}
	}
	return lines, branches
}

func (f File) shares() (lines, branches Share) { return (&Report{Files: []File{f}}).Shares() }

// unreached returns the lines that were not reached, and those with a branch that was not.
func (f File) unreached() (lines, branches []int) {
	lines, branches = []int{}, []int{}
	for _, line := range f.Lines {
		if line.Hits == 0 {
			lines = append(lines, line.Number)
		}
	}
	for _, branch := range f.Branches {
		if branch.Hits == 0 {
			branches = append(branches, branch.Line)
		}
	}
	return lines, slices.Compact(branches)
}

// gaps words what was not reached. A range runs on over lines without code.
func (f File) gaps() string {
	if f.Fault != "" {
		return "not measured: " + diag.Printable(f.Fault)
	}
	var ranges, forks, parts []string
	for i, line := range f.Lines {
		switch number := strconv.Itoa(line.Number); {
		case line.Hits > 0:
		case i == 0 || f.Lines[i-1].Hits > 0:
			ranges = append(ranges, number)
		case i+1 == len(f.Lines) || f.Lines[i+1].Hits > 0:
			ranges[len(ranges)-1] += "-" + number
		}
	}
	lines, branches := f.unreached()
	for _, line := range branches {
		if _, isListed := slices.BinarySearch(lines, line); !isListed {
			forks = append(forks, strconv.Itoa(line))
		}
	}
	add := func(label string, list []string) {
		if len(list) > maxRanges {
			list = append(list[:maxRanges], "…")
		}
		if len(list) > 0 {
			parts = append(parts, label+strings.Join(list, ", "))
		}
	}
	add("", ranges)
	add("a branch on ", forks)
	return strings.Join(parts, "; ")
}

// Text is a table of the files, for people.
func (r *Report) Text(printer diag.Printer) string {
	var padded, text strings.Builder
	table := tabwriter.NewWriter(&padded, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "File\tLines\tBranches\tNot reached")
	for _, file := range r.Files {
		lines, branches := file.shares()
		name := strings.ReplaceAll(diag.Printable(printer.Relative(file.Path)), "\t", " ")
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", name, lines, branches.cell(), file.gaps())
	}
	lines, branches := r.Shares()
	fmt.Fprintf(table, "All files\t%s\t%s\t\n", lines, branches.cell())
	_ = table.Flush() // into memory
	for line := range strings.Lines(padded.String()) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return text.String()
}

func (s Share) cell() string {
	if s.Total == 0 {
		return "-"
	}
	return s.String()
}

// A JSONReport is the JSON view of a Report.
type JSONReport struct {
	Lines    Share      `json:"lines"`
	Branches Share      `json:"branches"`
	TooLow   bool       `json:"too_low,omitempty"`
	Files    []jsonFile `json:"files"`
}

type jsonFile struct {
	File              string `json:"file"`
	Lines             Share  `json:"lines"`
	Branches          Share  `json:"branches"`
	UnreachedLines    []int  `json:"unreached_lines"`
	UnreachedBranches []int  `json:"unreached_branches"`
	NotMeasured       string `json:"not_measured,omitempty"`
}

// JSON returns the JSON view, or nil for nil.
func (r *Report) JSON(printer diag.Printer) *JSONReport {
	if r == nil {
		return nil
	}
	view := &JSONReport{TooLow: r.IsTooLow(), Files: []jsonFile{}}
	view.Lines, view.Branches = r.Shares()
	for _, file := range r.Files {
		entry := jsonFile{File: printer.Relative(file.Path), NotMeasured: file.Fault}
		entry.Lines, entry.Branches = file.shares()
		entry.UnreachedLines, entry.UnreachedBranches = file.unreached()
		view.Files = append(view.Files, entry)
	}
	return view
}

// WriteLCOV writes LCOVFile in the package in dir. Its paths are the printer's, which is how coverage services find a workspace's files.
func (r *Report) WriteLCOV(dir string, printer diag.Printer) error {
	var text []byte
	for _, file := range r.Files {
		text = fmt.Appendf(text, "TN:\nSF:%s\n", diag.Printable(printer.Relative(file.Path)))
		for _, line := range file.Lines {
			text = fmt.Appendf(text, "DA:%d,%d\n", line.Number, line.Hits)
		}
		for _, branch := range file.Branches {
			text = fmt.Appendf(text, "BRDA:%d,%d,%d,%d\n", branch.Line, branch.Block, branch.Arm, branch.Hits)
		}
		lines, branches := file.shares()
		text = fmt.Appendf(text, "LF:%d\nLH:%d\nBRF:%d\nBRH:%d\nend_of_record\n", lines.Total, lines.Reached, branches.Total, branches.Reached)
	}
	path := filepath.Join(dir, filepath.FromSlash(LCOVFile))
	if err := vfs.CheckStaysIn(dir, path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return safewrite.Write(path, text, 0o644)
}
