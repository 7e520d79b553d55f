package ui

import (
	"fmt"
	"strings"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
)

// A Result is the outcome of a build. It has files unless its findings have errors.
type Result struct {
	Findings diag.List
	Files    []File // by path
	Record   Record
	Elapsed  time.Duration

	pkg      *kernel.Package
	contents map[string][]byte // of Files
}

// A File is one that the build wrote.
type File struct {
	Path  string `json:"path"` // within the package
	Bytes int64  `json:"bytes"`
}

// Summary words the outcome in one line.
func (r Result) Summary() string {
	subject := fmt.Sprintf("the UI of %s as %s", diag.Printable(r.pkg.ID), r.pkg.Trust)
	if r.Findings.HasErrors() {
		return subject + " was not built"
	}
	var bytes int64
	for _, file := range r.Files {
		bytes += file.Bytes
	}
	return fmt.Sprintf("built %s: %s, %s in %s", subject, diag.Count(len(r.Files), "file"), diag.Size(bytes), r.Elapsed.Round(time.Millisecond))
}

// Report is the outcome as `neuralis build ui` prints it.
func (r Result) Report() diag.Report {
	report := diag.Report{Findings: r.Findings, Summary: r.Summary()}
	if r.Findings.HasErrors() {
		return report
	}
	if len(r.Record.Imports) > 0 {
		report.Notice = "From the host it reads " + diag.Printable(strings.Join(r.Record.Imports, ", ")) + "."
	}
	report.Result = struct {
		ID            string       `json:"id"`
		Trust         kernel.Trust `json:"trust"`
		Files         []File       `json:"files"`
		SharedImports []string     `json:"sharedImports"`
		Milliseconds  int64        `json:"milliseconds"`
	}{r.pkg.ID, r.pkg.Trust, r.Files, r.Record.Imports, r.Elapsed.Milliseconds()}
	return report
}
