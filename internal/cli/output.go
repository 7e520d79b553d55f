package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"neuralis/internal/diag"
	"neuralis/internal/self"
)

// terminalWidth is 0 for a stream that is not a terminal.
func terminalWidth(stream io.Writer) int {
	file, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

func styleFor(stream io.Writer) diag.Style {
	return diag.Style{Colour: terminalWidth(stream) > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

func (a *app) printer(stream io.Writer) diag.Printer {
	return diag.Printer{Out: stream, Dir: a.dir.Abs("."), Style: styleFor(stream), Width: terminalWidth(stream), Version: self.Version(), AllNotes: a.allNotes}
}

// report prints a report to standard output, and gives errReported unless it is OK.
func (a *app) report(report diag.Report, format diag.Format) error {
	return a.reportTo(a.stdout, report, format)
}

// reportAside is report for a command whose standard output is its result.
func (a *app) reportAside(report diag.Report) error {
	return a.reportTo(a.stderr, report, diag.Text)
}

func (a *app) reportTo(stream io.Writer, report diag.Report, format diag.Format) error {
	if err := a.printer(stream).Print(report, format); err != nil {
		return err
	}
	if !report.OK() {
		return errReported
	}
	return nil
}

// streamForPeople keeps standard output free for a format that programs read.
func (a *app) streamForPeople(format diag.Format) io.Writer {
	if format != diag.Text {
		return a.stderr
	}
	return a.stdout
}

// warn prints a warning that is not about a place in a package.
func (a *app) warn(format string, args ...any) {
	a.complain(diag.Warning, fmt.Sprintf(format, args...))
}

func (a *app) complain(severity diag.Severity, message string) {
	fmt.Fprintln(a.stderr, styleFor(a.stderr).Severity(severity, severity.String()+":"), diag.PrintableLines(a.dir.AsTyped(message, a.args...)))
}

// A checkedWriter keeps the error that cobra drops when it cannot print the help.
type checkedWriter struct {
	io.Writer
	err error
}

func (w *checkedWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	w.err = cmp.Or(w.err, err)
	return n, err
}
