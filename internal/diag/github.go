package diag

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"neuralis/internal/vfs"
)

// githubView writes workflow commands, which GitHub Actions shows as annotations.
func (p Printer) githubView(report Report) string {
	// Unescaped, a line feed in a user's text would start a command of its own.
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commands := map[Severity]string{Error: "error", Warning: "warning", Note: "notice"}

	var out strings.Builder
	for _, f := range report.Findings {
		start, end := f.Place.Range()
		where := fmt.Sprintf("line=%d,col=%d", start.Line, start.Column)
		if end.Line == start.Line {
			where += fmt.Sprintf(",endColumn=%d", max(end.Column, start.Column+1))
		}
		fmt.Fprintf(&out, "::%s file=%s,%s,title=%s::%s\n", commands[f.Severity],
			Printable(property.Replace(p.fromRepository(f.Place.Path()))), where, property.Replace(f.Rule.ID),
			data.Replace(PrintableLines(messageWithHint(f))))
	}
	// The summary holds users' text too. It stays on one line behind the verdict, and the
	// runner's older "##[command]" form, which counts anywhere in a line, is broken up.
	report.Summary = strings.ReplaceAll(report.Summary, "##[", "## [")
	report.Details, report.Notice = nil, ""
	Printer{}.writeSummary(&out, report, 0)
	return out.String()
}

func messageWithHint(f Finding) string {
	if f.Hint == "" {
		return f.Message
	}
	return f.Message + "\nhint: " + f.Hint
}

// fromRepository returns a path as GitHub resolves it: from the root of the file's repository. Outside one, it is Relative.
func (p Printer) fromRepository(path string) string {
	if !filepath.IsAbs(path) {
		return p.Relative(path)
	}
	workspace := os.Getenv("GITHUB_WORKSPACE") // a checkout made without git has no .git
	for folder := range vfs.Upwards(path) {
		if vfs.Exists(filepath.Join(folder, ".git")) || workspace != "" && vfs.RealPath(folder) == vfs.RealPath(workspace) {
			return Printer{Dir: folder}.Relative(path)
		}
	}
	return p.Relative(path)
}
