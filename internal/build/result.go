package build

import (
	"fmt"
	"time"

	"neuralis/internal/build/bundle"
	"neuralis/internal/build/dist"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/load"
)

// wireFormatNotice says how far a built module has been tried.
const wireFormatNotice = "The module uses this tool's own wire format, which has run in Extism's go-sdk and js-sdk, and not in a real Neuralis host."

// A Result is the outcome of a build.
type Result struct {
	Findings diag.List // the package's own too
	Module   []byte    // nil if Findings has errors
	Routes   routes.Table
	Tools    []string       // the names of those that have a handler
	Logs     []compiler.Log // what the code printed while it loaded
	Built    bool           // false after a failure, and when Ensure found dist/ fresh
	Elapsed  time.Duration

	pkg     *load.Package
	program *bundle.Program
}

// MapStack rewrites the frames in a guest's error to the author's files, with paths from the package's folder.
func (r Result) MapStack(text string) string {
	if r.program == nil {
		return text
	}
	return r.program.MapStack(text)
}

// Summary words the outcome in one line.
func (r Result) Summary() string {
	if r.Module == nil {
		return fmt.Sprintf("%s as %s was not built", r.pkg.ID, r.pkg.Trust)
	}
	return fmt.Sprintf("built %s as %s: %s, %s, %s in %s", r.pkg.ID, r.pkg.Trust, diag.Count(len(r.Tools), "tool"), diag.Count(len(r.Routes), "route"),
		diag.Size(int64(len(r.Module))), r.Elapsed.Round(time.Millisecond))
}

// Report is the outcome as `neuralis build` prints it.
func (r Result) Report() diag.Report {
	report := diag.Report{Findings: r.Findings, Summary: r.Summary()}
	if r.Module != nil {
		report.Summary += "\n" + wireFormatNotice
		report.Fields = map[string]any{
			"id": r.pkg.ID, "trust": r.pkg.Trust.String(), "module": dist.Folder + "/" + dist.ModuleFile, "bytes": len(r.Module),
			"tools": append([]string{}, r.Tools...), "routes": append(routes.Table{}, r.Routes...), "milliseconds": r.Elapsed.Milliseconds(),
		}
	}
	return report
}
