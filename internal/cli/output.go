package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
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

func printerFor(stream io.Writer) diag.Printer {
	dir, _ := os.Getwd() // without it, paths stay absolute
	return diag.Printer{Out: stream, Dir: dir, Style: styleFor(stream), Width: terminalWidth(stream), Version: self.Version()}
}

func completeFlag(command *cobra.Command, flag string, values []string) {
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// report prints a report to standard output, and gives errReported unless it is OK.
func (a *app) report(report diag.Report, format diag.Format) error {
	return printReport(a.stdout, report, format)
}

// reportAside is report for a command whose standard output is its result.
func (a *app) reportAside(report diag.Report) error {
	return printReport(a.stderr, report, diag.Text)
}

func printReport(stream io.Writer, report diag.Report, format diag.Format) error {
	if err := printerFor(stream).Print(report, format); err != nil {
		return err
	}
	if !report.OK() {
		return errReported
	}
	return nil
}

// warn prints a warning that is not about a place in a package.
func (a *app) warn(format string, args ...any) {
	fmt.Fprintln(a.stderr, styleFor(a.stderr).Severity(diag.Warning, "warning:"), diag.PrintableLines(fmt.Sprintf(format, args...)))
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
